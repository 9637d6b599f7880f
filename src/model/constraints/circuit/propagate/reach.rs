//! Every proper part of the indices needs an arc that leaves it.

use std::cell::Cell;
use std::ops::Range;
use std::sync::Arc;

use itertools::iproduct;

use crate::model::propagation::{
    ANY, Engine, Events, Narrowed, Propagator, Status, Store, because, refill, with_scratch,
};
use crate::model::{Circuit, IntVar, Lit, Value};

/// Searches depth first. Each subtree is such a part: with no way out it fails, and with one it takes that.
pub struct Reach(pub Arc<Circuit>);

/// An arc out of a subtree, led by when its target was reached.
type Exit = (usize, usize, usize);
const NO_EXIT: Exit = (usize::MAX, 0, 0);

struct Frame {
    index: usize,
    /// The least successor that has not been tried.
    next: usize,
    /// The two arcs from the subtree that lead furthest back.
    exits: [Exit; 2],
}

impl Frame {
    fn note(&mut self, exit: Exit) {
        self.exits = [self.exits[0].min(exit), self.exits[1].min(exit.max(self.exits[0]))];
    }
}

#[derive(Default)]
struct Search {
    /// When each index was reached.
    orders: Vec<Option<usize>>,
    reached: Vec<usize>,
    path: Vec<Frame>,
}

thread_local!(static SEARCH: Cell<Search> = Cell::default());

impl Reach {
    fn narrow(&self, engine: &mut impl Engine, search: &mut Search) -> Narrowed {
        let items = &self.0.0;
        let Search { orders, reached, path } = search;
        let root = items.iter().position(|item| !engine.is_fixed(item.var)).unwrap_or(0);
        refill(orders, items.len(), None);
        refill(reached, 1, root);
        orders[root] = Some(0);
        path.clear();
        let mut frame = Frame { index: root, next: 0, exits: [NO_EXIT; 2] };
        let mut forced = None;
        loop {
            let item = items[frame.index];
            let (min, max) = engine.bounds(item.var);
            let from = min.max(frame.next as Value - item.offset);
            if from <= max {
                let to = (engine.next_value(item.var, from) + item.offset) as usize;
                frame.next = to + 1;
                if let Some(order) = orders[to] {
                    frame.note((order, frame.index, to));
                } else {
                    orders[to] = Some(reached.len());
                    reached.push(to);
                    path.push(std::mem::replace(&mut frame, Frame { index: to, next: 0, exits: [NO_EXIT; 2] }));
                }
                continue;
            }
            let subtree = orders[frame.index].unwrap_or(0)..reached.len();
            let [first, second] = frame.exits.map(|exit| (exit.0 < subtree.start).then(|| self.0.arc(exit.1, exit.2)));
            match (first, second) {
                (None, _) if subtree.len() < items.len() => {
                    return Err(engine.fail(because(|_, why| self.shut_in(subtree, None, orders, reached, why))));
                }
                (Some(arc), None) if engine.truth(arc).is_none() => forced = forced.or(Some((arc, subtree))),
                _ => {}
            }
            let Some(parent) = path.pop() else { break };
            let exits = std::mem::replace(&mut frame, parent).exits;
            exits.into_iter().for_each(|exit| frame.note(exit));
        }
        let Some((arc, part)) = forced else { return Ok(()) };
        engine.enforce(arc, because(|_, why| self.shut_in(part, Some(arc), orders, reached, why)))
    }

    /// Says that no arc but `exit` leaves the indices that were reached at these times.
    fn shut_in(
        &self,
        part: Range<usize>,
        exit: Option<Lit>,
        orders: &[Option<usize>],
        reached: &[usize],
        why: &mut Vec<Lit>,
    ) {
        let outside = (0..orders.len()).filter(|&index| orders[index].is_none_or(|order| !part.contains(&order)));
        let arcs = iproduct!(&reached[part.clone()], outside).map(|(&from, to)| self.0.arc(from, to));
        why.extend(arcs.filter(|&arc| Some(arc) != exit).map(|arc| !arc));
    }
}

impl Propagator for Reach {
    fn triggers(&self, _: &Store) -> Vec<(IntVar, Events)> {
        self.0.0.iter().map(|item| (item.var, ANY)).collect()
    }

    fn propagate(&self, engine: &mut impl Engine) -> Narrowed<Status> {
        with_scratch(&SEARCH, |search| self.narrow(engine, search))?;
        Ok(Status::Unsettled)
    }

    fn cost(&self) -> Option<usize> {
        Some(self.0.0.len().pow(2))
    }
}
