//! Cutting domains down before encoding, since every value left costs variables.

use crate::model::{Domain, Domains, Lit, Model, Test, Wide};

/// Passes over the constraints. Bounds can go on creeping for as long as the domains are wide.
const ROUNDS: usize = 8;

/// A domain for each variable that keeps all the model's solutions. None is empty, even where the model's is.
pub(super) fn narrowed(model: &Model) -> Vec<Domain> {
    // A Boolean keeps its variable, so that a formula passes through with its numbering.
    let mut domains = Domains::new(model, 2);
    if domains.all.iter().all(|domain| domain.size() <= 2) {
        return domains.all;
    }
    for clause in model.clauses() {
        match *clause {
            [Lit { var, test: Test::Is, value }] => domains.cut(var, value.into(), value.into()),
            [Lit { var, test: Test::AtMost, value }] => domains.cut(var, Wide::MIN, value.into()),
            [Lit { var, test: Test::Above, value }] => domains.cut(var, Wide::from(value) + 1, Wide::MAX),
            _ => {}
        }
    }
    for _ in 0..ROUNDS {
        domains.changed = false;
        model.constraints().iter().for_each(|constraint| constraint.unit().narrow(&mut domains));
        if !domains.changed {
            break;
        }
    }
    domains.all
}
