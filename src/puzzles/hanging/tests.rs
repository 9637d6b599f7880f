//! The family against brute force, which shares nothing with it but the rule's tree.

use std::collections::BTreeSet;
use std::sync::Mutex;

use fastrand::Rng;
use itertools::Itertools;

use super::answer::row_of;
use super::nails::{Nails, Name};
use super::parse::{parse, parsed};
use super::rule::Rule;
use super::word::{Letter, Word, spelled};
use super::{behaviour, check};
use crate::backend::{Backtrack, Sat, SatSolver};
use crate::encode::Encoding;
use crate::engine::{Engine, Status};
use crate::puzzle::{Puzzle, Solutions, Source};
use crate::search::{Control, Flow, Value};

fn puzzle(settings: &[&str]) -> Box<dyn Puzzle> {
    crate::puzzles::family("hanging").unwrap().puzzle(settings).unwrap()
}

fn one_thread() -> Control {
    Control::default().with_threads(1)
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

/// A rule with repeated and irrelevant nails as often as not.
fn random_rule(nails: usize, depth: usize, rng: &mut Rng) -> String {
    if depth == 0 || rng.f32() < 0.2 {
        return Name::nth(rng.usize(..nails)).to_string();
    }
    let items = (0..rng.usize(2..=4)).map(|_| random_rule(nails, depth - 1, rng)).collect_vec();
    format!("{} of ({})", rng.usize(1..=items.len()), items.join(", "))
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

fn listed(engine: &Engine, puzzle: &dyn Puzzle, which: Solutions) -> BTreeSet<Vec<Value>> {
    let found = Mutex::new(BTreeSet::new());
    let sink = |answer: &[Value]| {
        assert!(found.lock().unwrap().insert(answer.to_vec()));
        Flow::Continue(())
    };
    engine.enumerate(puzzle, which, &one_thread(), &sink).unwrap();
    let found = found.into_inner().unwrap();
    assert_eq!(engine.count(puzzle, which, &one_thread()).unwrap().tally.count, found.len().into());
    found
}

#[test]
fn the_checker_agrees_with_trying_every_set() {
    let (mut rng, mut right) = (Rng::with_seed(1), 0);
    for _ in 0..1500 {
        let rule = parsed(&random_rule(rng.usize(2..=9), 2, &mut rng));
        let mut word = super::shorten::first_word(&rule).unwrap();
        match (rng.usize(..4), rng.usize(..word.len()), rng.usize(..word.len())) {
            (0, at, other) => word.swap(at, other),
            (1, at, _) => word.rotate_left(at),
            (2, _, _) => {
                word = super::shorten::first_word(&parsed(&random_rule(rule.nails().len(), 2, &mut rng))).unwrap()
            }
            _ => assert!(obeys(&rule, &word), "{rule:?}"),
        }
        match check::misbehaviour(&rule, &word, &|_| false).unwrap() {
            Some(pulled) => assert_ne!(falls(&word, pulled), rule.falls(pulled), "{rule:?} {word:?}"),
            None => {
                assert!(obeys(&rule, &word), "{rule:?} {word:?}");
                right += 1;
            }
        }
    }
    assert!((500..1400).contains(&right));
}

#[test]
fn a_word_obeys_the_rule_worked_out_for_it() {
    let (mut rng, names) = (Rng::with_seed(2), parse(&Source::new("rule", "1 of 5")).unwrap().1);
    for _ in 0..300 {
        let rule = parsed(&format!("{} or 5 of 5", random_rule(5, 2, &mut rng)));
        let word = super::shorten::first_word(&rule).unwrap();
        assert!(obeys(&parsed(&format!("{} or 5 of 5", behaviour::rule_of(&word, &names).unwrap())), &word));
    }
    assert_eq!(behaviour::rule_of(&spelled("ABCabc"), &names).unwrap(), "2 of (A, B, C)");
    assert_eq!(behaviour::rule_of(&spelled("ABCacb"), &names).unwrap(), "A or (B and C)");
}

#[test]
fn exact_search_and_the_model_list_just_the_right_words() {
    let mut rng = Rng::with_seed(3);
    let random = (0..12).map(|_| (random_rule(3, 2, &mut rng), rng.usize(3..=6))).collect_vec();
    let chosen = [("2 of 3", 6), ("A or A and B", 5), ("A and (B or C)", 5), ("A", 0), ("A and B or C and D", 4)];
    for (text, length) in random.into_iter().chain(chosen.map(|(text, length)| (text.into(), length))) {
        let (rule, puzzle) = (parsed(&text), puzzle(&[&format!("rule={text}"), &format!("length={length}")]));
        let letters = (0..2 * rule.nails().len()).map(Letter::from_code);
        let words = std::iter::repeat_n(letters, length).multi_cartesian_product();
        let is_reduced = |word: &Word| word.windows(2).all(|pair| pair[0] != pair[1].inverse());
        let right: BTreeSet<_> =
            words.filter(|word| is_reduced(word) && obeys(&rule, word)).map(|word| row_of(&word)).collect();
        let symmetries = puzzle.symmetries();
        let least: BTreeSet<_> = right.iter().filter(|word| symmetries.is_least(word)).cloned().collect();
        for engine in [Engine::auto(), Engine::using(Backtrack)] {
            assert_eq!(listed(&engine, &*puzzle, Solutions::All), right, "{text} at {length}");
            assert_eq!(listed(&engine, &*puzzle, Solutions::UpToSymmetry), least, "{text} at {length}");
            let status = engine.solve(&*puzzle, &one_thread()).unwrap().status;
            assert_eq!(
                status,
                if right.is_empty() { Status::Impossible } else { Status::Solved },
                "{text} at {length}"
            );
        }
    }
}

#[test]
fn the_symmetries_include_every_renaming_that_keeps_the_rule() {
    for text in ["A&B | C&D", "A&B | B&C | C&D | D&E | E&A", "A&B | B&C | C&D", "2 of (A|B, C|D, E&F)", "A | A&B&C"] {
        let (rule, group) = (parsed(text), puzzle(&[&format!("rule={text}")]).symmetries());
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
        let puzzle = puzzle(&[&format!("rule={text}")]);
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
    let mut rng = Rng::with_seed(4);
    for _ in 0..150 {
        let rule = format!("rule={}", random_rule(rng.usize(4..=6), 2, &mut rng));
        let shortest = puzzle(&[&rule]);
        let clauses = super::clauses::Clauses::of(&parsed(&rule[5..])).unwrap();
        if super::shorten::first_word(&parsed(&rule[5..])).unwrap().len() > 20
            || clauses.nails() != parsed(&rule[5..]).nails()
        {
            continue;
        }
        let best = Engine::auto().solve(&*shortest, &one_thread()).unwrap();
        let has_word = |length: &Value| {
            let rung = shortest.ladder().unwrap().rung(*length);
            let listing = Engine::auto().enumerate(&*rung, Solutions::All, &one_thread(), &|_| Flow::Break(()));
            listing.unwrap().tally.count > 0u8.into()
        };
        assert_eq!((best.status, best.objective), (Status::Optimal, (1..).find(has_word)), "{rule}");
    }
}

#[test]
fn shortening_reaches_known_lengths_with_right_words() {
    let spelled_out = (0..6).map(Name::nth).combinations(3).map(|set| set.iter().join(" and ")).join(" or ");
    for (text, known) in [("2 of 5", 30), ("4 of 6", 28), (&spelled_out, 48), ("2 of 7", 78), ("5 of 8", 80)] {
        let (rule, puzzle) = (parsed(text), puzzle(&[&format!("rule={text}")]));
        let outcome = Engine::auto().improve(&*puzzle, &one_thread(), &|answer| {
            assert!(obeys(&rule, &Word::from_iter(super::answer::letters_in(answer))));
            if answer.len() <= known { Flow::Break(()) } else { Flow::Continue(()) }
        });
        assert!(outcome.unwrap().objective <= Some(known as Value));
    }
}

#[test]
fn the_padded_model_has_the_words_up_to_its_bound() {
    let puzzle = puzzle(&["rule=A and (B or C)"]);
    let count = |model| crate::backend::Backend::count(&Backtrack, &model, &one_thread()).unwrap().count;
    let by_length = (0..=6).map(|length| count(puzzle.ladder().unwrap().rung(length).model().unwrap()));
    assert_eq!(count(puzzle.model_within(6).unwrap()), by_length.sum());
    assert_eq!(count(puzzle.model_within(4).unwrap()), 0u8.into());
}
