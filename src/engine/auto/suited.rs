//! The best SAT solver of this build, with the encoding and the settings that suit each model.

use itertools::Itertools;

use crate::backend::{Sat, SatSolver};
use crate::encode::{AmoEncoding, Encoding};
use crate::model::{Constraint, Model, Shifted, Sums};
use crate::search::{Control, Ending, Failure, Method, Scope, Task};

/// The most pairs of literals that get a clause each, where helper variables could stand in for them.
const MOST_PAIRS: u64 = 1 << 19;

pub(super) struct SuitedSat;

/// About how many clauses the pairwise encoding takes for the variables and the all-different constraints.
fn pairs(model: &Model) -> u64 {
    let in_group = |items: &[Shifted]| {
        let sizes = items.iter().map(|item| model.domain(item.var).size()).filter(|&size| size > 1).collect_vec();
        let literals = sizes.iter().copied().fold(0, u64::saturating_add);
        literals.saturating_mul(literals) / sizes.len().max(1) as u64 / 2
    };
    let of_constraints = model.constraints().iter().map(|constraint| match constraint.unit().as_sums() {
        Some(Sums::Distinct(items)) => in_group(items),
        Some(Sums::AtMostOne(lits)) => (lits.len() as u64).saturating_pow(2) / 2,
        Some(Sums::Compared(_)) | None => 0,
    });
    let of_vars = model.vars().map(|var| model.domain(var).size().saturating_pow(2) / 2);
    of_constraints.chain(of_vars).fold(0, u64::saturating_add)
}

impl SuitedSat {
    /// Where values must be shared out, a solver learns best with no helper variables and few restarts.
    fn for_model(model: &Model) -> Sat {
        let best = SatSolver::linked().swap_remove(0);
        let shares_out = model.constraints().iter().any(|constraint| matches!(constraint, Constraint::AllDifferent(_)));
        if shares_out && pairs(model) <= MOST_PAIRS {
            Sat::new(best, Encoding { amo: Some(AmoEncoding::Pairwise), ..Encoding::default() }).with_few_restarts()
        } else {
            Sat::new(best, Encoding::default())
        }
    }
}

impl Method<Model> for SuitedSat {
    fn scope(&self) -> Scope {
        Self::for_model(&Model::new()).scope()
    }

    fn run(&self, model: &Model, task: Task, control: &Control) -> Result<Ending, Failure> {
        Self::for_model(model).run(model, task, control)
    }
}
