//! How `auto` counts. A SAT solver goes first, since it is by far the best at formulas with few solutions
//! or none. Once there prove to be many, the counter takes over. It wins where the formula falls
//! apart and the backtracker wins where it does not, so the two race if there are threads for both.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::count;
use super::formula::{Assignment, Formula};
use super::witness::remainder;
use crate::backend::{Backend, Backtrack, Sat, SatSolver};
use crate::encode::Encoding;
use crate::model::{Model, Role};
use crate::search::{Control, Ending, Failure, Flow, Tally, on_each_thread};

/// The most solutions that the SAT solver lists. Each costs it a clause.
const FEW: u64 = 100;

pub(super) fn count(formula: &Formula, control: &Control) -> Result<Tally, Failure> {
    // A variable in no clause would only multiply the solutions to list.
    let (model, used) = remainder(formula, &Assignment::empty(formula), |variable| formula.role(variable));
    let unused = formula.shown.len() - used.iter().filter(|&&variable| formula.role(variable) == Role::Answer).count();
    let scaled = |tally: Tally| Tally { count: tally.count << unused, ..tally };
    let few = scaled(count_few(&model, control)?);
    if few.ending != Ending::Enough {
        return Ok(few);
    }
    let team = control.child();
    let by_parts = || count::count(formula, &team).map(|count| (Ok(Tally::exact(count)), Some("component caching")));
    let one_by_one = || (Backtrack.count(&model, &team.with_threads(control.threads() - 1)).map(scaled), None);
    let results = on_each_thread(&team, 0..control.threads().min(2), |side| {
        let result = match side {
            0 if control.threads() == 1 => Some(by_parts().unwrap_or_else(one_by_one)),
            0 => by_parts(),
            _ => Some(one_by_one()),
        };
        result.inspect(|_| team.cancel())
    });
    // The counter comes first, and has a result only if that is exact.
    let (tally, method) = results.into_iter().flatten().next().expect("the backtracker always has a result");
    control.monitor().credit(Backtrack.name(), method);
    tally.map(|tally| Tally { count: tally.count.max(few.count), ..tally })
}

/// Ends with `Enough` if the solutions are many, or the solver cannot take the formula.
fn count_few(model: &Model, control: &Control) -> Result<Tally, Failure> {
    let sat = Sat::new(SatSolver::linked().swap_remove(0), Encoding::default());
    control.monitor().credit(sat.name(), None);
    let listed = AtomicU64::new(0);
    let note = |_: &[_]| if listed.fetch_add(1, Relaxed) + 1 < FEW { Flow::Continue(()) } else { Flow::Break(()) };
    let ending = match sat.enumerate(model, control, &note) {
        Err(Failure::Refused(_) | Failure::Broken(_)) => Ending::Enough,
        result => result?,
    };
    Ok(Tally { count: listed.into_inner().into(), ending })
}
