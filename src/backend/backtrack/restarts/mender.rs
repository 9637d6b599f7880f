//! Local search as one of the gambles: how long it runs, and what becomes of its finds.

use crate::backend::backtrack::repair::Repair;
use crate::backend::backtrack::search::{Halt, Task};
use crate::backend::backtrack::state::State;
use crate::model::Value;
use crate::search::Flow;

/// It gets half of each turn for this much work, and later an eighth.
const PATIENCE: u64 = 1 << 25;
/// The work between looks at the control.
const STINT: u64 = 1 << 17;

pub struct Mender<'a> {
    repair: Repair<'a>,
    /// The cost that it is trying to beat.
    to_beat: Option<Value>,
}

impl<'a> Mender<'a> {
    pub fn new(root: &'a State, seed: u64) -> Option<Self> {
        Some(Self { repair: Repair::new(root, seed)?, to_beat: None })
    }

    /// Its part of a turn of this much work.
    pub fn share_of(&self, work: u64) -> u64 {
        work / if self.repair.work < PATIENCE { 2 } else { 8 }
    }

    /// Goes on for about this much work, and gives each solution to `found`.
    pub fn mend(&mut self, task: &Task, work: u64, mut found: impl FnMut(&[Value]) -> Flow) -> Halt {
        let last_work = self.repair.work + work;
        while self.repair.work < last_work {
            if task.control.stopped() {
                return Halt::Stopped;
            }
            if let Some(best) = task.best_cost().filter(|&best| Some(best) != self.to_beat) {
                self.to_beat = Some(best);
                self.repair.aim_below(best, &task.guide());
            }
            if self.repair.run(STINT.min(last_work - self.repair.work)).is_some_and(|values| found(values).is_break()) {
                return Halt::Enough;
            }
        }
        Halt::Paused
    }
}
