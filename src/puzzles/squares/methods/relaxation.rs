//! Showing that a grid has no solution because an easier one has none: a part of it, or the grid without its givens.
//!
//! Each shard does all of this work, so that all come to the same decision about what to do next.

use std::cmp::Reverse;

use itertools::{Itertools, iproduct};

use super::bitboard::{self, SIDE};
use super::{BEFORE_BITBOARD, GLANCE, by_listing_faultless, local};
use crate::engine::{Engine, Status};
use crate::puzzles::squares::SquaresPuzzle;
use crate::puzzles::squares::grid::Grid;
use crate::search::{Control, Ending, Failure, Flow, Shard, Solutions, Task};

/// The nodes in a long look, about a tenth of those that refute a blank grid.
const LONG_LOOK: u64 = 500_000;
/// The most parts of a large grid that get a glance.
const MOST_GLANCES: usize = 32;
/// Neighbouring parts share three quarters of their cells, so a small cluster of givens is well inside some part.
const STRIDE: usize = SIDE / 4;

pub(super) fn run(grid: &Grid, task: Task, control: &Control) -> Result<Ending, Failure> {
    let whole = &control.with_shard(Shard::WHOLE);
    // A bound of 1 is not worth a second's search on a large grid.
    let takes_parts = bitboard::knows_rule(grid) && !matches!(task, Task::Optimize(_));
    by_listing_faultless(task, control, |_, _| {
        let is_refuted = match bitboard::takes(grid) {
            true => fails_without_givens(grid, whole)?,
            false => takes_parts && fails_in_a_part(grid, whole)?,
        };
        match is_refuted {
            true => Ok(Ending::Exhausted),
            false if control.stopped() => Ok(Ending::Stopped),
            false => Err(Failure::Declined),
        }
    })
}

/// Searches up to the first solution.
fn decide(grid: &Grid, control: &Control) -> Ending {
    bitboard::list(grid, Solutions::All, control, &|_| Flow::Break(()))
}

/// A few givens cost a grid its symmetries, so the blank grid can be much quicker to refute.
fn fails_without_givens(grid: &Grid, control: &Control) -> Result<bool, Failure> {
    let (blank, any) = (grid.blank(), Task::Solve(&|_| Flow::Break(())));
    if grid.is_blank()
        || decide(&blank, &control.with_effort(GLANCE)) == Ending::Enough
        || local::run(&blank, any, &control.with_effort(BEFORE_BITBOARD))? == Ending::Enough
    {
        return Ok(false);
    }
    Ok(match decide(grid, &control.with_effort(LONG_LOOK)) {
        Ending::Stopped => decide(&blank, control) == Ending::Exhausted,
        settled => settled == Ending::Exhausted,
    })
}

/// Glances at the parts that fit on the bitboard, and then decides the one with the most givens.
fn fails_in_a_part(grid: &Grid, control: &Control) -> Result<bool, Failure> {
    let size @ (rows, cols) = (grid.rows.min(SIDE), grid.cols.min(SIDE));
    let starts = |last: usize| (0..last).step_by(STRIDE).chain([last]).collect_vec();
    let mut corners = iproduct!(starts(grid.rows - rows), starts(grid.cols - cols)).collect_vec();
    corners.truncate(if grid.is_blank() { 1 } else { usize::MAX });
    corners.sort_by_cached_key(|&corner| Reverse(grid.part(corner, size).givens().count()));
    let mut others = corners[1..].iter().take(MOST_GLANCES).take_while(|_| !control.stopped());
    let glanced =
        others.find(|&&corner| decide(&grid.part(corner, size), &control.with_effort(GLANCE)) == Ending::Exhausted);
    let &(top, left) = glanced.unwrap_or(&corners[0]);
    let part = SquaresPuzzle { grid: grid.part((top, left), size), minimize: false };
    let is_refuted = Engine::auto().solve(&part, control)?.status == Status::Impossible;
    if is_refuted {
        let place = format!("rows {} to {} and columns {} to {}", top + 1, top + rows, left + 1, left + cols);
        control.monitor().note(format!("even {place} cannot be filled"));
    }
    Ok(is_refuted)
}
