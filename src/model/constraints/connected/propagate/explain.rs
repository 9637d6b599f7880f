//! A reason is two nodes, and a minimal set of absent nodes that separates them.

use std::cell::Cell;

use super::{Connectivity, Inference, State};
use crate::model::Lit;
use crate::model::propagation::{Past, refill, with_scratch};

/// The label of a node that no flood has reached.
const DRY: u32 = u32::MAX;

#[derive(Default)]
struct Floods {
    states: Vec<State>,
    /// For each node, the terminal whose component it is in.
    labels: Vec<u32>,
    is_seen: Vec<bool>,
    queue: Vec<u32>,
}

thread_local!(static FLOODS: Cell<Floods> = Cell::default());

impl Connectivity {
    pub(super) fn separate(&self, inference: Inference, past: &impl Past, why: &mut Vec<Lit>) {
        with_scratch(&FLOODS, |floods| {
            floods.states.clear();
            floods.states.extend(self.nodes.iter().map(|node| node.state(|lit| past.truth(lit))));
            refill(&mut floods.labels, self.nodes.len(), DRY);
            refill(&mut floods.is_seen, self.nodes.len(), false);
            match inference {
                Inference::Split => {}
                Inference::Cut(node) => (floods.states[node], floods.is_seen[node]) = (State::Absent, true),
                Inference::Unreachable(node) => floods.states[node] = State::Open,
            }
            let (near, far) = self.ends(inference, past, floods);
            why.extend(self.nodes[near].lit);
            if !matches!(inference, Inference::Unreachable(_)) {
                why.extend(self.nodes[far].lit);
            }
            self.separator(near, far, floods, why);
        });
    }

    /// A terminal, whose component is labelled, and a node that it must be connected to but is not.
    fn ends(&self, inference: Inference, past: &impl Past, floods: &mut Floods) -> (usize, usize) {
        // A terminal that is always there costs the reason nothing, so those get to name their components.
        let is_given = |node: usize| self.nodes[node].lit.is_none_or(|lit| past.root().truth(lit) == Some(true));
        let (mut smallest, mut first) = (None, [None; 2]);
        for given_only in [true, false] {
            for node in 0..self.nodes.len() {
                if floods.states[node] != State::Terminal || floods.labels[node] != DRY || given_only && !is_given(node)
                {
                    continue;
                }
                let size = self.flood(node, floods);
                if let Inference::Unreachable(far) = inference
                    && floods.labels[far] != node as u32
                {
                    return (node, far);
                }
                smallest = Some(smallest.map_or((size, node), |other| (size, node).min(other)));
                first = if first[0].is_none() { [Some(node), None] } else { [first[0], first[1].or(Some(node))] };
            }
        }
        let (_, near) = smallest.expect("there is a terminal");
        (near, first.into_iter().flatten().find(|&far| far != near).expect("the terminals are apart"))
    }

    /// Labels the component of `start`, and returns its size.
    fn flood(&self, start: usize, Floods { states, labels, queue, .. }: &mut Floods) -> usize {
        let mut size = 0;
        labels[start] = start as u32;
        queue.push(start as u32);
        while let Some(node) = queue.pop() {
            size += 1;
            for &next in &self.neighbours[node as usize] {
                if labels[next as usize] == DRY && states[next as usize] != State::Absent {
                    labels[next as usize] = start as u32;
                    queue.push(next);
                }
            }
        }
        size
    }

    /// Of the absent nodes around the component of `near`, those that a path from `far` could meet first.
    fn separator(&self, near: usize, far: usize, floods: &mut Floods, why: &mut Vec<Lit>) {
        let Floods { states, labels, is_seen, queue } = floods;
        let touches = |node: usize| self.neighbours[node].iter().any(|&next| labels[next as usize] == near as u32);
        is_seen[far] = true;
        queue.push(far as u32);
        while let Some(node) = queue.pop() {
            for next in self.neighbours[node as usize].iter().map(|&next| next as usize) {
                if std::mem::replace(&mut is_seen[next], true) {
                    continue;
                }
                if states[next] == State::Absent && touches(next) {
                    why.extend(self.nodes[next].lit.map(|lit| !lit));
                } else {
                    queue.push(next as u32);
                }
            }
        }
    }
}
