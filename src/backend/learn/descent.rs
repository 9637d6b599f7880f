//! Optimising: each solution makes the next one's cost lower.

use super::solver::{Allowance, Solver, Verdict};
use crate::model::{IntVar, MAX_MAGNITUDE, Value};
use crate::search::{Control, Ending, Incumbent};

/// The conflicts that it may take to fill in the rest of another search's answer.
const ADOPTION: u64 = 20;
/// The conflicts after which an aim far below the best cost is given up.
const PROBE: u64 = 100;

/// The state of one solver's way down.
#[derive(Default)]
pub struct Descent {
    /// The cost that the solver has been told to beat.
    best: Option<Value>,
    /// How far below it the solver aims. It doubles on success, so that costs do not creep down one by one.
    stride: Value,
    /// The solver's count of conflicts at which that aim is given up.
    probe_ends_at: u64,
}

impl Descent {
    /// Searches on within the allowance, and returns early at each solution. `None` if there is more to do.
    pub fn advance(
        &mut self,
        solver: &mut Solver,
        incumbent: &Incumbent,
        mut allowance: Allowance,
        control: &Control,
    ) -> Option<Ending> {
        self.catch_up(solver, incumbent, control);
        let Some(cost) = solver.cost().filter(|_| !solver.is_refuted()) else { return Some(Ending::Exhausted) };
        let least = cost.range(|var| solver.root_bounds(var)).0;
        // The root's bound holds of all that beat the best, and so of every answer unless it has passed the best.
        incumbent.prove(incumbent.sense().cost(self.best.map_or(least, |best| best.min(least))));
        if solver.conflicts >= self.probe_ends_at {
            self.stride = 0;
        }
        let aim = self
            .best
            .map(|best| best - self.stride.min((best - least) / 2))
            .filter(|&aim| aim + 1 < self.best.unwrap_or(aim));
        let probe = aim.map(|aim| cost.at_most(aim));
        if probe.is_some() {
            allowance.conflicts = allowance.conflicts.min(self.probe_ends_at - solver.conflicts);
        }
        solver.assume(probe.as_slice());
        match (solver.search(allowance, control), probe) {
            (Verdict::Solved, _) => {
                self.stride = (2 * self.stride).clamp(1, MAX_MAGNITUDE);
                self.probe_ends_at = solver.conflicts + PROBE;
                self.offer(solver, incumbent)
            }
            (Verdict::Refuted, Some(probe)) => {
                solver.add_clause(&[!probe]);
                None
            }
            (Verdict::Refuted, None) => Some(Ending::Exhausted),
            (Verdict::Stopped, _) => None,
        }
    }

    /// Passes on the solver's solution, and has it seek a better one nearby.
    pub fn offer(&mut self, solver: &mut Solver, incumbent: &Incumbent) -> Option<Ending> {
        let (answer, cost) = (solver.answer(), self.keep(solver));
        incumbent.offer(&answer, incumbent.sense().cost(cost)).is_break().then_some(Ending::Enough)
    }

    /// Makes the solver's solution the one to beat, and returns its cost.
    fn keep(&mut self, solver: &mut Solver) -> Value {
        let values: Vec<_> = solver.state.trail.vars().map(|var| solver.value(var)).collect();
        let cost = solver.cost().expect("there is an objective");
        let cost = cost.constant + cost.terms.iter().map(|&(factor, var)| factor * values[var.index()]).sum::<Value>();
        solver.brancher.guide = values.into_iter().map(Some).collect();
        self.require_below(solver, cost);
        cost
    }

    fn require_below(&mut self, solver: &mut Solver, best: Value) {
        if let Some(lit) = solver.cost().map(|cost| cost.at_most(best - 1)) {
            self.best = Some(self.best.map_or(best, |own| own.min(best)));
            solver.add_clause(&[lit]);
        }
    }

    /// Takes over a better answer that another search has found.
    pub fn catch_up(&mut self, solver: &mut Solver, incumbent: &Incumbent, control: &Control) {
        let is_news = |score| self.best.is_none_or(|own| incumbent.sense().cost(score) < own);
        let Some((answer, score)) = incumbent.best().filter(|&score| is_news(score)).and_then(|_| incumbent.answer())
        else {
            return;
        };
        let same = solver.model.answer_vars().iter().zip(answer).map(|(var, value): (&IntVar, _)| var.is(value));
        solver.assume(&same.flat_map(|lit| solver.as_bounds(lit)).collect::<Vec<_>>());
        if solver.search(Allowance { work: u64::MAX, conflicts: ADOPTION }, control) == Verdict::Solved {
            self.keep(solver);
        }
        self.require_below(solver, incumbent.sense().cost(score));
    }
}
