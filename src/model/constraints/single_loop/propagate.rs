//! Each point has two edges or none, no path closes early, and the edges can still be joined up.

use std::cell::Cell;
use std::sync::Arc;

use super::Loop;
use crate::model::constraints::connected::propagate::Connectivity;
use crate::model::propagation::{
    Engine, Events, Lazy, Lists, Narrowed, Past, Poster, Propagate, Propagator, Status, Store, because, on_decided,
    on_true, refill, with_scratch,
};
use crate::model::{IntVar, Lit};

/// The mate of a point in the middle of a path.
const INSIDE: u64 = u64::MAX;

/// An edge, seen from one end.
#[derive(Clone, Copy)]
struct Spoke {
    lit: Lit,
    edge: u32,
    to: u32,
}

/// The paths that the true edges form, as in Knuth's SIMPATH. The numbers are those of cells.
struct Paths {
    rule: Loop,
    spokes: Lists<Spoke>,
    /// For the end of a path, its other end. A point on no path is its own mate.
    mates: usize,
    /// For each edge, whether it has been added to the paths.
    is_added: usize,
    /// How many paths there are.
    count: usize,
}

/// Looks after the edges at one point.
struct Point {
    point: usize,
    paths: Arc<Paths>,
}

/// Requires an edge. Its cell remembers one that was not false.
struct NotEmpty {
    edges: Vec<Lit>,
    watched: usize,
}

impl Propagate for Loop {
    fn post(&self, poster: &mut impl Poster) -> Narrowed {
        let spokes = self.edges.iter().zip(0..).flat_map(|(&(a, b, lit), edge)| {
            [(a, Spoke { lit, edge, to: b as u32 }), (b, Spoke { lit, edge, to: a as u32 })]
        });
        let store = poster.store();
        let (mates, is_added) = (store.add_numbered_cells(self.points), store.add_cells(self.edges.len(), 0));
        let (count, watched) = (store.add_cells(1, 0), store.add_cells(1, 0));
        let paths =
            Arc::new(Paths { rule: self.clone(), spokes: Lists::new(self.points, spokes), mates, is_added, count });
        (0..self.points).for_each(|point| poster.add(Point { point, paths: paths.clone() }));
        poster.add(NotEmpty { edges: self.edges.iter().map(|edge| edge.2).collect(), watched });
        poster.add(Connectivity::new(&self.graph(), true));
        Ok(())
    }
}

impl Paths {
    /// Joins the paths at the ends of a true edge.
    fn add(&self, from: usize, spoke: Spoke, engine: &mut impl Engine) -> Narrowed {
        let ends = [from, spoke.to as usize];
        let [one, other] = ends.map(|point| engine.cell(self.mates + point));
        if one == INSIDE || other == INSIDE {
            // That point has three edges, as its own propagator will find.
            return Ok(());
        }
        engine.set_cell(self.is_added + spoke.edge as usize, 1);
        ends.into_iter().for_each(|point| engine.set_cell(self.mates + point, INSIDE));
        if one == u64::from(spoke.to) {
            return self.close(spoke, engine);
        }
        engine.set_cell(self.mates + one as usize, other);
        engine.set_cell(self.mates + other as usize, one);
        let count =
            engine.cell(self.count) + u64::from(one == from as u64) + u64::from(other == u64::from(spoke.to)) - 1;
        engine.set_cell(self.count, count);
        for closing in self.spokes[one as usize].iter().filter(|_| count > 1) {
            if other == u64::from(closing.to) && closing.edge != spoke.edge {
                engine.enforce(!closing.lit, Lazy(closing.edge))?;
            }
        }
        Ok(())
    }

    /// The loop is complete, so no other edge may be true.
    fn close(&self, last: Spoke, engine: &mut impl Engine) -> Narrowed {
        let lits = || self.rule.edges.iter().map(|edge| edge.2).enumerate();
        let is_added = |store: &Store, edge: usize| store.cell(self.is_added + edge) == 1;
        if engine.cell(self.count) > 1 {
            return engine.enforce(!last.lit, Lazy(last.edge));
        }
        let closed = engine.record(because(|store, why| {
            why.extend(lits().filter(|&(edge, _)| is_added(store, edge)).map(|(_, lit)| lit));
        }));
        for (edge, lit) in lits() {
            if !is_added(engine, edge) {
                engine.enforce(!lit, closed)?;
            }
        }
        Ok(())
    }
}

#[derive(Default)]
struct Walk {
    /// For each point that was reached, the edge that led there.
    entries: Vec<Option<u32>>,
    is_on_path: Vec<bool>,
    stack: Vec<usize>,
}

