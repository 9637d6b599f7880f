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
use crate::search::{Census, Control, Credit, Ending, Entrant, Failure, Flow, Portfolio, Tally, TaskKind};

/// The most solutions that the SAT solver lists. Each costs it a clause.
const FEW: u64 = 100;

pub(super) fn count(formula: &Formula, census: &Census, control: &Control) -> Result<Ending, Failure> {
    // A variable in no clause would only multiply the solutions to list.
    let (model, used) = remainder(formula, &Assignment::empty(formula), |variable| formula.role(variable));
    let unused = formula.shown.len() - used.iter().filter(|&&variable| formula.role(variable) == Role::Answer).count();
    let scaled = |tally: Tally| Tally { count: tally.count << unused, ..tally };
    match census.record(scaled(count_few(&model, control)?))? {
        Ending::Enough => {}
        settled => return Ok(settled),
    }
    let by_parts =
        |control: &Control| census.record(Tally::exact(count::count(formula, control).ok_or(Failure::Declined)?));
    let one_by_one = |control: &Control| census.record(scaled(Backtrack.count(&model, control)?));
    let by_parts = Entrant { credit: Some(Credit::algorithm("components")), search: &by_parts };
    let one_by_one = Entrant { credit: Some(Credit::backend(Backtrack.name())), search: &one_by_one };
    let portfolio = Portfolio::new(TaskKind::Count, control);
    if control.threads() > 1 {
        return portfolio.race(by_parts, &[one_by_one]);
    }
    portfolio.round(&[by_parts, one_by_one], u64::MAX, 1);
    portfolio.finish()
}

/// Ends with `Enough` if the solutions are many, or the solver cannot take the formula.
fn count_few(model: &Model, control: &Control) -> Result<Tally, Failure> {
    let sat = Sat::new(SatSolver::linked().swap_remove(0), Encoding::default());
    control.monitor().credit(Credit::backend(sat.name()));
    let listed = AtomicU64::new(0);
    let note = |_: &[_]| if listed.fetch_add(1, Relaxed) + 1 < FEW { Flow::Continue(()) } else { Flow::Break(()) };
    let ending = match sat.enumerate(model, control, &note) {
        Err(Failure::Refused(_) | Failure::Broken(_)) => Ending::Enough,
        result => result?,
    };
    Ok(Tally { count: listed.into_inner().into(), ending })
}
