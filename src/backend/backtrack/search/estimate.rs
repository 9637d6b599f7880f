//! Estimating the work in a search tree from random paths down it (Knuth, 1975), and so choosing how to branch.

use super::{Halt, Task, VarOrder, Worker};
use crate::backend::backtrack::state::Setback;
use crate::model::{Lit, Value};

/// An order that seems this many times worse than the best gets few paths.
const HOPELESS: f64 = 8.0;
/// An estimate from this many paths is doubled.
const FEW_PATHS: f64 = 16.0;

/// The estimates for each way of branching.
pub struct Survey {
    scouts: Vec<Scout>,
    /// The best cost when the paths were taken.
    cost: Option<Value>,
    random: fastrand::Rng,
}

struct Scout {
    order: VarOrder,
    total: f64,
    paths: f64,
    /// The work that the real search has done in this order.
    spent: f64,
}

impl Scout {
    fn mean(&self) -> f64 {
        // Few paths tend to miss the rare ones that hold most of the work.
        if self.paths == 0.0 { f64::INFINITY } else { self.total / self.paths * (1.0 + FEW_PATHS / self.paths) }
    }

    /// Random paths seldom find the deep parts of a lopsided tree, which the real search then runs into.
    fn is_overtaken(&self) -> bool {
        self.spent > 2.0 * self.mean()
    }

    fn estimate(&self) -> f64 {
        if self.is_overtaken() { 4.0 * self.spent } else { self.mean() }
    }
}

impl Survey {
    pub fn new(orders: impl Iterator<Item = VarOrder>) -> Self {
        let scouts = orders.map(|order| Scout { order, total: 0.0, paths: 0.0, spent: 0.0 }).collect();
        Self { scouts, cost: None, random: fastrand::Rng::with_seed(0) }
    }

    pub fn charge(&mut self, order: VarOrder, work: u64) {
        self.scouts.iter_mut().filter(|scout| scout.order == order).for_each(|scout| scout.spent += work as f64);
    }

    fn best(&self) -> &Scout {
        self.scouts.iter().min_by(|a, b| a.estimate().total_cmp(&b.estimate())).expect("there is an order")
    }

    /// The order that seems to have the least work, if any has a finite estimate.
    pub fn best_order(&self) -> Option<VarOrder> {
        Some(self.best()).filter(|best| best.estimate().is_finite()).map(|best| best.order)
    }

    /// The work of the whole tree in the best order, unless the search has shown the estimate to be wrong.
    pub fn expected(&self) -> Option<u64> {
        Some(self.best()).filter(|best| best.paths >= FEW_PATHS && !best.is_overtaken()).map(|best| best.mean() as u64)
    }

    /// Spends about this much work on paths, with a worker that is at the root.
    pub fn extend(&mut self, worker: &mut Worker, task: &Task, work: u64) -> Result<(), Halt> {
        let (best, share) = (self.best().estimate(), work / self.scouts.len() as u64);
        // A better answer makes the tree smaller.
        let is_stale = std::mem::replace(&mut self.cost, task.best_cost()) != self.cost;
        for scout in &mut self.scouts {
            let last_work = worker.state.work + if scout.estimate() > HOPELESS * best { share / 8 } else { share };
            if is_stale {
                (scout.total, scout.paths, scout.spent) = (scout.total / 8.0, scout.paths / 4.0, scout.spent / 4.0);
            }
            worker.set_order(scout.order);
            while worker.state.work <= last_work {
                let mut estimate = 0.0;
                worker.state.pause_at = worker.state.work + share;
                let ended = follow_path(worker, task, &mut self.random, &mut estimate);
                worker.abandon();
                if ended == Err(Setback::Stopped) {
                    return Err(Halt::Stopped);
                }
                if ended != Err(Setback::Paused) {
                    (scout.total, scout.paths) = (scout.total + estimate, scout.paths + 1.0);
                }
            }
        }
        Ok(())
    }
}

/// Adds up the work at each node of a random path, divided by the chance of coming there.
///
/// Both branches of a node are tried, so that the path goes on while either can.
fn follow_path(
    worker: &mut Worker,
    task: &Task,
    random: &mut fastrand::Rng,
    estimate: &mut f64,
) -> Result<(), Setback> {
    worker.state.push_level();
    worker.state.work += 16;
    worker.limit_cost(task);
    worker.state.propagate(task.control)?;
    let mut weight = 1.0;
    loop {
        let before = worker.state.work;
        let Some((lit, ways)) = worker.brancher.pick(&mut worker.state) else { return Ok(()) };
        let chance = 1.0 / ways as f64;
        let (taken, other, chance) =
            if random.f64() < chance { (lit, !lit, chance) } else { (!lit, lit, 1.0 - chance) };
        let other_lives = enters(worker, task, other)?;
        if other_lives {
            worker.state.pop_level();
        }
        let lives = enters(worker, task, taken)?;
        *estimate += weight * (worker.state.work - before) as f64;
        match (lives, other_lives) {
            (true, true) => weight /= chance,
            (true, false) => {}
            (false, true) => worker.state.assume(other, task.control)?,
            (false, false) => return Ok(()),
        }
    }
}

/// Goes down a branch on a new level, unless that is a dead end.
fn enters(worker: &mut Worker, task: &Task, lit: Lit) -> Result<bool, Setback> {
    worker.state.push_level();
    match worker.state.assume(lit, task.control) {
        Err(Setback::Conflict) => {
            worker.brancher.learn(&mut worker.state);
            worker.state.pop_level();
            Ok(false)
        }
        entered => entered.map(|()| true),
    }
}
