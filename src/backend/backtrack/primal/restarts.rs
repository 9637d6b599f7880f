//! Short searches from the root, one after another, whose lengths follow the Luby sequence.

use crate::backend::backtrack::search::{Context, Dfs, Goal, Halt, ValueOrder, VarOrder};
use crate::model::{MAX_MAGNITUDE, Value};
use crate::search::{Flow, luby};

/// The dead ends that the shortest run may meet.
const LUBY_UNIT: u64 = 32;

pub struct Restarts<'a> {
    dfs: Dfs<'a>,
    runs: u64,
    /// The count of dead ends at which the run is over.
    last_conflict: u64,
    /// How far below the best cost a run aims. It doubles on success, so that costs do not creep down one by one.
    stride: Value,
    /// The count of solutions when the run began.
    leaves: u64,
}

impl<'a> Restarts<'a> {
    pub fn new(mut dfs: Dfs<'a>, seed: u64) -> Self {
        dfs.brancher.reseed(seed);
        Self { dfs, runs: 0, last_conflict: 0, stride: 1, leaves: 0 }
    }

    /// Ends the run, to deal with a solution that was found some other way.
    pub fn adopt(&mut self, values: &[Value], context: &Context) -> Flow {
        self.last_conflict = 0;
        self.dfs.adopt(values, context)
    }

    /// Searches on for about this much work. `order` is the one that the complete search finds best.
    pub fn run(&mut self, context: &Context, order: VarOrder, work: u64) -> Halt {
        let last_work = self.dfs.state.work + work;
        loop {
            if self.dfs.conflicts >= self.last_conflict {
                self.restart(context, order);
            }
            let work_left = last_work.saturating_sub(self.dfs.state.work);
            let halt = self.dfs.walk(context, work_left, self.last_conflict - self.dfs.conflicts, None);
            match (halt, context.goal, self.dfs.cost_cap) {
                (Halt::Exhausted, Goal::Improve(incumbent), cap) if cap < Value::MAX => {
                    // Nothing better than the best answer has a cost within the cap.
                    let bound = context.best_cost().map_or(cap + 1, |best| best.min(cap + 1));
                    incumbent.prove(incumbent.sense().cost(bound));
                    self.last_conflict = 0;
                }
                (Halt::Paused, ..) => {}
                _ => return halt,
            }
            if self.dfs.state.work >= last_work {
                return Halt::Paused;
            }
        }
    }

    fn restart(&mut self, context: &Context, order: VarOrder) {
        self.last_conflict = self.dfs.conflicts + LUBY_UNIT * luby(self.runs);
        self.runs += 1;
        let is_weighted = order != VarOrder::Relaxed && !self.runs.is_multiple_of(3);
        self.dfs.set_order(if is_weighted { VarOrder::DomWdeg } else { order });
        self.dfs.brancher.values = ValueOrder::Random;
        if let (Goal::Improve(incumbent), Some(best)) = (context.goal, context.best_cost()) {
            let has_found = std::mem::replace(&mut self.leaves, self.dfs.leaves) < self.leaves;
            let gap = incumbent.bound().map_or(Value::MAX, |bound| best - incumbent.sense().cost(bound));
            self.stride =
                if has_found { 2 * self.stride } else { self.stride / 2 }.min(gap / 2).clamp(1, MAX_MAGNITUDE);
            self.dfs.cost_cap = if self.stride > 1 { best - self.stride } else { Value::MAX };
            if !self.runs.is_multiple_of(4) {
                self.dfs.brancher.follow(&context.guide());
            }
        }
        self.dfs.restart(context);
    }
}
