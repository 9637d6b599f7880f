//! Room in a state for the vertices on the frontier of a graph: those that have edges both read and unread.

use std::collections::VecDeque;

/// Lends numbered slots, always the lowest that is free.
#[derive(Default)]
pub(crate) struct Slots {
    holders: Vec<Option<usize>>,
}

impl Slots {
    /// The holder's slot, which is lent to it now if it has none.
    pub fn of(&mut self, holder: usize) -> u32 {
        let find = |wanted| self.holders.iter().position(|&other| other == wanted);
        let slot = find(Some(holder)).or_else(|| find(None)).unwrap_or(self.holders.len());
        self.holders.resize(self.holders.len().max(slot + 1), None);
        self.holders[slot] = Some(holder);
        slot as u32
    }

    /// Takes back the holder's slot, and returns it.
    pub fn release(&mut self, holder: usize) -> u32 {
        let slot = self.of(holder);
        self.holders[slot as usize] = None;
        slot
    }

    pub fn in_use(&self) -> usize {
        self.holders.iter().flatten().count()
    }

    /// The most that were ever in use.
    pub fn needed(&self) -> u32 {
        self.holders.len() as u32
    }
}

/// A place for each edge. One that depends on no variable is taken when the reading first comes near it.
pub(crate) fn settle_times(vertices: usize, edges: &[(usize, usize, Option<usize>)]) -> Vec<usize> {
    let mut fixed_edges = vec![Vec::new(); vertices];
    let mut times: Vec<_> = edges.iter().map(|edge| edge.2).collect();
    let mut timed = Vec::new();
    for (number, &(a, b, time)) in edges.iter().enumerate() {
        match time {
            Some(time) => timed.push((time, a, b)),
            None => [a, b].into_iter().for_each(|end| fixed_edges[end].push(number)),
        }
    }
    timed.sort_unstable();
    for (time, a, b) in timed {
        let mut reached = VecDeque::from([a, b]);
        while let Some(vertex) = reached.pop_front() {
            for number in std::mem::take(&mut fixed_edges[vertex]) {
                times[number].get_or_insert(time);
                reached.extend([edges[number].0, edges[number].1]);
            }
        }
    }
    times.into_iter().map(Option::unwrap_or_default).collect()
}
