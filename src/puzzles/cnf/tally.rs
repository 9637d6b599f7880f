//! How `auto` counts: a SAT solver goes first, since it is by far the best at formulas with few
//! solutions or none, and hands over to the counter once there prove to be many.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use num_bigint::BigUint;

use super::count;
use super::formula::{Assignment, Formula};
use super::witness::remainder;
use crate::backend::{Backend, Sat, SatSolver};
use crate::encode::Encoding;
use crate::model::Role;
use crate::search::{Control, Ending, Failure, Flow, Tally};

/// The most solutions that the SAT solver lists. Each costs it a clause.
const FEW: u64 = 100;

/// The count, or `None` if the formula is too large for the counter.
pub(super) fn count(formula: &Formula, control: &Control) -> Result<Option<Tally>, Failure> {
    let few = count_few(formula, control)?;
    if few.ending != Ending::Enough {
        return Ok(Some(few));
    }
    control.monitor().credit_method("component caching");
    Ok(match count::count(formula, control) {
        Some(count) => Some(Tally::exact(count)),
        None => control.stopped().then_some(Tally { ending: Ending::Stopped, ..few }),
    })
}

/// Ends with `Enough` if the solutions are many, or the solver cannot take the formula.
fn count_few(formula: &Formula, control: &Control) -> Result<Tally, Failure> {
    // A variable in no clause would only multiply the solutions to list.
    let (model, used) = remainder(formula, &Assignment::empty(formula), |variable| formula.role(variable));
    let unused = formula.shown.len() - used.iter().filter(|&&variable| formula.role(variable) == Role::Answer).count();
    let sat = Sat::new(SatSolver::linked().swap_remove(0), Encoding::default());
    control.monitor().credit(sat.name(), None);
    let listed = AtomicU64::new(0);
    let note = |_: &[_]| if listed.fetch_add(1, Relaxed) + 1 < FEW { Flow::Continue(()) } else { Flow::Break(()) };
    let ending = match sat.enumerate(&model, control, &note) {
        Err(Failure::Refused(_) | Failure::Broken(_)) => Ending::Enough,
        result => result?,
    };
    Ok(Tally { count: BigUint::from(listed.into_inner()) << unused, ending })
}
