//! Judging a word straight from the rule: pull nails, cancel, and see what is left.

use std::collections::VecDeque;

use itertools::Itertools;

use super::nails::Nails;
use super::rule::Rule;
use super::word::{Letter, Word, inverse, nails_in, reduced, without};
use crate::search::Failure;

/// The most steps that checking one of the solver's own words may take. A step reads a letter or a nail of the rule.
pub const MAX_STEPS: usize = 1_000_000_000;
const STEPS_BETWEEN_POLLS: usize = 1_000_000;

/// The check was given up.
#[derive(Debug)]
pub struct GaveUp;

/// A set of pulled nails with which the word does not do as the rule says, if there is one.
///
/// `give_up` is asked now and then, with the steps taken so far.
pub fn misbehaviour(rule: &Rule, word: &[Letter], give_up: &dyn Fn(usize) -> bool) -> Result<Option<Nails>, GaveUp> {
    Checker { steps: 0, next_poll: STEPS_BETWEEN_POLLS, give_up }.misbehaviour(rule, &reduced(word.iter().copied()))
}

/// Refuses a word that would take too long to check, since no word is given out unchecked.
pub fn affordable(rule: &Rule, word: &[Letter]) -> Result<(), Failure> {
    let cases = 2usize.saturating_pow(rule.nails().len() as u32 + 1);
    if cases.saturating_mul(word.len() + rule.mentions().len()) <= MAX_STEPS {
        return Ok(());
    }
    misbehaviour(rule, word, &|steps| steps > MAX_STEPS).map(drop).map_err(|GaveUp| {
        Failure::Refused(format!("checking a word for this rule would take more than the limit of {MAX_STEPS} steps"))
    })
}

struct Checker<'a> {
    steps: usize,
    next_poll: usize,
    give_up: &'a dyn Fn(usize) -> bool,
}

impl Checker<'_> {
    fn misbehaviour(&mut self, rule: &Rule, word: &[Letter]) -> Result<Option<Nails>, GaveUp> {
        if self.is_right_by_parts(rule, word)? {
            return Ok(None);
        }
        self.by_cases(&Measured::new(rule), word, Nails::NONE, rule.nails())
    }

    /// Tries each way to pull or keep the `open` nails. `left` is the word without those already `pulled`.
    ///
    /// A fallen picture stays fallen, so a case is closed as soon as the rule's verdict on it is known.
    fn by_cases(
        &mut self,
        at: &Measured,
        left: &[Letter],
        pulled: Nails,
        open: Nails,
    ) -> Result<Option<Nails>, GaveUp> {
        if left.is_empty() {
            return Ok((!at.rule.falls(pulled)).then_some(pulled));
        }
        // Pulling a nail that the cord no longer touches changes nothing but the rule's verdict.
        let touched = open & nails_in(left);
        let mut open = open;
        if at.rule.falls(pulled | (open - touched)) {
            return Ok(Some(if at.rule.falls(pulled) { pulled } else { pulled | (open - touched) }));
        }
        for &nail in at.order.iter().filter(|&&nail| touched.has(nail)) {
            if !at.rule.falls(pulled | open) {
                break;
            }
            self.spend(left.len() + at.size)?;
            let nail = Nails::only(nail);
            open = open - nail;
            if let Some(wrong) = self.by_cases(at, &without(left, nail), pulled | nail, open)? {
                return Ok(Some(wrong));
            }
        }
        self.spend(left.len() + at.size)?;
        Ok(without(left, open).is_empty().then_some(pulled | open))
    }

    /// Whether the word is a right word for "so many of these parts", with a right word for each part put in.
    ///
    /// Words on different nails cancel only as wholes, so such a word is right, however many cases the rule has.
    fn is_right_by_parts(&mut self, rule: &Rule, word: &[Letter]) -> Result<bool, GaveUp> {
        let Some((need, parts)) = rule.independent_parts() else { return Ok(false) };
        let nails = parts.iter().map(Rule::nails).collect_vec();
        if nails.iter().all(|nails| nails.len() == 1) {
            return Ok(false);
        }
        let Some((outer, inner)) = take_apart(word, &nails) else { return Ok(false) };
        for (part, word) in parts.iter().zip(inner) {
            if self.misbehaviour(part, word)?.is_some() {
                return Ok(false);
            }
        }
        Ok(self.misbehaviour(&Rule::threshold(need, parts.len()), &outer)?.is_none())
    }

    fn spend(&mut self, steps: usize) -> Result<(), GaveUp> {
        self.steps += steps;
        if self.steps >= self.next_poll {
            self.next_poll = self.steps + STEPS_BETWEEN_POLLS;
            if (self.give_up)(self.steps) {
                return Err(GaveUp);
            }
        }
        Ok(())
    }
}

/// A rule, and the steps that it takes to apply.
struct Measured<'a> {
    rule: &'a Rule,
    size: usize,
    /// The nails, least deeply bracketed first, since those settle a case soonest.
    order: Vec<usize>,
}

impl<'a> Measured<'a> {
    fn new(rule: &'a Rule) -> Self {
        let (mut pending, mut mentions) = (VecDeque::from([rule]), Vec::new());
        while let Some(next) = pending.pop_front() {
            match next {
                Rule::Nail(nail) => mentions.push(*nail),
                Rule::AtLeast(_, items) => pending.extend(items),
            }
        }
        Self { rule, size: mentions.len(), order: mentions.into_iter().unique().collect() }
    }
}

/// A word with a letter for each part, and what each letter stands for, if each part has just one such word.
fn take_apart<'a>(word: &'a [Letter], parts: &[Nails]) -> Option<(Word, Vec<&'a [Letter]>)> {
    let part_of = |letter: &Letter| parts.iter().position(|part| part.has(letter.nail()));
    let (mut outer, mut inner) = (Word::new(), vec![&word[..0]; parts.len()]);
    for run in word.chunk_by(|a, b| part_of(a) == part_of(b)) {
        let part = part_of(&run[0])?;
        if inner[part].is_empty() {
            let repeats_after = |&period: &usize| run.len() % period == 0 && run[period..] == run[..run.len() - period];
            inner[part] = &run[..(1..=run.len()).find(repeats_after)?];
        }
        for piece in run.chunks(inner[part].len()) {
            match Letter::clockwise(part) {
                letter if piece == inner[part] => outer.push(letter),
                letter if inverse(piece).eq(inner[part].iter().copied()) => outer.push(letter.inverse()),
                _ => return None,
            }
        }
    }
    Some((outer, inner))
}
