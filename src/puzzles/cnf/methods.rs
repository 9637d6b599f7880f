//! The family's own algorithms.

use super::Cnf;
use super::check::{complete, remainder};
use super::formula::Assignment;
use super::glance::Completion;
use crate::backend::Backend;
use crate::engine::Auto;
use crate::model::{Role, Symmetries};
use crate::search::{Algorithm, Ending, Failure, Scope, Tally, Task, TaskKind};

pub(super) const METHODS: &[Algorithm<Cnf>] = &[
    // Solving for the hidden variables too leaves the checker its witness, so nothing is solved twice.
    Algorithm::new(
        Scope::new("propagation", "unit propagation, and then the back ends on what is left", &[TaskKind::Solve]),
        |cnf, task, control| {
            task.by_listing(|_, sink| match complete(&cnf.formula, &Assignment::empty(&cnf.formula), control)? {
                Completion::Found(whole) => {
                    let answer = cnf.project(&whole);
                    cnf.remember(whole);
                    _ = sink(&answer);
                    Ok(Ending::Enough)
                }
                Completion::Impossible => Ok(Ending::Exhausted),
                Completion::Unsettled => Ok(Ending::Stopped),
            })
        },
    ),
    Algorithm::new(
        Scope::new(
            "used-variables",
            "counting on the variables that occur, and doubling for each other",
            &[TaskKind::Count],
        ),
        |cnf, task, control| {
            let Task::Count(_, census) = task else { return Err(Failure::Declined) };
            let formula = &cnf.formula;
            let (model, used) = remainder(formula, &Assignment::empty(formula), |variable| formula.role(variable));
            let unused = formula.shown.len() - used.iter().filter(|&&used| formula.role(used) == Role::Answer).count();
            let tally = Auto::new(Symmetries::default()).count(&model, control)?;
            census.record(Tally { count: tally.count << unused, ..tally })
        },
    ),
];
