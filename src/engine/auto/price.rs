//! What a SAT solver's steps cost on a model, in the backtracker's units of work.

use crate::backend::Outlook;
use crate::model::{Constraint, IntVar, Model};

/// Wider domains and sums are encoded in binary, and so cost no more than this many values.
const WIDEST: u64 = 1024;

#[derive(Clone, Copy)]
pub(super) struct Price {
    /// Encoding the model and loading a solver.
    pub encoding: u64,
    pub conflict: u64,
    /// Finding one more solution and ruling it out.
    solution: u64,
}

impl Price {
    pub fn of(model: &Model) -> Self {
        let values = |var: &IntVar| model.domain(*var).size().min(WIDEST);
        let size_of = |constraint: &Constraint| match constraint {
            Constraint::Linear(linear) => {
                let terms = linear.sum.terms();
                let widths = terms.iter().map(|(factor, var)| factor.unsigned_abs().min(WIDEST) * values(var));
                terms.len() as u64 * (widths.sum::<u64>() / 4).clamp(1, WIDEST)
            }
            Constraint::AtMostOne(lits) => lits.len() as u64,
            Constraint::Table { rows, .. } => rows.len() as u64,
            _ => constraint.vars().iter().map(values).sum(),
        };
        let literals = model.clauses().map(|clause| clause.len() as u64).sum::<u64>();
        let size = literals / 4 + model.constraints().iter().map(size_of).sum::<u64>();
        Self { encoding: (1 << 20) + 256 * size, conflict: (1 << 13) + size / 4, solution: (1 << 16) + 16 * size }
    }

    /// Whether a SAT solver could list solutions faster than the backtracker has been meeting them.
    pub fn lists_faster(self, outlook: Outlook) -> bool {
        outlook.solutions.saturating_mul(self.solution) <= outlook.elapsed
    }
}
