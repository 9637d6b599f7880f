use itertools::{Itertools, iproduct};

use super::Fields;
use crate::engine::Engine;
use crate::puzzle::{Entry, Puzzle, Solutions};
use crate::puzzles::necklace::testing::{assert_solutions, claim, count, texts, verdict};
use crate::puzzles::testing::every_engine;

fn pair(a: &str, b: &str, more: &[&str]) -> Box<dyn Puzzle> {
    Entry::of::<Fields>().puzzle(&[&[&*format!("a={a}"), &format!("b={b}")], more].concat()).unwrap()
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
    let mut random = fastrand::Rng::with_seed(4);
    for round in 0..600 {
        let characters = [&['a', 'b'][..], &['a', 'n', 'N', '1'], &['1', '2'], &['z', 'a', 'b']][round / 4 % 4];
        let unit = (0..random.usize(..4)).map(|_| characters[random.usize(..characters.len())]).collect_vec();
        let a = unit.repeat(random.usize(1..3));
        let mut b = a.iter().map(|&c| if round % 3 == 0 { characters[random.usize(..2)] } else { c }).collect_vec();
        b.rotate_left(random.usize(..=a.len()));
        b.truncate(random.usize(3..20));
        if random.bool() {
            b.reverse();
        }
        let moves = [format!("flip={}", round % 2 == 1), format!("caesar={}", round % 4 >= 2)];
        let (a, b) = (String::from_iter(a), String::from_iter(b));
        let puzzle = pair(&a, &b, &[&moves[0], &moves[1]]);
        let turns = iproduct!(-1..8, 0..3, -1..27).map(<[_; 3]>::from).map(Vec::from);
        let expected = turns.filter(|turn| puzzle.check(turn).is_ok()).collect_vec();
        let engines = if round < 24 { every_engine() } else { vec![Engine::auto()] };
        assert_solutions(&engines, &*puzzle, Solutions::All, &expected, &format!("{a} {b} {moves:?}"));
    }
}

#[test]
fn long_strings_that_nearly_repeat_take_linear_time() {
    let run = "a".repeat(300_000);
    let puzzle = pair(&format!("{run}{run}b"), &format!("{run}b{run}"), &["flip=true", "caesar=true"]);
    assert_eq!(texts(&*puzzle), ["shift 300000, caesar 0", "shift 300001, flipped, caesar 0"]);
    assert!(puzzle.model().is_err());
    assert_eq!(count(&*pair(&run, &run, &[]), Solutions::All), "300000");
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
