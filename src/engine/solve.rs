//! Finding one solution, or the best.

use std::sync::Mutex;

use super::Engine;
use super::gate::{Gate, admit};
use crate::model::Model;
use crate::puzzle::{Ladder, Puzzle};
use crate::search::{Control, Ending, Failure, Flow, Incumbent, Sense, Sink, Task, Value, first_answer, lock};

/// What a search for one solution established.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// There is an answer. If there is an objective, the answer is not proved best.
    Solved,
    /// The answer is proved best.
    Optimal,
    /// It is proved that there is no answer.
    Impossible,
    /// The search stopped with no answer.
    Unknown,
}

impl Status {
    /// How the search for a first solution ended.
    pub(super) fn ending(self) -> Ending {
        match self {
            Self::Solved | Self::Optimal => Ending::Enough,
            Self::Impossible => Ending::Exhausted,
            Self::Unknown => Ending::Stopped,
        }
    }
}

/// The result of [`Engine::solve`]. Under a shard, it speaks of that shard alone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// What was established.
    pub status: Status,
    /// The answer, which is the best found if there is an objective.
    pub answer: Option<Vec<Value>>,
    /// The answer's objective.
    pub objective: Option<Value>,
    /// The objective that no answer can beat, as far as is proved.
    pub bound: Option<Value>,
}

impl Outcome {
    pub(super) fn new(answer: Option<Vec<Value>>, ending: Ending) -> Self {
        let status = match (&answer, ending) {
            (Some(_), _) => Status::Solved,
            (None, Ending::Exhausted) => Status::Impossible,
            (None, _) => Status::Unknown,
        };
        Self { status, answer, objective: None, bound: None }
    }
}

impl Engine {
    /// Finds one solution, or the best one if the puzzle has an objective.
    pub fn solve(&self, puzzle: &dyn Puzzle, control: &Control) -> Result<Outcome, Failure> {
        self.improve(puzzle, control, &|_| Flow::Continue(()))
    }

    /// Like [`Engine::solve`], and shows the sink each improvement as it is found.
    pub fn improve(&self, puzzle: &dyn Puzzle, control: &Control, sink: Sink) -> Result<Outcome, Failure> {
        let outcome = match puzzle.sense() {
            Some(sense) => self.optimize(puzzle, sense, control, sink),
            None => puzzle
                .order()
                .map_or_else(|| self.satisfy(puzzle, control), |order| self.first(puzzle, order, control))
                .inspect(|outcome| _ = outcome.answer.as_deref().map(sink)),
        }?;
        if puzzle.is_truncated() {
            return Ok(Outcome { objective: outcome.objective, ..Outcome::new(outcome.answer, Ending::Stopped) });
        }
        Ok(outcome)
    }

    fn satisfy(&self, puzzle: &dyn Puzzle, control: &Control) -> Result<Outcome, Failure> {
        let (answer, ending) = first_answer(|sink| {
            self.by_methods(puzzle, Task::Solve(sink), control, |rivals| {
                self.on_model(
                    puzzle,
                    control,
                    rivals,
                    |model| self.break_further_symmetry(puzzle, model),
                    |backend, model, control| backend.solve(model, control, sink),
                )
            })
        })?;
        answer.iter().try_for_each(|answer| admit(puzzle, answer))?;
        Ok(Outcome::new(answer, ending))
    }

    fn optimize(&self, puzzle: &dyn Puzzle, sense: Sense, control: &Control, sink: Sink) -> Result<Outcome, Failure> {
        let control = &control.child();
        let (gate, best) = (Gate::new(puzzle), Mutex::new(None));
        let on_improvement = |answer: &[Value], score| {
            gate.admit(answer, Some(score))?;
            *lock(&best) = Some(answer.to_vec());
            sink(answer)
        };
        let incumbent = Incumbent::new(sense, control, &on_improvement);
        let ending = gate.close(self.search_better(puzzle, control, &incumbent))?;
        incumbent.verify()?;
        if let (Ending::Exhausted, Some(best)) = (ending, incumbent.best()) {
            incumbent.prove(best);
        }
        let found = Outcome::new(lock(&best).take(), ending);
        Ok(Outcome {
            status: if incumbent.is_optimal() { Status::Optimal } else { found.status },
            objective: incumbent.best(),
            bound: incumbent.bound().filter(|_| found.status != Status::Impossible),
            ..found
        })
    }

    fn search_better(&self, puzzle: &dyn Puzzle, control: &Control, incumbent: &Incumbent) -> Result<Ending, Failure> {
        self.by_methods(puzzle, Task::Optimize(incumbent), control, |rivals| {
            if let Some(ladder) = puzzle.ladder() {
                return self.climb(ladder, control, incumbent);
            }
            let prepare = |model: &mut Model| {
                self.break_further_symmetry(puzzle, model);
                if let Some((least, greatest)) = model.objective().and_then(|objective| model.bounds(&objective.sum)) {
                    incumbent.prove(if incumbent.sense() == Sense::Minimize { least } else { greatest });
                }
            };
            self.on_model(puzzle, control, rivals, prepare, |backend, model, control| {
                backend.optimize(model, control, incumbent)
            })
        })
    }

    fn break_further_symmetry(&self, puzzle: &dyn Puzzle, model: &mut Model) {
        let symmetries = puzzle.further_symmetries();
        if self.is_auto() && !symmetries.is_trivial() {
            model.break_symmetry(&symmetries);
        }
    }

    /// The first rung that has a solution is the optimum, and each below it raises the bound.
    fn climb(&self, ladder: &dyn Ladder, control: &Control, incumbent: &Incumbent) -> Result<Ending, Failure> {
        let mut score = ladder.lowest().max(incumbent.bound().unwrap_or(Value::MIN));
        loop {
            incumbent.prove(score);
            incumbent.verify()?;
            if incumbent.is_optimal() {
                return Ok(Ending::Exhausted);
            }
            if control.stopped() {
                return Ok(Ending::Stopped);
            }
            match self.satisfy(&*ladder.rung(score), control)? {
                Outcome { answer: Some(answer), .. } => _ = incumbent.offer(&answer, score),
                Outcome { status: Status::Impossible, .. } => score += 1,
                _ => return Ok(Ending::Stopped),
            }
        }
    }
}
