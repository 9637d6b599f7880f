//! Solving and listing a puzzle whose solutions come in an [`Order`].

use std::sync::Mutex;

use super::optimum::tied;
use super::{Counted, Engine, Outcome, Status};
use crate::puzzle::{Order, Puzzle, Solutions};
use crate::search::{Control, Ending, Failure, Flow, Sink, lock};

impl Engine {
    /// The first solution, found by minimising each number of its rank in turn.
    pub(super) fn first(&self, puzzle: &dyn Puzzle, order: &dyn Order, control: &Control) -> Result<Outcome, Failure> {
        let mut ties = Vec::new();
        loop {
            let outcome = self.solve(&*tied(puzzle, order, &ties), control)?;
            let (Status::Optimal, Some(answer)) = (outcome.status, outcome.answer) else {
                let is_impossible = outcome.status == Status::Impossible;
                return Ok(Outcome::new(None, if is_impossible { Ending::Exhausted } else { Ending::Stopped }));
            };
            ties.extend(outcome.objective);
            if ties.len() >= order.rank(&answer).len() {
                return Ok(Outcome::new(Some(answer), Ending::Enough));
            }
        }
    }

    /// Finds all the solutions, and then gives them to the sink in order.
    pub(super) fn list_in_order(
        &self,
        puzzle: &dyn Puzzle,
        order: &dyn Order,
        which: Solutions,
        control: &Control,
        sink: Sink,
    ) -> Result<Counted, Failure> {
        let found = Mutex::new(Vec::new());
        let mut tally = self.list(puzzle, which, control, &|answer| {
            let ranked = (order.rank(answer), answer.to_vec());
            lock(&found).push(ranked);
            Flow::Continue(())
        })?;
        let mut found = lock(&found);
        found.sort_unstable();
        // The first few of an unfinished list need not be the first of all, so that stays a stopped search.
        if let Some(last) = found.iter().position(|(_, answer)| sink(answer).is_break()) {
            tally.count = (last + 1).into();
            tally.ending = if tally.ending == Ending::Stopped { Ending::Stopped } else { Ending::Enough };
        }
        Ok(Counted { tally, objective: None })
    }
}
