//! Estimating the work in a search tree from random paths down it (Knuth, 1975), and so choosing how to branch.

use super::{Context, Dfs, Halt, VarOrder};
use crate::backend::backtrack::state::Interruption;
use crate::model::{Lit, Value};

/// An order that seems this many times worse than the best gets few paths.
const HOPELESS: f64 = 8.0;
/// An estimate from this many paths is doubled.
const FEW_PATHS: f64 = 16.0;

/// The estimates for each way of branching.
pub struct Estimator {
    estimates: Vec<Estimate>,
    /// The best cost when the paths were taken.
    cost: Option<Value>,
    random: fastrand::Rng,
}

struct Estimate {
    order: VarOrder,
    total: f64,
    paths: f64,
    /// The work that the real search has done in this order.
    spent: f64,
}

impl Estimate {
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

impl Estimator {
    pub fn new(orders: impl Iterator<Item = VarOrder>) -> Self {
        let estimates = orders.map(|order| Estimate { order, total: 0.0, paths: 0.0, spent: 0.0 }).collect();
        Self { estimates, cost: None, random: fastrand::Rng::with_seed(0) }
    }

    pub fn charge(&mut self, order: VarOrder, work: u64) {
        self.estimates
            .iter_mut()
            .filter(|estimate| estimate.order == order)
            .for_each(|estimate| estimate.spent += work as f64);
    }

    fn best(&self) -> &Estimate {
        self.estimates.iter().min_by(|a, b| a.estimate().total_cmp(&b.estimate())).expect("there is an order")
    }

    /// The order that seems to have the least work, if any has a finite estimate.
    pub fn best_order(&self) -> Option<VarOrder> {
        Some(self.best()).filter(|best| best.estimate().is_finite()).map(|best| best.order)
    }

    /// The work of the whole tree in the best order, unless the search has shown the estimate to be wrong.
    pub fn expected(&self) -> Option<u64> {
        Some(self.best()).filter(|best| best.paths >= FEW_PATHS && !best.is_overtaken()).map(|best| best.mean() as u64)
    }

    /// Spends about this much work on paths, with a search that is at the root.
    pub fn extend(&mut self, dfs: &mut Dfs, context: &Context, work: u64) -> Result<(), Halt> {
        let (best, share) = (self.best().estimate(), work / self.estimates.len() as u64);
        // A better answer makes the tree smaller.
        let is_stale = std::mem::replace(&mut self.cost, context.best_cost()) != self.cost;
        for estimate in &mut self.estimates {
            let last_work = dfs.state.work + if estimate.estimate() > HOPELESS * best { share / 8 } else { share };
            if is_stale {
                (estimate.total, estimate.paths, estimate.spent) =
                    (estimate.total / 8.0, estimate.paths / 4.0, estimate.spent / 4.0);
            }
            dfs.set_order(estimate.order);
            while dfs.state.work <= last_work {
                let mut size = 0.0;
                dfs.state.pause_at = dfs.state.work + share;
                let ended = follow_path(dfs, context, &mut self.random, &mut size);
                dfs.abandon();
                if ended == Err(Interruption::Stopped) {
                    return Err(Halt::Stopped);
                }
                if ended != Err(Interruption::Paused) {
                    (estimate.total, estimate.paths) = (estimate.total + size, estimate.paths + 1.0);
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
    dfs: &mut Dfs,
    context: &Context,
    random: &mut fastrand::Rng,
    estimate: &mut f64,
) -> Result<(), Interruption> {
    dfs.state.push_level();
    dfs.state.work += 16;
    dfs.limit_cost(context)?;
    dfs.state.propagate(context.control)?;
    let mut weight = 1.0;
    loop {
        let before = dfs.state.work;
        let Some((lit, ways)) = dfs.brancher.pick(&mut dfs.state) else { return Ok(()) };
        let chance = 1.0 / ways as f64;
        let (taken, other, chance) =
            if random.f64() < chance { (lit, !lit, chance) } else { (!lit, lit, 1.0 - chance) };
        let other_lives = enters(dfs, context, other)?;
        if other_lives {
            dfs.state.pop_level();
        }
        let lives = enters(dfs, context, taken)?;
        *estimate += weight * (dfs.state.work - before) as f64;
        match (lives, other_lives) {
            (true, true) => weight /= chance,
            (true, false) => {}
            (false, true) => dfs.state.assume(other, context.control)?,
            (false, false) => return Ok(()),
        }
    }
}

/// Goes down a branch on a new level, unless that is a dead end.
fn enters(dfs: &mut Dfs, context: &Context, lit: Lit) -> Result<bool, Interruption> {
    dfs.state.push_level();
    match dfs.state.assume(lit, context.control) {
        Err(Interruption::Conflict) => {
            dfs.brancher.bump_weights(&mut dfs.state);
            dfs.state.pop_level();
            Ok(false)
        }
        entered => entered.map(|()| true),
    }
}
