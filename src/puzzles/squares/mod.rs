//! Single-symbol squares: colour a grid so that no square, or no rectangle, has four equal corners.
//!
//! An answer is the colour of each cell, row by row, with X as 0 and O as 1.

mod bound;
mod check;
mod exact;
mod fast;
mod fields;
mod generate;
mod grid;
mod local;
mod model;
mod packing;
mod picture;
mod refute;
mod strip;
mod symmetry;
#[cfg(test)]
mod tests;
mod text;

use std::time::Duration;

pub(super) use fields::Fields;

use self::grid::Grid;
use crate::model::{Model, Symmetries};
use crate::puzzle::{Claim, Detail, Fault, InputError, Puzzle};
use crate::search::{Algorithm, Failure, Methods, Scope, Sense, Task, TaskKind, Value};

/// A least number of shapes can seldom be proved, so the search for it needs an end.
const TIME_TO_MINIMIZE: Duration = Duration::from_secs(10);

/// One instance.
struct Squares {
    grid: Grid,
    /// Whether single-symbol shapes are counted, rather than forbidden.
    minimize: bool,
}

impl Puzzle for Squares {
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

    fn drawable(&self, _: Option<&[Value]>) -> Result<(), String> {
        Ok(())
    }

    fn draw(&self, answer: &[Value]) -> Option<svg::Document> {
        (answer.len() == self.grid.cells()).then(|| picture::draw(&self.grid, answer))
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
        Algorithm::bind(METHODS, self)
    }
}

const METHODS: &[Algorithm<Squares>] = &[Algorithm::new(
    Scope::new("colouring", "bitboards, strips and local search", TaskKind::ALL).sharding(),
    |Squares { grid, .. }, task, control| match task {
        Task::Solve(sink) => fast::solve(grid, control, sink)?.ok_or(Failure::Declined),
        Task::List(which, sink) => fast::enumerate(grid, which, control, sink).ok_or(Failure::Declined),
        Task::Count(which, census) => census.record(fast::count(grid, which, control).ok_or(Failure::Declined)?),
        Task::Optimize(incumbent) => fast::minimize(grid, control, incumbent)?.ok_or(Failure::Declined),
    },
)];
