//! Listing and counting solutions: all of them, or the optimal ones where there is an objective.

use rustc_hash::FxHashSet;

use super::gate::Gate;
use super::optimum::at_score;
use super::route::Rivals;
use super::sieve::least_of_each_class;
use super::{Engine, Status};
use crate::model::{Model, Symmetries};
use crate::puzzle::{Puzzle, Solutions};
use crate::search::{Census, Control, Ending, Failure, Flow, Shard, Sink, Tally, Task, Value, count_by_listing};

/// How many solutions a search met.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counted {
    /// Their number, and whether that is all of them.
    pub tally: Tally,
    /// The proved optimum that they share, if the puzzle has an objective.
    pub objective: Option<Value>,
}

impl Counted {
    fn stopped() -> Self {
        Self { tally: Tally { ending: Ending::Stopped, ..Tally::exact(0u8) }, objective: None }
    }
}

impl Engine {
    /// Gives the sink each solution once, in constant memory where the back end allows.
    pub fn enumerate(
        &self,
        puzzle: &dyn Puzzle,
        which: Solutions,
        control: &Control,
        sink: Sink,
    ) -> Result<Counted, Failure> {
        if which == Solutions::UpToSymmetry && !puzzle.prove_symmetries(control)? {
            return Ok(Counted::stopped());
        }
        if let Some(order) = puzzle.order() {
            return self.list_in_order(puzzle, order, which, control, sink);
        }
        self.among_optima(puzzle, control, |puzzle| self.list(puzzle, which, control, sink))
    }

    /// Like [`Engine::enumerate`], for a sink that wants only a few.
    ///
    /// `auto` starts with the solution that [`Engine::solve`] finds and its images, which can be far quicker.
    pub fn enumerate_few(
        &self,
        puzzle: &dyn Puzzle,
        which: Solutions,
        control: &Control,
        sink: Sink,
    ) -> Result<Counted, Failure> {
        if !self.is_auto() || which == Solutions::UpToSymmetry || puzzle.order().is_some() {
            return self.enumerate(puzzle, which, control, sink);
        }
        self.among_optima(puzzle, control, |puzzle| {
            let gate = Gate::new(puzzle);
            gate.close(count_by_listing(|count| {
                let deliver = |answer: &[Value]| {
                    count(answer)?;
                    sink(answer)
                };
                let found = self.solve(puzzle, control)?;
                let Some(first) = found.answer else { return Ok(found.status.ending()) };
                let (symmetries, mut given) = (puzzle.symmetries(), FxHashSet::default());
                for answer in std::iter::once(first.clone()).chain(symmetries.others_in_class(&first)) {
                    if control.stopped() {
                        return Ok(Ending::Stopped);
                    }
                    if gate.admit(&answer, None).is_break() || deliver(&answer).is_break() {
                        return Ok(Ending::Enough);
                    }
                    given.insert(answer);
                }
                let deliver_new =
                    |answer: &[Value]| if given.contains(answer) { Flow::Continue(()) } else { deliver(answer) };
                Ok(self.list(puzzle, which, control, &deliver_new)?.ending)
            }))
        })
    }

    /// Counts the solutions.
    pub fn count(&self, puzzle: &dyn Puzzle, which: Solutions, control: &Control) -> Result<Counted, Failure> {
        puzzle.countable()?;
        if which == Solutions::UpToSymmetry && !puzzle.prove_symmetries(control)? {
            return Ok(Counted::stopped());
        }
        self.among_optima(puzzle, control, |puzzle| {
            Census::take(|census| {
                self.by_methods(puzzle, Task::Count(which, census), control, |rivals| {
                    if which == Solutions::UpToSymmetry && has_symmetry(puzzle) {
                        return self.count_classes(puzzle, census, control);
                    }
                    let task = Task::Count(Solutions::All, census);
                    self.on_model(
                        puzzle,
                        control,
                        rivals,
                        |_| {},
                        |backend, model, control| backend.run(model, task, control),
                    )
                })
            })
        })
    }

    pub(super) fn list(
        &self,
        puzzle: &dyn Puzzle,
        which: Solutions,
        control: &Control,
        sink: Sink,
    ) -> Result<Tally, Failure> {
        let gate = Gate::new(puzzle);
        let tally = count_by_listing(|count| {
            let deliver = |answer: &[Value]| {
                gate.admit(answer, None)?;
                count(answer)?;
                sink(answer)
            };
            // Rivals would list the same answers again.
            self.by_methods(puzzle, Task::List(which, &deliver), control, |_| {
                self.list_model(puzzle, which, control, &deliver)
            })
        });
        gate.close(tally)
    }

    fn list_model(
        &self,
        puzzle: &dyn Puzzle,
        which: Solutions,
        control: &Control,
        sink: Sink,
    ) -> Result<Ending, Failure> {
        let (leaders, symmetries) = match which {
            Solutions::All => (None, Symmetries::default()),
            Solutions::UpToSymmetry => (puzzle.leaders(), puzzle.symmetries()),
        };
        // The clauses are only a first sieve, since they leave out symmetries of a large group.
        let prepare = |model: &mut Model| model.break_symmetry(&symmetries);
        self.on_model(puzzle, control, Rivals::default(), prepare, |backend, model, control| {
            let list = |sink: Sink| backend.enumerate(model, control, sink);
            match &leaders {
                Some(leads) => list(&|answer| if leads(answer) { sink(answer) } else { Flow::Continue(()) }),
                None if symmetries.is_trivial() => list(sink),
                None => least_of_each_class(&symmetries, control, sink, list),
            }
        })
    }

    /// Runs `search` on the puzzle, after narrowing it to its optimum if it has an objective.
    pub(super) fn among_optima(
        &self,
        puzzle: &dyn Puzzle,
        control: &Control,
        search: impl FnOnce(&dyn Puzzle) -> Result<Tally, Failure>,
    ) -> Result<Counted, Failure> {
        if puzzle.sense().is_none() {
            let Tally { count, ending } = search(puzzle)?;
            let ending = if puzzle.is_truncated() { ending.max(Ending::Stopped) } else { ending };
            return Ok(Counted { tally: Tally { count, ending }, objective: None });
        }
        // Every shard must list at the same optimum, so each proves it for the whole puzzle.
        let best = self.solve(puzzle, &control.with_shard(Shard::WHOLE))?;
        Ok(match (best.status, best.objective) {
            (Status::Optimal, Some(score)) => {
                Counted { tally: search(&*at_score(puzzle, score))?, objective: Some(score) }
            }
            (Status::Impossible, _) => Counted { tally: Tally::exact(0u8), objective: None },
            _ => Counted::stopped(),
        })
    }
}

fn has_symmetry(puzzle: &dyn Puzzle) -> bool {
    !puzzle.symmetries().is_trivial() || puzzle.leaders().is_some()
}
