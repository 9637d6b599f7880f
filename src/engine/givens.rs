//! Choosing which clues to give, so that there is one solution and no clue to spare.

use super::Engine;
use crate::model::{Halt, Pair};
use crate::puzzle::Puzzle;
use crate::search::{Control, Ending, Failure, Shard, Value};

/// Drops clues in a random order for as long as the rest still `suffice`.
///
/// If fewer clues never suffice where more do not, none of those left can be spared. They depend on the seed alone,
/// since each step is a question of yes or no.
pub(crate) fn thin_out<T: Clone>(
    mut clues: Vec<T>,
    control: &Control,
    mut suffice: impl FnMut(&[T]) -> Result<bool, Halt>,
) -> Result<Vec<T>, Halt> {
    fastrand::Rng::with_seed(control.seed()).shuffle(&mut clues);
    control.monitor().begin(clues.len() as u64);
    let mut needed = 0;
    // Most of the first clues can go, so they are dropped in runs that grow while that works.
    let mut run = 1;
    while needed < clues.len() {
        run = run.min(clues.len() - needed);
        let fewer = [&clues[..needed], &clues[needed + run..]].concat();
        if suffice(&fewer)? {
            control.monitor().advance(run as u64);
            (clues, run) = (fewer, run + 1);
        } else if run > 1 {
            run /= 2;
        } else {
            control.monitor().advance(1);
            needed += 1;
        }
    }
    Ok(clues)
}

impl Engine {
    /// Picks pairs of `solution` that leave no other solution, and of which none can be spared.
    ///
    /// `with_givens` makes the puzzle, with no objective, whose answers must have the pairs that it
    /// is handed. The pairs come back in order of position, or `None` if the control stops first.
    pub fn needed_givens(
        &self,
        solution: &[Value],
        control: &Control,
        with_givens: impl Fn(&[Pair]) -> Box<dyn Puzzle>,
    ) -> Result<Option<Vec<Pair>>, Failure> {
        let question = control.with_own_monitor().with_shard(Shard::WHOLE);
        let suffice = |givens: &[Pair]| match self.other_than(&*with_givens(givens), solution, &question)? {
            (None, Ending::Stopped | Ending::Enough) => Err(Halt::Stopped),
            (other, _) => Ok(other.is_none()),
        };
        match thin_out(solution.iter().copied().enumerate().collect(), control, suffice) {
            Ok(givens) => Ok(Some(itertools::sorted(givens).collect())),
            Err(halt) => halt.ending().map(|_| None),
        }
    }
}
