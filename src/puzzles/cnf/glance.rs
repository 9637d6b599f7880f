//! A try at a formula in linear time. Many large formulas are easy, and a SAT solver takes several
//! times as long just to load one.

use super::formula::{Assignment, Formula, literal_of};
use super::propagate::Propagator;
use crate::search::Control;

/// Variables between two looks at the control.
const BATCH: usize = 1 << 12;

/// What became of a search for the values that an assignment lacks.
pub(super) enum Completion {
    /// Every variable has a value.
    Found(Assignment),
    Impossible,
    Unsettled,
}

/// Tries making every open variable false, then true, and then one greedy descent.
pub(super) fn glance(formula: &Formula, given: &Assignment, control: &Control) -> Completion {
    for value in [false, true] {
        let filled = given.filled_with(value);
        if formula.clauses().all(|clause| filled.satisfies(clause)) {
            return Completion::Found(filled);
        }
    }
    match Propagator::new(formula, given) {
        Some(propagator) => descend(propagator, control).map_or(Completion::Unsettled, Completion::Found),
        None => Completion::Impossible,
    }
}

/// Gives each variable the value that more clauses want, or else the other, and gives up if both fail.
fn descend(mut propagator: Propagator, control: &Control) -> Option<Assignment> {
    let variables = propagator.values().0.len();
    // Without a cap, long chains of consequences could be followed and undone for every variable.
    let mut may_undo = variables;
    for variable in 0..variables {
        if variable % BATCH == BATCH - 1 && control.stopped() {
            return None;
        }
        if propagator.values().0[variable].is_some() {
            continue;
        }
        let positive = literal_of(variable, true);
        let favourite = literal_of(variable, propagator.uses(positive) > propagator.uses(-positive));
        let before = propagator.trail_length();
        if propagator.assume(favourite).is_err() {
            may_undo = may_undo.checked_sub(propagator.trail_length() - before)?;
            propagator.undo(before);
            propagator.assume(-favourite).ok()?;
        }
    }
    Some(propagator.values().clone())
}
