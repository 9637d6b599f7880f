//! Local search for colourings with few faults or none. It proves nothing.

mod anneal;
mod elite;
mod fold;
mod hunter;
mod landscape;
mod pattern;
mod slide;
mod tabu;

use std::sync::Mutex;

use itertools::Itertools;

use self::hunter::Hunter;
use super::grid::Grid;
use crate::search::{Control, Credit, Ending, Failure, Flow, Sink, Value, lock, on_each_thread};

/// Work is counted in steps that take about a nanosecond, and not by the clock, so that one thread repeats exactly.
pub(super) type Work = u64;
pub(super) const MILLISECOND: Work = 1_000_000;

/// The most shapes in a grid. Annealing takes a few seconds just to set out on so many.
const MOST_SHAPES: u64 = 100_000_000;
/// The work that is worth as much as one conflict of a SAT solver.
const CONFLICT: Work = 20_000;

/// Takes a colouring and its faults, and says whether to search on.
type Report<'a> = &'a (dyn Fn(&[Value], Value) -> Flow + Sync);

/// A search that can be run in turns, and goes on from where it was.
pub(super) struct Hunt<'a> {
    hunters: Vec<Mutex<Hunter<'a>>>,
    report: Report<'a>,
}

impl<'a> Hunt<'a> {
    /// Each thread will report the colourings that are the best that it has seen.
    pub fn new(grid: &'a Grid, control: &Control, report: Report<'a>) -> Result<Self, Failure> {
        let shapes = grid.shape_count();
        if shapes > MOST_SHAPES {
            let name = grid.shape.name();
            return Err(Failure::Refused(format!("this grid has {shapes} {name}s, and the limit is {MOST_SHAPES}")));
        }
        let mut seeds = fastrand::Rng::with_seed(control.seed());
        let hunters = (0..control.threads()).map(|_| Mutex::new(Hunter::new(grid, seeds.u64(..)))).collect();
        Ok(Self { hunters, report })
    }

    /// Searches until the report has had enough, the control stops, or its effort is spent.
    pub fn run(&self, control: &Control) -> Ending {
        self.run_for(control.effort().map_or(Work::MAX, |conflicts| conflicts.saturating_mul(CONFLICT)), control)
    }

    /// Searches for about this much work on each thread.
    pub fn run_for(&self, work: Work, control: &Control) -> Ending {
        let team = control.child();
        let endings = on_each_thread(&team, 0..control.threads().min(self.hunters.len()), |thread| {
            let mut hunter = lock(&self.hunters[thread]);
            let end = hunter.work.saturating_add(work);
            while hunter.work < end && !team.stopped() {
                let Some((faults, coloring)) = hunter.step(&team) else { continue };
                if (self.report)(&coloring.into_iter().map_into().collect_vec(), faults).is_break() {
                    team.cancel();
                    return Ending::Enough;
                }
            }
            Ending::Stopped
        });
        let ending = endings.into_iter().fold(Ending::Stopped, Ending::max);
        if ending == Ending::Enough || control.monitor().credited().is_none() {
            control.monitor().credit(Credit::algorithm("local search"));
        }
        ending
    }
}

/// The report that passes on just the colourings that are solutions.
pub(super) fn faultless(sink: Sink<'_>) -> impl Fn(&[Value], Value) -> Flow + Sync {
    move |answer, faults| if faults == 0 { sink(answer) } else { Flow::Continue(()) }
}