thread_local!(static WALK: Cell<Walk> = Cell::default());

impl Propagator for Point {
    fn triggers(&self, store: &Store) -> Vec<(IntVar, Events)> {
        self.paths.spokes[self.point].iter().map(|spoke| on_decided(store, spoke.lit)).collect()
    }

    fn propagate(&self, engine: &mut impl Engine) -> Narrowed<Status> {
        let spokes = &self.paths.spokes[self.point];
        let (mut first, mut second, mut open, mut last_open) = (None, None, 0, 0);
        for (place, spoke) in spokes.iter().enumerate() {
            match engine.truth(spoke.lit) {
                Some(true) if first.is_none() => first = Some(place),
                Some(true) => second = Some(place),
                Some(false) => {}
                None => (open, last_open) = (open + 1, place),
            }
        }
        // The edges at other places than these two are false.
        let rest =
            |pair: [usize; 2]| (0..spokes.len()).filter(move |place| !pair.contains(place)).map(|at| !spokes[at].lit);
        match (first, second, open) {
            (None, _, 0) => return Ok(Status::Entailed),
            (None, _, 1) => {
                engine.enforce(!spokes[last_open].lit, because(|_, why| why.extend(rest([last_open; 2]))))?
            }
            (Some(one), None, 0 | 1) => {
                let pair = [one, if open == 0 { one } else { last_open }];
                let reason = because(|_, why| why.extend(rest(pair).chain([spokes[one].lit])));
                if open == 0 {
                    return Err(engine.fail(reason));
                }
                engine.enforce(spokes[last_open].lit, reason)?;
            }
            (Some(one), Some(other), _) => {
                rest([one, other]).try_for_each(|lit| engine.enforce(lit, [spokes[one].lit, spokes[other].lit]))?;
            }
            _ => {}
        }
        for spoke in [first, second].into_iter().flatten().map(|place| spokes[place]) {
            if engine.cell(self.paths.is_added + spoke.edge as usize) == 0 {
                self.paths.add(self.point, spoke, engine)?;
            }
        }
        Ok(if open == 0 { Status::Entailed } else { Status::Unsettled })
    }

    /// The edge `tag` would close a path, and leave some true edge out.
    fn explain(&self, _: Option<Lit>, tag: u32, past: &impl Past, why: &mut Vec<Lit>) {
        let Paths { rule: Loop { points, edges }, spokes, .. } = &*self.paths;
        with_scratch(&WALK, |Walk { entries, is_on_path, stack }| {
            let (start, mut end, _) = edges[tag as usize];
            refill(entries, *points, None);
            refill(stack, 1, start);
            entries[start] = Some(tag);
            while entries[end].is_none() {
                for spoke in &spokes[stack.pop().expect("a path joins the ends")] {
                    if entries[spoke.to as usize].is_none() && spoke.edge != tag && past.holds(spoke.lit) {
                        entries[spoke.to as usize] = Some(spoke.edge);
                        stack.push(spoke.to as usize);
                    }
                }
            }
            refill(is_on_path, edges.len(), false);
            is_on_path[tag as usize] = true;
            while let Some(edge) = entries[end].filter(|_| end != start) {
                let (a, b, lit) = edges[edge as usize];
                why.push(lit);
                is_on_path[edge as usize] = true;
                end = a + b - end;
            }
            let mut others = edges.iter().zip(&*is_on_path).filter(|(_, is_on)| !**is_on).map(|(edge, _)| edge.2);
            if !others.clone().any(|lit| past.root().truth(lit) == Some(true)) {
                why.push(others.find(|&lit| past.holds(lit)).expect("there is another path"));
            }
        });
    }
}

impl Propagator for NotEmpty {
    fn triggers(&self, store: &Store) -> Vec<(IntVar, Events)> {
        self.edges.iter().map(|&edge| on_true(store, !edge)).collect()
    }

    fn propagate(&self, engine: &mut impl Engine) -> Narrowed<Status> {
        let watched = engine.cell(self.watched) as usize;
        let mut places = (watched..self.edges.len()).chain(0..watched);
        let Some(place) = places.find(|&place| engine.truth(self.edges[place]) != Some(false)) else {
            return Err(engine.fail(because(|_, why| why.extend(self.edges.iter().map(|&edge| !edge)))));
        };
        engine.cells_mut()[self.watched] = place as u64;
        Ok(if engine.truth(self.edges[place]).is_some() { Status::Entailed } else { Status::Settled })
    }
}
