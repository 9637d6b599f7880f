//! The edges that are there form one closed loop.

mod count;
mod decompose;
mod propagate;

use itertools::Itertools;

use crate::model::{Domain, Domains, Graph, IntVar, Invalid, Lit, Model, Sums, Unit, Value};

/// The true edges form exactly one closed loop, which never meets itself. It need not visit every point.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Loop {
    pub(crate) points: usize,
    pub(crate) edges: Vec<(usize, usize, Lit)>,
}

impl Loop {
    /// Each edge joins two different points, numbered from 0. Two edges between the same points make a loop.
    pub fn new(points: usize, edges: impl IntoIterator<Item = (usize, usize, Lit)>) -> Self {
        Self { points, edges: edges.into_iter().collect() }
    }

    pub(crate) fn graph(&self) -> Graph {
        Graph::of_edges(self.points, self.edges.iter().copied())
    }

    /// The edges at each point.
    fn stars(&self) -> Vec<Vec<Lit>> {
        let mut stars = vec![Vec::new(); self.points];
        for &(a, b, lit) in &self.edges {
            stars[a].push(lit);
            stars[b].push(lit);
        }
        stars
    }
}

impl Unit for Loop {
    fn holds(&self, assignment: &[Value]) -> bool {
        let degree = |star: Vec<Lit>| star.iter().filter(|lit| lit.holds(assignment)).count();
        let points = self.stars().into_iter().map(degree).zip(self.graph().components(assignment));
        let mut visited = points.filter(|&(degree, _)| degree > 0);
        matches!(visited.all_equal_value(), Ok((2, _)))
    }

    fn vars(&self) -> Vec<IntVar> {
        self.edges.iter().map(|edge| edge.2.var).collect()
    }

    fn validate(&self, _: &Model) -> Result<(), Invalid> {
        Invalid::Malformed("an edge of a loop joins a point to itself")
            .unless(self.edges.iter().all(|edge| edge.0 != edge.1))?;
        self.graph().validate()
    }

    fn narrow(&self, _: &mut Domains) {}

    fn makes_holes(&self, _: &[Domain]) -> bool {
        true
    }

    fn as_sums(&self) -> Option<Sums<'_>> {
        None
    }
}
