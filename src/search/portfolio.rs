//! Racing searches of one question: their turns, threads and cancellation, and who gets the credit.

use std::sync::Mutex;

use super::{Control, Credit, Ending, Failure, TaskKind, lock, on_each_thread};

/// The conflicts that each entrant gets in the first round of turns.
const FIRST_BUDGET: u64 = 100;
/// A search starts afresh each round, so the rounds before the last waste about a third as much again.
const GROWTH: u64 = 4;

/// A search in a race. It obeys its control's effort, and any ending but `Stopped` settles the question.
#[derive(Clone, Copy)]
pub(crate) struct Entrant<'a> {
    /// Who it is, unless it is a race of its own and names its winner.
    pub credit: Option<Credit>,
    pub search: &'a (dyn Fn(&Control) -> Result<Ending, Failure> + Sync),
}

/// One race. The first entrant to settle the question, or to panic, stops all the others.
pub(crate) struct Portfolio {
    task: TaskKind,
    control: Control,
    results: Mutex<Vec<Finish>>,
}

struct Finish {
    credit: Option<Credit>,
    result: Result<Ending, Failure>,
}

/// Cancels a control when dropped, also by a panic.
pub(crate) struct Cancel<'a>(&'a Control);

impl Drop for Cancel<'_> {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl Portfolio {
    pub fn new(task: TaskKind, control: &Control) -> Self {
        Self { task, control: control.child(), results: Mutex::default() }
    }

    /// The control that every entrant must be run under, or under a child of.
    pub fn control(&self) -> &Control {
        &self.control
    }

    /// Stops every entrant when the result is dropped, so that a panic does not wait for them.
    pub fn cancel_on_drop(&self) -> Cancel<'_> {
        Cancel(&self.control)
    }

    /// Runs a search on this thread, and records how it ends.
    pub fn enter(&self, credit: Option<Credit>, search: impl FnOnce() -> Result<Ending, Failure>) {
        let cancel = self.cancel_on_drop();
        match search() {
            Ok(Ending::Stopped) | Err(Failure::Declined) => std::mem::forget(cancel),
            result => lock(&self.results).push(Finish { credit, result }),
        }
    }

    /// Gives each entrant in turn this much effort, on as many threads as `threads`.
    pub fn round(&self, entrants: &[Entrant], effort: u64, threads: usize) {
        let effort = effort.min(self.control.effort().unwrap_or(u64::MAX));
        let turn = self.control.with_threads(threads).with_effort(effort);
        for entrant in entrants {
            if !turn.stopped() {
                self.enter(entrant.credit, || (entrant.search)(&turn));
            }
        }
    }

    /// Gives `steady` a thread of its own if there are two, and lets the `others` take turns on the rest.
    pub fn race(self, steady: Entrant, others: &[Entrant]) -> Result<Ending, Failure> {
        let threads = self.control.threads();
        match (others, threads) {
            ([], _) => self.take_turns(&[steady], threads),
            (_, 1) => self.take_turns(&[others, &[steady]].concat(), 1),
            _ => {
                on_each_thread(&self.control, [(&[steady][..], 1), (others, threads - 1)], |(entrants, threads)| {
                    self.take_turns(entrants, threads);
                });
            }
        }
        self.finish()
    }

    /// Budgets are in conflicts and not in time, so that one thread gives the same answer on every run.
    fn take_turns(&self, entrants: &[Entrant], threads: usize) {
        if let [only] = entrants {
            return self.enter(only.credit, || (only.search)(&self.control.with_threads(threads)));
        }
        for budget in std::iter::successors(Some(FIRST_BUDGET), |budget| budget.checked_mul(GROWTH)) {
            self.round(entrants, budget, threads);
            if self.control.stopped() || self.control.effort().is_some_and(|most| budget >= most) {
                break;
            }
        }
    }

    /// The winner's result, which is credited to it. A wrong answer or a disagreement comes before that.
    pub fn finish(self) -> Result<Ending, Failure> {
        let mut results = std::mem::take(&mut *lock(&self.results));
        let has = |ending| results.iter().any(|finish| finish.result == Ok(ending));
        if self.task == TaskKind::Solve && has(Ending::Enough) && has(Ending::Exhausted) {
            return Err(Failure::Wrong(
                "two methods disagree: one finds a solution, and one says there is none".into(),
            ));
        }
        results.sort_by_key(|finish| !matches!(finish.result, Err(Failure::Wrong(_))));
        let Some(Finish { credit, result }) = results.into_iter().next() else { return Ok(Ending::Stopped) };
        if let Some(credit) = credit {
            self.control.monitor().credit(credit);
        }
        result
    }
}

#[test]
fn a_panic_ends_the_race_without_waiting_for_the_rival() {
    let patient = |control: &Control| {
        while !control.stopped() {
            std::thread::yield_now();
        }
        Ok(Ending::Stopped)
    };
    let [patient, crashing] =
        [Entrant { credit: None, search: &patient }, Entrant { credit: None, search: &|_| panic!("on purpose") }];
    for (steady, other) in [(patient, crashing), (crashing, patient)] {
        let race = || Portfolio::new(TaskKind::Solve, &Control::default().with_threads(2)).race(steady, &[other]);
        assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(race)).is_err());
    }
}

#[test]
fn a_solution_and_a_refutation_cannot_both_stand() {
    let portfolio = Portfolio::new(TaskKind::Solve, &Control::default());
    portfolio.enter(None, || Ok(Ending::Enough));
    portfolio.enter(None, || Ok(Ending::Exhausted));
    assert!(matches!(portfolio.finish(), Err(Failure::Wrong(_))));
}
