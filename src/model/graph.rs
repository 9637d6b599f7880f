//! A graph whose vertices and edges may each be there or not.

use petgraph::unionfind::UnionFind;

use super::decompose::{Primitives, Use};
use super::{Halt, IntVar, Invalid, Lit, Value};

/// An undirected graph with vertices numbered from 0. An edge joins its ends when it and both of them are there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Graph {
    /// When each is there, or `None` for always.
    pub(crate) vertices: Vec<Option<Lit>>,
    pub(crate) edges: Vec<(usize, usize, Option<Lit>)>,
}

impl Graph {
    /// Vertices and edges that are there when their literals hold.
    pub fn new(vertices: impl IntoIterator<Item = Lit>, edges: impl IntoIterator<Item = (usize, usize, Lit)>) -> Self {
        Self { vertices: vertices.into_iter().map(Some).collect(), ..Self::of_edges(0, edges) }
    }

    /// Vertices that are there when their literals hold, and edges that always are.
    pub fn of_vertices(
        vertices: impl IntoIterator<Item = Lit>,
        edges: impl IntoIterator<Item = (usize, usize)>,
    ) -> Self {
        Self { edges: edges.into_iter().map(|(a, b)| (a, b, None)).collect(), ..Self::new(vertices, []) }
    }

    /// Vertices that are always there, and edges that are when their literals hold.
    pub fn of_edges(vertices: usize, edges: impl IntoIterator<Item = (usize, usize, Lit)>) -> Self {
        Self { vertices: vec![None; vertices], edges: edges.into_iter().map(|(a, b, lit)| (a, b, Some(lit))).collect() }
    }

    pub(crate) fn lits(&self) -> impl Iterator<Item = Lit> {
        self.vertices.iter().copied().chain(self.edges.iter().map(|edge| edge.2)).flatten()
    }

    pub(super) fn vars(&self) -> Vec<IntVar> {
        self.lits().map(|lit| lit.var).collect()
    }

    pub(super) fn validate(&self) -> Result<(), Invalid> {
        let is_inside = self.edges.iter().all(|&(a, b, _)| a.max(b) < self.vertices.len());
        Invalid::Malformed("an edge ends at a vertex that the graph does not have").unless(is_inside)
    }

    /// For each vertex that is there, a number that it shares with the rest of its connected component.
    pub(crate) fn components(&self, assignment: &[Value]) -> Vec<Option<usize>> {
        let is_there = |lit: Option<Lit>| lit.is_none_or(|lit| lit.holds(assignment));
        let mut sets = UnionFind::new(self.vertices.len());
        for &(a, b, lit) in &self.edges {
            if [lit, self.vertices[a], self.vertices[b]].into_iter().all(is_there) {
                sets.union(a, b);
            }
        }
        self.vertices.iter().enumerate().map(|(vertex, &lit)| is_there(lit).then(|| sets.find_mut(vertex))).collect()
    }

    pub(super) fn uses(&self, note: &mut dyn FnMut(IntVar, Use)) {
        self.lits().for_each(|lit| note(lit.var, Use::of(lit)));
    }

    /// The clauses that compare a number up to the count of vertices along every arc.
    pub(super) fn encoded_size(&self) -> u64 {
        2 * (self.vertices.len() * self.edges.len()) as u64
    }

    /// A literal for each vertex.
    pub(super) fn present(&self, out: &mut dyn Primitives) -> Result<Vec<Lit>, Halt> {
        let always = out.helper((1..=1).into())?.is(1);
        Ok(self.vertices.iter().map(|lit| lit.unwrap_or(always)).collect())
    }

    /// Each edge between two different vertices, with the literals that together make it join them.
    pub(crate) fn joins(&self) -> impl Iterator<Item = (usize, usize, Vec<Lit>)> {
        let needs = |&(a, b, lit): &(usize, usize, Option<Lit>)| {
            (a, b, [lit, self.vertices[a], self.vertices[b]].into_iter().flatten().collect())
        };
        self.edges.iter().filter(|edge| edge.0 != edge.1).map(needs)
    }

    /// Flags that choose one or more whole components.
    pub(super) fn some_components(&self, out: &mut dyn Primitives) -> Result<Vec<Lit>, Halt> {
        let chosen = out.flags(self.vertices.len())?;
        out.clause(&chosen)?;
        for (&chosen, present) in chosen.iter().zip(self.present(out)?) {
            out.clause(&[!chosen, present])?;
        }
        for (a, b, needs) in self.joins() {
            for (from, to) in [(a, b), (b, a)] {
                out.implies_any(chosen[from], needs.iter().map(|&lit| !lit).chain([chosen[to]]))?;
            }
        }
        Ok(chosen)
    }
}
