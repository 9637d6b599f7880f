//! The default way to search a model: the back end, or the race of them, that suits its shape and the task.

mod fixed;
mod ledger;
mod price;
mod race;
mod rivals;
mod suited;

use std::borrow::Cow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex};

use num_bigint::BigUint;

use self::fixed::FixedModels;
use self::ledger::Ledger;
use self::price::Price;
pub(crate) use self::race::race;
use self::race::{Turn, side_by_side};
use self::rivals::Rivals;
use self::suited::SuitedSat;
use crate::backend::{Backend, Backtrack, Sat, SatSolver, narrowed};
use crate::encode::Encoding;
use crate::model::{Model, Symmetries};
use crate::search::{Control, Ending, Failure, Incumbent, Sink, Tally, lock};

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

impl Auto {
    /// For models that have these symmetries.
    pub fn new(symmetries: Symmetries) -> Self {
        Self::with_sat(symmetries, SuitedSat)
    }

    /// With this back end in the place of the best SAT solver.
    pub fn with_sat(symmetries: Symmetries, sat: impl Backend + 'static) -> Self {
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

    /// Runs a search on the SAT solver. `None`, with a note, if the solver cannot do it.
    fn try_sat(&self, model: &Model, control: &Control, search: Search) -> Option<Result<Ending, Failure>> {
        match credited(&*self.sat, model, control, search) {
            Err(failure @ (Failure::Refused(_) | Failure::Broken(_))) => {
                control.monitor().note(format!("{} gave up, so backtrack was used: {failure}", self.sat.name()));
                None
            }
            result => Some(result),
        }
    }

    /// Races `lead` on the backtracker against `rival` on the SAT solver, and the `others`.
    fn contest(
        &self,
        model: &Model,
        control: &Control,
        [lead, rival]: [Search; 2],
        others: &[Turn],
    ) -> Result<Ending, Failure> {
        let narrow = LazyLock::new(|| narrowed(model, control));
        let has_failed = AtomicBool::new(false);
        let steady = |control: &Control| {
            let result = if has_failed.load(Relaxed) { None } else { self.try_sat(&narrow, control, rival) };
            has_failed.store(result.is_none(), Relaxed);
            result.unwrap_or(Ok(Ending::Stopped))
        };
        control.monitor().credit(Backtrack.name(), None);
        let rivals = Rivals { steady: &steady, others, price: &|| Price::of(model) };
        rivals.race(control, |backend, control| credited(backend, model, control, lead))
    }
}

/// One question, to be put to any back end.
type Search<'a> = &'a (dyn Fn(&dyn Backend, &Model, &Control) -> Result<Ending, Failure> + Sync);

/// Runs a search, and credits the back end if it is the one that finishes.
fn credited(backend: &dyn Backend, model: &Model, control: &Control, search: Search) -> Result<Ending, Failure> {
    let ending = search(backend, model, control)?;
    if ending != Ending::Stopped || control.monitor().credited().is_none() {
        control.monitor().credit(backend.name(), None);
    }
    Ok(ending)
}

/// Solves with the build's lighter SAT solver, if it has two. On small formulas that one is often the first to finish.
fn second_opinion(model: &Model, control: &Control, sink: Sink) -> Result<Ending, Failure> {
    let Some(solver) = SatSolver::linked().into_iter().nth(1) else { return Ok(Ending::Stopped) };
    let sat = Sat::new(solver, Encoding::default());
    let effort = control.effort().map_or(SECOND_TRY, |effort| effort.min(SECOND_TRY));
    match sat.solve(model, &control.with_own_monitor().with_effort(effort), sink) {
        Ok(Ending::Stopped) | Err(Failure::Refused(_) | Failure::Broken(_)) => Ok(Ending::Stopped),
        settled => settled.inspect(|_| control.monitor().credit(sat.name(), None)),
    }
}

impl Backend for Auto {
    fn name(&self) -> &'static str {
        "auto"
    }

    fn enumerate(&self, model: &Model, control: &Control, sink: Sink) -> Result<Ending, Failure> {
        let ledger = Ledger::new(sink);
        let lead: Search =
            &|backend, model, control| backend.enumerate(model, control, &|answer| ledger.for_lead(answer));
        let rival: Search = &|backend, model, control| ledger.for_rival(|sink| backend.enumerate(model, control, sink));
        self.contest(model, control, [lead, rival], &[])
    }

    fn count(&self, model: &Model, control: &Control) -> Result<Tally, Failure> {
        let most = Mutex::new(BigUint::ZERO);
        let count: Search = &|backend, model, control| {
            let Tally { count, ending } = backend.count(model, control)?;
            // An unfinished count is a lower bound, so the greatest is the exact one if there is one.
            let mut most = lock(&most);
            *most = count.max(std::mem::take(&mut *most));
            Ok(ending)
        };
        let ending = self.contest(model, control, [count; 2], &[])?;
        Ok(Tally { count: std::mem::take(&mut *lock(&most)), ending })
    }

    fn solve(&self, model: &Model, control: &Control, sink: Sink) -> Result<Ending, Failure> {
        let solve: Search = &|backend, model, control| backend.solve(model, control, sink);
        // On clauses alone, learning beats propagation at every size.
        let only_clauses = model.constraints().is_empty();
        if !only_clauses && !self.symmetries.is_trivial() {
            let ending = credited(&Backtrack, model, &control.with_threads(1).with_effort(FIRST_TRY), solve)?;
            if ending != Ending::Stopped {
                return Ok(ending);
            }
        }
        let reduced = LazyLock::new(|| self.reduced(model));
        let fixed = FixedModels::new(model, &self.symmetries);
        let by_symmetry: Turn = &|control| fixed.try_each(&*self.sat, control, sink);
        let others = if fixed.is_empty() { &[][..] } else { &[by_symmetry] };
        if !only_clauses {
            return self.contest(&reduced, control, [solve; 2], others);
        }
        let fallback = |control: &Control| credited(&Backtrack, &reduced, control, solve);
        let learn: Turn = &|control| self.try_sat(&reduced, control, solve).unwrap_or_else(|| fallback(control));
        if others.is_empty() && control.threads() > 1 && model.clauses().len() <= MOST_CLAUSES_FOR_TWO {
            side_by_side(learn, &|control| second_opinion(&reduced, control, sink), control)
        } else {
            race(learn, others, control)
        }
    }

    fn optimize(&self, model: &Model, control: &Control, incumbent: &Incumbent) -> Result<Ending, Failure> {
        let optimize: Search = &|backend, model, control| backend.optimize(model, control, incumbent);
        self.contest(&self.reduced(model), control, [optimize; 2], &[])
    }
}
