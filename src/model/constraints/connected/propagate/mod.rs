//! Reachability and cut vertices, by one depth-first search (Hopcroft and Tarjan, 1973).

mod explain;

use std::cell::Cell;

use super::Connected;
use crate::model::propagation::{
    Engine, Events, Lazy, Lists, Narrowed, Past, Poster, Propagate, Propagator, Status, Store, on_decided, with_scratch,
};
use crate::model::{Graph, IntVar, Lit};

/// A vertex, or an edge that has a literal and so is a node between its ends.
#[derive(Clone, Copy)]
pub(crate) struct Node {
    /// When it is there, or `None` for always.
    pub lit: Option<Lit>,
    /// Whether it must be connected when it is there. The others only carry paths.
    pub counts: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Absent,
    Open,
    /// There, and only carries paths.
    Passable,
    /// There, and must be connected.
    Terminal,
}

impl Node {
    #[inline]
    fn state(self, truth: impl Fn(Lit) -> Option<bool>) -> State {
        match self.lit.map_or(Some(true), truth) {
            Some(false) => State::Absent,
            None => State::Open,
            Some(true) if self.counts => State::Terminal,
            Some(true) => State::Passable,
        }
    }
}

/// Keeps the terminals connected. What they cannot reach is absent, and what they cannot do without is there.
pub(crate) struct Connectivity {
    nodes: Vec<Node>,
    neighbours: Lists<u32>,
}

impl Propagate for Connected {
    fn post(&self, poster: &mut impl Poster) -> Narrowed {
        poster.add(Connectivity::new(&self.0, false));
        Ok(())
    }
}

/// What the search knows of a node.
#[derive(Clone, Copy)]
struct Visit {
    state: State,
    /// When it was reached, from 1. It is 0 before that, and [`u32::MAX`] for an absent node.
    order: u32,
}

/// A node on the path of the search.
#[derive(Clone, Copy)]
struct Frame {
    node: u32,
    /// How many of its neighbours have been tried.
    tried: u32,
    /// The earliest node that its subtree has an edge to.
    low: u32,
    /// Whether its subtree has a terminal.
    is_needed: bool,
}

#[derive(Default)]
struct Search {
    visits: Vec<Visit>,
    path: Vec<Frame>,
    /// The open nodes without which some terminal is cut off from the root.
    cuts: Vec<u32>,
}

thread_local!(static SEARCH: Cell<Search> = Cell::default());

impl Connectivity {
    /// The vertices that are there must be connected, or with `of_edges` the edges that are.
    pub fn new(graph: &Graph, of_edges: bool) -> Self {
        let mut nodes: Vec<_> = graph.vertices.iter().map(|&lit| Node { lit, counts: !of_edges }).collect();
        let mut links = Vec::with_capacity(2 * graph.edges.len());
        for &(a, b, lit) in &graph.edges {
            if lit.is_some() {
                links.extend([(a, nodes.len()), (b, nodes.len())]);
                nodes.push(Node { lit, counts: of_edges });
            } else {
                links.push((a, b));
            }
        }
        let arcs = links.iter().flat_map(|&(a, b)| [(a, b as u32), (b, a as u32)]);
        Self { neighbours: Lists::new(nodes.len(), arcs), nodes }
    }

    /// Searches from a terminal, and returns how many nodes it reached.
    fn search(&self, root: usize, Search { visits, path, cuts }: &mut Search) -> usize {
        let (mut reached, mut frame) = (1, Frame { node: root as u32, tried: 0, low: 1, is_needed: true });
        visits[root].order = 1;
        cuts.clear();
        'descend: loop {
            for &next in &self.neighbours[frame.node as usize][frame.tried as usize..] {
                let visit = &mut visits[next as usize];
                frame.tried += 1;
                if visit.order == 0 {
                    reached += 1;
                    visit.order = reached;
                    path.push(frame);
                    frame = Frame { node: next, tried: 0, low: reached, is_needed: visit.state == State::Terminal };
                    continue 'descend;
                }
                frame.low = frame.low.min(visit.order);
            }
            let Some(parent) = path.pop() else { return reached as usize };
            let visit = visits[parent.node as usize];
            if frame.is_needed && frame.low >= visit.order && visit.state == State::Open {
                cuts.push(parent.node);
            }
            frame = Frame { low: parent.low.min(frame.low), is_needed: parent.is_needed | frame.is_needed, ..parent };
        }
    }

    fn narrow(&self, engine: &mut impl Engine, search: &mut Search) -> Narrowed<Status> {
        search.visits.clear();
        search.visits.extend(self.nodes.iter().map(|node| {
            let state = node.state(|lit| engine.truth(lit));
            Visit { state, order: if state == State::Absent { u32::MAX } else { 0 } }
        }));
        let Some(root) = search.visits.iter().position(|visit| visit.state == State::Terminal) else {
            return Ok(Status::Settled);
        };
        let possible = search.visits.iter().filter(|visit| visit.order == 0).count();
        if self.search(root, search) < possible {
            let unreached = || search.visits.iter().enumerate().filter(|(_, visit)| visit.order == 0);
            if unreached().any(|(_, visit)| visit.state == State::Terminal) {
                return Err(engine.fail(Inference::Split.tag()));
            }
            for (node, _) in unreached() {
                if let Node { lit: Some(lit), counts: true } = self.nodes[node] {
                    engine.enforce(!lit, Inference::Unreachable(node).tag())?;
                }
            }
        }
        for node in search.cuts.iter().map(|&node| node as usize) {
            engine.enforce(self.nodes[node].lit.expect("it is open"), Inference::Cut(node).tag())?;
        }
        Ok(Status::Unsettled)
    }
}

#[derive(Clone, Copy)]
enum Inference {
    /// Two terminals are apart.
    Split,
    /// They would be without this node.
    Cut(usize),
    /// This node is apart from a terminal.
    Unreachable(usize),
}

impl Inference {
    fn tag(self) -> Lazy {
        Lazy(match self {
            Self::Split => u32::MAX,
            Self::Cut(node) => 2 * node as u32,
            Self::Unreachable(node) => 2 * node as u32 + 1,
        })
    }

    fn of(tag: u32) -> Self {
        match tag {
            u32::MAX => Self::Split,
            _ if tag.is_multiple_of(2) => Self::Cut(tag as usize / 2),
            _ => Self::Unreachable(tag as usize / 2),
        }
    }
}

impl Propagator for Connectivity {
    fn triggers(&self, store: &Store) -> Vec<(IntVar, Events)> {
        self.nodes.iter().filter_map(|node| Some(on_decided(store, node.lit?))).collect()
    }

    fn propagate(&self, engine: &mut impl Engine) -> Narrowed<Status> {
        with_scratch(&SEARCH, |search| self.narrow(engine, search))
    }

    fn explain(&self, _: Option<Lit>, tag: u32, past: &impl Past, why: &mut Vec<Lit>) {
        self.separate(Inference::of(tag), past, why);
    }

    fn cost(&self) -> Option<usize> {
        Some(4 * self.nodes.len())
    }
}
