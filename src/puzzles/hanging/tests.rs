//! The family against brute force, which shares nothing with it but the rule's tree.

use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;

use super::Hanging;
use super::answer::row_of;
use super::check::misbehaviour;
use super::methods::first_word;
use super::nails::{Nails, Name};
use super::rule::Rule;
use super::text::behaviour;
use super::text::parser::{parse, parsed};
use super::word::{Letter, Word, spelled};
use crate::backend::{Backtrack, Sat, SatSolver};
use crate::encode::Encoding;
use crate::engine::{Engine, Status};
use crate::model::random::check;
use crate::puzzle::{Puzzle, Solutions, Source};
use crate::puzzles::testing::{BOTH, assert_methods_find, by_model, one_thread};
use crate::search::{Flow, Value};

fn puzzle(rule: &str) -> Box<dyn Puzzle> {
    Hanging::new(rule).build().unwrap()
}

fn sat() -> Engine {
    Engine::using(Sat::new(SatSolver::linked().swap_remove(0), Encoding::default()))
}

fn falls(word: &[Letter], pulled: Nails) -> bool {
    let mut left: Word = word.iter().copied().filter(|letter| !pulled.has(letter.nail())).collect();
    while let Some(at) = left.windows(2).position(|pair| pair[0].code() ^ pair[1].code() == 1) {
        left.drain(at..at + 2);
    }
    left.is_empty()
}

fn obeys(rule: &Rule, word: &[Letter]) -> bool {
    rule.nails().iter().powerset().map(Nails::from_iter).all(|pulled| falls(word, pulled) == rule.falls(pulled))
}

/// Rules on at most so many nails, with repeated and irrelevant ones as often as not.
fn rules(nails: usize) -> impl Strategy<Value = String> {
    let threshold =
        |(items, need): (Vec<String>, usize)| format!("{} of ({})", 1 + need % items.len(), items.join(", "));
    let nail = (0..nails).prop_map(|nail| Name::nth(nail).to_string());
    let item = prop_oneof![1 => nail.clone(), 4 => (vec(nail, 2..=4), 0..4_usize).prop_map(threshold)];
    (vec(item, 1..=4), 0..4_usize).prop_map(threshold)
}

/// Every rule in which all of so many nails matter, up to renaming them.
fn all_rules(nails: usize) -> Vec<String> {
    let sets = (0..nails).powerset().skip(1).map(Nails::from_iter).collect_vec();
    let is_rule = |drops: &Vec<Nails>| {
        drops.iter().copied().collect::<Nails>().len() == nails
            && drops.iter().array_combinations().all(|[a, b]| !a.is_within(*b))
    };
    let form = |drops: &Vec<Nails>| {
        let renamed = |image: Vec<usize>| drops.iter().map(|set| set.renamed(&image)).sorted().collect_vec();
        (0..nails).permutations(nails).map(renamed).min()
    };
    let spell = |drops: Vec<Nails>| drops.iter().map(|set| set.iter().map(Name::nth).join(" and ")).join(" or ");
    sets.into_iter().powerset().filter(is_rule).unique_by(form).map(spell).collect()
}

#[test]
fn the_checker_agrees_with_trying_every_set() {
    let right = std::cell::Cell::new(0);
    check(1500, (rules(9), 0..4, any::<(u16, u16)>(), rules(2)), |(rule, change, (at, other), other_rule)| {
        let rule = parsed(&rule);
        let mut word = first_word(&rule).unwrap();
        let [at, other] = [at, other].map(|place| usize::from(place) % word.len());
        match change {
            1 => word.swap(at, other),
            2 => word.rotate_left(at),
            3 if rule.nails().len() > 1 => word = first_word(&parsed(&other_rule)).unwrap(),
            _ => assert!(obeys(&rule, &word)),
        }
        match misbehaviour(&rule, &word, &|_| false).unwrap() {
            Some(pulled) => assert_ne!(falls(&word, pulled), rule.falls(pulled), "{word:?}"),
            None => {
                assert!(obeys(&rule, &word), "{word:?}");
                right.update(|right| right + 1);
            }
        }
    });
    assert!(right.get() > 500);
}

#[test]
fn a_word_obeys_the_rule_worked_out_for_it() {
    let names = parse(&Source::new("rule", "1 of 5")).unwrap().1;
    check(300, rules(5), |rule| {
        let word = first_word(&parsed(&format!("{rule} or 5 of 5"))).unwrap();
        assert!(obeys(&parsed(&format!("{} or 5 of 5", behaviour::rule_of(&word, &names).unwrap())), &word));
    });
    assert_eq!(behaviour::rule_of(&spelled("ABCabc"), &names).unwrap(), "2 of (A, B, C)");
    assert_eq!(behaviour::rule_of(&spelled("ABCacb"), &names).unwrap(), "A or (B and C)");
}

