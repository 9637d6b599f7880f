//! The default way to search a model: the back end, or the race of them, that suits its shape and the task.

mod counting;
mod ledger;
mod price;
mod schedule;
mod suited;

use std::borrow::Cow;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use self::ledger::Ledger;
use self::schedule::race_backtracker;
use self::suited::SuitedSat;
use crate::backend::{Backend, Backtrack, Sat, SatSolver, narrowed, settle_parity};
use crate::encode::Encoding;
use crate::model::{Model, Symmetries};
use crate::search::{Control, Credit, Ending, Entrant, Failure, Method, Portfolio, Scope, Sink, Task, TaskKind, Value};

/// The dead ends that the backtracker may meet before symmetries are worked out. Most small puzzles end here.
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

/// One task, to be put to any back end.
type Search<'a> = &'a (dyn Fn(&dyn Backend, &Model, &Control) -> Result<Ending, Failure> + Sync);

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
        let same: Search = &|backend, model, control| backend.run(model, task, control);
        match task {
            // On clauses alone, learning beats propagation at every size.
            Task::Solve(sink) if model.constraints().is_empty() => {
                self.solve_clauses(&self.reduced(model), control, sink)
            }
            Task::Solve(_) if !self.symmetries.is_trivial() => {
                control.monitor().credit(Credit::backend(Backtrack.name()));
                match Backtrack.run(model, task, &control.with_threads(1).with_effort(FIRST_TRY))? {
                    Ending::Stopped => self.contest(&self.reduced(model), task, same, control),
                    settled => Ok(settled),
                }
            }
            Task::Solve(_) | Task::Optimize(_) => self.contest(&self.reduced(model), task, same, control),
            Task::Count(_, census) => self.count_by_parts(model, census, control),
            Task::List(which, sink) => {
                let ledger = Ledger::new(sink);
                let lead = |answer: &[Value]| ledger.for_lead(answer);
                let rival: Search = &|sat, model, control| ledger.for_rival(|sink| sat.enumerate(model, control, sink));
                self.contest(model, Task::List(which, &lead), rival, control)
            }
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

    /// The model with most symmetric copies ruled out, which keeps its verdict and its optimum.
    fn reduced<'a>(&self, model: &'a Model) -> Cow<'a, Model> {
        let mut model = Cow::Borrowed(model);
        if !self.symmetries.is_trivial() {
            model.to_mut().break_symmetry(&self.symmetries);
        }
        model
    }

    /// The SAT solver's result. It declines, with a note, where the backtracker could still do the task.
    fn or_decline(&self, result: Result<Ending, Failure>, control: &Control) -> Result<Ending, Failure> {
        let Err(failure @ (Failure::Refused(_) | Failure::Broken(_))) = result else { return result };
        control.monitor().note(format!("{} gave up, so backtrack was used: {failure}", self.sat.name()));
        Err(Failure::Declined)
    }

    /// Races the backtracker on `task` against the SAT solver on `rival`.
    fn contest(&self, model: &Model, task: Task, rival: Search, control: &Control) -> Result<Ending, Failure> {
        let narrow = LazyLock::new(|| narrowed(model, control));
        let has_declined = AtomicBool::new(false);
        let search = |control: &Control| {
            if has_declined.load(Relaxed) {
                return Err(Failure::Declined);
            }
            let result = self.or_decline(rival(&*self.sat, &narrow, control), control);
            has_declined.store(result == Err(Failure::Declined), Relaxed);
            result
        };
        race_backtracker(
            model,
            task,
            Entrant { credit: Some(Credit::backend(self.sat.name())), search: &search },
            control,
        )
    }

    /// On a small formula the build's lighter SAT solver, if it has two, is often the first to finish.
    fn solve_clauses(&self, model: &Model, control: &Control, sink: Sink) -> Result<Ending, Failure> {
        let first = |control: &Control| {
            control.monitor().credit(Credit::backend(self.sat.name()));
            match self.or_decline(self.sat.solve(model, control, sink), control) {
                Err(Failure::Declined) => {
                    control.monitor().credit(Credit::backend(Backtrack.name()));
                    Backtrack.solve(model, control, sink)
                }
                result => result,
            }
        };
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
