//! Looking for one solution, or for the best: short dives from the root take turns with a complete search.
//!
//! The dives escape an early mistake that a complete search would take for ever to undo. The complete search is only
//! paused for them, and they stop once it is expected to finish soon.

use std::sync::OnceLock;

use super::pace::stake;
use super::search::{Goal, Halt, SPELL, Task, Team, ValueOrder, VarOrder, Worker, in_parallel};
use super::state::State;
use crate::search::Ending;

/// The work of the first turn. Each turn is twice as long as the last, up to a spell.
const FIRST_TURN: u64 = 1 << 17;
/// The dead ends that the shortest dive may meet.
const SHORTEST_DIVE: u64 = 32;

/// Searches for a goal that does not mind meeting a solution twice.
pub fn take_turns(root: State, task: &Task) -> Ending {
    let mut team = Team::new(Worker::new(root));
    team.restart(task);
    let (mut divers, mut work, mut dived) = (Vec::<Diver>::new(), FIRST_TURN, 0);
    loop {
        if let Some(ending) = team.advance(task, work).ending() {
            return ending;
        }
        if dived < stake(team.expected()) {
            while divers.len() < team.size() {
                let seed = task.control.seed().wrapping_mul(1 << 20).wrapping_add(divers.len() as u64);
                divers.push(Diver::new(team.copy_of_leader(), seed));
            }
            if let Some(ending) = dive_together(&mut divers[..team.size()], task, team.order(), work) {
                return ending;
            }
            dived += work * team.size() as u64;
        }
        work = SPELL.min(2 * work);
    }
}

/// Gives each diver a thread. The first to end the search cancels the others.
fn dive_together(divers: &mut [Diver], task: &Task, order: VarOrder, work: u64) -> Option<Ending> {
    let (control, ending) = (task.control.child(), OnceLock::new());
    let dives = task.under(&control);
    in_parallel(divers, |diver| {
        if let Some(found) = diver.dive(&dives, order, work).ending() {
            ending.get_or_init(|| found);
            control.cancel();
        }
    });
    task.pass_time(work);
    ending.into_inner()
}

/// A worker that restarts again and again, on the Luby sequence.
struct Diver<'a> {
    worker: Worker<'a>,
    /// Knuth's two counters, of which the second runs through the sequence.
    luby: (u64, u64),
    dives: u64,
    /// The worker's count of dead ends at which the dive is over.
    last_conflict: u64,
}

impl<'a> Diver<'a> {
    fn new(mut worker: Worker<'a>, seed: u64) -> Self {
        worker.brancher.reseed(seed);
        Self { worker, luby: (1, 1), dives: 0, last_conflict: 0 }
    }

    /// Dives on for about this much work. `order` is the one that the complete search finds best.
    fn dive(&mut self, task: &Task, order: VarOrder, work: u64) -> Halt {
        let last_work = self.worker.state.work + work;
        loop {
            if self.worker.conflicts >= self.last_conflict {
                self.restart(task, order);
            }
            let work_left = last_work.saturating_sub(self.worker.state.work);
            let halt = self.worker.walk(task, work_left, self.last_conflict - self.worker.conflicts, None);
            if halt != Halt::Paused || self.worker.state.work >= last_work {
                return halt;
            }
        }
    }

    fn restart(&mut self, task: &Task, order: VarOrder) {
        let (run, length) = self.luby;
        self.luby = if run & run.wrapping_neg() == length { (run + 1, 1) } else { (run, 2 * length) };
        self.last_conflict = self.worker.conflicts + SHORTEST_DIVE * length;
        self.dives += 1;
        self.worker.set_order(if self.dives.is_multiple_of(3) { order } else { VarOrder::Weighted });
        self.worker.brancher.values = ValueOrder::Random;
        if matches!(task.goal, Goal::Improve(_)) && !self.dives.is_multiple_of(4) {
            self.worker.brancher.follow(&task.guide());
        }
        self.worker.restart(task);
    }
}
