//! A region is at least what is joined already, and at most what it can still grow into.

use std::cell::Cell;

use smallvec::SmallVec;

use super::pieces::{Arc, Pieces};
use crate::model::propagation::{
    ANY, Engine, Events, Lists, Narrowed, Propagator, Status, Store, because, on_decided, with_scratch,
};
use crate::model::{IntVar, Lit, Regions, Value};

/// Sizes are bounded by the room around them only once that is this small. Before, the bounds would move at every step.
const SMALL_POCKET: usize = 24;
/// Each way out of a piece that must grow is tested for being needed, if it has no more than this many.
const FEW_EXITS: usize = 3;

pub struct Edge {
    pub ends: [usize; 2],
    /// It joins its ends when all of these hold.
    pub needs: SmallVec<[Lit; 1]>,
}

pub struct Growth {
    pub rule: Regions,
    pub edges: Vec<Edge>,
    pub arcs: Lists<Arc>,
    sizes: Vec<Option<IntVar>>,
}

/// What the listed vertices of a piece say of its size: the greatest lower and the least upper bound, and whose they are.
#[derive(Clone, Copy)]
struct Limits {
    low: (Value, IntVar),
    high: (Value, IntVar),
}

/// What a piece must grow to hold.
#[derive(Clone, Copy)]
enum Goal {
    /// As many vertices as this size needs, which has these bounds.
    Size(IntVar, Value, Value),
    /// A listed vertex.
    Listed,
}

#[derive(Default)]
struct Snapshot {
    joins: Vec<Option<bool>>,
    /// The pieces under the edges that do join, and under those that may.
    sure: Pieces,
    possible: Pieces,
    limits: Vec<Option<Limits>>,
    /// The vertices of the last exploration, and a mark on each.
    explored: Vec<usize>,
    is_explored: Vec<bool>,
}

thread_local!(static SNAPSHOT: Cell<Snapshot> = Cell::default());

impl Growth {
    pub fn new(rule: &Regions) -> Self {
        let edges: Vec<_> =
            rule.graph.joins().map(|(a, b, needs)| Edge { ends: [a, b], needs: needs.into() }).collect();
        let arcs = edges.iter().zip(0..).flat_map(|(&Edge { ends: [a, b], .. }, edge)| {
            [(a, Arc { edge, to: b as u32 }), (b, Arc { edge, to: a as u32 })]
        });
        let mut sizes = vec![None; rule.graph.vertices.len()];
        rule.sizes.iter().for_each(|&(vertex, size)| sizes[vertex] = Some(size));
        Self { rule: rule.clone(), arcs: Lists::new(sizes.len(), arcs), edges, sizes }
    }

    fn look(&self, store: &Store, now: &mut Snapshot) {
        let both = |so_far: Option<bool>, &lit: &Lit| match (so_far, store.truth(lit)) {
            (Some(false), _) | (_, Some(false)) => Some(false),
            (one, other) => one.and(other),
        };
        now.joins.clear();
        now.joins.extend(self.edges.iter().map(|edge| edge.needs.iter().fold(Some(true), both)));
        now.sure.find(self.sizes.len(), &self.arcs, |edge| now.joins[edge as usize] == Some(true));
        now.possible.find(self.sizes.len(), &self.arcs, |edge| now.joins[edge as usize] != Some(false));
        let limits = |size: IntVar| Limits { low: (store.min(size), size), high: (store.max(size), size) };
        let tighter = |a: Limits, b: Limits| Limits { low: a.low.max(b.low), high: a.high.min(b.high) };
        now.limits.clear();
        now.limits.extend((0..now.sure.count()).map(|piece| self.listed(&now.sure, piece).map(limits).reduce(tighter)));
        now.is_explored.resize(self.sizes.len().max(now.is_explored.len()), false);
    }

    fn listed(&self, pieces: &Pieces, piece: usize) -> impl Iterator<Item = IntVar> {
        pieces.vertices(piece).filter_map(|vertex| self.sizes[vertex])
    }

    /// Says why a piece is joined.
    fn joined(&self, now: &Snapshot, piece: usize, why: &mut Vec<Lit>) {
        why.extend(now.sure.tree(piece).flat_map(|edge| &self.edges[edge].needs));
    }

    /// A true literal that says why an edge does not join.
    fn parted(&self, edge: u32, store: &Store) -> Option<Lit> {
        self.edges[edge as usize].needs.iter().find(|&&lit| store.truth(lit) == Some(false)).map(|&lit| !lit)
    }

