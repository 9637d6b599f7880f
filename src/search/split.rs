//! Cutting a search tree into parts for threads and shards.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Control, Ending};

/// Replaces the largest node by its children until there are `wanted` nodes, and gives them from the largest down.
///
/// In that order threads finish together, and neighbours, which go to different shards, are alike. Of two nodes of
/// one size the older comes first, so equal sizes make it breadth first, and the result never depends on the machine.
/// A node of no size is not cut. `branch` pushes a node's children, or ends the whole search.
pub(crate) fn split<N, S: Ord>(
    control: &Control,
    roots: Vec<N>,
    wanted: usize,
    size: impl Fn(&N) -> Option<S>,
    mut branch: impl FnMut(N, &mut Vec<N>) -> Result<(), Ending>,
) -> Result<Vec<N>, Ending> {
    let (mut frontier, mut nodes, mut children) = (BinaryHeap::new(), Vec::new(), roots);
    loop {
        for child in children.drain(..) {
            frontier.push((size(&child), Reverse(nodes.len())));
            nodes.push(Some(child));
        }
        let mut take = |Reverse(number): Reverse<usize>| nodes[number].take().expect("a node is in the frontier once");
        match frontier.peek() {
            _ if control.stopped() => return Err(Ending::Stopped),
            Some(&(Some(_), largest)) if frontier.len() < wanted => {
                frontier.pop();
                branch(take(largest), &mut children)?;
            }
            _ => return Ok(frontier.into_sorted_vec().into_iter().rev().map(|(_, number)| take(number)).collect()),
        }
    }
}

#[test]
fn the_parts_cover_the_tree_once_and_come_largest_first() {
    for (leaves, wanted) in itertools::iproduct!(1..40_usize, 1..40) {
        let size = |range: &std::ops::Range<usize>| Some(range.len()).filter(|&length| length > 1);
        let parts = split(&Control::default(), vec![0..leaves; 1], wanted, size, |range, children| {
            let cut = range.start + range.len().div_ceil(3);
            children.extend([range.start..cut, cut..range.end]);
            Ok(())
        });
        let parts = parts.unwrap();
        assert!(parts.len() == wanted.min(leaves) && parts.is_sorted_by_key(|part| Reverse(part.len())));
        assert!(itertools::sorted(parts.into_iter().flatten()).eq(0..leaves));
    }
}
