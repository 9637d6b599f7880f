//! Which of the family's own methods `auto` uses for each task, and in what order.

use itertools::iproduct;

use super::grid::Grid;
use super::local::{Hunt, MILLISECOND, Work};
use super::{bound, exact, model, strip, symmetry};
use crate::backend::Backend;
use crate::engine::{Auto, race};
use crate::model::{Model, Symmetries};
use crate::puzzle::Solutions;
use crate::search::{Control, Ending, Failure, Flow, Incumbent, Shard, Sink, Tally, Value};

/// What local search gets on each thread before a complete search, which may take seconds, has them all.
const BEFORE_BITBOARD: Work = 60 * MILLISECOND;
/// What it gets for each clause of a model before that is built: about as long as the building takes.
const PER_CLAUSE: Work = 500;
/// With more shapes than this, no solver proves a least number of faults other than 0.
const MOST_SHAPES_TO_PROVE: u64 = 1000;
/// Up to this many cells the bitboard counts a narrow grid sooner than the strip does.
const SHORT_STRIP: usize = 50;

pub(super) fn solve(grid: &Grid, control: &Control, sink: Sink) -> Result<Option<Ending>, Failure> {
    if exact::takes(grid) {
        return Ok(Some(solve_on_bitboard(grid, control, sink)));
    }
    if let Some(ending) = refute(grid, control) {
        return Ok(Some(ending));
    }
    if control.shard() != Shard::WHOLE {
        return Ok(None);
    }
    let report = faultless(sink);
    let hunt = Hunt::new(grid, control, &report)?;
    let first_turn = PER_CLAUSE * grid.shape_count() * grid.colors as u64 + 1;
    let ending = hunt.run_for(first_turn, control);
    if ending != Ending::Stopped || control.stopped() {
        return Ok(Some(ending));
    }
    let Ok(model) = model::forbidding(grid) else {
        control.monitor().note("the grid is too large for a model, so this search cannot prove it impossible");
        return Ok(Some(hunt.run(control)));
    };
    let (model, solver) = without_symmetry(grid, model);
    race(&|control| solver.solve(&model, control, sink), &[&|control| Ok(hunt.run(control))], control).map(Some)
}

pub(super) fn enumerate(grid: &Grid, which: Solutions, control: &Control, sink: Sink) -> Option<Ending> {
    if exact::takes(grid) { Some(exact::list(grid, which, control, sink)) } else { refute(grid, control) }
}

pub(super) fn count(grid: &Grid, which: Solutions, control: &Control) -> Option<Tally> {
    let suits_strip = strip::takes(grid) && which == Solutions::All && control.shard() == Shard::WHOLE;
    if exact::takes(grid) && (!suits_strip || grid.cells() <= SHORT_STRIP) {
        Some(exact::count(grid, which, control))
    } else if suits_strip {
        Some(strip::count(grid, control))
    } else {
        refute(grid, control).map(|ending| Tally { count: 0u8.into(), ending })
    }
}

pub(super) fn minimize(grid: &Grid, control: &Control, incumbent: &Incumbent) -> Result<Option<Ending>, Failure> {
    if control.shard() != Shard::WHOLE {
        return Ok(None);
    }
    incumbent.prove(bound::least_faults(grid) as Value);
    let report = |answer: &[Value], faults| incumbent.offer(answer, faults);
    let hunt = Hunt::new(grid, control, &report)?;
    hunt.run_for(BEFORE_BITBOARD, control);
    if exact::takes(grid) && !control.stopped() {
        let ending = exact::list(grid, Solutions::UpToSymmetry, control, &|answer| incumbent.offer(answer, 0));
        if ending == Ending::Exhausted {
            incumbent.prove(1);
        }
    }
    if control.stopped() || grid.shape_count() > MOST_SHAPES_TO_PROVE {
        return Ok(Some(hunt.run(control)));
    }
    let (model, solver) = without_symmetry(grid, model::counting(grid)?);
    race(&|control| solver.optimize(&model, control, incumbent), &[&|control| Ok(hunt.run(control))], control).map(Some)
}

/// A glance settles easy grids, and local search finds most that are hard but have a solution.
fn solve_on_bitboard(grid: &Grid, control: &Control, sink: Sink) -> Ending {
    let complete = |control: &Control| exact::list(grid, Solutions::UpToSymmetry, control, sink);
    if control.shard() != Shard::WHOLE {
        return complete(control);
    }
    let mut ending = complete(&control.with_effort(1));
    if ending == Ending::Stopped {
        let report = faultless(sink);
        ending = Hunt::new(grid, control, &report).map_or(ending, |hunt| hunt.run_for(BEFORE_BITBOARD, control));
    }
    if ending == Ending::Stopped { complete(control) } else { ending }
}

/// Tries to show that a grid has no solution, by counting or through a part of it.
///
/// Each shard does all of this, so that all come to the same decision about what to do next.
fn refute(grid: &Grid, control: &Control) -> Option<Ending> {
    if bound::least_faults(grid) > 0 {
        control.monitor().credit_method("counting pairs");
        return Some(Ending::Exhausted);
    }
    if !exact::knows_rule(grid) {
        return None;
    }
    let size @ (rows, cols) = (grid.rows.min(exact::SIDE), grid.cols.min(exact::SIDE));
    let starts = |last: usize| (0..last).step_by(exact::SIDE / 2).chain([last]).rev();
    let corners = iproduct!(starts(grid.rows - rows).collect::<Vec<_>>(), starts(grid.cols - cols).collect::<Vec<_>>());
    let (top, left) = corners.max_by_key(|&corner| grid.part(corner, size).givens().count())?;
    let part = grid.part((top, left), size);
    match solve_on_bitboard(&part, &control.with_shard(Shard::WHOLE), &|_| Flow::Break(())) {
        Ending::Enough => None,
        Ending::Stopped => Some(Ending::Stopped),
        Ending::Exhausted => {
            let place = format!("rows {} to {} and columns {} to {}", top + 1, top + rows, left + 1, left + cols);
            control.monitor().note(format!("even {place} cannot be filled"));
            Some(Ending::Exhausted)
        }
    }
}

/// Passes on just the colourings that are solutions.
fn faultless(sink: Sink<'_>) -> impl Fn(&[Value], Value) -> Flow + Sync {
    move |answer, faults| if faults == 0 { sink(answer) } else { Flow::Continue(()) }
}

/// The model with most symmetric copies ruled out, and a solver that leaves symmetric solutions to local search.
fn without_symmetry(grid: &Grid, mut model: Model) -> (Model, Auto) {
    model.break_symmetry(&symmetry::widest_group(grid));
    (model, Auto::new(Symmetries::default()))
}
