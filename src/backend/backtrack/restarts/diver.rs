//! Short searches from the root, one after another, whose lengths follow the Luby sequence.

use crate::backend::backtrack::search::{Goal, Halt, Task, ValueOrder, VarOrder, Worker};
use crate::model::{MAX_MAGNITUDE, Value};
use crate::search::Flow;

/// The dead ends that the shortest dive may meet.
const SHORTEST_DIVE: u64 = 32;

pub struct Diver<'a> {
    worker: Worker<'a>,
    /// Knuth's two counters, of which the second runs through the sequence.
    luby: (u64, u64),
    dives: u64,
    /// The worker's count of dead ends at which the dive is over.
    last_conflict: u64,
    /// How far below the best cost a dive aims. It doubles on success, so that costs do not creep down one by one.
    stride: Value,
    /// The worker's count of solutions when the dive began.
    leaves: u64,
}

impl<'a> Diver<'a> {
    pub fn new(mut worker: Worker<'a>, seed: u64) -> Self {
        worker.brancher.reseed(seed);
        Self { worker, luby: (1, 1), dives: 0, last_conflict: 0, stride: 1, leaves: 0 }
    }

    /// Ends the dive, to deal with a solution that was found some other way.
    pub fn adopt(&mut self, values: &[Value], task: &Task) -> Flow {
        self.last_conflict = 0;
        self.worker.adopt(values, task)
    }

    /// Dives on for about this much work. `order` is the one that the complete search finds best.
    pub fn dive(&mut self, task: &Task, order: VarOrder, work: u64) -> Halt {
        let last_work = self.worker.state.work + work;
        loop {
            if self.worker.conflicts >= self.last_conflict {
                self.restart(task, order);
            }
            let work_left = last_work.saturating_sub(self.worker.state.work);
            let halt = self.worker.walk(task, work_left, self.last_conflict - self.worker.conflicts, None);
            match (halt, task.goal, self.worker.cost_cap) {
                (Halt::Exhausted, Goal::Improve(incumbent), cap) if cap < Value::MAX => {
                    // Nothing better than the best answer has a cost within the cap.
                    let bound = task.best_cost().map_or(cap + 1, |best| best.min(cap + 1));
                    incumbent.prove(incumbent.sense().cost(bound));
                    self.last_conflict = 0;
                }
                (Halt::Paused, ..) => {}
                _ => return halt,
            }
            if self.worker.state.work >= last_work {
                return Halt::Paused;
            }
        }
    }

    fn restart(&mut self, task: &Task, order: VarOrder) {
        let (run, length) = self.luby;
        self.luby = if run & run.wrapping_neg() == length { (run + 1, 1) } else { (run, 2 * length) };
        self.last_conflict = self.worker.conflicts + SHORTEST_DIVE * length;
        self.dives += 1;
        let is_weighted = order != VarOrder::Relaxed && !self.dives.is_multiple_of(3);
        self.worker.set_order(if is_weighted { VarOrder::Weighted } else { order });
        self.worker.brancher.values = ValueOrder::Random;
        if let (Goal::Improve(incumbent), Some(best)) = (task.goal, task.best_cost()) {
            let has_found = std::mem::replace(&mut self.leaves, self.worker.leaves) < self.leaves;
            let gap = incumbent.bound().map_or(Value::MAX, |bound| best - incumbent.sense().cost(bound));
            self.stride =
                if has_found { 2 * self.stride } else { self.stride / 2 }.min(gap / 2).clamp(1, MAX_MAGNITUDE);
            self.worker.cost_cap = if self.stride > 1 { best - self.stride } else { Value::MAX };
            if !self.dives.is_multiple_of(4) {
                self.worker.brancher.follow(&task.guide());
            }
        }
        self.worker.restart(task);
    }
}
