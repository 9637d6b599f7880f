//! Single-symbol squares: colour a grid so that no square, or no rectangle, has four equal corners.
//!
//! An answer is the colour of each cell, row by row, with X as 0 and O as 1.

mod check;
mod fields;
mod generate;
mod grid;
mod methods;
mod model;
mod picture;
mod symmetry;
#[cfg(test)]
mod tests;
mod text;

use std::time::Duration;

pub use fields::Squares;
pub use grid::Shape;

use self::grid::Grid;
use crate::model::{Model, Symmetries};
use crate::puzzle::{Claim, Clues, Detail, Fault, InputError, Preview, Puzzle, Spelling, Worksheet};
use crate::search::{Algorithm, Failure, Methods, Sense, Value};

/// A least number of shapes can seldom be proved, so the search for it needs an end.
const TIME_TO_MINIMIZE: Duration = Duration::from_secs(10);

/// One instance.
struct SquaresPuzzle {
    grid: Grid,
    /// Whether single-symbol shapes are counted, rather than forbidden.
    minimize: bool,
}

impl Puzzle for SquaresPuzzle {
    fn model(&self) -> Result<Model, Failure> {
        if self.minimize { model::counting(&self.grid) } else { model::forbidding(&self.grid) }
    }

    fn check(&self, answer: &[Value]) -> Result<(), Fault> {
        check::fits(&self.grid, answer)?;
        if self.minimize { Ok(()) } else { check::has_no_fault(&self.grid, answer) }
    }

    fn read_answer(&self, claim: &Claim) -> Result<Vec<Value>, InputError> {
        text::read_answer(&self.grid, claim)
    }

    fn write_text(&self, answer: &[Value], detail: Detail, out: &mut String) {
        text::write(answer, self.grid.cols, detail, out);
    }

    fn write_json(&self, answer: &[Value], out: &mut Vec<u8>) -> serde_json::Result<()> {
        text::write_json(answer, self.grid.cols, out);
        Ok(())
    }

    fn preview(&self, _work: &serde_json::Value) -> Option<Preview> {
        picture::preview(&self.grid)
    }

    fn drawable(&self, _: Option<&[Value]>) -> Result<(), String> {
        Ok(())
    }

    fn draw(&self, answer: &[Value]) -> Option<svg::Document> {
        (answer.len() == self.grid.cells()).then(|| picture::draw(&self.grid, answer))
    }

    fn worksheet(&self, clues: Clues) -> Result<Worksheet, Failure> {
        let symbols = (0..self.grid.colors as Value).map(|color| text::symbol(color).to_string()).collect();
        let model = match clues {
            Clues::Fixed => self.model()?,
            Clues::Optional => Self { grid: self.grid.blank(), ..*self }.model()?,
        };
        let mut sheet = Worksheet { is_spelled: true, ..Worksheet::plain(self, model, &Spelling::Words(symbols)) };
        if clues == Clues::Optional {
            self.grid.givens().for_each(|(cell, color)| sheet.give(cell, color.into()));
        }
        Ok(sheet)
    }

    fn position_name(&self, position: usize) -> String {
        format!("row {} column {}", position / self.grid.cols + 1, position % self.grid.cols + 1)
    }

    fn knows_symmetries(&self) -> bool {
        true
    }

    fn symmetries(&self) -> Symmetries {
        symmetry::group(&self.grid)
    }

    fn further_symmetries(&self) -> Symmetries {
        symmetry::line_exchanges(&self.grid)
    }

    fn sense(&self) -> Option<Sense> {
        self.minimize.then_some(Sense::Minimize)
    }

    fn score(&self, answer: &[Value]) -> Option<Value> {
        self.minimize.then(|| check::count_faults(&self.grid, answer) as Value)
    }

    fn describe_score(&self, score: Value, bound: Option<Value>) -> String {
        let shapes = self.grid.shape.counted(score as u64);
        match bound {
            Some(bound) if bound > 0 => format!("{shapes}; no grid has fewer than {bound}"),
            _ => shapes,
        }
    }

    fn default_time_limit(&self) -> Option<Duration> {
        self.minimize.then_some(TIME_TO_MINIMIZE)
    }

    fn methods(&self) -> Methods<'_> {
        Algorithm::bind(methods::METHODS, &self.grid)
    }
}
