//! Finding one word of a given length, by lengthening a short one.

use std::sync::OnceLock;

use super::shorten::{Aim, shorten};
use crate::puzzles::hanging::answer::{letters_in, row_of};
use crate::puzzles::hanging::check::{MAX_STEPS, misbehaviour};
use crate::puzzles::hanging::rule::Rule;
use crate::puzzles::hanging::word::{Letter, Word};
use crate::search::{Control, Ending, Flow, Incumbent, Sense, Sink, Value};

/// Searches for short words until one fits in `length`, or none can. `None` if that settles nothing.
pub fn find(rule: &Rule, length: usize, control: &Control, sink: Sink) -> Option<Ending> {
    let (team, fitting) = (control.child(), OnceLock::new());
    let on_improvement = |answer: &[Value], _| {
        if answer.len() > length {
            return Flow::Continue(());
        }
        fitting.get_or_init(|| Word::from_iter(letters_in(answer)));
        Flow::Break(())
    };
    let incumbent = Incumbent::new(Sense::Minimize, &team, &on_improvement);
    shorten(rule, Aim::WordsAndBounds, length, &team, &incumbent).ok()?;
    match fitting.get() {
        Some(word) => {
            _ = sink(&row_of(&lengthened(rule, word, length)?));
            Some(Ending::Enough)
        }
        None if incumbent.bound() > Some(length as Value) => Some(Ending::Exhausted),
        None => control.stopped().then_some(Ending::Stopped),
    }
}

/// A reduced word of `length` letters for the same rule, if repeating a letter or wrapping the word gives one.
fn lengthened(rule: &Rule, word: &[Letter], length: usize) -> Option<Word> {
    let (nails, extra) = (rule.nails(), length - word.len());
    // A nail that holds the picture alone is pulled whenever the picture falls, so more turns of it do no harm.
    let lone = rule.lone_nails();
    let repeated = word
        .iter()
        .position(|letter| lone.has(letter.nail()))
        .map(|at| [&word[..at], &vec![word[at]; extra], &word[at..]].concat());
    // X w X⁻¹ falls exactly when w does.
    let ends = [word[0].inverse(), word[word.len() - 1]];
    let wrapper = (0..2 * nails.len()).map(Letter::from_code).find(|letter| !ends.contains(letter));
    let wrapped = wrapper
        .filter(|_| extra.is_multiple_of(2))
        .map(|letter| [&vec![letter; extra / 2], word, &vec![letter.inverse(); extra / 2]].concat());
    let is_right = |word: &Word| matches!(misbehaviour(rule, word, &|steps| steps > MAX_STEPS), Ok(None));
    repeated.into_iter().chain(wrapped).find(is_right)
}
