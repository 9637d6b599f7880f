//! The pieces of a drawing as a graph of what hangs from what, which must be a tree.

use std::ops::Range;

use itertools::Itertools;
use petgraph::Direction::{Incoming, Outgoing};
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, EdgeRef, Walker};

use super::strokes::{Kind, Piece};
use crate::puzzle::{InputError, Source};
use crate::puzzles::mobile::text::words::listed;

/// An edge leads down from a piece to one that hangs from it, and has the column at which it does.
pub struct Hanging<'a> {
    pub source: &'a Source,
    pub graph: DiGraph<Piece<'a>, usize>,
}

impl<'a> Hanging<'a> {
    /// Joins each row's pieces to those above. The first piece is the root.
    pub fn new(source: &'a Source, rows: impl Iterator<Item = Vec<Piece<'a>>>) -> Result<Self, InputError> {
        let mut this = Self { source, graph: DiGraph::new() };
        let mut above = Vec::new();
        for row in rows {
            let nodes = row.into_iter().map(|piece| this.graph.add_node(piece)).collect_vec();
            for &node in &nodes {
                for (upper, column) in this.holders(node, &above) {
                    this.graph.add_edge(upper, node, column);
                }
            }
            above = nodes;
        }
        for check in [Self::check_holder, Self::check_load, Self::check_ticks] {
            this.graph.node_indices().try_for_each(|node| check(&this, node))?;
        }
        Ok(this)
    }

    /// The column at which a piece hangs, if the drawing tells.
    pub fn hook(&self, node: NodeIndex) -> Option<usize> {
        match (self.graph.edges_directed(node, Incoming).next(), &self.graph[node].kind) {
            (Some(edge), _) => Some(*edge.weight()),
            (None, Kind::Bar { pivot, .. }) => *pivot,
            (None, _) => Some(self.graph[node].columns.start),
        }
    }

    /// What hangs directly from a piece, and at which columns, from left to right.
    pub fn below(&self, node: NodeIndex) -> Vec<(usize, NodeIndex)> {
        self.graph.edges(node).map(|edge| (*edge.weight(), edge.target())).sorted().collect()
    }

    /// An error that points at a piece.
    pub fn error(&self, node: NodeIndex, message: impl Into<String>) -> InputError {
        self.source.error_on(self.graph[node].text, message)
    }

    /// Each piece of the row above that a piece could hang from, and the column.
    fn holders(&self, node: NodeIndex, above: &[NodeIndex]) -> Vec<(NodeIndex, usize)> {
        let Piece { kind, columns, .. } = &self.graph[node];
        let first = above.partition_point(|&upper| self.graph[upper].columns.end < columns.start);
        let near = above[first..].iter().map(|&upper| (upper, &self.graph[upper]));
        let near = near.take_while(|(_, upper)| upper.columns.start <= columns.end).collect_vec();
        let strings =
            near.iter().filter(|(_, upper)| upper.kind == Kind::String && columns.contains(&upper.columns.start));
        let strings = strings.map(|&(node, upper)| (node, upper.columns.start)).collect_vec();
        let on_bars = |places: &dyn Fn(&Piece) -> Vec<usize>| {
            near.iter()
                .flat_map(|&(node, upper)| places(upper).into_iter().map(move |column| (node, column)))
                .collect_vec()
        };
        let straight = match *kind {
            _ if !strings.is_empty() => return strings,
            Kind::Bar { pivot, .. } => {
                return pivot.map_or(Vec::new(), |at| on_bars(&|bar| places_over(bar, &(at..at + 1))));
            }
            _ => on_bars(&|bar| places_over(bar, columns)),
        };
        // Underscores lie at the foot of their line, so their strings are often drawn just past their ends.
        let beside = |bar: &Piece| {
            bar.text.starts_with('_') && (bar.columns.start == columns.end || bar.columns.end == columns.start)
        };
        if straight.is_empty() && *kind == Kind::String {
            return on_bars(&|bar| Vec::from_iter(beside(bar).then_some(columns.start)));
        }
        straight
    }

    /// A piece, told by the weights beneath it.
    fn name(&self, node: NodeIndex) -> String {
        let beneath = Dfs::new(&self.graph, node).iter(&self.graph).map(|lower| &self.graph[lower]);
        let labels = beneath.filter(|piece| piece.kind == Kind::Label).sorted_by_key(|piece| piece.columns.start);
        match (&self.graph[node].kind, listed(labels.map(|piece| piece.text))) {
            (Kind::Label, label) => format!("`{label}`"),
            (Kind::String, labels) if labels.is_empty() => "this string".into(),
            (Kind::String, labels) => format!("the string that holds {labels}"),
            (_, labels) if labels.is_empty() => "this bar".into(),
            (_, labels) => format!("the bar over {labels}"),
        }
    }

