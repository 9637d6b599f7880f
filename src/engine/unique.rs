//! Deciding whether a puzzle has exactly one solution.

use std::sync::OnceLock;

use super::gate::Gate;
use super::route::Rivals;
use super::{Auto, Engine};
use crate::backend::Backend;
use crate::model::Model;
use crate::puzzle::{Puzzle, Solutions};
use crate::search::{Control, Ending, Failure, Flow, Method, Tally, Task, TaskKind, Value, first_answer};

/// The result of [`Engine::unique`]. With an objective, it is about the optimal solutions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Uniqueness {
    /// It is proved that there is no solution.
    Impossible,
    /// It is proved that there is no solution but this.
    Unique(Vec<Value>),
    /// Two different solutions.
    Multiple(Vec<Value>, Vec<Value>),
    /// The search stopped, perhaps after finding one.
    Unknown(Option<Vec<Value>>),
}

impl Engine {
    /// Says whether there is exactly one solution.
    pub fn unique(&self, puzzle: &dyn Puzzle, control: &Control) -> Result<Uniqueness, Failure> {
        let (first, second) = (OnceLock::new(), OnceLock::new());
        let counted = self.among_optima(puzzle, control, |puzzle| {
            let listed = self.list_two(puzzle, control, [&first, &second])?;
            if listed != Ending::Stopped || control.stopped() {
                return Ok(Tally { ending: listed, ..Tally::exact(0u8) });
            }
            // Finding one solution can be far quicker than starting to list them.
            let found = self.solve(puzzle, control)?;
            let ending = match found.answer {
                Some(answer) => {
                    let (other, ending) = self.other_than(puzzle, first.get_or_init(|| answer), control)?;
                    _ = other.map(|other| second.set(other));
                    ending
                }
                None => found.status.ending(),
            };
            Ok(Tally { ending, ..Tally::exact(0u8) })
        })?;
        Ok(match (first.into_inner(), second.into_inner(), counted.tally.ending) {
            (Some(first), Some(second), _) => Uniqueness::Multiple(first, second),
            (Some(only), None, Ending::Exhausted) => Uniqueness::Unique(only),
            (None, _, Ending::Exhausted) => Uniqueness::Impossible,
            (first, ..) => Uniqueness::Unknown(first),
        })
    }

    /// Seeks both solutions in one search, where `auto` would only set the same one up twice.
    fn list_two(
        &self,
        puzzle: &dyn Puzzle,
        control: &Control,
        [first, second]: [&OnceLock<Vec<Value>>; 2],
    ) -> Result<Ending, Failure> {
        let solves = |method: &dyn Method| method.scope().tasks.contains(&TaskKind::Solve);
        if !self.is_auto()
            || !puzzle.symmetries().is_trivial()
            || puzzle.methods().iter().any(|method| solves(&**method))
        {
            return Ok(Ending::Stopped);
        }
        let gate = Gate::new(puzzle);
        let offer = |answer: &[Value]| {
            gate.admit(answer, None)?;
            first.set(answer.to_vec()).map_or_else(|other| Flow::Break(_ = second.set(other)), Flow::Continue)
        };
        let list = |_: &dyn Backend, model: &Model, control: &Control| {
            Auto::new(puzzle.symmetries()).list_if_cheap(model, control, &offer)
        };
        gate.close(self.on_model(puzzle, control, Rivals::default(), |_| {}, list))
    }

    /// Looks for a solution that is not `first`.
    pub(super) fn other_than(
        &self,
        puzzle: &dyn Puzzle,
        first: &[Value],
        control: &Control,
    ) -> Result<(Option<Vec<Value>>, Ending), Failure> {
        let gate = Gate::new(puzzle);
        let found = first_answer(|sink| {
            let offer = |answer: &[Value]| {
                if answer == first {
                    return Flow::Continue(());
                }
                gate.admit(answer, None)?;
                sink(answer)
            };
            if self.is_auto() {
                for image in puzzle.symmetries().images(first) {
                    if offer(&image).is_break() {
                        return Ok(Ending::Enough);
                    }
                }
            }
            // Here `auto` has seen that every symmetry fixes the first solution, so the rest keep them all.
            let rule_out_first = |model: &mut Model| {
                let differs: Vec<_> = first.iter().copied().enumerate().map(|pair| !model.has(pair)).collect();
                model.clause(differs);
            };
            self.by_methods(puzzle, Task::List(Solutions::All, &offer), control, |_| {
                self.on_model(puzzle, control, Rivals::default(), rule_out_first, |backend, model, control| {
                    backend.solve(model, control, &offer)
                })
            })
        });
        gate.close(found)
    }
}
