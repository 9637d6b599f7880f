//! Sharing the machine when the backtracker leads.
//!
//! It starts at once and can estimate its own length. Its rival, the SAT solver, starts when it has worked for as
//! long as encoding would take. It gets an equal share while the lead has no end in sight, and otherwise a small
//! budget. All of this is measured in work and not in time, so one thread gives the same answer on every run.

use std::sync::Mutex;
use std::thread;

use super::Contest;
use super::counting::CounterTurns;
use super::learning::Seat;
use super::price::Price;
use crate::backend::{Backend, Backtrack, Learner, Outlook, Paced, side_budget};
use crate::search::{Control, Credit, Ending, Failure, Method, Portfolio, TaskKind, lock};

/// A rival starts afresh each time, so it is started again only for this many times as long.
const GROWTH: u64 = 3;
/// The learning search gets one part in this many of the backtracker's work, and at most an eighth of its rival's budget.
const LEARNER_SHARE: u64 = 32;
/// After this much work, about two seconds, with no end in sight, it gets as much as the backtracker.
const PATIENCE: u64 = 1 << 30;

/// Gives a task to the backtracker, until it or the rival settles the question.
pub(super) fn race_backtracker(contest: &Contest, control: &Control) -> Result<Ending, Failure> {
    let Contest { model, task, sat: rival, .. } = *contest;
    let (portfolio, schedule) = (Portfolio::new(task.kind(), control), Mutex::new(Schedule::default()));
    let (team, lead) = (portfolio.control(), Credit::backend(Backtrack.name()));
    control.monitor().credit(lead);
    let counter = CounterTurns::new(model, task);
    let seat = Mutex::new(None);
    thread::scope(|scope| {
        let pace = |outlook: Outlook| {
            counter.take(outlook, &portfolio);
            let mut schedule = lock(&schedule);
            let price = *schedule.price.get_or_insert_with(|| Price::of(model));
            let budget = if price.lists_faster(outlook) { side_budget(outlook.expected) } else { 0 };
            if matches!(task.kind(), TaskKind::Solve | TaskKind::Optimize) {
                let share =
                    (outlook.elapsed / LEARNER_SHARE).max(outlook.elapsed.saturating_sub(PATIENCE)).min(budget / 8);
                if share >= price.encoding / LEARNER_SHARE {
                    let mut seat = lock(&seat);
                    let seat = seat.get_or_insert_with(|| Seat::new(Learner::new(model, task, 0, team).ok()));
                    seat.advance(share.saturating_sub(seat.work()), contest, &portfolio);
                }
            }
            if control.threads() == 1 {
                if let Some(conflicts) = schedule.next_turn(outlook.elapsed.min(budget), price) {
                    portfolio.round(&[rival], conflicts, 1);
                }
            } else if let Some(own) = schedule.next_run(outlook.elapsed, budget, price, team) {
                let portfolio = &portfolio;
                // If no thread can be had, the lead goes on alone.
                _ = thread::Builder::new().spawn_scoped(scope, move || {
                    portfolio.enter(rival.credit, || (rival.search)(&own));
                    own.cancel();
                });
            }
            control.threads() - usize::from(schedule.is_running())
        };
        portfolio.enter(Some(lead), || Paced(&pace).run(model, task, team));
        // The backtracker has spent the effort that was allowed, and the rival may spend as much.
        if let Some(effort) = control.effort() {
            portfolio.round(&[rival], effort, 1);
        }
        team.cancel();
    });
    portfolio.finish()
}

/// What the rival has had so far.
#[derive(Default)]
struct Schedule {
    price: Option<Price>,
    /// The work of the last turn.
    turn: u64,
    /// The rival's control while it has a thread, and the time when it got it.
    running: Option<(Control, u64)>,
    /// How long it last had one.
    run: u64,
}

impl Schedule {
    /// The conflicts of the next turn, if one is due now that a turn may take this much work.
    fn next_turn(&mut self, work: u64, price: Price) -> Option<u64> {
        (work >= price.encoding.max(GROWTH * self.turn)).then(|| {
            self.turn = work;
            work / price.conflict
        })
    }

    /// Stops the rival if it has had its budget, or returns a control to start it with.
    fn next_run(&mut self, now: u64, budget: u64, price: Price, team: &Control) -> Option<Control> {
        if let Some((control, since)) = self.running.take_if(|(_, since)| now - *since >= budget) {
            control.cancel();
            self.run = now - since;
        }
        let is_due = self.running.is_none() && now >= price.encoding && budget / GROWTH >= price.encoding.max(self.run);
        is_due.then(|| self.running.insert((team.child().with_threads(1), now)).0.clone())
    }

    /// Whether the rival is using a thread.
    fn is_running(&self) -> bool {
        self.running.as_ref().is_some_and(|(control, _)| !control.stopped())
    }
}