    /// Every piece but the root hangs from just one place.
    fn check_holder(&self, node: NodeIndex) -> Result<(), InputError> {
        let kind = &self.graph[node].kind;
        let hooks = self.graph.edges_directed(node, Incoming).map(|edge| *edge.weight()).sorted().collect_vec();
        let (fault, help) = match (kind, &hooks[..]) {
            (Kind::Bar { pivot: Some(pivot), .. }, [hook]) if pivot != hook => {
                ("has its pivot in one place and its string in another".into(), "move the string over the pivot")
            }
            (_, [_]) => return Ok(()),
            (Kind::Bar { pivot: None, .. }, []) if node.index() == 0 => {
                ("has no pivot".into(), "draw a | above the place where it hangs")
            }
            (_, []) if node.index() == 0 => return Ok(()),
            (Kind::Bar { .. }, []) => ("hangs from nothing".into(), "a bar hangs from a | in the line just above it"),
            (Kind::Label, []) => (
                "hangs from nothing".into(),
                "a weight goes just under a bar or a string; put a blank line before other text",
            ),
            (Kind::String, []) => (
                "hangs from nothing".into(),
                "a string starts just under a bar; put a blank line before another mobile",
            ),
            (Kind::Bar { .. }, _) => (
                format!("hangs from {} strings, in columns {}", hooks.len(), listed(hooks.iter().map(|hook| hook + 1))),
                "a bar has one pivot: no string may cross it, and two bars need a space between them",
            ),
            (_, _) => (
                format!("could hang in column {}", hooks.iter().take(4).map(|hook| hook + 1).join(" or ")),
                "put just one + or | above it",
            ),
        };
        Err(self.error(node, format!("{} {fault}", self.name(node))).help(help))
    }

    /// Every bar and string holds something.
    fn check_load(&self, node: NodeIndex) -> Result<(), InputError> {
        let message = match self.graph[node].kind {
            _ if self.graph.neighbors_directed(node, Outgoing).next().is_some() => return Ok(()),
            Kind::Label => return Ok(()),
            Kind::String => "nothing hangs from this string",
            Kind::Bar { .. } => "this bar has nothing on it",
        };
        Err(self.error(node, message).help("put a name, a number, a ? or a bar in the line just under it"))
    }

    /// A tick with nothing at it is there to count distance by, and must agree with counting columns.
    fn check_ticks(&self, node: NodeIndex) -> Result<(), InputError> {
        let Kind::Bar { ticks, .. } = &self.graph[node].kind else { return Ok(()) };
        let mut uses = self.below(node);
        uses.extend(self.hook(node).map(|column| (column, node)));
        uses.sort_unstable();
        let is_tick = |column: &usize| ticks.binary_search(column).is_ok();
        let is_spare = |column: &usize| is_tick(column) && uses.binary_search_by_key(column, |used| used.0).is_err();
        let just_misses =
            |column: usize| !is_tick(&column) && [column.wrapping_sub(1), column + 1].iter().any(is_spare);
        if let Some(&(_, user)) = uses.iter().find(|used| just_misses(used.0)) {
            let culprit = self.graph.neighbors_directed(node, Incoming).find(|_| user == node).unwrap_or(user);
            return Err(self
                .error(culprit, format!("{} is one column away from a tick", self.name(culprit)))
                .help("line it up with the tick, or draw the bar without that tick"));
        }
        let counts_distance = ticks.iter().skip(1).dropping_back(1).any(is_spare);
        if counts_distance && !ticks.windows(2).map(|pair| pair[1] - pair[0]).all_equal() {
            return Err(self
                .error(node, "these ticks are unevenly spaced, so counting ticks and counting columns disagree")
                .help("space the ticks evenly, or keep only those where something hangs"));
        }
        Ok(())
    }
}

/// Where on a bar something in these columns could hang: at a tick, or else at an end, or else anywhere.
fn places_over(bar: &Piece, columns: &Range<usize>) -> Vec<usize> {
    let Kind::Bar { ticks, .. } = &bar.kind else { return Vec::new() };
    let shared = columns.start.max(bar.columns.start)..columns.end.min(bar.columns.end);
    let at_ticks = shared.clone().filter(|column| ticks.binary_search(column).is_ok()).collect_vec();
    let at_ends =
        shared.clone().filter(|&column| column == bar.columns.start || column + 1 == bar.columns.end).collect();
    [at_ticks, at_ends].into_iter().find(|places| !places.is_empty()).unwrap_or_else(|| shared.collect())
}
