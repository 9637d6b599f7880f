//! A complete search of squares in two colours, on bitboards.

mod board;
mod table;
mod tree;

pub(super) use self::board::SIDE;
use self::table::{MOST_OPEN, Table};
use self::tree::{Node, Tree};
use crate::puzzle::Solutions;
use crate::puzzles::squares::grid::{Grid, Shape};
use crate::search::{Control, Ending, Flow, Shard, Sink, Stat, Tally, for_each_part};

/// The nodes that are searched before any thread is started.
const ALONE: u64 = 1000;
/// The nodes between two looks at the clock.
const POLL_INTERVAL: u64 = 2048;
/// The parts that each thread gets, enough for them to end together and for progress to be smooth.
const PARTS_PER_THREAD: usize = 512;
/// Further threads get no parts of their own, which bounds the parts' memory at 64 MB.
const MOST_THREADS: usize = 1024;

/// Whether the rule is the one that this search knows.
pub(super) fn knows_rule(grid: &Grid) -> bool {
    grid.shape == Shape::Square && grid.colors == 2
}

/// Whether this search can take the grid.
pub(super) fn takes(grid: &Grid) -> bool {
    knows_rule(grid) && grid.rows.max(grid.cols) <= SIDE
}

/// Lists the solutions of a grid that it [`takes`]. A limited effort is a number of nodes, on one thread.
pub(super) fn list(grid: &Grid, which: Solutions, control: &Control, sink: Sink) -> Ending {
    let tree = Tree::new(grid, control.vectors());
    search(&tree, control, || Lister { which, sink }).1
}

/// Counts the solutions of a grid that it [`takes`].
pub(super) fn count(grid: &Grid, which: Solutions, control: &Control) -> Tally {
    let tree = Tree::new(grid, control.vectors());
    let (counters, ending) = search(&tree, control, || Counter { which, table: Table::new(&tree.area), count: 0 });
    Tally { count: counters.iter().map(|counter| counter.count).sum::<u128>().into(), ending }
}

/// What a search does with the bottom of the tree.
trait Visitor: Send {
    /// Deals with all that is under the node, or leaves it to be branched on, which a full board cannot be.
    fn finish(&mut self, tree: &Tree, node: &Node) -> Option<Flow>;
}

struct Lister<'a> {
    which: Solutions,
    sink: Sink<'a>,
}

impl Visitor for Lister<'_> {
    fn finish(&mut self, tree: &Tree, node: &Node) -> Option<Flow> {
        (node.open == 0).then(|| match self.which {
            Solutions::All => tree.answers(node).try_for_each(|answer| (self.sink)(&answer)),
            Solutions::UpToSymmetry => (self.sink)(&tree.answers(node).min().expect("a board is its own image")),
        })
    }
}

struct Counter {
    which: Solutions,
    table: Box<Table>,
    count: u128,
}

impl Visitor for Counter {
    fn finish(&mut self, tree: &Tree, node: &Node) -> Option<Flow> {
        // Two ways to fill a symmetric board may be of one class.
        let mixes_classes = self.which == Solutions::UpToSymmetry && node.is_symmetric();
        let ways = match node.open {
            0 => 1,
            1..=MOST_OPEN if !mixes_classes => self.table.count(&tree.area, &node.board, tree.vectors),
            _ => return None,
        };
        self.count += u128::from(if self.which == Solutions::All { ways * tree.copies(node) } else { ways });
        Some(Flow::Continue(()))
    }
}

fn search<V: Visitor>(tree: &Tree, control: &Control, new_visitor: impl Fn() -> V + Sync) -> (Vec<V>, Ending) {
    let Ok(mut pending) = tree.share(control) else { return (Vec::new(), Ending::Stopped) };
    let mut first = new_visitor();
    let ending = walk(tree, &mut pending, &mut first, control.effort().unwrap_or(ALONE), control);
    if ending != Ending::Stopped || control.effort().is_some() {
        return (vec![first], ending);
    }
    let wanted = PARTS_PER_THREAD * control.threads().min(MOST_THREADS);
    let Ok(parts) = tree.split(pending, wanted, control) else { return (vec![first], Ending::Stopped) };
    let whole = control.with_shard(Shard::WHOLE);
    let (mut visitors, ending) = for_each_part(&whole, parts.len(), new_visitor, |visitor, part, control| {
        walk(tree, &mut vec![parts[part]], visitor, u64::MAX, control)
    });
    visitors.push(first);
    (visitors, ending)
}

/// Searches depth first, for at most so many nodes.
fn walk(tree: &Tree, pending: &mut Vec<Node>, visitor: &mut impl Visitor, most: u64, control: &Control) -> Ending {
    let mut nodes = 0;
    let ending = loop {
        if nodes == most || nodes % POLL_INTERVAL == POLL_INTERVAL - 1 && control.stopped() {
            break Ending::Stopped;
        }
        let Some(node) = pending.pop() else { break Ending::Exhausted };
        nodes += 1;
        match visitor.finish(tree, &node) {
            None => tree.branch(node, pending),
            Some(Flow::Break(())) => break Ending::Enough,
            Some(Flow::Continue(())) => {}
        }
    };
    control.monitor().add(Stat::Nodes, nodes);
    ending
}