    /// The sizes in a piece are equal, and no less than it is.
    fn share(&self, now: &Snapshot, piece: usize, engine: &mut impl Engine) -> Narrowed {
        let count = now.sure.vertices(piece).len() as Value;
        let Some(Limits { low, high }) = now.limits[piece].filter(|_| count > 1) else { return Ok(()) };
        let joined_and = |lit: Option<Lit>| {
            because(move |_, why| {
                self.joined(now, piece, why);
                why.extend(lit);
            })
        };
        if self.rule.has_one_each && self.listed(&now.sure, piece).nth(1).is_some() {
            return Err(engine.fail(joined_and(None)));
        }
        for size in self.listed(&now.sure, piece) {
            engine.set_min(size, low.0.max(count), joined_and((low.0 > count).then(|| low.1.at_least(low.0))))?;
            engine.set_max(size, high.0, joined_and(Some(high.1.at_most(high.0))))?;
        }
        Ok(())
    }

    /// No size in a pocket is more than the pocket.
    fn confine(&self, now: &Snapshot, pocket: usize, engine: &mut impl Engine) -> Narrowed {
        let mut vertices = now.possible.vertices(pocket);
        let (room, around) = (vertices.len(), vertices.clone().flat_map(|vertex| &self.arcs[vertex]));
        let is_whole = vertices.next().is_some_and(|first| now.sure.vertices(now.sure.of(first)).len() == room);
        if (room > SMALL_POCKET && !is_whole)
            || self.listed(&now.possible, pocket).all(|size| engine.max(size) <= room as Value)
        {
            return Ok(());
        }
        let border = around.filter(|arc| now.possible.of(arc.to as usize) != pocket);
        let walls =
            engine.record(because(|store, why| why.extend(border.filter_map(|arc| self.parted(arc.edge, store)))));
        self.listed(&now.possible, pocket).try_for_each(|size| engine.set_max(size, room as Value, walls))
    }

    /// Parts two pieces that would be too large together, or disagree about their size.
    fn keep_apart(&self, now: &Snapshot, edge: &Edge, engine: &mut impl Engine) -> Narrowed {
        let [one, other] = edge.ends.map(|vertex| now.sure.of(vertex));
        let together = (now.sure.vertices(one).len() + now.sure.vertices(other).len()) as Value;
        for (one, other) in [(one, other), (other, one)].into_iter().filter(|_| one != other) {
            let Some(Limits { high: (most, size), .. }) = now.limits[one] else { continue };
            let clash = match now.limits[other] {
                Some(_) if self.rule.has_one_each => [None, None],
                _ if together > most => [Some(size.at_most(together - 1)), None],
                Some(Limits { low, .. }) if low.0 > most => [Some(size.at_most(most)), Some(low.1.at_least(most + 1))],
                _ => continue,
            };
            let mut open = edge.needs.iter().copied().filter(|&lit| engine.truth(lit) != Some(true));
            let (Some(last), None) = (open.next(), open.next()) else { break };
            let reason = because(|_, why| {
                [one, other].into_iter().for_each(|piece| self.joined(now, piece, why));
                why.extend(edge.needs.iter().copied().filter(|&lit| lit != last).chain(clash.into_iter().flatten()));
            });
            return engine.enforce(!last, reason);
        }
        Ok(())
    }

    /// If a vertex cannot be in a piece with this goal: the literal that says so, if it takes one.
    #[inline]
    fn barrier(&self, vertex: usize, goal: Goal, store: &Store) -> Option<Option<Lit>> {
        let (Goal::Size(_, low, high), Some(size)) = (goal, self.sizes[vertex]) else { return None };
        match store.bounds(size) {
            _ if self.rule.has_one_each => Some(None),
            _ if low == high => (!store.contains(size, low)).then(|| Some(size.is_not(low))),
            (_, max) if max < low => Some(Some(size.at_most(low - 1))),
            (min, _) => (min > high).then(|| Some(size.at_least(high + 1))),
        }
    }

    /// Whether the goal can be met from `start` without the edge `shut`. If not, all that is in reach is explored.
    fn can_meet(&self, goal: Goal, start: usize, shut: Option<u32>, store: &Store, now: &mut Snapshot) -> bool {
        now.explored.drain(..).for_each(|vertex| now.is_explored[vertex] = false);
        now.explored.push(start);
        now.is_explored[start] = true;
        let mut next = 0;
        while let Some(&vertex) = now.explored.get(next) {
            match goal {
                Goal::Size(_, low, _) if now.explored.len() as Value >= low => return true,
                Goal::Listed if self.sizes[vertex].is_some() => return true,
                _ => next += 1,
            }
            for &Arc { edge, to } in &self.arcs[vertex] {
                let is_open = now.joins[edge as usize] != Some(false) && Some(edge) != shut;
                if is_open && !now.is_explored[to as usize] && self.barrier(to as usize, goal, store).is_none() {
                    now.is_explored[to as usize] = true;
                    now.explored.push(to as usize);
                }
            }
        }
        false
    }

