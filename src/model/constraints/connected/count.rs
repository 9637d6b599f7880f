//! For the counter, the state is how the vertices on the frontier fall into pieces so far.

use itertools::Itertools;

use super::Connected;
use crate::model::counting::{Countable, Reader, Reading, Slots, State, bits_for, settle_times};
use crate::model::{Domain, IntVar, Lit, Value};

/// No state has room for more vertices.
const MOST_SLOTS: usize = 25;
/// The label of a vertex that is not there. Any other is one more than the lowest slot of the vertex's piece.
const ABSENT: u8 = 0;
/// The state once a piece has left the frontier, after which no vertex may be there.
const CLOSED: State = 1;
/// Each vertex on the frontier of a grid multiplies the states by about this power of two.
const BREADTH_OF_A_VERTEX: f64 = 1.5;

impl Countable for Connected {
    fn reader(&self, reading: &Reading) -> Option<Box<dyn Reader>> {
        let graph = &self.0;
        let place = |lit: Option<Lit>| reading.place(lit?.var);
        let open = |lit: Option<Lit>| lit.filter(|_| place(lit).is_some());
        let may_hold = |lit: Option<Lit>| lit.is_none_or(|lit| reading.truth(lit) != Some(false));
        let needs = |&(a, b, lit): &(usize, usize, Option<Lit>)| [lit, graph.vertices[a], graph.vertices[b]];
        let edges = graph.edges.iter().filter(|edge| edge.0 != edge.1 && needs(edge).into_iter().all(may_hold));
        let edges = edges.collect_vec();
        let timed = edges.iter().map(|edge| (edge.0, edge.1, needs(edge).into_iter().filter_map(place).max()));
        let times = settle_times(graph.vertices.len(), &timed.collect_vec());

        let mut spans = graph.vertices.iter().map(|&lit| place(lit).map(|at| (at, at))).collect_vec();
        let mut agenda = Vec::new();
        for (number, (&&(a, b, lit), &time)) in edges.iter().zip(&times).enumerate() {
            for end in [a, b] {
                spans[end] = Some(spans[end].map_or((time, time), |(first, last)| (first.min(time), last.max(time))));
            }
            agenda.extend(place(lit).map(|at| (at, Due::Note(number))));
            agenda.push((time, Due::Join(number)));
        }
        for (vertex, span) in spans.into_iter().enumerate().filter(|&(vertex, _)| may_hold(graph.vertices[vertex])) {
            let (first, last) = span.unwrap_or_default();
            agenda.extend([(first, Due::Enter(vertex)), (last, Due::Leave(vertex))]);
        }

        let (mut by_place, mut frontier) = (vec![Vec::new(); reading.len()], vec![0; reading.len()]);
        let (mut slots, mut flags) = (Slots::default(), Slots::default());
        for (time, due) in agenda.into_iter().sorted_unstable() {
            by_place[time].push(match due {
                Due::Enter(vertex) => Event::Enter(slots.of(vertex) as usize, open(graph.vertices[vertex])),
                Due::Note(edge) => Event::Note(flags.of(edge), edges[edge].2?),
                Due::Join(edge) => {
                    let &(a, b, lit) = edges[edge];
                    Event::Join(slots.of(a) as usize, slots.of(b) as usize, open(lit).map(|_| flags.release(edge)))
                }
                Due::Leave(vertex) => Event::Leave(slots.release(vertex) as usize),
            });
            frontier[time] = slots.in_use() + flags.in_use();
            (slots.needed() as usize <= MOST_SLOTS && flags.needed() < u64::BITS).then_some(())?;
        }
        let (slots, flags) = (slots.needed(), flags.needed());
        let reader = Pieces { by_place, frontier, slots: slots as usize, width: bits_for(slots.into()), flags };
        (reader.bits() <= State::BITS).then(|| Box::new(reader) as _)
    }

    fn ties(&self, _: &[Domain]) -> Option<Vec<Vec<IntVar>>> {
        let mut stars = self.0.vertices.iter().map(|lit| lit.iter().map(|lit| lit.var).collect_vec()).collect_vec();
        let mut ties = Vec::new();
        for &(a, b, lit) in &self.0.edges {
            ties.push([self.0.vertices[a], self.0.vertices[b]].into_iter().flatten().map(|lit| lit.var).collect());
            [a, b].into_iter().for_each(|end| stars[end].extend(lit.map(|lit| lit.var)));
        }
        Some([ties, stars].concat())
    }
}

/// What is to be done with a vertex or an edge. At one place, it is done in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Due {
    Enter(usize),
    Note(usize),
    Join(usize),
    Leave(usize),
}

#[derive(Clone, Copy)]
enum Event {
    /// A vertex takes a slot. It is there if its literal holds or it has none.
    Enter(usize, Option<Lit>),
    /// A flag keeps whether an edge is there, until both its ends are known.
    Note(u32, Lit),
    Join(usize, usize, Option<u32>),
    Leave(usize),
}

/// From the lowest bit up, a state has [`CLOSED`], the flags and the labels.
struct Pieces {
    by_place: Vec<Vec<Event>>,
    frontier: Vec<usize>,
    slots: usize,
    width: u32,
    flags: u32,
}

impl Pieces {
    fn shift(&self, slot: usize) -> u32 {
        1 + self.flags + slot as u32 * self.width
    }
}

fn relabel(labels: &mut [u8], old: u8, new: u8) {
    labels.iter_mut().for_each(|label| *label = if *label == old { new } else { *label });
}

impl Reader for Pieces {
    fn start(&self) -> Option<State> {
        Some(0)
    }

    fn bits(&self) -> u32 {
        self.shift(self.slots)
    }

    fn read(&self, place: usize, state: State, value: Value) -> Option<State> {
        let (mut is_closed, mut flags) = (state == CLOSED, (state >> 1) as u64 & ((1 << self.flags) - 1));
        let labels = &mut [ABSENT; MOST_SLOTS][..self.slots];
        (0..self.slots).for_each(|slot| labels[slot] = (state >> self.shift(slot)) as u8 & ((1 << self.width) - 1));
        for &event in &self.by_place[place] {
            match event {
                Event::Enter(_, Some(lit)) if !lit.admits(value) => {}
                Event::Enter(..) if is_closed => return None,
                Event::Enter(slot, _) => labels[slot] = slot as u8 + 1,
                Event::Note(flag, lit) => flags |= u64::from(lit.admits(value)) << flag,
                Event::Join(a, b, flag) => {
                    let (low, high) = (labels[a].min(labels[b]), labels[a].max(labels[b]));
                    let needed = flag.map_or(0, |flag| 1 << flag);
                    if low != ABSENT && flags & needed == needed {
                        relabel(labels, high, low);
                    }
                    flags &= !needed;
                }
                Event::Leave(slot) if labels[slot] == ABSENT => {}
                Event::Leave(slot) => {
                    let label = std::mem::replace(&mut labels[slot], ABSENT);
                    match labels.iter().position(|&other| other == label) {
                        Some(lowest) => relabel(labels, label, lowest as u8 + 1),
                        None if labels.iter().all(|&other| other == ABSENT) => is_closed = true,
                        None => return None,
                    }
                }
            }
        }
        let packed = labels.iter().enumerate().map(|(slot, &label)| State::from(label) << self.shift(slot));
        Some(if is_closed { CLOSED } else { packed.sum::<State>() | State::from(flags) << 1 })
    }

    fn breadth(&self, place: usize) -> f64 {
        BREADTH_OF_A_VERTEX * self.frontier[place] as f64
    }
}
