//! N queens: put `size` queens on a square board, no two on one row, column or diagonal.
//!
//! The model states the rule for any back end, and `methods` chooses among the family's own searches.
//! An answer is the column of each row's queen, from 1. A [`board::Cell`] counts from 0.

mod board;
mod check;
mod cover;
mod draw;
mod fields;
mod formula;
mod generate;
mod methods;
mod model;
mod obstacle;
mod param;
mod position;
mod repair;
mod sweep;
#[cfg(test)]
mod tests;
mod text;
mod turn;

use board::Board;
pub(super) use fields::Fields;

use crate::model::{Model, Symmetries};
use crate::puzzle::{Claim, Detail, Fault, InputError, Puzzle, drawing};
use crate::search::{Algorithm, Control, Failure, Methods, Scope, Task, TaskKind, Value};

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

    fn drawable(&self, _: Option<&[Value]>) -> Result<(), String> {
        drawing::at_most(draw::MAX_SIZE, self.size, "queens")
    }

    fn draw(&self, answer: &[Value]) -> Option<svg::Document> {
        draw::draw(self, answer)
    }

    fn position_name(&self, position: usize) -> String {
        format!("row {}", position + 1)
    }

    fn knows_symmetries(&self) -> bool {
        true
    }

    fn symmetries(&self) -> Symmetries {
        turn::symmetries(self)
    }

    fn why_impossible(&self, control: &Control) -> Option<String> {
        obstacle::explain(self, control)
    }

    fn methods(&self) -> Methods<'_> {
        Algorithm::bind(METHODS, self)
    }
}

const METHODS: &[Algorithm<Board>] = &[Algorithm::new(
    Scope::new("placement", "formulas, local search, bitboards and exact cover", TaskKind::BY_LISTING).sharding(),
    |board, task, control| match task {
        Task::Solve(sink) => methods::solve(board, control, sink),
        Task::Count(which, census) => census.record(methods::count(board, which, control)?),
        _ => task.by_listing(|which, sink| methods::list(board, which, control, sink)),
    },
)];
