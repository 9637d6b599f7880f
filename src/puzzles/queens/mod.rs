//! N queens: put `size` queens on a square board, no two on one row, column or diagonal.
//!
//! An answer is the column of each row's queen, from 1. A [`board::Cell`] counts from 0.

mod board;
mod check;
mod fields;
mod generate;
mod methods;
mod model;
mod picture;
mod symmetry;
#[cfg(test)]
mod tests;
mod text;

use board::Board;
pub use fields::Queens;

use crate::model::{Model, Symmetries};
use crate::puzzle::{Claim, Clues, Detail, Fault, InputError, Preview, Puzzle, Spelling, Worksheet, drawing};
use crate::search::{Algorithm, Control, Failure, Methods, Value};

impl Puzzle for Board {
    fn model(&self) -> Result<Model, Failure> {
        model::model(self)
    }

    fn check(&self, answer: &[Value]) -> Result<(), Fault> {
        check::check(self, answer)
    }

    fn read_answer(&self, claim: &Claim) -> Result<Vec<Value>, InputError> {
        text::read_answer(claim)
    }

    fn write_text(&self, answer: &[Value], detail: Detail, out: &mut String) {
        text::write(self, answer, detail, out);
    }

    fn write_json(&self, answer: &[Value], out: &mut Vec<u8>) -> serde_json::Result<()> {
        serde_json::to_writer(out, &text::Solution { queens: answer })
    }

    fn preview(&self, _work: &serde_json::Value) -> Option<Preview> {
        picture::preview(self)
    }

    fn drawable(&self, _: Option<&[Value]>) -> Result<(), String> {
        drawing::at_most(picture::MAX_SIZE, self.size, "queens")
    }

    fn draw(&self, answer: &[Value]) -> Option<svg::Document> {
        picture::draw(self, answer)
    }

    fn position_name(&self, position: usize) -> String {
        format!("row {}", position + 1)
    }

    fn worksheet(&self, clues: Clues) -> Result<Worksheet, Failure> {
        let (fixed, optional) = self.placed.split_at(if clues == Clues::Fixed { self.placed.len() } else { 0 });
        let model = model::model(&Self { placed: fixed.to_vec(), ..self.clone() })?;
        let mut sheet = Worksheet::plain(self, model, &Spelling::Number);
        optional.iter().for_each(|queen| sheet.give(queen.row, queen.value()));
        Ok(sheet)
    }

    fn knows_symmetries(&self) -> bool {
        true
    }

    fn symmetries(&self) -> Symmetries {
        symmetry::symmetries(self)
    }

    fn why_impossible(&self, control: &Control) -> Option<String> {
        methods::why_impossible(self, control)
    }

    fn methods(&self) -> Methods<'_> {
        Algorithm::bind(methods::METHODS, self)
    }
}
