//! A vertex is not in a piece if the path there would take more new vertices than the piece has room for.

use std::cell::Cell;
use std::collections::VecDeque;

use crate::model::propagation::{
    Engine, Events, Lazy, Lists, MAX, Narrowed, Past, Propagator, Status, Store, on_decided, refill, with_scratch,
};
use crate::model::{Graph, IntVar, Lit, Value};

/// The distance of a vertex that no path reaches. Two of them can be added.
const FAR: Value = Value::MAX / 2;

/// Paths start at vertex 0, and may use any edge.
pub struct Radius {
    members: Vec<Lit>,
    neighbours: Lists<u32>,
    size: IntVar,
}

#[derive(Default)]
struct Paths {
    truths: Vec<Option<bool>>,
    from_seed: Vec<Value>,
    from_target: Vec<Value>,
    queue: VecDeque<u32>,
}

thread_local!(static PATHS: Cell<Paths> = Cell::default());

impl Radius {
    /// Every vertex of the graph must have a literal.
    pub fn new(piece: &Graph, size: IntVar) -> Self {
        let arcs = piece.edges.iter().flat_map(|&(a, b, _)| [(a, b as u32), (b, a as u32)]);
        let members = piece.vertices.iter().copied().flatten().collect();
        Self { members, neighbours: Lists::new(piece.vertices.len(), arcs), size }
    }

    /// For each vertex, the fewest that are not yet members on a path from `start`, with both ends.
    /// A path may end at a vertex that it cannot pass.
    fn measure(
        &self,
        start: usize,
        truths: &[Option<bool>],
        passes: impl Fn(usize, Value) -> bool,
        distances: &mut Vec<Value>,
        queue: &mut VecDeque<u32>,
    ) {
        refill(distances, truths.len(), FAR);
        distances[start] = (truths[start] != Some(true)).into();
        queue.push_back(start as u32);
        while let Some(vertex) = queue.pop_front() {
            let distance = distances[vertex as usize];
            for &next in self.neighbours[vertex as usize].iter().filter(|_| passes(vertex as usize, distance)) {
                if distances[next as usize] == FAR {
                    let is_member = truths[next as usize] == Some(true);
                    distances[next as usize] = distance + Value::from(!is_member);
                    if is_member { queue.push_front(next) } else { queue.push_back(next) }
                }
            }
        }
    }

    /// Reads the vertices, measures the paths from the seed, and returns how many more vertices there is room for.
    fn survey(&self, most: Value, truth: impl Fn(Lit) -> Option<bool>, paths: &mut Paths) -> Value {
        let Paths { truths, from_seed, queue, .. } = paths;
        truths.clear();
        truths.extend(self.members.iter().map(|&member| truth(member)));
        let room = most - truths.iter().filter(|&&truth| truth == Some(true)).count() as Value;
        self.measure(0, truths, |vertex, distance| truths[vertex] != Some(false) && distance <= room, from_seed, queue);
        room
    }
}

impl Propagator for Radius {
    fn triggers(&self, store: &Store) -> Vec<(IntVar, Events)> {
        self.members.iter().map(|&member| on_decided(store, member)).chain([(self.size, MAX)]).collect()
    }

    fn propagate(&self, engine: &mut impl Engine) -> Narrowed<Status> {
        with_scratch(&PATHS, |paths| {
            let room = self.survey(engine.max(self.size), |lit| engine.truth(lit), paths);
            for (vertex, &member) in self.members.iter().enumerate() {
                if paths.from_seed[vertex] > room && paths.truths[vertex] != Some(false) {
                    engine.enforce(!member, Lazy(vertex as u32))?;
                }
            }
            Ok(Status::Settled)
        })
    }

    /// The members, and each vertex that is ruled out and could be the first such on a path that is short enough.
    fn explain(&self, _: Option<Lit>, tag: u32, past: &impl Past, why: &mut Vec<Lit>) {
        let (target, most) = (self.members[tag as usize], past.max(self.size));
        with_scratch(&PATHS, |paths| {
            let room = self.survey(most, |lit| past.truth(lit).filter(|_| lit != target), paths);
            let Paths { truths, from_seed, from_target, queue } = paths;
            self.measure(tag as usize, truths, |_, distance| distance <= room, from_target, queue);
            why.push(self.size.at_most(most));
            for (vertex, &member) in self.members.iter().enumerate() {
                match truths[vertex] {
                    Some(true) => why.push(member),
                    Some(false) if from_seed[vertex] + from_target[vertex] - 1 <= room => why.push(!member),
                    _ => {}
                }
            }
        });
    }

    fn cost(&self) -> Option<usize> {
        Some(2 * self.members.len())
    }
}
