//! Constraints that ask for one piece, as cuts that are added only once a point breaks them.
//!
//! All the cuts together would be exponentially many, but few are ever needed (Dantzig, Fulkerson and Johnson, 1954).

use std::collections::BTreeMap;

use itertools::iproduct;

use crate::model::decompose::Primitives;
use crate::model::{Connected, Constraint, Graph, Halt, Lit, Value};

/// Some vertices of a graph must be in one component.
pub(super) struct Connectivity {
    graph: Graph,
    /// Vertices, each with a literal that makes it one of those, or `None` for always.
    terminals: Vec<(usize, Option<Lit>)>,
    /// Whether each component must have an edge out of it, in the direction given.
    is_directed: bool,
}

impl Connectivity {
    /// If the constraint asks for one piece, states whatever else it asks.
    pub fn relax(constraint: &Constraint, out: &mut dyn Primitives) -> Result<Option<Self>, Halt> {
        let of_vertices = |graph: Graph, is_directed| {
            Some(Self { terminals: graph.vertices.iter().copied().enumerate().collect(), graph, is_directed })
        };
        if let Constraint::Connected(Connected(graph)) = constraint {
            Ok(of_vertices(graph.clone(), false))
        } else if let Constraint::Loop(single) = constraint {
            single.degrees(out)?;
            let terminals = single.edges.iter().map(|&(end, _, edge)| (end, Some(edge))).collect();
            Ok(Some(Self { graph: single.graph(), terminals, is_directed: false }))
        } else if let Constraint::Circuit(circuit) = constraint {
            circuit.permutation(out)?;
            let size = circuit.0.len();
            (0..size).filter(|_| size > 1).try_for_each(|index| out.clause(&[!circuit.arc(index, index)]))?;
            let arcs = iproduct!(0..size, 0..size).map(|(from, to)| (from, to, circuit.arc(from, to)));
            Ok(of_vertices(
                Graph::of_edges(size, arcs.filter(|(.., arc)| out.domain(arc.var).contains(arc.value))),
                true,
            ))
        } else {
            Ok(None)
        }
    }

    /// The literals that its cuts are made of, with their negations.
    pub fn lits(&self) -> impl Iterator<Item = Lit> {
        self.graph.lits().flat_map(|lit| [lit, !lit])
    }

    /// Clauses that every solution obeys and this assignment breaks, of which there are some unless it is in one piece.
    ///
    /// Each says of a component that a terminal in it goes, or one outside it goes, or an edge comes to lead out of it.
    pub fn cuts(&self, assignment: &[Value]) -> Vec<Vec<Lit>> {
        let components = self.graph.components(assignment);
        let active = self.terminals.iter().filter(|(_, lit)| lit.is_none_or(|lit| lit.holds(assignment)));
        let witnesses: BTreeMap<_, _> = active.map(|&(vertex, lit)| (components[vertex], lit)).collect();
        if witnesses.len() < 2 {
            return Vec::new();
        }
        let pairs = witnesses.iter().zip(witnesses.values().cycle().skip(1));
        let either_goes = |lits: [Option<Lit>; 2]| lits.into_iter().flatten().map(|lit| !lit).collect();
        let mut cuts: BTreeMap<_, Vec<_>> =
            pairs.map(|((&piece, &own), &other)| (piece, either_goes([own, other]))).collect();
        for (from, to, needs) in self.graph.joins().filter(|&(from, to, _)| components[from] != components[to]) {
            let missing = needs.into_iter().find(|lit| !lit.holds(assignment));
            for end in [from].into_iter().chain((!self.is_directed).then_some(to)) {
                cuts.entry(components[end]).and_modify(|cut| cut.extend(missing));
            }
        }
        cuts.into_values().collect()
    }
}
