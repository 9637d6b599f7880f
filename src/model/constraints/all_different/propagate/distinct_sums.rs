//! All-different over sums and differences of two variables, with no variable for each.

use itertools::Itertools;

use crate::model::propagation::bits::{below, ones};
use crate::model::propagation::{Engine, Events, FIXED, Narrowed, Propagator, Reason, Status, Store, because};
use crate::model::{Domain, IntVar, Value};

/// The widest range of all the items' values.
const WIDEST: Value = 4096;

/// Two variables, each times 1 or -1, and a constant. A lone variable is its own partner, with the factor 0.
#[derive(Clone, Copy)]
pub struct TwoTerms {
    pub terms: [(Value, IntVar); 2],
    pub offset: Value,
}

impl TwoTerms {
    pub fn of(var: IntVar) -> Self {
        Self { terms: [(1, var), (0, var)], offset: 0 }
    }

    pub fn range(&self, domains: &[Domain]) -> (Value, Value) {
        self.range_within(|var| (domains[var.index()].min(), domains[var.index()].max()))
    }

    fn range_within(&self, bounds: impl Fn(IntVar) -> (Value, Value)) -> (Value, Value) {
        self.terms.iter().fold((self.offset, self.offset), |(low, high), &(factor, var)| {
            let (min, max) = bounds(var);
            (low + (factor * min).min(factor * max), high + (factor * min).max(factor * max))
        })
    }
}

/// An item as one of its variables sees it: its bit in the cells is `own + factor * partner + offset`.
#[derive(Clone, Copy)]
struct Link {
    partner: IntVar,
    factor: Value,
    offset: Value,
}

struct Node {
    var: IntVar,
    /// The nodes that it shares an item with.
    partners: u64,
    /// A link for each node, of which only the partners' mean anything.
    links: Vec<Link>,
}

/// Keeps the set of the values of the items that are fixed, and takes it, shifted, from each variable whose partner
/// is fixed. The set is followed by its mirror image, for the variables that are subtracted.
pub struct DistinctSums {
    nodes: Vec<Node>,
    /// The cell with the set of nodes whose items with each other have been entered.
    closed: usize,
    /// What the numbers of a bit and of its mirror image add up to.
    mirror: usize,
}

impl DistinctSums {
    /// Whether the variables and values are few enough, and no two items have the same variables.
    pub fn fits(items: &[TwoTerms], domains: &[Domain]) -> bool {
        let pairs = items.iter().map(|item| item.terms.map(|term| term.1));
        let ends = items.iter().flat_map(|item| <[Value; 2]>::from(item.range(domains)));
        pairs.clone().flatten().unique().count() <= 64
            && pairs.map(|[one, other]| (one.min(other), one.max(other))).all_unique()
            && ends.minmax().into_option().is_some_and(|(min, max)| max.saturating_sub(min) < WIDEST)
    }

    /// The items must fit.
    pub fn new(items: &[TwoTerms], store: &mut Store) -> Self {
        let vars = items.iter().flat_map(|item| item.terms.map(|term| term.1)).sorted().dedup().collect_vec();
        let ends = items.iter().flat_map(|item| <[Value; 2]>::from(item.range_within(|var| store.bounds(var))));
        let (min, max) = ends.minmax().into_option().unwrap_or_default();
        // A window may reach a word past the values on either side, and reading it touches one more.
        let words = (max - min) as usize / 64 + 4;
        let first = 64 * store.add_cells(2 * words + 1, 0);
        let (shift, mirror) = (first as Value + 64 - min, 2 * first + 128 * words - 1);
        let node =
            |&var| Node { var, partners: 0, links: vec![Link { partner: var, factor: 0, offset: 0 }; vars.len()] };
        let mut nodes = vars.iter().map(node).collect_vec();
        for &TwoTerms { terms: [one, other], offset } in items {
            for ((sign, var), (factor, partner)) in
                [(one, other), (other, one)].into_iter().filter(|(own, _)| own.0 != 0)
            {
                let [own, place] = [var, partner].map(|var| vars.partition_point(|&other| other < var));
                let offset = if sign > 0 { offset + shift } else { mirror as Value - offset - shift };
                nodes[own].links[place] = Link { partner, factor: sign * factor, offset };
                nodes[own].partners |= 1 << place;
            }
        }
        Self { nodes, closed: store.add_cells(1, 0), mirror }
    }

    /// A reason that is right but of little use, so a search that learns keeps a variable for each item.
    fn fixed_values(&self) -> impl Reason {
        because(|store, why| {
            why.extend(
                self.nodes.iter().filter(|node| store.is_fixed(node.var)).map(|node| node.var.is(store.min(node.var))),
            );
        })
    }

    /// Enters the values of a fixed node's items with the `closed` nodes.
    #[inline]
    fn close(&self, node: &Node, closed: u64, engine: &mut impl Engine) -> Narrowed {
        for partner in ones(node.partners & closed) {
            let bit = node.links[partner as usize].bit(engine, engine.min(node.var));
            if engine.cell(bit / 64) >> (bit % 64) & 1 != 0 {
                return Err(engine.fail(self.fixed_values()));
            }
            for bit in [bit, self.mirror - bit] {
                engine.set_cell(bit / 64, engine.cell(bit / 64) | 1 << (bit % 64));
            }
        }
        Ok(())
    }
}

impl Link {
    #[inline]
    fn bit(&self, store: &Store, own: Value) -> usize {
        (own + self.factor * store.min(self.partner) + self.offset) as usize
    }
}

impl Propagator for DistinctSums {
    fn triggers(&self, _: &Store) -> Vec<(IntVar, Events)> {
        self.nodes.iter().map(|node| (node.var, FIXED)).collect()
    }

    fn propagate(&self, engine: &mut impl Engine) -> Narrowed<Status> {
        let (all, mut closed) = (below(self.nodes.len() - 1), engine.cell(self.closed));
        let is_fixed = |store: &Store, node: Value| u64::from(store.is_fixed(self.nodes[node as usize].var)) << node;
        let mut fixed = ones(all & !closed).fold(0, |fixed, node| fixed | is_fixed(engine, node));
        while fixed != 0 {
            for node in ones(std::mem::take(&mut fixed)) {
                closed |= 1 << node;
                self.close(&self.nodes[node as usize], closed, engine)?;
            }
            for place in ones(all & !closed) {
                let node = &self.nodes[place as usize];
                let links = ones(node.partners & (closed | 1 << place)).map(|partner| &node.links[partner as usize]);
                let free = |store: &Store, start| {
                    !links.clone().fold(0, |taken, link| taken | store.bits_from(link.bit(store, start)))
                };
                engine.keep(node.var, free, self.fixed_values())?;
                fixed |= is_fixed(engine, place);
            }
        }
        engine.set_cell(self.closed, closed);
        Ok(if closed == all { Status::Entailed } else { Status::Settled })
    }

    fn cost(&self) -> Option<usize> {
        Some(self.nodes.iter().map(|node| 1 + node.partners.count_ones() as usize / 2).sum())
    }
}
