//! Judging a group by turning each word into the next.

use itertools::Itertools;

use super::Words;
use crate::puzzle::Fault;
use crate::puzzles::necklace::rotation::{altered, least_rotation, rotated};
use crate::search::Value;

pub(super) fn check(words: &Words, answer: &[Value]) -> Result<(), Fault> {
    if answer.len() != words.group {
        return Err(Fault(format!("it is a group of {}, not of {}", answer.len(), words.group)));
    }
    if answer.iter().any(|index| !(0..words.list.len() as Value).contains(index)) || !answer.is_sorted() {
        return Err(Fault("these are not words of the list, in its order".into()));
    }
    let indices = answer.iter().map(|&index| index as usize);
    if let Some(repeated) = indices.clone().duplicates_by(|&index| words.list.word(index)).next() {
        return Err(Fault(format!("{:?} is there twice", words.list.text(repeated))));
    }
    match indices.tuple_windows().find(|&(first, second)| !are_one_necklace(words, first, second)) {
        Some((first, second)) => {
            Err(Fault(format!("{:?} and {:?} are not one necklace", words.list.text(first), words.list.text(second))))
        }
        None => Ok(()),
    }
}

fn are_one_necklace(words: &Words, first: usize, second: usize) -> bool {
    let (first, second) = (words.list.word(first), words.list.word(second));
    // Trying every cut would be quadratic. Wherever these cuts fall, equal readings prove a match.
    let cut = least_rotation(second).start;
    let is_rotation = |turned: Vec<_>| rotated(&turned, least_rotation(&turned).start).eq(rotated(second, cut));
    words.moves.all().any(|(flipped, distance)| is_rotation(altered(first, flipped, distance)))
}
