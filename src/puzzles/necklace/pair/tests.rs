use itertools::{Itertools, iproduct};
use proptest::prelude::*;

use super::NecklacePair;
use crate::model::random::check;
use crate::puzzle::{Entry, Puzzle, Solutions};
use crate::puzzles::testing::{assert_methods_find, assert_model_has, claim, count, texts, verdict};

fn pair(a: &str, b: &str, more: &[&str]) -> Box<dyn Puzzle> {
    Entry::of::<NecklacePair>().puzzle(&[&[&*format!("a={a}"), &format!("b={b}")], more].concat()).unwrap()
}

#[test]
fn known_pairs_match_as_published() {
    assert_eq!(texts(&*pair("nicole", "icolen", &[])), ["shift 1"]);
    assert_eq!(texts(&*pair("nicole", "coneli", &[])), [""; 0]);
    assert_eq!(texts(&*pair("abcabcabc", "abcabcabc", &[])), ["shift 0", "shift 3", "shift 6"]);
    assert_eq!(texts(&*pair("", "", &[])), ["shift 0"]);
    assert_eq!(texts(&*pair("Caesar Cipher", "Pnrfne Pvcure", &["caesar=true"])), ["shift 0, caesar 13"]);
    assert_eq!(texts(&*pair("abcd", "badc", &["flip=true"])), ["shift 2, flipped"]);
    assert_eq!(texts(&*pair("Ab", "ba", &[])), [""; 0]);
}

#[test]
fn an_accent_stays_with_its_letter() {
    assert_eq!(texts(&*pair("cafe\u{301}", "\u{e9}caf", &[])), ["shift 3"]);
    assert_eq!(texts(&*pair("aq\u{323}", "\u{323}aq", &[])), [""; 0]);
    assert_eq!(texts(&*pair("aq\u{323}", "br\u{323}", &["caesar=true"])), [""; 0]);
}

#[test]
fn every_method_finds_the_turns_that_the_checker_accepts() {
    // `b` is often a rotation of `a` or of its reverse, and `a` often repeats itself.
    let units = prop_oneof![
        ("[ab]{0,3}", "[ab]{3}"),
        ("[anN1]{0,3}", "[an]{3}"),
        ("[12]{0,3}", "[12]{3}"),
        ("[zab]{0,3}", "[za]{3}")
    ];
    let cases = (units, 1..3_usize, 0..6_usize, any::<[bool; 4]>());
    for (count, assert) in [(600, assert_methods_find as fn(&dyn Puzzle, _, &[_])), (24, assert_model_has)] {
        check(count, &cases, |((unit, other), repeats, shift, [flip, caesar, is_other, is_reversed])| {
            let a = unit.repeat(repeats);
            let b =
                if is_other { other.repeat(repeats) } else { a.chars().cycle().skip(shift).take(a.len()).collect() };
            let b = if is_reversed { b.chars().rev().collect() } else { b };
            let puzzle = NecklacePair::new(a, b).flip(flip).caesar(caesar).build().unwrap();
            let turns = iproduct!(-1..8, 0..3, -1..27).map(<[_; 3]>::from).map(Vec::from);
            assert(&*puzzle, Solutions::All, &turns.filter(|turn| puzzle.check(turn).is_ok()).collect_vec());
        });
    }
}

#[test]
fn long_strings_that_nearly_repeat_take_linear_time() {
    let run = "a".repeat(300_000);
    let puzzle = pair(&format!("{run}{run}b"), &format!("{run}b{run}"), &["flip=true", "caesar=true"]);
    assert_eq!(texts(&*puzzle), ["shift 300000, caesar 0", "shift 300001, flipped, caesar 0"]);
    assert!(puzzle.model().is_err());
    assert_eq!(count(&*pair(&run, &run, &[]), Solutions::All), 300000u32.into());
}

#[test]
fn a_wrong_turn_is_named() {
    let puzzle = pair("abc", "cdb", &["caesar=true"]);
    for answer in ["1 1", "Caesar: 1, shift: 1", "[shift=1, flipped=false, caesar=1]", "shift 1 not flipped caesar 1"] {
        assert_eq!(verdict(&*puzzle, answer), "valid", "{answer}");
    }
    assert_eq!(verdict(&*puzzle, "2"), r#"character 2 becomes "a", but `b` has "d""#);
    assert_eq!(verdict(&*puzzle, "3"), "the shift must be from 0 to 2");
    assert_eq!(verdict(&*puzzle, "1 flipped"), "reading `a` backwards needs flip=true");
    for answer in ["", "caesar 1", "1 2 3", "left 1"] {
        assert!(puzzle.read_answer(&claim(answer)).is_err(), "{answer}");
    }
}
