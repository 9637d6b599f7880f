//! Judging values against the clauses, and searching for the values that an answer leaves out.
//!
//! A solver only proposes the missing values. They count once every clause of the file has been
//! seen to hold, so a wrong solver cannot make a wrong answer pass.

use itertools::Itertools;

use super::formula::{Assignment, Formula, variable_of};
use super::glance::{Completion, glance};
use crate::backend::Backend;
use crate::engine::Auto;
use crate::model::{IntVar, Model, Role, Symmetries};
use crate::puzzle::Fault;
use crate::search::{Control, Ending, Failure, first_answer};

/// The most literals of a clause that a message quotes.
const MOST_QUOTED: usize = 20;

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

/// Extends `given` to a solution. It is unsettled only if the control stops.
pub(super) fn complete(formula: &Formula, given: &Assignment, control: &Control) -> Result<Completion, Failure> {
    let completion = match glance(formula, given, control) {
        Completion::Unsettled if !control.stopped() => search(formula, given, control)?,
        settled => settled,
    };
    if let Completion::Found(whole) = &completion {
        no_clause_is_false(formula, whole)
            .map_err(|fault| Failure::Wrong(format!("the solver's answer failed the checker: {fault}")))?;
    }
    Ok(completion)
}

fn search(formula: &Formula, given: &Assignment, control: &Control) -> Result<Completion, Failure> {
    let (model, open) = remainder(formula, given, |_| Role::Answer);
    Ok(match first_answer(|sink| Auto::new(Symmetries::default()).solve(&model, control, sink))? {
        (Some(proposed), _) => {
            let mut whole = given.filled_with(false);
            open.into_iter().zip(proposed).for_each(|(variable, value)| whole.0[variable] = Some(value == 1));
            Completion::Found(whole)
        }
        (None, Ending::Exhausted) => Completion::Impossible,
        (None, _) => Completion::Unsettled,
    })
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
