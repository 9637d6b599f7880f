//! The default way to search a model: the back end, or the race of them, that suits its shape and the task.

mod backtracking;
mod counting;
mod learning;
mod ledger;
mod price;
mod suited;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use self::backtracking::race_backtracker;
use self::learning::race_learners;
use self::ledger::Ledger;
use self::suited::SuitedSat;
use crate::backend::{Backend, Backtrack, Learn, Sat, SatSolver, narrowed, settle_parity};
use crate::encode::Encoding;
use crate::model::{Model, Symmetries};
use crate::search::{
    Control, Credit, Ending, Entrant, Failure, Method, Portfolio, Scope, Sink, Solutions, Task, TaskKind,
};

/// The dead ends of a first try, before symmetries are worked out or a SAT solver is set up. Most small puzzles end here.
const FIRST_TRY: u64 = 200;
/// On a formula of more clauses, a second solver is not worth its memory.
const MOST_CLAUSES_FOR_TWO: usize = 20_000;
/// The second solver's conflicts. Later it seldom wins, and it slows the first wherever two threads share a core.
const SECOND_TRY: u64 = 25_000;

/// Chooses among the back ends, uses the model's symmetries, and falls back on the backtracker.
pub struct Auto {
    symmetries: Symmetries,
    sat: Box<dyn Backend>,
}

/// One question, as the entrants of a race are given it.
#[derive(Clone, Copy)]
struct Contest<'a> {
    model: &'a Model,
    /// The backtracker's task, and that of the others. They differ in a listing: see [`Ledger`].
    task: Task<'a>,
    rival_task: Task<'a>,
    rival_ending: &'a (dyn Fn(Ending) -> Ending + Sync),
    sat: Entrant<'a>,
}

/// A short search on one thread.
fn first_try(backend: &dyn Backend, model: &Model, task: Task, control: &Control) -> Result<Ending, Failure> {
    control.monitor().credit(Credit::backend(backend.name()));
    backend.run(model, task, &control.with_threads(1).with_effort(control.effort().unwrap_or(u64::MAX).min(FIRST_TRY)))
}

impl Method<Model> for Auto {
    fn scope(&self) -> Scope {
        Scope::new("auto", "the fastest way known for the puzzle and the task", TaskKind::ALL)
    }

    fn run(&self, model: &Model, task: Task, control: &Control) -> Result<Ending, Failure> {
        model.validate()?;
        // A solution that elimination picks need not be the least of its class.
        let keeps_all = task.kind() != TaskKind::Solve || !self.symmetries.is_trivial();
        let settled = settle_parity(model, keeps_all, control);
        let model = settled.as_ref().unwrap_or(model);
        match task {
            // On clauses alone, learning beats propagation at every size.
            Task::Solve(sink) if model.constraints().is_empty() => {
                self.solve_clauses(&self.reduced(model), control, sink)
            }
            Task::Solve(_) if !self.symmetries.is_trivial() => match first_try(&Backtrack, model, task, control)? {
                Ending::Stopped => self.contest(&self.reduced(model), task, control),
                settled => Ok(settled),
            },
            Task::Solve(_) | Task::Optimize(_) => self.contest(&self.reduced(model), task, control),
            Task::Count(_, census) => self.count_by_parts(model, census, control),
            Task::List(..) => self.contest(model, task, control),
        }
    }
}

impl Auto {
    /// For models that have these symmetries.
    pub fn new(symmetries: Symmetries) -> Self {
        Self::with_sat(symmetries, SuitedSat)
    }

    /// With this back end in the place of the best SAT solver.
    pub(super) fn with_sat(symmetries: Symmetries, sat: impl Backend + 'static) -> Self {
        Self { symmetries, sat: Box::new(sat) }
    }

    /// Lists the answers if that is as quick a way to the first as any, and otherwise gives up after a first try.
    pub(super) fn list_if_cheap(&self, model: &Model, control: &Control, sink: Sink) -> Result<Ending, Failure> {
        match (learning::suits(model, TaskKind::List), model.constraints().is_empty()) {
            (true, false) => self.enumerate(model, control, sink),
            (true, true) => first_try(&Learn, model, Task::List(Solutions::All, sink), control),
            (false, _) => first_try(&Backtrack, model, Task::List(Solutions::All, sink), control),
        }
    }