#[test]
fn exact_search_and_the_model_list_just_the_right_words() {
    let agree = |(text, length): (String, usize)| {
        let (rule, puzzle) = (parsed(&text), Hanging::new(text).length(length).build().unwrap());
        let letters = (0..2 * rule.nails().len()).map(Letter::from_code);
        let words = std::iter::repeat_n(letters, length).multi_cartesian_product();
        let is_reduced = |word: &Word| word.windows(2).all(|pair| pair[0] != pair[1].inverse());
        let mut right =
            words.filter(|word| is_reduced(word) && obeys(&rule, word)).map(|word| row_of(&word)).collect_vec();
        let symmetries = puzzle.symmetries();
        for which in BOTH {
            assert_eq!(by_model(&*puzzle, which), right);
            assert_methods_find(&*puzzle, which, &right);
            right.retain(|word| symmetries.is_least(word));
        }
    };
    check(12, (rules(3), 3..=6_usize), agree);
    for (text, length) in
        [("2 of 3", 6), ("A or A and B", 5), ("A and (B or C)", 5), ("A", 0), ("A and B or C and D", 4)]
    {
        agree((text.into(), length));
    }
}

#[test]
fn the_border_of_the_model_is_that_of_the_normal_form() {
    check(300, rules(8), |rule| {
        let rule = parsed(&rule);
        let (border, clauses) = (super::model::Border::of(&rule).unwrap(), super::clauses::Clauses::of(&rule).unwrap());
        assert_eq!(border.hold_sets, clauses.sets());
        assert_eq!(border.fall_sets, clauses.fall_sets(rule.nails().len()).unwrap());
    });
}

#[test]
fn the_symmetries_include_every_renaming_that_keeps_the_rule() {
    for text in ["A&B | C&D", "A&B | B&C | C&D | D&E | E&A", "A&B | B&C | C&D", "2 of (A|B, C|D, E&F)", "A | A&B&C"] {
        let (rule, group) = (parsed(text), puzzle(text).symmetries());
        let count = rule.nails().len();
        let sets = (0..count).powerset().map(Nails::from_iter).collect_vec();
        let keeps = |image: &Vec<usize>| sets.iter().all(|set| rule.falls(*set) == rule.falls(set.renamed(image)));
        let sample = (0..count as Value).map(|nail| (0, 2 * nail)).collect_vec();
        let expected = (0..count).permutations(count).filter(keeps).count() << count;
        assert_eq!(group.elements(&sample, usize::MAX - 1).len() + 1, expected, "{text}");
    }
}

#[test]
fn every_rule_on_four_nails_is_settled_and_sat_agrees_on_the_shorter() {
    let rules = (1..=4).flat_map(all_rules).collect_vec();
    // Monotone functions in which every variable matters, up to renaming (OEIS A006602).
    assert_eq!(rules.len(), 1 + 2 + 5 + 20);
    for text in rules {
        let puzzle = puzzle(&text);
        let best = Engine::auto().solve(&*puzzle, &one_thread()).unwrap();
        assert_eq!(best.status, Status::Optimal, "{text}");
        // The outside tests give SAT the rest, which take it seconds.
        if best.objective <= Some(10) {
            assert_eq!(sat().solve(&*puzzle, &one_thread()).unwrap().objective, best.objective, "{text}");
        }
    }
}

#[test]
fn a_proved_optimum_is_the_first_length_at_which_plain_search_finds_a_word() {
    let is_small = |text: &String| {
        let rule = parsed(text);
        first_word(&rule).unwrap().len() <= 20 && super::clauses::Clauses::of(&rule).unwrap().nails() == rule.nails()
    };
    check(80, rules(6).prop_filter("too long to search, or a nail does not matter", is_small), |rule| {
        let shortest = puzzle(&rule);
        let has_word = |length: &Value| {
            let rung = shortest.ladder().unwrap().rung(*length);
            let listing = Engine::auto().enumerate(&*rung, Solutions::All, &one_thread(), &|_| Flow::Break(()));
            listing.unwrap().tally.count > 0u8.into()
        };
        let expected = (Status::Optimal, (1..).find(has_word));
        for engine in [Engine::auto(), Engine::only("lifting")] {
            let best = engine.solve(&*shortest, &one_thread()).unwrap();
            assert_eq!((best.status, best.objective), expected);
        }
    });
}

#[test]
fn shortening_reaches_known_lengths_with_right_words() {
    let spelled_out = (0..6).map(Name::nth).combinations(3).map(|set| set.iter().join(" and ")).join(" or ");
    for (text, known) in [("2 of 5", 30), ("4 of 6", 28), (&spelled_out, 48), ("2 of 7", 78), ("5 of 8", 80)] {
        let (rule, puzzle) = (parsed(text), puzzle(text));
        let outcome = Engine::auto().improve(&*puzzle, &one_thread(), &|answer| {
            assert!(obeys(&rule, &Word::from_iter(super::answer::letters_in(answer))));
            if answer.len() <= known { Flow::Break(()) } else { Flow::Continue(()) }
        });
        assert!(outcome.unwrap().objective <= Some(known as Value));
    }
}

#[test]
fn the_padded_model_has_the_words_up_to_its_bound() {
    let puzzle = puzzle("A and (B or C)");
    let count = |model| crate::backend::Backend::count(&Backtrack, &model, &one_thread()).unwrap().count;
    let by_length = (0..=6).map(|length| count(puzzle.ladder().unwrap().rung(length).model().unwrap()));
    assert_eq!(count(puzzle.model_within(6).unwrap()), by_length.sum());
    assert_eq!(count(puzzle.model_within(4).unwrap()), 0u8.into());
}
