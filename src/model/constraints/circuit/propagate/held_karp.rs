//! A lower bound on the cost of a tour, and the arcs that no cheap tour has.
//!
//! A tour is a spanning tree of the indices from 1 on, with an arc into 0 and an arc out of it, in which one arc enters
//! and one leaves each index. That last rule is traded for prices, which subgradient steps adjust (Held and Karp, 1971;
//! the filtering is that of Benchimol and others, "Improved Filtering for Weighted Circuit Constraints", 2012).

use std::cell::Cell;
use std::sync::Arc;

use itertools::iproduct;

use super::reach::Reach;
use crate::model::propagation::{
    ANY, Engine, Events, MAX, Narrowed, Propagator, Status, Store, because, refill, with_scratch,
};
use crate::model::{Circuit, IntVar, Value};

/// Prices are whole multiples of this fraction of a cost, so that the bound is exact.
const SCALE: Value = 256;
/// With costs up to this and prices up to the next, no sum over a tour overflows.
pub const MOST_COST: Value = 1 << 36;
const MOST_PRICE: Value = 1 << 48;
/// The weight of an arc that is gone.
const GONE: Value = Value::MAX;
/// Subgradient steps in the first run, and in later ones, which start from the prices that it left.
const FIRST_STEPS: usize = 150;
const LATER_STEPS: usize = 8;
/// A step aims to raise the bound by no more than this share of the tree's cost.
const AIM: f64 = 0.1;
/// What a step that did not help does to the length of the next.
const DECAY: f64 = 0.9;

/// `cost of the tour + constant <= total`, where no total is 0.
pub struct HeldKarp {
    circuit: Arc<Circuit>,
    /// The bound speaks only of tours, so it runs after this has seen that there may be one.
    reach: Reach,
    costs: Vec<Value>,
    constant: Value,
    total: Option<IntVar>,
    /// Cells: the price of leaving each index, that of entering each, and whether there has been a run.
    prices: usize,
}

/// The cheapest tree at some prices.
#[derive(Default)]
struct Tree {
    size: usize,
    /// The scaled cost of each arc that is left.
    costs: Vec<Value>,
    prices: Vec<Value>,
    best_prices: Vec<Value>,
    /// Each index from 2 on as it joined, with its neighbour in the tree and the weight of that edge.
    edges: Vec<(usize, usize, Value)>,
    waiting: Vec<(usize, usize, Value)>,
    /// The weights of the arcs out of 0 and into 0.
    at_origin: [Value; 2],
    /// For each price, how many more arcs than one pay it.
    excess: Vec<Value>,
    /// For each arc, the weight of the one that it would replace.
    rivals: Vec<Value>,
}

thread_local!(static TREE: Cell<Tree> = Cell::default());

impl Tree {
    #[inline]
    fn weight(&self, from: usize, to: usize) -> Value {
        let cost = self.costs[from * self.size + to];
        if cost == GONE { GONE } else { cost + self.prices[from] + self.prices[self.size + to] }
    }

    fn take(&mut self, (weight, from, to): (Value, usize, usize)) -> Option<Value> {
        self.excess[from] += 1;
        self.excess[self.size + to] += 1;
        (weight != GONE).then_some(weight)
    }

    /// Prim's algorithm. Returns the scaled bound, if there is a tree.
    fn span(&mut self) -> Option<Value> {
        refill(&mut self.excess, 2 * self.size, -1);
        self.edges.clear();
        self.waiting.clear();
        self.waiting.extend((2..self.size).map(|index| (index, 1, GONE)));
        let leaving = (1..self.size).map(|to| (self.weight(0, to), 0, to)).min()?;
        let entering = (1..self.size).map(|from| (self.weight(from, 0), from, 0)).min()?;
        self.at_origin = [self.take(leaving)?, self.take(entering)?];
        let (mut bound, mut newest) = (leaving.0 + entering.0 - self.prices.iter().sum::<Value>(), 1);
        while !self.waiting.is_empty() {
            let mut nearest = 0;
            for place in 0..self.waiting.len() {
                let (index, _, known) = self.waiting[place];
                let weight = self.weight(newest, index).min(self.weight(index, newest));
                if weight < known {
                    self.waiting[place] = (index, newest, weight);
                }
                if self.waiting[place].2 < self.waiting[nearest].2 {
                    nearest = place;
                }
            }
            let (index, other, weight) = self.waiting.swap_remove(nearest);
            bound += self.take(if self.weight(index, other) == weight {
                (weight, index, other)
            } else {
                (weight, other, index)
            })?;
            self.edges.push((index, other, weight));
            newest = index;
        }
        Some(bound)
    }

