//! Looking for one solution, or for the best: dives from the root and local search take turns with a complete search.
//!
//! They escape an early mistake that a complete search would take for ever to undo. The complete search is only
//! paused for them, and they stop once it is expected to finish soon.

mod diver;
mod mender;

use self::diver::Diver;
use self::mender::Mender;
use super::pace::{SPELL, stake};
use super::search::{Halt, Task, Team, VarOrder, Worker};
use super::state::State;
use crate::search::{Ending, Portfolio, TaskKind, on_each_thread};

/// The work of the first turn. Each turn is twice as long as the last, up to a spell.
const FIRST_TURN: u64 = 1 << 17;

/// Searches for a goal that does not mind meeting a solution twice.
pub fn take_turns(root: State, task: &Task) -> Ending {
    let mut team = Team::new(Worker::new(root.clone()));
    team.restart(task);
    let (mut gamblers, mut work, mut gambled) = (Vec::<Gambler>::new(), FIRST_TURN, 0);
    loop {
        if let Some(ending) = team.advance(task, work).ending() {
            return ending;
        }
        if gambled < stake(team.expected()) {
            while gamblers.len() < team.size() {
                let seed = task.control.seed().wrapping_mul(1 << 20).wrapping_add(gamblers.len() as u64);
                gamblers
                    .push(Gambler { diver: Diver::new(team.copy_of_leader(), seed), mender: Mender::new(&root, seed) });
            }
            if let Some(ending) = gamble(&mut gamblers[..team.size()], task, team.order(), work) {
                return ending;
            }
            gambled += work * team.size() as u64;
        }
        work = SPELL.min(2 * work);
    }
}

/// Gives each gambler a thread. The first to end the search cancels the others.
fn gamble(gamblers: &mut [Gambler], task: &Task, order: VarOrder, work: u64) -> Option<Ending> {
    let portfolio = Portfolio::new(TaskKind::Optimize, task.control);
    let gambles = task.under(portfolio.control());
    on_each_thread(portfolio.control(), gamblers, |gambler| {
        portfolio.enter(None, || Ok(gambler.take_turn(&gambles, order, work).ending().unwrap_or(Ending::Stopped)));
    });
    task.pass_time(work);
    let is_over = task.control.stopped() || task.effort_left() == 0;
    portfolio.finish().ok().filter(|&ending| ending != Ending::Stopped || is_over)
}

/// One thread's searches that may be lucky.
struct Gambler<'a> {
    diver: Diver<'a>,
    mender: Option<Mender<'a>>,
}

impl Gambler<'_> {
    fn take_turn(&mut self, task: &Task, order: VarOrder, mut work: u64) -> Halt {
        if let Some(mender) = &mut self.mender {
            let share = mender.share_of(work);
            let halt = mender.mend(task, share, |values| self.diver.adopt(values, task));
            if halt != Halt::Paused {
                return halt;
            }
            work -= share;
        }
        self.diver.dive(task, order, work)
    }
}
