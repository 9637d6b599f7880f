//! "A reduced word of this length obeys the rule", as constraints.
//!
//! The answer variables are the letters. For each largest set of nails that must let the picture fall, and each
//! smallest that must hold it, a stack follows the word: a letter of the set cancels the top or is pushed.
//! The first kind of stack must end empty, and the second must not.

mod border;

use itertools::Itertools;

pub(super) use self::border::Border;
use super::answer::{BLANK, value_of};
use super::nails::Nails;
use super::rule::Rule;
use super::word::Letter;
use crate::model::{Domain, Expr, IntVar, Lit, Model};
use crate::search::{Failure, Sense, Value};

const MAX_CLAUSES: usize = 20_000_000;

/// The words of exactly `length` letters.
pub fn exact(rule: &Rule, length: usize) -> Result<Model, Failure> {
    words(rule, length, 0)
}

/// The words of at most `room` letters, with their length as the objective.
pub fn padded(rule: &Rule, room: usize) -> Result<Model, Failure> {
    let mut m = words(rule, room, BLANK)?;
    let letters = m.answer_vars().to_vec();
    for (letter, next) in letters.iter().tuple_windows() {
        m.clause([letter.is_not(BLANK), next.is(BLANK)]);
    }
    let length: Expr = letters.iter().map(|letter| m.indicator(letter.is_not(BLANK))).sum();
    m.optimize(Sense::Minimize, length);
    Ok(m)
}

fn words(rule: &Rule, length: usize, least_value: Value) -> Result<Model, Failure> {
    let (Border { fall_sets, hold_sets }, nails) = (Border::of(rule)?, rule.nails().len());
    let cell_values: usize = fall_sets.iter().chain(&hold_sets).map(|set| 2 * set.len() + 1).sum();
    if cell_values.saturating_mul(length.saturating_mul(length)) > MAX_CLAUSES * 2 / 3 {
        return Err(Failure::Refused(format!(
            "the model of {length} letters for this rule would pass the limit of {MAX_CLAUSES} clauses"
        )));
    }
    let mut m = Model::new();
    let letters = (1..=length).map(|at| m.int(format!("turn{at}"), least_value..2 * nails as Value)).collect_vec();
    for (letter, next) in letters.iter().tuple_windows() {
        for (value, opposite) in turns(Nails::below(nails)) {
            m.clause([letter.is_not(value), next.is_not(opposite)]);
        }
    }
    for &set in fall_sets.iter().filter(|set| !set.is_empty()) {
        let top = top_after(&mut m, &letters, set);
        m.clause([top.is(BLANK)]);
    }
    for set in hold_sets {
        let top = top_after(&mut m, &letters, set);
        m.clause([top.is_not(BLANK)]);
    }
    Ok(m)
}

/// The value of each turn round these nails, with that of its opposite.
fn turns(nails: Nails) -> impl Iterator<Item = (Value, Value)> {
    let letters = nails.iter().map(Letter::clockwise).flat_map(|letter| [letter, letter.inverse()]);
    letters.map(|letter| (value_of(letter), value_of(letter.inverse())))
}

/// The last letter of what is left of the word on the `kept` nails, or a blank if nothing is.
///
/// A stack is listed from its top, and only as deep as the letters to come can uncover.
fn top_after(m: &mut Model, letters: &[IntVar], kept: Nails) -> IntVar {
    let contents = [BLANK].into_iter().chain(turns(kept).map(|(value, _)| value)).collect_vec();
    let blank = m.derived(BLANK..=BLANK);
    let cell = |stack: &[IntVar], depth: usize| stack.get(depth).copied().unwrap_or(blank);
    let mut stack = Vec::new();
    for (read, &letter) in letters.iter().enumerate() {
        let [skips, pushes, pops] = action(m, letter, cell(&stack, 0), kept);
        let depths = 0..(read + 1).min(letters.len() - read);
        let next = depths.map(|_| m.derived(contents.iter().copied().collect::<Domain>())).collect_vec();
        for (depth, &new) in next.iter().enumerate() {
            let pushed = depth.checked_sub(1).map_or(letter, |above| cell(&stack, above));
            for (when, old) in [(skips, cell(&stack, depth)), (pushes, pushed), (pops, cell(&stack, depth + 1))] {
                for &value in &contents {
                    if m.domain(old).contains(value) {
                        m.clause([!when, old.is_not(value), new.is(value)]);
                    }
                    if m.domain(old).size() > 1 {
                        m.clause([!when, new.is_not(value), old.is(value)]);
                    }
                }
            }
        }
        stack = next;
    }
    cell(&stack, 0)
}

/// Whether a letter leaves a stack alone, is pushed on it, or cancels its top.
fn action(m: &mut Model, letter: IntVar, top: IntVar, kept: Nails) -> [Lit; 3] {
    let action = m.derived(0..=2);
    let [skips, pushes, pops] = [0, 1, 2].map(|value| action.is(value));
    for value in m.domain(letter).values().collect_vec() {
        match turns(kept).find(|&(turn, _)| turn == value) {
            None => m.clause([letter.is_not(value), skips]),
            Some((_, opposite)) => {
                m.clause([letter.is_not(value), !skips]);
                m.clause([letter.is_not(value), top.is(opposite), pushes]);
                m.clause([letter.is_not(value), top.is_not(opposite), pops]);
                m.clause([!pops, top.is_not(opposite), letter.is(value)]);
            }
        }
    }
    m.clause([!pops, top.is_not(BLANK)]);
    [skips, pushes, pops]
}
