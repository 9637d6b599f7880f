//! Sharing the machine between the backtracker and the searches that may beat it.
//!
//! The backtracker leads, since it starts at once and can estimate its own length. Its rivals start when it has worked
//! for as long as encoding would take. They get an equal share while it has no end in sight, and otherwise a small
//! stake. All of this is measured in work and not in time, so one thread gives the same answer on every run.

use std::sync::{Mutex, OnceLock};
use std::thread;

use super::price::Price;
use super::race::Turn;
use crate::backend::{Backend, Outlook, Paced, stake};
use crate::search::{Control, Ending, Failure, lock};

/// A rival starts afresh each time, so it is started again only for this many times as long.
const GROWTH: u64 = 3;

/// The searches that compete with the backtracker on one question.
pub(super) struct Rivals<'a> {
    /// Has a thread of its own if there are two.
    pub steady: Turn<'a>,
    /// Take turns with the backtracker.
    pub others: &'a [Turn<'a>],
    pub price: &'a (dyn Fn() -> Price + Sync),
}

/// What the rivals have had so far.
#[derive(Default)]
struct Schedule {
    price: Option<Price>,
    /// The work of the last turn.
    turn: u64,
    /// The steady rival's control while it has a thread, and the time when it got it.
    running: Option<(Control, u64)>,
    /// How long it last had one.
    run: u64,
}

impl Rivals<'_> {
    /// Runs `lead` on the backtracker until it or a rival settles the question.
    pub fn race(
        &self,
        control: &Control,
        lead: impl FnOnce(&dyn Backend, &Control) -> Result<Ending, Failure>,
    ) -> Result<Ending, Failure> {
        let (team, verdict, schedule) = (control.child(), OnceLock::new(), Mutex::new(Schedule::default()));
        let settle = |ending: Result<Ending, Failure>| {
            if ending != Ok(Ending::Stopped) {
                verdict.get_or_init(|| ending);
                team.cancel();
            }
        };
        let all = [self.others, &[self.steady]].concat();
        let turns = if control.threads() == 1 { &all } else { self.others };
        let take_turns = |turns: &[Turn], conflicts: u64| {
            let brief = team.with_threads(1).with_effort(conflicts.min(control.effort().unwrap_or(u64::MAX)));
            turns.iter().take_while(|_| !team.stopped()).for_each(|turn| settle(turn(&brief)));
        };
        thread::scope(|scope| {
            let pace = |outlook: Outlook| {
                let mut schedule = lock(&schedule);
                let price = *schedule.price.get_or_insert_with(self.price);
                let stake = if price.lists_faster(outlook) { stake(outlook.expected) } else { 0 };
                if let Some(conflicts) = schedule.next_turn(outlook.elapsed.min(stake), price) {
                    take_turns(turns, conflicts);
                }
                if control.threads() > 1
                    && let Some(own) = schedule.next_run(outlook.elapsed, stake, price, &team)
                {
                    scope.spawn(move || {
                        settle((self.steady)(&own));
                        own.cancel();
                    });
                }
                control.threads() - usize::from(schedule.is_running())
            };
            settle(lead(&Paced(&pace), &team));
            // The backtracker has spent the effort that was allowed, and each rival may spend as much.
            if let Some(effort) = control.effort() {
                take_turns(&all, effort);
            }
            team.cancel();
        });
        verdict.into_inner().unwrap_or(Ok(Ending::Stopped))
    }
}

impl Schedule {
    /// The conflicts of the next turn, if one is due now that a turn may take this much work.
    fn next_turn(&mut self, work: u64, price: Price) -> Option<u64> {
        (work >= price.encoding.max(GROWTH * self.turn)).then(|| {
            self.turn = work;
            work / price.conflict
        })
    }

    /// Stops the steady rival if it has had its stake, or returns a control to start it with.
    fn next_run(&mut self, now: u64, stake: u64, price: Price, team: &Control) -> Option<Control> {
        if let Some((control, since)) = self.running.take_if(|(_, since)| now - *since >= stake) {
            control.cancel();
            self.run = now - since;
        }
        let is_due = self.running.is_none() && now >= price.encoding && stake / GROWTH >= price.encoding.max(self.run);
        is_due.then(|| self.running.insert((team.child().with_threads(1), now)).0.clone())
    }

    /// Whether the steady rival is using a thread.
    fn is_running(&self) -> bool {
        self.running.as_ref().is_some_and(|(control, _)| !control.stopped())
    }
}
