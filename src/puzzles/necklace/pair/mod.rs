//! Are two strings one necklace? A solution says how to turn `a` into `b`: read it backwards or not,
//! move so many characters from its front to its end, and move its letters round the alphabet.
//!
//! An answer is the shift, 1 if `a` is flipped first, and the Caesar distance.

mod check;
mod fields;
mod methods;
mod model;
#[cfg(test)]
mod tests;
mod text;

pub use self::fields::NecklacePair;
use self::text::Turn;
use super::alphabet::{Alphabet, Symbol};
use super::picture::{self, MAX_BEADS, Ring};
use super::rotation::Moves;
use crate::model::Model;
use crate::puzzle::{Claim, Detail, Fault, InputError, Puzzle, drawing};
use crate::search::{Algorithm, Control, Failure, Methods, Value};

struct Pair {
    alphabet: Alphabet,
    a: Vec<Symbol>,
    b: Vec<Symbol>,
    moves: Moves,
}

impl Pair {
    /// The empty string has the one shift 0.
    fn shifts(&self) -> std::ops::Range<Value> {
        0..self.a.len().max(1) as Value
    }

    fn unequal_lengths(&self) -> Option<String> {
        let (a, b) = (self.a.len(), self.b.len());
        (a != b).then(|| format!("`a` has length {a} and `b` has length {b}"))
    }
}

impl Puzzle for Pair {
    fn model(&self) -> Result<Model, Failure> {
        model::model(self)
    }

    fn check(&self, answer: &[Value]) -> Result<(), Fault> {
        check::check(self, answer)
    }

    fn read_answer(&self, claim: &Claim) -> Result<Vec<Value>, InputError> {
        Ok(Turn::read(claim)?.answer())
    }

    fn write_text(&self, answer: &[Value], _: Detail, out: &mut String) {
        Turn::of(answer, self.moves).write_text(out);
        out.push('\n');
    }

    fn write_json(&self, answer: &[Value], out: &mut Vec<u8>) -> serde_json::Result<()> {
        serde_json::to_writer(out, &Turn::of(answer, self.moves))
    }

    fn drawable(&self, _: Option<&[Value]>) -> Result<(), String> {
        drawing::at_most(MAX_BEADS, self.a.len() + self.b.len(), "beads")
    }

    /// Both rings, with the bead of `a` that becomes the first of `b` outlined.
    fn draw(&self, answer: &[Value]) -> Option<svg::Document> {
        if self.a.len() + self.b.len() > MAX_BEADS {
            return None;
        }
        let beads = |string: &[Symbol]| string.chunks(1).map(|symbol| self.alphabet.spell(symbol)).collect();
        let mut caption = String::from("a: ");
        Turn::of(answer, self.moves).write_text(&mut caption);
        let place = if answer[1] == 1 { (self.shifts().end - 1).saturating_sub(answer[0]) } else { answer[0] };
        let a = Ring { beads: beads(&self.a), caption, marked: place.try_into().ok() };
        let b = Ring { beads: beads(&self.b), caption: "b".into(), marked: Some(0) };
        Some(picture::draw("Two necklaces", &[a, b], self.check(answer).is_ok()))
    }

    fn why_impossible(&self, _: &Control) -> Option<String> {
        self.unequal_lengths()
    }

    fn position_name(&self, position: usize) -> String {
        ["shift", "flipped", "caesar"][position].into()
    }

    fn methods(&self) -> Methods<'_> {
        Algorithm::bind(methods::METHODS, self)
    }
}
