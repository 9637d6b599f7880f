use itertools::Itertools;
use serde_json::json;

use super::Fields;
use crate::engine::Engine;
use crate::puzzle::{Entry, Puzzle, Solutions};
use crate::puzzles::necklace::testing::{assert_solutions, count, texts, verdict};
use crate::puzzles::testing::every_engine;
use crate::search::Value;

fn words(settings: &[&str]) -> Box<dyn Puzzle> {
    Entry::of::<Fields>().puzzle(settings).unwrap()
}

#[test]
fn a_text_has_a_word_on_each_line() {
    let list = "words=estop \n\n\tspot\npesto\nstope\npesto\ntopes";
    assert_eq!(texts(&*words(&[list, "group=4"])), ["estop pesto stope topes"]);
    assert_eq!(count(&*words(&[list]), Solutions::All), "6");
    assert_eq!(count(&*words(&[list, "group=18446744073709551615"]), Solutions::All), "0");
    for bad in [&["words=ab,ba"][..], &["words="], &["words=[1, 2]"], &[list, "group=0"]] {
        assert!(Entry::of::<Fields>().puzzle(bad).is_err(), "{bad:?}");
    }
}

#[test]
fn two_spellings_of_one_word_are_not_different_words() {
    assert_eq!(texts(&*words(&["words=\u{e9}t\ne\u{301}t\nte\u{301}"])), ["\u{e9}t t\u{e9}"]);
}

#[test]
fn every_method_finds_the_groups_that_the_checker_accepts() {
    let mut random = fastrand::Rng::with_seed(5);
    for round in 0..400 {
        let characters = [['a', 'b', 'c'], ['a', 'z', ' '], ['"', 'A', 'B']][round % 3];
        let (size, longest, group) = (random.usize(..12), random.usize(1..5), random.usize(1..4));
        let mut word = || (0..random.usize(longest - 1..=longest)).map(|_| characters[random.usize(..3)]).collect();
        let list: Vec<String> = (0..size).map(|_| word()).collect();
        let (flip, caesar) = (format!("flip={}", round % 2 == 1), format!("caesar={}", round % 4 >= 2));
        let settings = [&*format!("words={}", json!(list)), &format!("group={group}"), &flip, &caesar];
        let puzzle = words(&settings);
        let firsts = (0..size).unique_by(|&index| &list[index]).map(|index| index as Value);
        let expected = firsts.combinations(group).filter(|group| puzzle.check(group).is_ok()).collect_vec();
        let engines = if round < 24 { every_engine() } else { vec![Engine::auto()] };
        assert_solutions(&engines, &*puzzle, Solutions::All, &expected, &settings.join(" "));
    }
}

#[test]
fn a_necklace_of_hundreds_of_words_is_counted_whole() {
    let list = (0..300).map(|place| format!("{}b{}\n", "a".repeat(place), "a".repeat(299 - place))).join("");
    assert_eq!(count(&*words(&[&format!("words={list}"), "group=298"]), Solutions::All), "44850");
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
