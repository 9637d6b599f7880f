//! Judging a turn by making it.

use itertools::Itertools;

use super::Pair;
use crate::puzzle::Fault;
use crate::puzzles::necklace::rotation::{altered, rotated};
use crate::search::Value;

pub(super) fn check(pair: &Pair, answer: &[Value]) -> Result<(), Fault> {
    let fault = |text: String| Err(Fault(text));
    let &[shift, flipped, distance] = answer else { return fault("an answer has three parts".into()) };
    if let Some(lengths) = pair.unequal_lengths() {
        return fault(lengths);
    }
    if !pair.shifts().contains(&shift) {
        return fault(format!("the shift must be from 0 to {}", pair.shifts().end - 1));
    }
    if flipped != 0 && !(pair.moves.flip && flipped == 1) {
        return fault("reading `a` backwards needs flip=true".into());
    }
    let Some(distance) = pair.moves.distances().find(|&allowed| distance == Value::from(allowed)) else {
        let rule = if pair.moves.caesar { "is from 0 to 25" } else { "needs caesar=true" };
        return fault(format!("a Caesar distance {rule}"));
    };
    let altered = altered(&pair.a, flipped == 1, distance);
    match rotated(&altered, shift as usize).zip(&pair.b).find_position(|(got, wanted)| got != wanted) {
        Some((place, (&got, &wanted))) => {
            let [got, wanted] = [got, wanted].map(|symbol| pair.alphabet.spell(&[symbol]));
            fault(format!("character {} becomes {got:?}, but `b` has {wanted:?}", place + 1))
        }
        None => Ok(()),
    }
}
