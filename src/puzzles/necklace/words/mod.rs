//! Find `group` different words of a list that are all one necklace.
//!
//! An answer is the indices of the group's words, rising.

mod check;
mod fields;
mod list;
mod methods;
mod model;
#[cfg(test)]
mod tests;
mod text;

use itertools::Itertools;

pub use self::fields::NecklaceWords;
use self::list::WordList;
use super::picture::{self, MAX_BEADS, Ring};
use super::rotation::Moves;
use crate::model::Model;
use crate::puzzle::{Claim, Detail, Fault, InputError, Judgement, Puzzle, drawing};
use crate::search::{Algorithm, Control, Failure, Methods, Value};

/// Stands in an answer for a word that is not in the list.
const UNLISTED: Value = -1;

struct Words {
    list: WordList,
    group: usize,
    moves: Moves,
}

impl Words {
    fn texts(&self, answer: &[Value]) -> impl Iterator<Item = String> {
        answer.iter().map(|&index| self.list.text(index as usize))
    }

    /// The words of a claim with their indices, rising.
    fn look_up(&self, claim: &Claim) -> Result<Vec<(Value, String)>, InputError> {
        let words = text::read(claim)?;
        let (indices, mut alphabet) = (self.list.indices(), self.list.alphabet.clone());
        let mut index = |word: &str| indices.get(&*alphabet.read(word)).map_or(UNLISTED, |&index| index as Value);
        Ok(words.into_iter().map(|word| (index(&word), word)).sorted().collect())
    }
}

impl Puzzle for Words {
    fn model(&self) -> Result<Model, Failure> {
        model::model(self)
    }

    fn check(&self, answer: &[Value]) -> Result<(), Fault> {
        check::check(self, answer)
    }

    fn read_answer(&self, claim: &Claim) -> Result<Vec<Value>, InputError> {
        Ok(self.look_up(claim)?.into_iter().map(|(index, _)| index).collect())
    }

    fn judge(&self, claim: &Claim, _: &Control) -> Result<Judgement, InputError> {
        let (answer, words): (Vec<_>, Vec<_>) = self.look_up(claim)?.into_iter().unzip();
        let verdict = match answer.first() {
            Some(&UNLISTED) => Err(Fault(format!("{:?} is not in the list", words[0]))),
            _ => self.check(&answer),
        };
        Ok(Judgement { answer, verdict: Some(verdict) })
    }

    fn write_text(&self, answer: &[Value], _: Detail, out: &mut String) {
        text::write(self.texts(answer), out);
    }

    fn write_json(&self, answer: &[Value], out: &mut Vec<u8>) -> serde_json::Result<()> {
        serde_json::to_writer(out, &text::Written { words: self.texts(answer).collect() })
    }

    fn drawable(&self, answer: Option<&[Value]>) -> Result<(), String> {
        let words = answer.into_iter().flatten().filter_map(|&index| usize::try_from(index).ok());
        let beads: usize = words.map(|index| self.list.word(index).len().max(1)).sum();
        drawing::at_most(MAX_BEADS, beads.max(self.group), "beads")
    }

    fn draw(&self, answer: &[Value]) -> Option<svg::Document> {
        let words = answer.iter().map(|&index| usize::try_from(index).ok()).collect::<Option<Vec<_>>>()?;
        let beads: usize = words.iter().map(|&index| self.list.word(index).len().max(1)).sum();
        let ring = |&index: &usize| Ring {
            beads: self.list.word(index).chunks(1).map(|symbol| self.list.alphabet.spell(symbol)).collect(),
            caption: self.list.text(index),
            marked: Some(0),
        };
        let rings = (1..=MAX_BEADS).contains(&beads).then(|| words.iter().map(ring).collect_vec())?;
        Some(picture::draw("Words as necklaces", &rings, self.check(answer).is_ok()))
    }

    fn why_impossible(&self, control: &Control) -> Option<String> {
        let largest = methods::classes(&self.list, self.moves, 2, control)?.iter().map(Vec::len).max();
        Some(
            largest
                .map_or("no two words are one necklace".into(), |size| format!("the largest group has {size} words")),
        )
    }

    fn position_name(&self, position: usize) -> String {
        format!("word {}", position + 1)
    }

    fn methods(&self) -> Methods<'_> {
        Algorithm::bind(methods::METHODS, self)
    }
}
