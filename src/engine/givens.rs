//! Choosing which parts of a solution to give away, so that it is the only one.

use super::Engine;
use crate::model::Pair;
use crate::puzzle::Puzzle;
use crate::search::{Control, Ending, Failure, Shard, Value};

impl Engine {
    /// Picks pairs of `solution` that leave no other solution, and of which none can be spared.
    ///
    /// `with_givens` makes the puzzle, with no objective, whose answers must have the pairs that it
    /// is handed. The pairs come back in order of position, or `None` if the control stops first.
    /// They depend on the solution and the seed alone, since each step is a question of yes or no.
    pub fn needed_givens(
        &self,
        solution: &[Value],
        control: &Control,
        with_givens: impl Fn(&[Pair]) -> Box<dyn Puzzle>,
    ) -> Result<Option<Vec<Pair>>, Failure> {
        let mut givens: Vec<Pair> = solution.iter().copied().enumerate().collect();
        fastrand::Rng::with_seed(control.seed()).shuffle(&mut givens);
        let question = control.with_own_monitor().with_shard(Shard::WHOLE);
        control.monitor().begin(givens.len() as u64);
        // Dropping others only adds solutions, so a given that is needed once stays needed.
        let mut needed = 0;
        // Most of the first givens can go, so they are dropped in runs that grow while that works.
        let mut run = 1;
        while needed < givens.len() {
            run = run.min(givens.len() - needed);
            let fewer = [&givens[..needed], &givens[needed + run..]].concat();
            match self.other_than(&*with_givens(&fewer), solution, &question)? {
                (None, Ending::Exhausted) => {
                    control.monitor().advance(run as u64);
                    givens = fewer;
                    run += 1;
                }
                (None, _) => return Ok(None),
                (Some(_), _) if run > 1 => run /= 2,
                (Some(_), _) => {
                    control.monitor().advance(1);
                    needed += 1;
                }
            }
        }
        givens.sort_unstable();
        Ok(Some(givens))
    }
}