    /// The model with most symmetric copies ruled out, which keeps its verdict and its optimum.
    fn reduced<'a>(&self, model: &'a Model) -> Cow<'a, Model> {
        let mut model = Cow::Borrowed(model);
        if !self.symmetries.is_trivial() {
            model.to_mut().break_symmetry(&self.symmetries);
        }
        model
    }

    /// The SAT solver's result. It declines, with a note, where the `lead` could still do the task.
    fn or_decline(&self, result: Result<Ending, Failure>, lead: &str, control: &Control) -> Result<Ending, Failure> {
        let Err(failure @ (Failure::Refused(_) | Failure::Broken(_))) = result else { return result };
        control.monitor().note(format!("{} gave up, so {lead} was used: {failure}", self.sat.name()));
        Err(Failure::Declined)
    }

    /// Races the learning search, the backtracker and the SAT solver.
    fn contest(&self, model: &Model, task: Task, control: &Control) -> Result<Ending, Failure> {
        let Task::List(which, sink) = task else { return self.race(model, [task; 2], &|ending| ending, control) };
        let ledger = Ledger::new(sink);
        let (lead, rival): (Sink, Sink) = (&|answer| ledger.for_lead(answer), &|answer| ledger.for_rival(answer));
        self.race(
            model,
            [lead, rival].map(|sink| Task::List(which, sink)),
            &|ending| ledger.rival_ending(ending),
            control,
        )
    }

    fn race(
        &self,
        model: &Model,
        [task, rival_task]: [Task; 2],
        rival_ending: &(dyn Fn(Ending) -> Ending + Sync),
        control: &Control,
    ) -> Result<Ending, Failure> {
        let learns = learning::suits(model, task.kind());
        let lead = if learns { Learn.name() } else { Backtrack.name() };
        let narrow = LazyLock::new(|| narrowed(model, control));
        let has_declined = AtomicBool::new(false);
        let search = |control: &Control| {
            if has_declined.load(Relaxed) {
                return Err(Failure::Declined);
            }
            let result = self.or_decline(self.sat.run(&narrow, rival_task, control), lead, control);
            has_declined.store(result == Err(Failure::Declined), Relaxed);
            result.map(rival_ending)
        };
        let sat = Entrant { credit: Some(Credit::backend(self.sat.name())), search: &search };
        let contest = Contest { model, task, rival_task, rival_ending, sat };
        if learns { race_learners(&contest, control) } else { race_backtracker(&contest, control) }
    }

    /// On a small formula the build's lighter SAT solver, if it has two, is often the first to finish.
    fn solve_clauses(&self, model: &Model, control: &Control, sink: Sink) -> Result<Ending, Failure> {
        let first = |control: &Control| {
            control.monitor().credit(Credit::backend(self.sat.name()));
            match self.or_decline(self.sat.solve(model, control, sink), Backtrack.name(), control) {
                Err(Failure::Declined) => {
                    control.monitor().credit(Credit::backend(Backtrack.name()));
                    Backtrack.solve(model, control, sink)
                }
                result => result,
            }
        };
        // The learning search is done with an easy formula before a SAT solver has been set up.
        if model.clauses().len() <= MOST_CLAUSES_FOR_TWO
            && let ending @ (Ending::Enough | Ending::Exhausted) = first_try(&Learn, model, Task::Solve(sink), control)?
        {
            return Ok(ending);
        }
        let has_room = control.threads() > 1 && model.clauses().len() <= MOST_CLAUSES_FOR_TWO;
        let Some(solver) = SatSolver::linked().into_iter().nth(1).filter(|_| has_room) else { return first(control) };
        let lighter = Sat::new(solver, Encoding::default());
        let second = |control: &Control| {
            let effort = control.effort().map_or(SECOND_TRY, |effort| effort.min(SECOND_TRY));
            match lighter.solve(model, &control.with_own_monitor().with_effort(effort), sink) {
                Err(Failure::Refused(_) | Failure::Broken(_)) => Err(Failure::Declined),
                result => result,
            }
        };
        let second = Entrant { credit: Some(Credit::backend(lighter.name())), search: &second };
        Portfolio::new(TaskKind::Solve, control).race(Entrant { credit: None, search: &first }, &[second])
    }
}
