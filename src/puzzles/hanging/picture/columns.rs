//! Sorting the nails into columns, between which the cord has room to turn.

use itertools::Itertools;

use crate::puzzle::drawing::Point;

/// Nails that stand above one another, or nearly so, from the lowest up.
pub(super) type Column = Vec<usize>;

/// The columns from left to right, grouped so that the tightest spot is as wide as it can be.
pub(super) fn group(nails: impl Iterator<Item = usize>, places: &[Point]) -> Vec<Column> {
    let by_x = nails.sorted_by(|&a, &b| places[a].0.total_cmp(&places[b].0)).collect_vec();
    let step = |a: usize, b: usize| places[b].0 - places[a].0;
    let grouped = |widest: f64| {
        let columns = by_x.chunk_by(move |&a, &b| step(a, b) <= widest);
        columns.map(|nails| nails.iter().copied().sorted_by(|&a, &b| places[b].1.total_cmp(&places[a].1)).collect())
    };
    let steps = || by_x.iter().tuple_windows().map(|(&a, &b)| step(a, b));
    let room = |widest: f64| {
        // A gap counts double, because a cord is easier to follow past nails that stand side by side.
        let gaps = steps().filter(|&step| step > widest).map(|step| 2.0 * step);
        let heights = grouped(widest).flat_map(|column: Column| {
            column.into_iter().tuple_windows().map(|(lower, upper)| places[lower].1 - places[upper].1)
        });
        gaps.chain(heights).fold(f64::INFINITY, f64::min)
    };
    let candidates = std::iter::once(0.0).chain(steps()).sorted_by(f64::total_cmp).dedup();
    let best = candidates.map(|widest| (widest, room(widest))).min_by(|a, b| b.1.total_cmp(&a.1));
    grouped(best.map_or(0.0, |(widest, _)| widest)).collect()
}

#[test]
fn nails_share_a_column_only_if_that_gives_more_room() {
    let columns = |places: &[Point]| group(0..places.len(), places);
    assert_eq!(columns(&[(2.0, 0.0), (0.0, 0.0), (1.0, 0.0)]), [[1], [2], [0]]);
    assert_eq!(columns(&[(0.0, 0.0), (1.0, 1.0)]), [[0], [1]]);
    assert_eq!(columns(&[(0.0, 0.0), (0.1, 1.0), (2.0, 0.0)]), [vec![1, 0], vec![2]]);
}
