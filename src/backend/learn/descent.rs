//! Optimising from above: each solution makes the next one's cost lower.

use super::solver::{Allowance, Solver, Verdict};
use crate::model::{MAX_MAGNITUDE, Value};
use crate::search::{Control, Flow, Incumbent};

/// The conflicts that it may take to fill in the rest of another search's answer.
const ADOPTION: u64 = 20;
/// The conflicts after which an aim far below the best cost is given up.
const PROBE: u64 = 100;

/// The state of one solver's way down. The solver must know the objective.
#[derive(Default)]
pub struct Descent {
    /// The cost that the solver has been told to beat.
    pub best: Option<Value>,
    /// How far below it the solver aims. It doubles on success, so that costs do not creep down one by one.
    stride: Value,
    /// The solver's count of conflicts at which that aim is given up.
    probe_ends_at: u64,
}

impl Descent {
    /// Looks for a better solution. Refuted means that there is none.
    pub fn advance(&mut self, solver: &mut Solver, mut allowance: Allowance, control: &Control) -> Verdict {
        if solver.conflicts >= self.probe_ends_at {
            self.stride = 0;
        }
        let stride = self.best.map_or(0, |best| self.stride.min((best - solver.least_cost()) / 2));
        let probe = self.best.filter(|_| stride > 1).and_then(|best| Some(solver.cost()?.at_most(best - stride)));
        if probe.is_some() {
            allowance.conflicts = allowance.conflicts.min(self.probe_ends_at - solver.conflicts);
        }
        solver.assume(probe.as_slice());
        match (solver.search(allowance, control), probe) {
            (Verdict::Solved, _) => {
                self.stride = (2 * self.stride).clamp(1, MAX_MAGNITUDE);
                self.probe_ends_at = solver.conflicts + PROBE;
                Verdict::Solved
            }
            (Verdict::Refuted, Some(probe)) => {
                solver.add_clause(&[!probe]);
                Verdict::Stopped
            }
            (verdict, _) => verdict,
        }
    }

    /// Passes on the solver's solution, and has it seek a better one nearby.
    pub fn offer(&mut self, solver: &mut Solver, incumbent: &Incumbent) -> Flow {
        let (answer, cost) = (solver.answer(), follow(solver));
        self.require_below(solver, cost);
        incumbent.offer(&answer, incumbent.sense().cost(cost))
    }

    /// Takes over a better answer that another search has found.
    pub fn catch_up(&mut self, solver: &mut Solver, incumbent: &Incumbent, control: &Control) {
        let is_news = |&score: &Value| self.best.is_none_or(|own| incumbent.sense().cost(score) < own);
        let Some((answer, score)) = incumbent.best().filter(is_news).and_then(|_| incumbent.answer()) else { return };
        let same: Vec<_> = solver.model.answer_vars().iter().zip(answer).map(|(var, value)| var.is(value)).collect();
        solver.assume(&same.iter().flat_map(|&lit| solver.as_bounds(lit)).collect::<Vec<_>>());
        if solver.search(Allowance::of(&control.with_effort(ADOPTION)), control) == Verdict::Solved {
            follow(solver);
        }
        same.iter().for_each(|lit| solver.set_phase(lit.var, lit.value));
        self.require_below(solver, incumbent.sense().cost(score));
    }

    fn require_below(&mut self, solver: &mut Solver, best: Value) {
        if let Some(lit) = solver.cost().map(|cost| cost.at_most(best - 1)) {
            self.best = Some(self.best.map_or(best, |own| own.min(best)));
            solver.add_clause(&[lit]);
        }
    }
}

/// Has the solver keep near to its solution, and returns that solution's cost.
fn follow(solver: &mut Solver) -> Value {
    solver.state.trail.vars().for_each(|var| solver.set_phase(var, solver.value(var)));
    solver.state.work += 16 * solver.state.trail.vars().len() as u64;
    let cost = solver.cost().expect("there is an objective");
    cost.constant + cost.terms.iter().map(|&(factor, var)| factor * solver.value(var)).sum::<Value>()
}
