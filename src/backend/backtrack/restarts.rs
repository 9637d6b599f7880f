//! Looking for one solution, or for the best: short dives from the root take turns with a complete search.
//!
//! The dives escape an early mistake that a complete search would take for ever to undo. The complete search is only
//! paused for them, so a proof costs a constant factor more at worst.

use super::search::{Goal, Halt, Strategy, Task, Team, ValueOrder, VarOrder, Worker, in_parallel};
use super::state::State;
use crate::search::{Control, Ending, Incumbent, Sink};

/// The work of the first turn. Each turn is twice as long as the last.
const FIRST_TURN: u64 = 1 << 17;
/// The dead ends that the shortest dive may meet.
const SHORTEST_DIVE: u64 = 32;

pub fn find_one(root: State, control: &Control, sink: Sink) -> Ending {
    take_turns(root, &Task::new(Goal::List(sink), control))
}

pub fn find_best(root: State, control: &Control, incumbent: &Incumbent) -> Ending {
    take_turns(root, &Task::new(Goal::Improve(incumbent), control))
}

fn take_turns(root: State, task: &Task) -> Ending {
    let mut team = Team::new(Worker::new(root.clone()));
    team.restart(task);
    let (mut divers, mut work) = (Vec::new(), FIRST_TURN);
    loop {
        if let Some(ending) = team.advance(task, work).ending() {
            return ending;
        }
        let threads = if work == FIRST_TURN { 1 } else { task.control.threads() };
        while divers.len() < threads {
            let mut diver = Worker::new(root.clone());
            diver.brancher.reseed(task.control.seed().wrapping_mul(1 << 20).wrapping_add(divers.len() as u64));
            divers.push(diver);
        }
        // A dive that ends the search cancels the others.
        let (control, ending) = (task.control.child(), std::sync::OnceLock::new());
        let dives = task.under(&control);
        in_parallel(&mut divers, |diver| {
            let halt = dive(diver, &dives, work);
            if let Some(found) = halt.ending() {
                ending.get_or_init(|| found);
                control.cancel();
            }
            halt
        });
        if let Some(&ending) = ending.get() {
            return ending;
        }
        work = work.saturating_mul(2);
    }
}

/// Restarts again and again, on the Luby sequence, for about this much work.
fn dive(diver: &mut Worker, task: &Task, work: u64) -> Halt {
    let last_work = diver.state.work.saturating_add(work);
    let (mut run, mut length) = (1_u64, 1_u64);
    loop {
        let guided = matches!(task.goal, Goal::Improve(_)) && run % 4 != 0;
        let values = if guided { ValueOrder::Guided } else { ValueOrder::Random };
        let vars = if run % 3 == 0 { VarOrder::Smallest } else { VarOrder::Weighted };
        diver.brancher.strategy = Strategy { vars, values };
        diver.restart(task);
        let halt = diver.walk(task, u64::MAX, SHORTEST_DIVE * length);
        if halt != Halt::Paused || diver.state.work >= last_work {
            return halt;
        }
        (run, length) = if run & run.wrapping_neg() == length { (run + 1, 1) } else { (run, 2 * length) };
    }
}
