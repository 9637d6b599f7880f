//! List the necklaces of coloured beads, each once, as its least rotation in the letters a, b, c….
//!
//! An answer is each bead's colour, from 0.

mod check;
mod fields;
mod methods;
mod model;
mod necklaces;
#[cfg(test)]
mod tests;
mod text;

pub use self::fields::Beads;
use self::necklaces::Necklaces;
use self::text::letter;
use super::picture::{self, MAX_BEADS, Ring};
use crate::model::Model;
use crate::puzzle::{Claim, Detail, Fault, InputError, Leaders, Puzzle, drawing};
use crate::search::{Algorithm, Failure, Methods, Value};

impl Puzzle for Necklaces {
    fn model(&self) -> Result<Model, Failure> {
        model::model(self)
    }

    fn check(&self, beads: &[Value]) -> Result<(), Fault> {
        check::check(self, beads)
    }

    fn read_answer(&self, claim: &Claim) -> Result<Vec<Value>, InputError> {
        text::read(claim)
    }

    fn write_text(&self, beads: &[Value], _: Detail, out: &mut String) {
        out.extend(beads.iter().map(letter));
        out.push('\n');
    }

    fn write_json(&self, beads: &[Value], out: &mut Vec<u8>) -> serde_json::Result<()> {
        out.extend_from_slice(br#"{"beads":""#);
        out.extend(beads.iter().map(|color| letter(color) as u8));
        out.extend_from_slice(br#""}"#);
        Ok(())
    }

    fn drawable(&self, _: Option<&[Value]>) -> Result<(), String> {
        drawing::at_most(MAX_BEADS, self.length, "beads")
    }

    fn draw(&self, beads: &[Value]) -> Option<svg::Document> {
        let letters = beads.iter().map(|color| letter(color).to_string());
        let ring = (beads.len() <= MAX_BEADS).then(|| Ring {
            beads: letters.collect(),
            caption: String::new(),
            marked: Some(0),
        })?;
        Some(picture::draw("A necklace", &[ring], self.check(beads).is_ok()))
    }

    fn position_name(&self, position: usize) -> String {
        format!("bead {}", position + 1)
    }

    /// A renamed necklace must be rotated again to be a solution, so no map of pairs describes it.
    fn leaders(&self) -> Option<Leaders<'_>> {
        Some(Box::new(|beads| self.leads_renamings(beads)))
    }

    fn methods(&self) -> Methods<'_> {
        Algorithm::bind(methods::METHODS, self)
    }
}
