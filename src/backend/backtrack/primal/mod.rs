//! Looking for one solution, or the best: restarts and local search, the primal heuristics, take turns with a complete
//! search.
//!
//! They escape an early mistake that a complete search would take for ever to undo. The complete search is only
//! paused for them, and they stop once it is expected to finish soon.

mod local_search;
mod restarts;
mod violations;

use self::local_search::LocalSearch;
use self::restarts::Restarts;
use super::pace::{SLICE, side_budget};
use super::search::{Context, Dfs, Halt, ParallelDfs, VarOrder};
use super::state::State;
use crate::search::{Ending, Portfolio, TaskKind, on_each_thread};

/// The work of the first turn. Each turn is twice as long as the last, up to a slice.
const FIRST_TURN: u64 = 1 << 17;
/// Local search gets half of each turn for this much work, and later an eighth.
const LOCAL_SEARCH_TRIAL: u64 = 1 << 25;

/// Searches for a goal that does not mind meeting a solution twice.
pub fn take_turns(root: State, context: &Context) -> Ending {
    let mut search = ParallelDfs::new(Dfs::new(root.clone()));
    search.restart(context);
    let (mut heuristics, mut work, mut spent) = (Vec::<Heuristics>::new(), FIRST_TURN, 0);
    loop {
        if let Some(ending) = search.advance(context, work).ending() {
            return ending;
        }
        if spent < side_budget(search.expected()) {
            while heuristics.len() < search.size() {
                let seed = context.control.seed().wrapping_mul(1 << 20).wrapping_add(heuristics.len() as u64);
                heuristics.push(Heuristics {
                    restarts: Restarts::new(search.fork(), seed),
                    local_search: LocalSearch::new(&root, seed),
                });
            }
            if let Some(ending) = run_all(&mut heuristics[..search.size()], context, search.order(), work) {
                return ending;
            }
            spent += work * search.size() as u64;
        }
        work = SLICE.min(2 * work);
    }
}

/// Gives each pair of heuristics a thread. The first to end the search cancels the others.
fn run_all(heuristics: &mut [Heuristics], context: &Context, order: VarOrder, work: u64) -> Option<Ending> {
    let portfolio = Portfolio::new(TaskKind::Optimize, context.control);
    let side = context.under(portfolio.control());
    on_each_thread(portfolio.control(), heuristics, |own| {
        portfolio.enter(None, || Ok(own.take_turn(&side, order, work).ending().unwrap_or(Ending::Stopped)));
    });
    context.pass_time(work);
    let is_over = context.control.stopped() || context.effort_left() == 0;
    portfolio.finish().ok().filter(|&ending| ending != Ending::Stopped || is_over)
}

/// One thread's primal heuristics.
struct Heuristics<'a> {
    restarts: Restarts<'a>,
    local_search: Option<LocalSearch<'a>>,
}

impl Heuristics<'_> {
    fn take_turn(&mut self, context: &Context, order: VarOrder, mut work: u64) -> Halt {
        if let Some(local_search) = &mut self.local_search {
            let share = work / if local_search.work < LOCAL_SEARCH_TRIAL { 2 } else { 8 };
            let halt = local_search.run(context, share, |values| self.restarts.adopt(values, context));
            if halt != Halt::Paused {
                return halt;
            }
            work -= share;
        }
        self.restarts.run(context, order, work)
    }
}