    /// Says why the last exploration fell short.
    fn hemmed_in(&self, goal: Goal, shut: Option<u32>, store: &Store, now: &Snapshot, why: &mut Vec<Lit>) {
        let mut has_barrier = false;
        for arc in now.explored.iter().flat_map(|&vertex| &self.arcs[vertex]) {
            if now.is_explored[arc.to as usize] || Some(arc.edge) == shut {
                continue;
            }
            match self.barrier(arc.to as usize, goal, store) {
                Some(None) => {}
                Some(Some(lit)) if now.joins[arc.edge as usize] != Some(false) || store.is_fixed(lit.var) => {
                    has_barrier = true;
                    why.push(lit);
                }
                _ => why.extend(self.parted(arc.edge, store)),
            }
        }
        match goal {
            Goal::Size(size, low, high) if has_barrier => why.extend([size.at_least(low), size.at_most(high)]),
            Goal::Size(size, ..) => why.push(size.at_least(now.explored.len() as Value + 1)),
            Goal::Listed => why.extend(self.rule.graph.vertices[now.explored[0]]),
        }
    }

    /// A piece that is not yet all that it must be needs room, and takes any edge without which it has none.
    fn grow(&self, now: &mut Snapshot, piece: usize, engine: &mut impl Engine) -> Narrowed {
        let mut vertices = now.sure.vertices(piece);
        let (start, goal) = match now.limits[piece] {
            Some(Limits { low: (low, size), .. }) if low > vertices.len() as Value => {
                (vertices.find(|&vertex| self.sizes[vertex] == Some(size)), Goal::Size(size, low, engine.max(size)))
            }
            None if self.rule.has_one_each => {
                let is_there = |&vertex: &usize| {
                    self.rule.graph.vertices[vertex].is_none_or(|lit| engine.truth(lit) == Some(true))
                };
                (vertices.find(is_there), Goal::Listed)
            }
            _ => return Ok(()),
        };
        drop(vertices);
        let Some(start) = start else { return Ok(()) };
        if !self.can_meet(goal, start, None, engine, now) {
            return Err(engine.fail(because(|store, why| self.hemmed_in(goal, None, store, now, why))));
        }
        let around = now.sure.vertices(piece).flat_map(|vertex| &self.arcs[vertex]);
        let exits =
            around.filter(|arc| now.joins[arc.edge as usize].is_none() && now.sure.of(arc.to as usize) != piece);
        let exits: SmallVec<[_; FEW_EXITS + 1]> = exits.map(|arc| arc.edge).take(FEW_EXITS + 1).collect();
        for &exit in exits.iter().filter(|_| exits.len() <= FEW_EXITS) {
            if !self.can_meet(goal, start, Some(exit), engine, now) {
                let reason = engine.record(because(|store, why| self.hemmed_in(goal, Some(exit), store, now, why)));
                self.edges[exit as usize].needs.iter().try_for_each(|&lit| engine.enforce(lit, reason))?;
            }
        }
        Ok(())
    }
}

impl Propagator for Growth {
    fn triggers(&self, store: &Store) -> Vec<(IntVar, Events)> {
        let sizes = self.rule.sizes.iter().map(|&(_, size)| (size, ANY));
        self.rule.graph.lits().map(|lit| on_decided(store, lit)).chain(sizes).collect()
    }

    fn propagate(&self, engine: &mut impl Engine) -> Narrowed<Status> {
        with_scratch(&SNAPSHOT, |now| {
            self.look(engine, now);
            (0..now.sure.count()).try_for_each(|piece| self.share(now, piece, engine))?;
            for (edge, _) in self.edges.iter().zip(&now.joins).filter(|(_, joins)| joins.is_none()) {
                self.keep_apart(now, edge, engine)?;
            }
            (0..now.possible.count()).try_for_each(|pocket| self.confine(now, pocket, engine))?;
            (0..now.sure.count()).try_for_each(|piece| self.grow(now, piece, engine))?;
            Ok(Status::Unsettled)
        })
    }

    fn cost(&self) -> Option<usize> {
        Some(16 * self.sizes.len())
    }
}
