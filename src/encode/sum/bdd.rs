//! A reduced ordered decision diagram, with a branch for each value of a term. Unit propagation on it removes every
//! value that would pass the bound.
//!
//! Abío, Nieuwenhuis, Oliveras, Rodríguez-Carbonell and Mayer-Eichberger, "A New Look at BDDs for Pseudo-Boolean
//! Constraints", JAIR 2012; for integers, Abío and Stuckey, "Encoding Linear Constraints into SAT", CP 2014.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use itertools::Itertools;
use num_integer::Integer;

use super::Term;
use crate::encode::{Bit, Cnf, Halt, Wide};

/// The most nodes in one diagram. No formula tells the size in advance, so it is found by building.
const MAX_NODES: u64 = 2_000_000;
/// Beyond any sum, with room to add one.
const FAR: Wide = Wide::MAX / 2;

/// A literal that keeps the terms from some layer on to any one bound in `low..=high`: all mean the same.
#[derive(Clone, Copy)]
struct Node {
    low: Wide,
    high: Wide,
    bit: Bit,
}

struct Layer {
    term: Term,
    /// The most that this term and the later ones add up to.
    most: Wide,
    /// By `low`.
    nodes: BTreeMap<Wide, Node>,
}

pub(super) struct Diagram {
    layers: Vec<Layer>,
    nodes: u64,
}

/// Heavy terms come first, which keeps the diagram narrow.
fn heaviness(term: &Term) -> Reverse<Wide> {
    Reverse(term.most() / term.steps.len().max(1) as Wide)
}

/// At most how many clauses one bound takes.
pub(super) fn clauses(terms: &[Term], bound: Wide) -> Wide {
    let mut rest: Wide = terms.iter().map(Term::most).sum();
    let slack = (rest - bound).max(0);
    let (mut paths, mut unit, mut clauses): (Wide, Wide, Wide) = (1, 0, 0);
    for term in terms.iter().sorted_by_key(|term| heaviness(term)) {
        let branches = term.steps.len() as Wide + 1;
        let width = paths.min(rest.min(bound).min(slack) / unit.max(1) + 1);
        rest -= term.most();
        if rest > 0 || !term.nested {
            clauses = clauses.saturating_add(width.saturating_mul(branches));
        }
        paths = width.saturating_mul(branches);
        unit = unit.gcd(&term.unit());
    }
    clauses
}

impl Diagram {
    pub fn new(mut terms: Vec<Term>) -> Self {
        terms.sort_by_key(heaviness);
        let mut rest: Wide = terms.iter().map(Term::most).sum();
        let layers = terms.into_iter().map(|term| {
            let most = rest;
            rest -= term.most();
            Layer { term, most, nodes: BTreeMap::new() }
        });
        Self { layers: layers.collect(), nodes: 0 }
    }

    /// The root for a bound. It shares its nodes with earlier roots.
    pub fn at_most(&mut self, cnf: &mut Cnf, bound: Wide) -> Result<Bit, Halt> {
        // A path from the root: at each depth, the bound left and the children found so far.
        let mut path: Vec<(Wide, Vec<Node>)> = Vec::new();
        let mut wanted = bound;
        loop {
            let Some(mut node) = self.find(path.len(), wanted) else {
                path.push((wanted, Vec::new()));
                continue;
            };
            loop {
                let Some(depth) = path.len().checked_sub(1) else { return Ok(node.bit) };
                let (left, children) = &mut path[depth];
                children.push(node);
                if let Some(step) = self.layers[depth].term.steps.get(children.len() - 1) {
                    wanted = *left - step.weight;
                    break;
                }
                node = self.join(cnf, depth, children)?;
                path.pop();
            }
        }
    }

    fn find(&self, depth: usize, bound: Wide) -> Option<Node> {
        let most = self.layers.get(depth).map_or(0, |layer| layer.most);
        if bound < 0 {
            return Some(Node { low: -FAR, high: -1, bit: Bit::FALSE });
        }
        if bound >= most {
            return Some(Node { low: most, high: FAR, bit: Bit::TRUE });
        }
        let Layer { term, nodes, .. } = &self.layers[depth];
        if term.nested && depth + 1 == self.layers.len() {
            let above = term.steps.partition_point(|step| step.weight <= bound);
            let low = above.checked_sub(1).map_or(0, |below| term.steps[below].weight);
            return Some(Node { low, high: term.steps[above].weight - 1, bit: !term.steps[above].bit });
        }
        nodes.range(..=bound).next_back().map(|(_, &node)| node).filter(|node| bound <= node.high)
    }

    /// Makes the node whose children are these: first for the term's value 0, then for each step.
    fn join(&mut self, cnf: &mut Cnf, depth: usize, children: &[Node]) -> Result<Node, Halt> {
        self.nodes += 1;
        if self.nodes > MAX_NODES {
            return Err(Halt::too_large(MAX_NODES, "nodes in one decision diagram"));
        }
        let Layer { term, nodes, .. } = &mut self.layers[depth];
        let mut node = children[0];
        let mut implied = node.bit;
        if children.iter().any(|child| child.bit != implied) {
            node.bit = cnf.fresh()?;
            cnf.clause([!node.bit, implied])?;
        }
        for (step, child) in term.steps.iter().zip(&children[1..]) {
            node.low = node.low.max(child.low + step.weight);
            node.high = node.high.min(child.high + step.weight);
            if child.bit != implied {
                cnf.clause([!node.bit, !step.bit, child.bit])?;
            }
            if term.nested {
                implied = child.bit;
            }
        }
        nodes.insert(node.low, node);
        Ok(node)
    }
}
