//! What a SAT solver's steps cost on a model, in the backtracker's units of work.

use crate::backend::Outlook;
use crate::model::Model;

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
        let literals = model.clauses().map(|clause| clause.len() as u64).sum::<u64>();
        let size = literals / 4
            + model.constraints().iter().map(|constraint| constraint.unit().encoded_size(model)).sum::<u64>();
        Self { encoding: (1 << 20) + 256 * size, conflict: (1 << 13) + size / 4, solution: (1 << 16) + 16 * size }
    }

    /// Whether a SAT solver could list solutions faster than the backtracker has been meeting them.
    pub fn lists_faster(self, outlook: Outlook) -> bool {
        outlook.solutions.saturating_mul(self.solution) <= outlook.elapsed
    }
}
