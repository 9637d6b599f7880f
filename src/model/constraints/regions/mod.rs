//! The sizes of the connected pieces of a graph.

mod count;
mod decompose;
mod propagate;

use itertools::Itertools;

use crate::model::{Domain, Domains, Graph, IntVar, Invalid, Model, Sums, Unit, Value, Wide};

/// Some vertices each have a variable: the number of vertices in their connected piece, or 0 if they are not there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Regions {
    pub(crate) graph: Graph,
    pub(crate) sizes: Vec<(usize, IntVar)>,
    pub(crate) has_one_each: bool,
}

impl Regions {
    /// `sizes` pairs a vertex with its variable, and lists no vertex twice.
    pub fn new(graph: Graph, sizes: impl IntoIterator<Item = (usize, IntVar)>) -> Self {
        Self { graph, sizes: sizes.into_iter().collect(), has_one_each: false }
    }

    /// Also requires that every piece has exactly one of the listed vertices.
    pub fn one_each(self) -> Self {
        Self { has_one_each: true, ..self }
    }
}

impl Unit for Regions {
    fn holds(&self, assignment: &[Value]) -> bool {
        let pieces = self.graph.components(assignment);
        let counts = pieces.iter().flatten().counts();
        let size = |vertex: usize| pieces[vertex].map_or(0, |piece| counts[&piece] as Value);
        let listed = self.sizes.iter().filter_map(|&(vertex, _)| pieces[vertex]).collect_vec();
        self.sizes.iter().all(|&(vertex, var)| assignment[var.index()] == size(vertex))
            && (!self.has_one_each || listed.len() == counts.len() && listed.iter().all_unique())
    }

    fn vars(&self) -> Vec<IntVar> {
        self.graph.lits().map(|lit| lit.var).chain(self.sizes.iter().map(|&(_, var)| var)).collect()
    }

    fn validate(&self, _: &Model) -> Result<(), Invalid> {
        let mut listed = self.sizes.iter().map(|&(vertex, _)| vertex);
        let is_inside = listed.clone().all(|vertex| vertex < self.graph.vertices.len());
        Invalid::Malformed("a size is given for a vertex that the graph does not have").unless(is_inside)?;
        Invalid::Malformed("a vertex is given two sizes").unless(listed.all_unique())?;
        self.graph.validate()
    }

    fn narrow(&self, domains: &mut Domains) {
        for &(vertex, var) in &self.sizes {
            domains.cut(var, self.graph.vertices[vertex].is_none().into(), self.graph.vertices.len() as Wide);
        }
    }

    fn makes_holes(&self, _: &[Domain]) -> bool {
        true
    }

    fn as_sums(&self) -> Option<Sums<'_>> {
        None
    }
}
