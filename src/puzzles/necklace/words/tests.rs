use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;

use super::NecklaceWords;
use crate::model::random::check;
use crate::puzzle::{Entry, Puzzle, Solutions};
use crate::puzzles::testing::{assert_methods_find, assert_model_has, count, texts, verdict};
use crate::search::Value;

fn words(settings: &[&str]) -> Box<dyn Puzzle> {
    Entry::of::<NecklaceWords>().puzzle(settings).unwrap()
}

#[test]
fn a_text_has_a_word_on_each_line() {
    let list = "words=estop \n\n\tspot\npesto\nstope\npesto\ntopes";
    assert_eq!(texts(&*words(&[list, "group=4"])), ["estop pesto stope topes"]);
    assert_eq!(count(&*words(&[list]), Solutions::All), 6u32.into());
    assert_eq!(count(&*words(&[list, "group=18446744073709551615"]), Solutions::All), 0u32.into());
    for bad in [&["words=ab,ba"][..], &["words="], &["words=[1, 2]"], &[list, "group=0"]] {
        assert!(Entry::of::<NecklaceWords>().puzzle(bad).is_err(), "{bad:?}");
    }
}

#[test]
fn two_spellings_of_one_word_are_not_different_words() {
    assert_eq!(texts(&*words(&["words=\u{e9}t\ne\u{301}t\nte\u{301}"])), ["\u{e9}t t\u{e9}"]);
}

#[test]
fn every_method_finds_the_groups_that_the_checker_accepts() {
    let lists = prop_oneof![vec("[abc]{2,3}", 0..12), vec("[az ]{0,2}", 0..12), vec("[\"AB]{3,4}", 0..12)];
    for (count, assert) in [(400, assert_methods_find as fn(&dyn Puzzle, _, &[_])), (24, assert_model_has)] {
        check(count, (&lists, 1..4_usize, any::<[bool; 2]>()), |(list, group, [flip, caesar])| {
            let puzzle = NecklaceWords::new(&list).group(group).flip(flip).caesar(caesar).build().unwrap();
            let firsts = (0..list.len()).unique_by(|&index| &list[index]).map(|index| index as Value);
            let groups = firsts.combinations(group).filter(|group| puzzle.check(group).is_ok());
            assert(&*puzzle, Solutions::All, &groups.collect_vec());
        });
    }
}

#[test]
fn a_necklace_of_hundreds_of_words_is_counted_whole() {
    let list = (0..300).map(|place| format!("{}b{}\n", "a".repeat(place), "a".repeat(299 - place))).join("");
    assert_eq!(count(&*words(&[&format!("words={list}"), "group=298"]), Solutions::All), 44850u32.into());
}

#[test]
fn a_wrong_group_is_named() {
    let puzzle = words(&[r#"words=["ab", "ba", "cd"]"#]);
    assert_eq!(verdict(&*puzzle, "{ba, ab}"), "valid");
    assert_eq!(verdict(&*puzzle, "ab cd"), r#""ab" and "cd" are not one necklace"#);
    assert_eq!(verdict(&*puzzle, "cd dc"), r#""dc" is not in the list"#);
    assert_eq!(verdict(&*puzzle, "ab ab"), r#""ab" is there twice"#);
    assert_eq!(verdict(&*puzzle, "ab"), "it is a group of 1, not of 2");
}
