//! Local search for colourings with few faults or none. It proves nothing.

mod anneal;
mod elite;
mod fold;
mod landscape;
mod pattern;
mod searcher;
mod slide;
mod tabu;

use itertools::Itertools;

use self::searcher::Searcher;
use crate::puzzles::squares::check;
use crate::puzzles::squares::grid::{Color, Grid};
use crate::search::{Control, Ending, Failure, Flow, Task, Value, on_each_thread};

/// Work is counted in steps that take about a nanosecond, and not by the clock, so that one thread repeats exactly.
type Work = u64;
const MILLISECOND: Work = 1_000_000;

/// The most shapes in a grid. Annealing takes a few seconds just to set out on so many.
const MOST_SHAPES: u64 = 100_000_000;
/// The work in a unit of effort, which is worth one conflict of a SAT solver.
const CONFLICT: Work = 20_000;
/// The moves between two looks at the clock.
const POLL_INTERVAL: u64 = 256;

/// Searches on each thread until the task wants no more, the control stops, or its effort is spent.
pub(super) fn run(grid: &Grid, task: Task, control: &Control) -> Result<Ending, Failure> {
    let shapes = grid.shape_count();
    if shapes > MOST_SHAPES {
        let name = grid.shape.name();
        return Err(Failure::Refused(format!("this grid has {shapes} {name}s, and the limit is {MOST_SHAPES}")));
    }
    let row = |coloring: Vec<Color>| coloring.into_iter().map(Value::from).collect_vec();
    let mut seeds = fastrand::Rng::with_seed(control.seed());
    match task {
        // On a large grid the first try takes a while, and a short time limit should still give an answer.
        Task::Optimize(incumbent) => {
            let first = row(grid.random_coloring(&mut seeds.clone()));
            _ = incumbent.offer(&first, check::count_faults(grid, &first) as Value);
        }
        // The run that races the model follows a probe, whose tries it should not repeat.
        _ if control.effort().is_none() => seeds = seeds.fork(),
        _ => {}
    }
    let (team, work) = (control.child(), control.effort().map_or(Work::MAX, |effort| effort.saturating_mul(CONFLICT)));
    let endings = on_each_thread(&team, (0..control.threads()).map(|_| seeds.u64(..)), |seed| {
        let mut searcher = Searcher::new(grid, seed);
        while searcher.work < work && !team.stopped() {
            let flow = match (searcher.step(&team), task) {
                (Some((faults, coloring)), Task::Optimize(incumbent)) => incumbent.offer(&row(coloring), faults),
                (Some((0, coloring)), Task::Solve(sink)) => sink(&row(coloring)),
                _ => Flow::Continue(()),
            };
            if flow.is_break() {
                team.cancel();
                return Ending::Enough;
            }
        }
        Ending::Stopped
    });
    Ok(endings.into_iter().fold(Ending::Stopped, Ending::max))
}
