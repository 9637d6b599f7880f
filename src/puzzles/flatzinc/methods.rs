//! The family's one method of its own.

use super::FlatZinc;
use crate::engine::{Engine, Status};
use crate::puzzle::Puzzle;
use crate::search::{Algorithm, Control, Ending, Failure, Flow, Scope, Task, TaskKind, Value, lock};

pub const METHODS: &[Algorithm<FlatZinc>] = &[Algorithm::new(
    Scope::new(
        "witness",
        "the back ends, with hidden variables shown to the checker",
        &[TaskKind::Solve, TaskKind::Optimize],
    ),
    with_witnesses,
)];

/// Solving for the hidden variables too leaves the checker its witness, so nothing is solved twice.
fn with_witnesses(puzzle: &FlatZinc, task: Task, control: &Control) -> Result<Ending, Failure> {
    if !puzzle.hides_variables() {
        return Err(Failure::Declined);
    }
    let (whole, length) = (puzzle.whole(), puzzle.answer_length());
    let outcome = Engine::auto().improve(&whole, control, &|witness: &[Value]| {
        *lock(&puzzle.witness) = witness.to_vec();
        match (task, whole.score(witness)) {
            (Task::Optimize(incumbent), Some(score)) => incumbent.offer(&witness[..length], score),
            (Task::Solve(sink), _) => sink(&witness[..length]),
            _ => Flow::Continue(()),
        }
    })?;
    if let (Task::Optimize(incumbent), Some(bound)) = (task, outcome.bound) {
        incumbent.prove(bound);
    }
    Ok(match (outcome.status, task) {
        (Status::Optimal | Status::Impossible, _) => Ending::Exhausted,
        (Status::Solved, Task::Solve(_)) => Ending::Enough,
        (Status::Solved | Status::Unknown, _) => Ending::Stopped,
    })
}
