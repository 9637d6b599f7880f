//! The machine of a single loop. Each point on the frontier is untouched, done with, or the end of a path whose other
//! end it names (the mates of Knuth's SIMPATH).

use itertools::Itertools;

use super::{Reader, Reading, Slots, State, bits_for, settle_times};
use crate::model::{Lit, Value};

const UNTOUCHED: u32 = 0;
/// No more edges may meet the point.
const DONE: u32 = 1;
/// This plus the slot of the path's other end.
const END: u32 = 2;
/// Each point on the frontier of a grid multiplies the states by about three.
const BREADTH_OF_A_POINT: f64 = 1.5;

pub(crate) struct Paths {
    by_place: Vec<Vec<Event>>,
    frontier: Vec<usize>,
    /// The bits of a slot.
    width: u32,
    /// The bits that only the ends of paths set.
    ends: State,
    /// The state once the loop is closed.
    closed: State,
    visits_all: bool,
    is_possible: bool,
}

#[derive(Clone, Copy)]
enum Event {
    /// An edge between two slots, which is there if its literal holds or it has none.
    Edge(u32, u32, Option<Lit>),
    /// The point has one edge left, which it cannot use unless it has used another.
    LastChance(u32),
    Leave(u32),
}

impl Paths {
    /// The true edges, none from a point to itself, form one loop.
    pub fn of_loop(
        points: usize,
        edges: impl Iterator<Item = (usize, usize, Lit)>,
        visits_all: bool,
        reading: &Reading,
    ) -> Option<Box<dyn Reader>> {
        let edges = edges.filter(|&(.., lit)| reading.truth(lit) != Some(false)).collect_vec();
        let times =
            settle_times(points, &edges.iter().map(|&(a, b, lit)| (a, b, reading.place(lit.var))).collect_vec());
        let mut left = vec![0; points];
        edges.iter().flat_map(|&(a, b, _)| [a, b]).for_each(|point| left[point] += 1);
        let is_possible = !(edges.is_empty() || visits_all && left.contains(&0));
        let (mut by_place, mut frontier) = (vec![Vec::new(); reading.len()], vec![0; reading.len()]);
        let mut slots = Slots::default();
        for (time, (a, b, lit)) in times.into_iter().zip(edges).sorted_by_key(|&(time, _)| time) {
            by_place[time].push(Event::Edge(slots.of(a), slots.of(b), reading.place(lit.var).map(|_| lit)));
            for point in [a, b] {
                left[point] -= 1;
                match left[point] {
                    0 => by_place[time].push(Event::Leave(slots.release(point))),
                    1 => by_place[time].push(Event::LastChance(slots.of(point))),
                    _ => {}
                }
            }
            frontier[time] = slots.in_use();
            (slots.needed() < State::BITS).then_some(())?;
        }
        let width = bits_for((slots.needed() + END - 1).into());
        let closed = State::checked_shl(1, slots.needed() * width)?;
        let ends = (0..slots.needed()).map(|slot| ((1 << width) - State::from(END)) << (slot * width)).sum();
        Some(Box::new(Self { by_place, frontier, width, ends, closed, visits_all, is_possible }))
    }

    fn get(&self, state: State, slot: u32) -> u32 {
        (state >> (slot * self.width)) as u32 & ((1 << self.width) - 1)
    }

    fn with(&self, state: State, slot: u32, code: u32) -> State {
        state ^ (State::from(self.get(state, slot) ^ code) << (slot * self.width))
    }

    /// Adds an edge. The bit of `closed` is set if that closes the loop.
    fn join(&self, state: State, a: u32, b: u32) -> Option<State> {
        let far_end = |slot| match self.get(state, slot) {
            UNTOUCHED => Some(slot),
            DONE => None,
            code => Some(code - END),
        };
        let (far_a, far_b) = (far_end(a)?, far_end(b)?);
        let state = self.with(self.with(state, a, DONE), b, DONE);
        if far_a == b {
            return (state & self.ends == 0).then_some(state | self.closed);
        }
        Some(self.with(self.with(state, far_a, END + far_b), far_b, END + far_a))
    }
}

impl Reader for Paths {
    fn start(&self) -> Option<State> {
        self.is_possible.then_some(0)
    }

    fn bits(&self) -> u32 {
        bits_for(self.closed)
    }

    fn read(&self, place: usize, mut state: State, value: Value) -> Option<State> {
        for &event in &self.by_place[place] {
            state = match event {
                Event::Edge(.., Some(lit)) if !lit.admits(value) => state,
                Event::Edge(..) if state >= self.closed => return None,
                Event::Edge(a, b, _) => self.join(state, a, b)?,
                Event::LastChance(slot) if self.get(state, slot) != UNTOUCHED => state,
                Event::LastChance(_) if self.visits_all => return None,
                Event::LastChance(slot) => self.with(state, slot, DONE),
                Event::Leave(slot) => match self.get(state, slot) {
                    UNTOUCHED if !self.visits_all => state,
                    DONE => self.with(state, slot, UNTOUCHED),
                    _ => return None,
                },
            };
        }
        if state < self.closed {
            return (place + 1 < self.by_place.len()).then_some(state);
        }
        Some(if self.visits_all { state } else { self.closed })
    }

    fn breadth(&self, place: usize) -> f64 {
        BREADTH_OF_A_POINT * self.frontier[place] as f64
    }
}
