//! The default way to search a model: the back end, or the race of them, that suits its shape and the task.

mod fixed;
mod race;

use std::borrow::Cow;

use self::fixed::FixedModels;
use self::race::{Turn, race};
use crate::backend::{Backend, Backtrack, Sat, SatSolver};
use crate::encode::Encoding;
use crate::model::{Model, Symmetries};
use crate::search::{Control, Ending, Failure, Incumbent, Sink, Tally};

/// The dead ends that the backtracker may meet before anything is encoded. Most small puzzles end here.
const FIRST_TRY: u64 = 200;

/// Chooses among the back ends, uses the model's symmetries, and falls back on the backtracker.
pub struct Auto {
    symmetries: Symmetries,
    sat: Box<dyn Backend>,
}

impl Auto {
    /// For models that have these symmetries.
    pub fn new(symmetries: Symmetries) -> Self {
        let best = SatSolver::linked().swap_remove(0);
        Self::with_sat(symmetries, Sat::new(best, Encoding::default()))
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

    /// Runs `search` on the SAT solver, or on the backtracker if that fails.
    fn sat_or_fallback(
        &self,
        control: &Control,
        search: impl Fn(&dyn Backend, &Control) -> Result<Ending, Failure>,
    ) -> Result<Ending, Failure> {
        match credited(&*self.sat, control, &search) {
            Err(failure @ (Failure::Refused(_) | Failure::Broken(_))) => {
                control.monitor().note(format!("{} gave up, so backtrack was used: {failure}", self.sat.name()));
                credited(&Backtrack, control, &search)
            }
            result => result,
        }
    }
}

/// Runs a search, and credits the back end if it is the one that finishes.
fn credited(
    backend: &dyn Backend,
    control: &Control,
    search: impl Fn(&dyn Backend, &Control) -> Result<Ending, Failure>,
) -> Result<Ending, Failure> {
    let ending = search(backend, control)?;
    if ending != Ending::Stopped || control.monitor().credited().is_none() {
        control.monitor().credit(backend.name(), None);
    }
    Ok(ending)
}

impl Backend for Auto {
    fn name(&self) -> &'static str {
        "auto"
    }

    fn enumerate(&self, model: &Model, control: &Control, sink: Sink) -> Result<Ending, Failure> {
        control.monitor().credit(Backtrack.name(), None);
        Backtrack.enumerate(model, control, sink)
    }

    fn count(&self, model: &Model, control: &Control) -> Result<Tally, Failure> {
        control.monitor().credit(Backtrack.name(), None);
        Backtrack.count(model, control)
    }

    fn solve(&self, model: &Model, control: &Control, sink: Sink) -> Result<Ending, Failure> {
        // On clauses alone, learning beats propagation at every size.
        let only_clauses = model.constraints().is_empty();
        if !only_clauses {
            let brief = control.with_threads(1).with_effort(FIRST_TRY);
            let ending = credited(&Backtrack, &brief, |backend, control| backend.solve(model, control, sink))?;
            if ending != Ending::Stopped {
                return Ok(ending);
            }
        }
        let reduced = std::sync::LazyLock::new(|| self.reduced(model));
        let solve = |backend: &dyn Backend, control: &Control| backend.solve(&reduced, control, sink);
        let fixed = FixedModels::new(model, &self.symmetries);
        let by_symmetry = |control: &Control| fixed.try_each(&*self.sat, control, sink);
        let by_learning = |control: &Control| self.sat_or_fallback(control, solve);
        let by_propagation = |control: &Control| credited(&Backtrack, control, solve);
        let mut turns: Vec<Turn> = Vec::new();
        if !fixed.is_empty() {
            turns.push(&by_symmetry);
        }
        if !only_clauses {
            turns.push(&by_propagation);
        }
        race(&by_learning, &turns, control)
    }

    fn optimize(&self, model: &Model, control: &Control, incumbent: &Incumbent) -> Result<Ending, Failure> {
        let reduced = self.reduced(model);
        let optimize = |backend: &dyn Backend, control: &Control| backend.optimize(&reduced, control, incumbent);
        let ending = credited(&Backtrack, &control.with_threads(1).with_effort(FIRST_TRY), optimize)?;
        if ending != Ending::Stopped {
            return Ok(ending);
        }
        let by_propagation = |control: &Control| credited(&Backtrack, control, optimize);
        race(&|control| self.sat_or_fallback(control, optimize), &[&by_propagation], control)
    }
}