    /// Raises the bound, stopping early above `limit`, and leaves the tree of the best prices.
    fn ascend(&mut self, steps: usize, limit: Value) -> Option<Value> {
        let (mut best, mut length) = (Value::MIN, 1.0);
        for _ in 0..steps {
            let bound = self.span()?;
            let norm: Value = self.excess.iter().map(|excess| excess * excess).sum();
            if bound > limit || norm == 0 {
                return Some(bound);
            }
            if bound > best {
                best = bound;
                self.best_prices.clone_from(&self.prices);
            } else {
                length *= DECAY;
            }
            let gap = (limit as f64 - bound as f64 + SCALE as f64).min(AIM * best.abs() as f64 + SCALE as f64);
            let step = length * gap / norm as f64;
            for (price, &excess) in self.prices.iter_mut().zip(&self.excess) {
                *price = (*price + (step * excess as f64) as Value).clamp(-MOST_PRICE, MOST_PRICE);
            }
        }
        self.prices.clone_from(&self.best_prices);
        self.span()
    }

    /// Between two indices of the tree, the rival is the heaviest edge on their path.
    fn find_rivals(&mut self) {
        let size = self.size;
        refill(&mut self.rivals, size * size, Value::MIN);
        for (joined, &(index, parent, weight)) in self.edges.iter().enumerate() {
            for other in self.edges[..joined].iter().map(|edge| edge.0).chain([1]) {
                let heaviest = weight.max(self.rivals[parent * size + other]);
                (self.rivals[index * size + other], self.rivals[other * size + index]) = (heaviest, heaviest);
            }
        }
        (1..size).for_each(|index| [self.rivals[index], self.rivals[index * size]] = self.at_origin);
    }
}

impl HeldKarp {
    pub fn new(circuit: Circuit, costs: Vec<Value>, constant: Value, total: Option<IntVar>, store: &mut Store) -> Self {
        let circuit = Arc::new(circuit);
        Self {
            reach: Reach(circuit.clone()),
            prices: store.add_cells(2 * circuit.0.len() + 1, 0),
            circuit,
            costs,
            constant,
            total,
        }
    }

    fn narrow(&self, engine: &mut impl Engine, tree: &mut Tree) -> Narrowed {
        let size = self.circuit.0.len();
        let is_left = |store: &Store, from: usize, to: usize| {
            from != to && store.truth(self.circuit.arc(from, to)) != Some(false)
        };
        let scaled = |(from, to)| if is_left(engine, from, to) { SCALE * self.costs[from * size + to] } else { GONE };
        tree.size = size;
        tree.costs.clear();
        tree.costs.extend(iproduct!(0..size, 0..size).map(scaled));
        tree.prices.clear();
        tree.prices.extend((0..2 * size).map(|place| engine.cell(self.prices + place) as Value));
        let most = self.total.map_or(0, |total| engine.max(total));
        let limit = SCALE.saturating_mul(most - self.constant);
        let steps = if engine.cell(self.prices + 2 * size) == 0 { FIRST_STEPS } else { LATER_STEPS };
        // With no tree there is no tour, which is for all-different to explain.
        let Some(bound) = tree.ascend(steps, limit) else { return Ok(()) };
        tree.prices
            .iter()
            .chain(&[1])
            .enumerate()
            .for_each(|(place, &price)| engine.set_cell(self.prices + place, price as u64));
        tree.find_rivals();
        // What taking an arc would add to the bound. Only the gone arcs that would lower it are part of a reason.
        let arcs = iproduct!(0..size, 0..size).filter(|(from, to)| from != to).map(|(from, to)| {
            let weight = SCALE * self.costs[from * size + to] + tree.prices[from] + tree.prices[size + to];
            (self.circuit.arc(from, to), weight - tree.rivals[from * size + to])
        });
        let missed = arcs.clone().filter(|&(_, rise)| rise < 0).map(|(arc, _)| !arc);
        let least = (num_integer::div_ceil(bound, SCALE) + self.constant).min(most + 1);
        let reason = because(|_, why| why.extend(missed.clone()));
        match self.total {
            Some(total) => engine.set_min(total, least, reason)?,
            None if least > 0 => return Err(engine.fail(reason)),
            None => {}
        }
        let mut recorded = None;
        for (arc, rise) in arcs {
            if bound + rise > limit && engine.truth(arc) != Some(false) {
                let reason =
                    because(|_, why| why.extend(missed.clone().chain(self.total.map(|total| total.at_most(most)))));
                let reason = *recorded.get_or_insert_with(|| engine.record(reason));
                engine.enforce(!arc, reason)?;
            }
        }
        Ok(())
    }
}

impl Propagator for HeldKarp {
    fn triggers(&self, _: &Store) -> Vec<(IntVar, Events)> {
        self.circuit.0.iter().map(|item| (item.var, ANY)).chain(self.total.map(|total| (total, MAX))).collect()
    }

    fn propagate(&self, engine: &mut impl Engine) -> Narrowed<Status> {
        self.reach.propagate(engine)?;
        with_scratch(&TREE, |tree| self.narrow(engine, tree))?;
        Ok(Status::Settled)
    }

    fn cost(&self) -> Option<usize> {
        Some(LATER_STEPS * self.costs.len())
    }
}
