//! Which of the family's own methods `auto` uses for each task, and in what order.

use super::grid::Grid;
use super::local::{Hunt, Work, faultless};
use super::refute::{BEFORE_BITBOARD, decide, refute};
use super::strip::Strip;
use super::{bound, check, exact, model, symmetry};
use crate::engine::Auto;
use crate::model::{Model, Symmetries};
use crate::puzzle::Solutions;
use crate::search::{
    Control, Credit, Ending, Entrant, Failure, Incumbent, Method, Portfolio, Shard, Sink, Tally, Task, Value,
};

/// What local search gets for each clause of a model before that is built: about as long as the building takes.
const PER_CLAUSE: Work = 300;
/// With more shapes than this, no solver proves a least number of faults other than 0.
const MOST_SHAPES_TO_PROVE: u64 = 1000;
/// Up to this many open cells the bitboard counts a narrow grid sooner than the strip does.
const SHORT_STRIP: usize = 50;

pub(super) fn solve(grid: &Grid, control: &Control, sink: Sink) -> Result<Option<Ending>, Failure> {
    let is_whole = control.shard() == Shard::WHOLE;
    if exact::takes(grid) && is_whole {
        return Ok(Some(decide(grid, control, sink)));
    }
    if let Some(ending) = refute(grid, control) {
        return Ok(Some(ending));
    }
    if !is_whole {
        return Ok(exact::takes(grid).then(|| exact::list(grid, Solutions::UpToSymmetry, control, sink)));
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
    race(&model, &solver, &hunt, Task::Solve(sink), control)
}

pub(super) fn enumerate(grid: &Grid, which: Solutions, control: &Control, sink: Sink) -> Option<Ending> {
    if exact::takes(grid) { Some(exact::list(grid, which, control, sink)) } else { refute(grid, control) }
}

pub(super) fn count(grid: &Grid, which: Solutions, control: &Control) -> Option<Tally> {
    let suits_strip = which == Solutions::All && control.shard() == Shard::WHOLE;
    let suits_bitboard = exact::takes(grid) && grid.cells() - grid.givens().count() <= SHORT_STRIP;
    if let Some(strip) = (suits_strip && !suits_bitboard).then(|| Strip::new(grid)).flatten() {
        return Some(strip.count(control));
    }
    match refute(grid, control) {
        Some(ending) => Some(Tally { count: 0u8.into(), ending }),
        None => exact::takes(grid).then(|| exact::count(grid, which, control)),
    }
}

pub(super) fn minimize(grid: &Grid, control: &Control, incumbent: &Incumbent) -> Result<Option<Ending>, Failure> {
    if control.shard() != Shard::WHOLE {
        return Ok(None);
    }
    incumbent.prove(bound::least_faults(grid) as Value);
    let report = |answer: &[Value], faults| incumbent.offer(answer, faults);
    let hunt = Hunt::new(grid, control, &report)?;
    // On a large grid the first try takes a while, and a short time limit should still give an answer.
    let mut rng = fastrand::Rng::with_seed(control.seed());
    let first: Vec<_> = grid.random_coloring(&mut rng).into_iter().map(Value::from).collect();
    _ = incumbent.offer(&first, check::count_faults(grid, &first) as Value);
    hunt.run_for(BEFORE_BITBOARD, control);
    if exact::takes(grid) && incumbent.bound() == Some(0) && !control.stopped() {
        let ending = decide(grid, control, &|answer| incumbent.offer(answer, 0));
        if ending == Ending::Exhausted {
            incumbent.prove(1);
        }
    }
    if control.stopped() || grid.shape_count() > MOST_SHAPES_TO_PROVE {
        return Ok(Some(hunt.run(control)));
    }
    let (model, solver) = without_symmetry(grid, model::counting(grid)?);
    race(&model, &solver, &hunt, Task::Optimize(incumbent), control)
}

fn race(model: &Model, solver: &Auto, hunt: &Hunt, task: Task, control: &Control) -> Result<Option<Ending>, Failure> {
    let steady = Entrant { credit: None, search: &|control| solver.run(model, task, control) };
    let local = Entrant { credit: Some(Credit::algorithm("local search")), search: &|control| Ok(hunt.run(control)) };
    Portfolio::new(task.kind(), control).race(steady, &[local]).map(Some)
}

/// The model with most symmetric copies ruled out, and a solver that leaves symmetric solutions to local search.
fn without_symmetry(grid: &Grid, mut model: Model) -> (Model, Auto) {
    model.break_symmetry(&symmetry::widest_group(grid));
    (model, Auto::new(Symmetries::default()))
}
