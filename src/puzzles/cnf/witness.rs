//! Judging values against the clauses, and searching for the values that an answer leaves out.
//!
//! A solver only proposes the missing values. They count once every clause of the file has been
//! seen to hold, so a wrong solver cannot make a wrong answer pass.

use itertools::Itertools;

use super::formula::{Assignment, Formula, variable_of};
use crate::backend::{Backend, Backtrack};
use crate::engine::Auto;
use crate::model::{IntVar, Model, Role, Symmetries};
use crate::puzzle::Fault;
use crate::search::{Control, Ending, Failure, first_answer};

/// The most literals of a clause that a message quotes.
const MOST_QUOTED: usize = 20;
/// The dead ends that the backtracker may meet before a SAT solver is started. Hidden variables
/// mostly follow from the shown ones by propagation alone.
const FIRST_TRY: u64 = 50;

/// What became of a search for the missing values.
pub(super) enum Completion {
    /// Every variable has a value, and every clause holds.
    Found(Assignment),
    Impossible,
    Stopped,
}

/// Names the first clause whose literals are all false.
pub(super) fn no_clause_is_false(formula: &Formula, values: &Assignment) -> Result<(), Fault> {
    match formula.clauses().find_position(|clause| clause.iter().all(|&literal| values.truth(literal) == Some(false))) {
        None => Ok(()),
        Some((index, [])) => Err(Fault(format!("clause {} is empty, so nothing satisfies it", index + 1))),
        Some((index, clause)) => {
            let (quoted, rest) = clause.split_at(clause.len().min(MOST_QUOTED));
            let more = if rest.is_empty() { "" } else { " …" };
            Err(Fault(format!("clause {} is false: {}{more} 0", index + 1, quoted.iter().join(" "))))
        }
    }
}

/// Extends `given` to a solution.
pub(super) fn complete(formula: &Formula, given: &Assignment, control: &Control) -> Result<Completion, Failure> {
    let (model, open) = remainder(formula, given, |_| Role::Answer);
    let mut found = (None, Ending::Stopped);
    if given.0.iter().any(Option::is_some) {
        found = first_answer(|sink| Backtrack.solve(&model, &control.with_threads(1).with_effort(FIRST_TRY), sink))?;
    }
    if found == (None, Ending::Stopped) {
        found = first_answer(|sink| Auto::new(Symmetries::default()).solve(&model, control, sink))?;
    }
    let (Some(proposed), _) = found else {
        return Ok(if found.1 == Ending::Exhausted { Completion::Impossible } else { Completion::Stopped });
    };
    let mut whole = Assignment(given.0.iter().map(|value| value.or(Some(false))).collect());
    for (variable, value) in open.into_iter().zip(proposed) {
        whole.0[variable] = Some(value == 1);
    }
    match no_clause_is_false(formula, &whole) {
        Ok(()) => Ok(Completion::Found(whole)),
        Err(fault) => Err(Failure::Wrong(format!("the solver's answer failed the checker: {fault}"))),
    }
}

/// The clauses that `given` leaves unsatisfied, and the variables still open in them.
///
/// Variables and clauses keep their order, so a solver runs as it would on the file itself.
pub(super) fn remainder(formula: &Formula, given: &Assignment, role: impl Fn(usize) -> Role) -> (Model, Vec<usize>) {
    let open_clauses = || {
        let unsatisfied = formula.clauses().filter(|clause| !given.satisfies(clause));
        unsatisfied.map(|clause| clause.iter().copied().filter(|&literal| given.truth(literal).is_none()))
    };
    let mut occurs = vec![false; formula.variables];
    open_clauses().flatten().for_each(|literal| occurs[variable_of(literal)] = true);
    let open = occurs.into_iter().positions(|occurs| occurs).collect_vec();
    let mut model = Model::new();
    let mut vars = vec![IntVar::from_index(0); formula.variables];
    for &variable in &open {
        vars[variable] = model.var(role(variable), 0..=1);
    }
    for clause in open_clauses() {
        model.clause(clause.map(|literal| vars[variable_of(literal)].is((literal > 0).into())));
    }
    (model, open)
}
