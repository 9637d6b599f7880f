//! The family's own algorithms, in the order that `auto` tries them.

mod bitboard;
pub(super) mod counting;
mod local;
pub(super) mod packing;
mod relaxation;

use super::grid::{Grid, Shape};
use crate::search::TaskKind::{Optimize, Solve};
use crate::search::{Algorithm, Control, Ending, Failure, Scope, Shard, Sink, Solutions, Task, TaskKind, Usage, Value};

/// The nodes in a glance at a grid on the bitboard, about a millisecond's worth.
const GLANCE: u64 = 2000;
/// The effort, about 30 ms, that local search gets before a complete search, which may take seconds, has every thread.
const BEFORE_BITBOARD: u64 = 1500;
/// Building a model takes about one unit of effort for this many clauses. Local search first gets as long as that.
const CLAUSES_PER_EFFORT: u64 = 64;
/// Putting the rows and columns of a blank grid in order takes about this many clauses for each cell and colour.
const ORDERING_CLAUSES: u64 = 200;
/// With more shapes than this, no solver proves a least number of faults other than 0.
const MOST_SHAPES_TO_PROVE: u64 = 1000;
/// Up to this many open cells the bitboard counts a narrow grid sooner than the counter does.
const SHORT_STRIP: usize = 50;
/// A sweep along a wider grid has over 2²¹ states.
const WIDEST_STRIP: usize = 5;

const BITBOARD: Algorithm<Grid> = Algorithm::new(
    Scope::new("bitboard", "exhaustive search of two colours, up to 16×16", TaskKind::ALL).sharding(),
    by_bitboard,
);
const LOCAL_SEARCH: Algorithm<Grid> = Algorithm::new(
    Scope::new("local-search", "tabu search among regular patterns, and annealing", &[Solve, Optimize]).incomplete(),
    local::run,
);

pub(super) const METHODS: &[Algorithm<Grid>] = &[
    Algorithm::new(
        Scope::new("counting", "the pigeonhole principle, on pairs of rows", TaskKind::ALL).sharding(),
        by_counting,
    ),
    // A glance settles easy grids, and local search finds most that are hard but have a solution.
    BITBOARD.used(|_, task, control| match task {
        Task::Solve(_) if control.shard() == Shard::WHOLE => Usage::Probe(GLANCE),
        _ => Usage::Skip,
    }),
    LOCAL_SEARCH.used(|grid, _, _| if bitboard::takes(grid) { Usage::Probe(BEFORE_BITBOARD) } else { Usage::Skip }),
    Algorithm::new(
        Scope::new("relaxation", "refuting a part of the grid, or the grid without its givens", TaskKind::ALL)
            .sharding(),
        relaxation::run,
    ),
    BITBOARD.used(|grid, task, control| {
        let is_plain_count = matches!(task, Task::Count(Solutions::All, _)) && control.shard() == Shard::WHOLE;
        Usage::lead_if(!(is_plain_count && is_long_strip(grid)))
    }),
    LOCAL_SEARCH.used(|grid, task, _| match task {
        Task::Optimize(_) if grid.shape_count() > MOST_SHAPES_TO_PROVE => Usage::Lead,
        _ => Usage::Rival(clauses(grid) / CLAUSES_PER_EFFORT + 1),
    }),
];

/// Roughly those that a SAT solver would be given.
fn clauses(grid: &Grid) -> u64 {
    let ordered_cells = if grid.shape == Shape::Rectangle && grid.is_blank() { grid.cells() as u64 } else { 0 };
    (grid.shape_count() + ORDERING_CLAUSES * ordered_cells) * grid.colors as u64
}

fn by_counting(grid: &Grid, task: Task, control: &Control) -> Result<Ending, Failure> {
    let least = counting::least_faults(grid);
    if let Task::Optimize(incumbent) = task {
        incumbent.prove(least as Value);
        return Err(Failure::Declined);
    }
    task.refuted_if(least > 0 || packing::overflows(grid), control)
}

/// Whether the counter, which sweeps along the model, is quicker than the bitboard.
fn is_long_strip(grid: &Grid) -> bool {
    let open = grid.cells() - grid.givens().count();
    grid.shape == Shape::Square && grid.rows.min(grid.cols) <= WIDEST_STRIP && open > SHORT_STRIP
}

fn by_bitboard(grid: &Grid, task: Task, control: &Control) -> Result<Ending, Failure> {
    match task {
        _ if !bitboard::takes(grid) => Err(Failure::Declined),
        Task::Count(which, census) => census.record(bitboard::count(grid, which, control)),
        _ => by_listing_faultless(task, control, |which, sink| Ok(bitboard::list(grid, which, control, sink))),
    }
}

/// Does a task with a search for grids that have no fault. Where faults are counted, finding none is only a bound.
fn by_listing_faultless(
    task: Task,
    control: &Control,
    list: impl FnOnce(Solutions, Sink) -> Result<Ending, Failure>,
) -> Result<Ending, Failure> {
    let Task::Optimize(incumbent) = task else { return task.by_listing(list) };
    incumbent.prove(0);
    if incumbent.bound() == Some(0) && control.shard() == Shard::WHOLE {
        match list(Solutions::All, &|answer| incumbent.offer(answer, 0))? {
            Ending::Exhausted => incumbent.prove(1),
            ending => return Ok(ending),
        }
    }
    Err(Failure::Declined)
}
