//! Gathering pairwise `!=` into all-different constraints, which can also see that values are running out.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::comparison::span;
use crate::model::{Constraint, IntVar, Linear, Model, Relation, Shifted, Value};

/// The pairs that may be looked up: some for any model, and some more for each `!=`.
const EFFORT: usize = 1_000_000;
const EFFORT_PER_EDGE: usize = 4;

/// From this size on, a clique saves so many pairs that it is always worth stating.
const LARGE: usize = 12;

/// `first != second + gap`, with the earlier variable first.
type Edge = (IntVar, IntVar, Value);

/// Replaces pairwise `!=` with a greedy cover by cliques. Cliques may overlap, as the boxes and rows of a Sudoku do.
pub fn gather(model: &mut Model) {
    let constraints = model.take_constraints();
    let mut graph = Graph::new(constraints.iter().filter_map(edge_of));
    // Items with no offset are the likeliest to form the groups that the author had in mind.
    let mut edges = Vec::from_iter(constraints.iter().filter_map(edge_of));
    edges.sort_by_key(|&(.., gap)| gap != 0);
    for edge in edges {
        if let Some(clique) = graph.cover(edge, model) {
            model.all_different(clique);
        }
    }
    for constraint in constraints {
        if !edge_of(&constraint).is_some_and(|edge| graph.is_covered[&edge]) {
            model.require(constraint);
        }
    }
}

fn edge_of(constraint: &Constraint) -> Option<Edge> {
    let Constraint::Linear(Linear { sum, relation: Relation::NotEqual, guard: None }) = constraint else { return None };
    if let [(1, first), (-1, second)] = *sum.terms() { Some((first, second, -sum.constant())) } else { None }
}

fn edge_between(a: Shifted, b: Shifted) -> Edge {
    let (first, second) = if a.var < b.var { (a, b) } else { (b, a) };
    (first.var, second.var, second.offset - first.offset)
}

struct Graph {
    is_covered: FxHashMap<Edge, bool>,
    /// For each variable, the items that it differs from.
    neighbours: FxHashMap<IntVar, Vec<Shifted>>,
    effort_left: usize,
}

impl Graph {
    fn new(edges: impl Iterator<Item = Edge>) -> Self {
        let mut graph =
            Self { is_covered: FxHashMap::default(), neighbours: FxHashMap::default(), effort_left: EFFORT };
        for edge @ (first, second, gap) in edges {
            graph.effort_left += EFFORT_PER_EDGE;
            graph.is_covered.insert(edge, false);
            graph.neighbours.entry(first).or_default().push(second.shifted(gap));
            graph.neighbours.entry(second).or_default().push(first.shifted(-gap));
        }
        graph
    }

    /// Covers an edge with a clique, if it is not yet covered and has one that is worth stating.
    fn cover(&mut self, edge: Edge, model: &Model) -> Option<Vec<Shifted>> {
        if self.is_covered[&edge] {
            return None;
        }
        let clique = self.grow(edge).filter(|clique| is_worth_stating(clique, model))?;
        let edges = clique.iter().array_combinations().map(|[&a, &b]| edge_between(a, b)).collect_vec();
        if 2 * edges.iter().filter(|edge| self.is_covered[edge]).count() > edges.len() {
            return None;
        }
        self.is_covered.extend(edges.into_iter().map(|edge| (edge, true)));
        Some(clique)
    }

    /// Adds items to an edge while any fits, first those that cover the most that is new.
    fn grow(&mut self, (first, second, gap): Edge) -> Option<Vec<Shifted>> {
        let mut clique = vec![first.shifted(0), second.shifted(gap)];
        self.effort_left = self.effort_left.checked_sub(self.neighbours[&first].len())?;
        let state = |a, b| self.is_covered.get(&edge_between(a, b)).map(|&is_covered| u8::from(is_covered));
        let rated = |&item: &Shifted| Some((state(clique[0], item)? + state(clique[1], item)?, item));
        let mut candidates = self.neighbours[&first].iter().filter_map(rated).collect_vec();
        candidates.sort_by_key(|&(covered_edges, item)| (covered_edges, (item.offset == 0) != (gap == 0)));
        for (_, item) in candidates {
            self.effort_left = self.effort_left.saturating_sub(clique.len());
            if clique.iter().all(|&member| state(member, item).is_some()) {
                clique.push(item);
            }
        }
        clique.sort_by_key(|item| item.var);
        Some(clique)
    }
}

/// A few items among many values never run out of them, and their pairs are cheaper to watch one by one.
fn is_worth_stating(clique: &[Shifted], model: &Model) -> bool {
    let ends = clique.iter().flat_map(|item| <[_; 2]>::from(span(model, &(item.var + item.offset))));
    let (low, high) = ends.minmax().into_option().unwrap_or_default();
    clique.len() >= LARGE || (clique.len() >= 3 && high - low < 2 * clique.len() as Value)
}
