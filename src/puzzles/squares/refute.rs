//! Showing that a grid has no solution through something easier: a count, a part, or the grid without its givens.
//!
//! Each shard does all of this work, so that all come to the same decision about what to do next.

use std::cmp::Reverse;

use itertools::{Itertools, iproduct};

use super::grid::Grid;
use super::local::{Hunt, MILLISECOND, Work, faultless};
use super::{bound, exact, packing};
use crate::puzzle::Solutions;
use crate::search::{Control, Credit, Ending, Flow, Shard, Sink};

/// What local search gets on each thread before a complete search, which may take seconds, has them all.
pub(super) const BEFORE_BITBOARD: Work = 30 * MILLISECOND;
/// The nodes in a glance, about a millisecond's worth.
const GLANCE: u64 = 2000;
/// The nodes in a long look, about a tenth of those that refute a blank grid.
const LONG_LOOK: u64 = 500_000;
/// The most parts of a large grid that get a glance.
const MOST_GLANCES: usize = 32;

/// Any solution shows that there is nothing to refute.
const ANY: Sink = &|_| Flow::Break(());

/// Exhausted if the grid has no solution, and `None` if that could not be shown.
pub(super) fn refute(grid: &Grid, control: &Control) -> Option<Ending> {
    let control = &control.with_shard(Shard::WHOLE);
    let ending = if exact::takes(grid) {
        without_givens(grid, control)
    } else if bound::least_faults(grid) > 0 || packing::overflows(grid) {
        control.monitor().credit(Credit::algorithm("counting"));
        Ending::Exhausted
    } else if exact::knows_rule(grid) {
        through_a_part(grid, control)
    } else {
        Ending::Enough
    };
    (ending != Ending::Enough).then_some(ending)
}

/// Solves a whole grid that fits on the bitboard.
pub(super) fn decide(grid: &Grid, control: &Control, sink: Sink) -> Ending {
    match quickly(grid, control, sink) {
        Ending::Stopped => refute(grid, control).unwrap_or_else(|| search(grid, control, sink)),
        settled => settled,
    }
}

fn search(grid: &Grid, control: &Control, sink: Sink) -> Ending {
    exact::list(grid, Solutions::UpToSymmetry, control, sink)
}

/// A glance settles easy grids, and local search finds most that are hard but have a solution.
fn quickly(grid: &Grid, control: &Control, sink: Sink) -> Ending {
    match (search(grid, &control.with_effort(GLANCE), sink), Hunt::new(grid, control, &faultless(sink))) {
        (Ending::Stopped, Ok(hunt)) => hunt.run_for(BEFORE_BITBOARD, control),
        (ending, _) => ending,
    }
}

/// A few givens cost a grid its symmetries, so the blank grid can be much quicker to refute.
fn without_givens(grid: &Grid, control: &Control) -> Ending {
    if grid.is_blank() || quickly(&grid.blank(), control, ANY) == Ending::Enough {
        return Ending::Enough;
    }
    match search(grid, &control.with_effort(LONG_LOOK), ANY) {
        Ending::Stopped => search(&grid.blank(), control, ANY),
        settled => settled,
    }
}

/// Glances at the parts that fit on the bitboard, and then decides the one with the most givens.
fn through_a_part(grid: &Grid, control: &Control) -> Ending {
    let size @ (rows, cols) = (grid.rows.min(exact::SIDE), grid.cols.min(exact::SIDE));
    let starts = |last: usize| (0..last).step_by(exact::SIDE / 4).chain([last]).collect_vec();
    let mut corners = iproduct!(starts(grid.rows - rows), starts(grid.cols - cols)).collect_vec();
    corners.truncate(if grid.is_blank() { 1 } else { usize::MAX });
    corners.sort_by_cached_key(|&corner| Reverse(grid.part(corner, size).givens().count()));
    let mut others = corners[1..].iter().take(MOST_GLANCES).take_while(|_| !control.stopped());
    let glanced = others
        .find(|&&corner| search(&grid.part(corner, size), &control.with_effort(GLANCE), ANY) == Ending::Exhausted);
    let &(top, left) = glanced.unwrap_or(&corners[0]);
    let ending = decide(&grid.part((top, left), size), control, ANY);
    if ending == Ending::Exhausted {
        let place = format!("rows {} to {} and columns {} to {}", top + 1, top + rows, left + 1, left + cols);
        control.monitor().note(format!("even {place} cannot be filled"));
    }
    ending
}
