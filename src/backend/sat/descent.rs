//! Optimising with a SAT solver, by asking about one bound on the cost after another.
//!
//! The stride down from the best cost doubles with each success, and never passes the middle of the gap. When even
//! the smallest step is hard, some work goes into raising the proved bound from below.

use super::run::Run;
use super::solver::Verdict;
use crate::encode::{Bit, EncodedCost, Halt};
use crate::model::{Objective, Value};
use crate::search::{Ending, Incumbent};

/// The conflicts that the first questions may take.
const FIRST_PATIENCE: u64 = 2000;

/// Which bound to ask about next.
struct Probe {
    from_below: bool,
    fall: Value,
    rise: Value,
    patience: u64,
}

impl Probe {
    /// A cost from `floor` up to but not including `best`, and the conflicts to spend on it.
    fn next(&self, floor: Value, best: Value) -> (Value, u64) {
        let middle = floor.midpoint(best).min(best - 1);
        if self.from_below {
            (floor.saturating_add(self.rise - 1).min(middle), self.patience / 4)
        } else {
            (best.saturating_sub(self.fall).max(middle), self.patience)
        }
    }

    fn learn(&mut self, verdict: Verdict) {
        match (verdict, self.from_below) {
            (Verdict::Satisfiable, _) => (self.from_below, self.fall) = (false, self.fall.saturating_mul(2)),
            (Verdict::Unsatisfiable, true) => self.rise = self.rise.saturating_mul(2),
            (Verdict::Unsatisfiable, false) => {}
            (Verdict::Paused, true) => (self.from_below, self.rise) = (false, (self.rise / 4).max(1)),
            (Verdict::Paused, false) if self.fall > 1 => self.fall = (self.fall / 4).max(1),
            (Verdict::Paused, false) => (self.from_below, self.patience) = (true, self.patience + self.patience / 2),
        }
    }
}

pub(super) fn optimize(run: &mut Run, objective: &Objective, incumbent: &Incumbent) -> Result<Ending, Halt> {
    let cost = |score| objective.sense.cost(score);
    let mut floor = run.encoder.least_cost(objective);
    let mut probe = Probe { from_below: false, fall: 1, rise: 1, patience: FIRST_PATIENCE };
    // The encoded cost, and the cost that the formula already rules out.
    let mut beaten: Option<(EncodedCost, Value)> = None;
    loop {
        incumbent.prove(cost(floor));
        floor = incumbent.bound().map_or(floor, cost);
        let (mut assumption, mut target, mut patience) = (Bit::TRUE, None, probe.patience);
        if let Some(best) = incumbent.best().map(cost) {
            if best <= floor {
                return Ok(Ending::Exhausted);
            }
            let (encoded, ceiling) = match &mut beaten {
                Some(beaten) => beaten,
                None => beaten.insert((run.encoder.encode_cost(objective, best - 1)?, Value::MAX)),
            };
            if best < *ceiling {
                let is_better = encoded.at_most(&mut run.encoder, best - 1)?;
                run.encoder.cnf.clause([is_better])?;
                *ceiling = best;
            }
            let bound;
            (bound, patience) = probe.next(floor, best);
            if bound < best - 1 {
                assumption = encoded.at_most(&mut run.encoder, bound)?;
            }
            target = Some(bound);
        }
        let verdict = run.solve(assumption, Some(patience))?;
        match (verdict, target) {
            (Verdict::Satisfiable, _) => {
                let terms = objective.sum.terms().iter().map(|&(factor, var)| Ok(factor * run.value(var)?));
                let score = terms.sum::<Result<Value, Halt>>()? + objective.sum.constant();
                if incumbent.offer(&run.answer()?, score).is_break() && !incumbent.is_optimal() {
                    return Ok(Ending::Enough);
                }
            }
            (Verdict::Unsatisfiable, None) => return Ok(Ending::Exhausted),
            (Verdict::Unsatisfiable, Some(bound)) => floor = bound + 1,
            (Verdict::Paused, _) => {}
        }
        probe.learn(verdict);
    }
}
