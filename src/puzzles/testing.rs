//! What the tests of several families share.

use std::sync::Mutex;

use crate::backend::{Backtrack, Ilp, Sat, SatSolver};
use crate::encode::Encoding;
use crate::engine::Engine;
use crate::puzzle::{Puzzle, Solutions};
use crate::search::{Control, Ending, Flow, Value};

pub fn every_engine() -> Vec<Engine> {
    let sat = SatSolver::linked().into_iter().map(|solver| Engine::using(Sat::new(solver, Encoding::default())));
    sat.chain([Engine::auto(), Engine::using(Backtrack), Engine::using(Ilp)]).collect()
}

/// Every solution, in the order that the engine gives them.
pub fn list(engine: &Engine, puzzle: &dyn Puzzle, which: Solutions, control: &Control) -> Vec<Vec<Value>> {
    let answers = Mutex::new(Vec::new());
    let keep = |answer: &[Value]| {
        answers.lock().unwrap().push(answer.to_vec());
        Flow::Continue(())
    };
    assert_eq!(engine.enumerate(puzzle, which, control, &keep).unwrap().tally.ending, Ending::Exhausted);
    answers.into_inner().unwrap()
}
