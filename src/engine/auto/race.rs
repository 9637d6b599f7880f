//! Running several searches of one question until any of them settles it.

use crate::search::{Control, Ending, Failure, on_each_thread};

/// A search that obeys its control's effort. Any ending but `Stopped` settles the question.
pub(crate) type Turn<'a> = &'a (dyn Fn(&Control) -> Result<Ending, Failure> + Sync);

/// The conflicts that each search gets in the first round.
const FIRST_BUDGET: u64 = 100;
/// A search starts afresh each round, so the rounds before the last waste about a third as much again.
const GROWTH: u64 = 4;

/// Gives `steady` a thread of its own if there are two, and lets the `others` take turns on the rest.
pub(crate) fn race(steady: Turn, others: &[Turn], control: &Control) -> Result<Ending, Failure> {
    if others.is_empty() {
        return steady(control);
    }
    if control.threads() == 1 {
        return take_turns(&[others, &[steady]].concat(), control);
    }
    side_by_side(steady, &|control| take_turns(others, control), control)
}

/// Runs `steady` on one thread and `other` on the rest, of which there must be one.
pub(super) fn side_by_side(steady: Turn, other: Turn, control: &Control) -> Result<Ending, Failure> {
    let team = control.child();
    let endings = on_each_thread(&team, 0..2, |side| {
        let ending = match side {
            0 => other(&team.with_threads(control.threads() - 1)),
            _ => steady(&team.with_threads(1)),
        };
        if ending != Ok(Ending::Stopped) {
            team.cancel();
        }
        ending
    });
    endings.into_iter().find(|ending| *ending != Ok(Ending::Stopped)).unwrap_or(Ok(Ending::Stopped))
}

/// Budgets are in conflicts and not in time, so that one thread gives the same answer on every run.
fn take_turns(searches: &[Turn], control: &Control) -> Result<Ending, Failure> {
    let most = control.effort().unwrap_or(u64::MAX);
    let mut budget = FIRST_BUDGET;
    loop {
        budget = budget.min(most);
        for search in searches {
            let ending = search(&control.with_effort(budget))?;
            if ending != Ending::Stopped || control.stopped() {
                return Ok(ending);
            }
        }
        if budget == most {
            return Ok(Ending::Stopped);
        }
        budget = budget.saturating_mul(GROWTH);
    }
}
