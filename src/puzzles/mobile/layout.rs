//! Gives each bar a scale and each string a length, so that nothing overlaps and no string crosses a bar.
//!
//! Bars are laid out from the bottom up. One scale for all is not always possible, since two bars that hang side by
//! side may each reach past the other's string. The bar that holds them is then drawn to a larger scale.

use itertools::Itertools;

use super::tree::{Bar, Part, Tree, Weight};

/// A larger mobile is not laid out, since the work grows with the square of its height.
pub const MOST_WEIGHTS: usize = 2000;

/// The sizes of things, in columns and rows.
pub struct Metrics<'a> {
    /// The least columns for a distance of 1.
    pub unit: i64,
    /// The free columns between two things in a row.
    pub gap: i64,
    /// The least rows from a bar down to one that hangs from it.
    pub drop: usize,
    /// The layout fails if it needs more columns than this.
    pub widest: i64,
    /// The columns that a weight takes.
    pub width: &'a dyn Fn(Weight) -> i64,
}

/// A column and a row.
pub type Cell = (i64, usize);

/// Where one bar is.
#[derive(Clone, Debug, Default)]
pub struct Placed {
    pub pivot: Cell,
    /// The columns for a distance of 1.
    pub unit: i64,
    /// Where each arm's string ends. It is straight below its place on the bar, unless another arm shares that.
    pub ends: Vec<Cell>,
}

/// A whole mobile. The top bar is in row 1, below its string.
pub struct Layout {
    pub bars: Vec<Placed>,
    pub columns: i64,
    pub rows: usize,
}

/// The first and last column that something takes in one row.
type Span = (i64, i64);

/// The columns of a weight of this width that hangs at column 0.
pub fn span_of(width: i64) -> Span {
    (-((width - 1) / 2), width / 2)
}

pub fn lay_out(mobile: &Tree, metrics: &Metrics) -> Option<Layout> {
    if mobile.weights.len() > MOST_WEIGHTS {
        return None;
    }
    let (mut bars, mut outlines) = (Vec::new(), Vec::<Vec<Span>>::new());
    for bar in &mobile.bars {
        let outline_of = |part| match part {
            Part::Weight(weight) => vec![span_of((metrics.width)(weight))],
            Part::Bar(lower) => std::mem::take(&mut outlines[lower]),
        };
        let parts = bar.arms.iter().map(|arm| arm.holds).map(outline_of).collect_vec();
        let (placed, outline) = fit(bar, &parts, metrics)?;
        bars.push(placed);
        outlines.push(outline);
    }
    let outline = &outlines[mobile.top()];
    let (left, right) = hull(outline.iter().copied());
    bars[mobile.top()].pivot = (-left, 1);
    for (index, bar) in mobile.bars.iter().enumerate().rev() {
        let (column, row) = bars[index].pivot;
        for (place, arm) in bar.arms.iter().enumerate() {
            let end = &mut bars[index].ends[place];
            *end = (column + end.0, row + end.1);
            if let Part::Bar(lower) = arm.holds {
                bars[lower].pivot = *end;
            }
        }
    }
    (right - left < metrics.widest).then(|| Layout { bars, columns: right - left + 1, rows: outline.len() + 1 })
}

fn hull(spans: impl IntoIterator<Item = Span>) -> Span {
    spans.into_iter().reduce(|one, other| (one.0.min(other.0), one.1.max(other.1))).unwrap_or_default()
}

/// The bar at about the smallest scale that has room for its parts, and its outline, both relative to its pivot.
fn fit(bar: &Bar, parts: &[Vec<Span>], metrics: &Metrics) -> Option<(Placed, Vec<Span>)> {
    let (left, right) = hull(bar.arms.iter().map(|arm| (arm.at, arm.at)).chain([(0, 0)]));
    // Weights go first, to stay near their bar. Of the bars, either the small or the large may do better on top.
    let small_first = (0..parts.len()).sorted_by_key(|&place| parts[place].len()).collect_vec();
    let mut large_first = small_first.clone();
    large_first[parts.iter().filter(|part| part.len() == 1).count()..].reverse();
    let units = std::iter::successors(Some(metrics.unit), |unit| Some(unit + 1 + unit / 8));
    units.take_while(|unit| unit * (right - left).max(1) < metrics.widest).find_map(|unit| {
        let tries = [&small_first, &large_first].map(|order| hang(bar, parts, order, unit, metrics));
        let (ends, rows) = tries.into_iter().flatten().min_by_key(|(_, rows)| rows.len())?;
        let outline = std::iter::once((left * unit, right * unit)).chain(rows.into_iter().skip(1).map(hull));
        Some((Placed { pivot: (0, 0), unit, ends }, outline.collect()))
    })
}

/// Hangs each part in turn as high as it fits. Gives where the strings end, and what is taken in each row.
fn hang(
    bar: &Bar,
    parts: &[Vec<Span>],
    order: &[usize],
    unit: i64,
    metrics: &Metrics,
) -> Option<(Vec<Cell>, Vec<Vec<Span>>)> {
    let shared = bar.arms.chunk_by(|one, other| one.at == other.at);
    let spread =
        shared.flat_map(|arms| (0..).zip(arms).map(|(rank, arm)| arm.at * unit + rank * unit / arms.len() as i64));
    let mut ends = spread.map(|column| (column, 0)).collect_vec();
    let mut rows = Vec::<Vec<Span>>::new();
    for &place in order {
        let (column, part) = (ends[place].0, &parts[place]);
        let is_free = |row: usize, (first, last): Span| {
            let is_clear =
                |taken: &Span| column + last + metrics.gap < taken.0 || taken.1 + metrics.gap < column + first;
            rows.get(row).is_none_or(|spans| spans.iter().all(is_clear))
        };
        // A weight that would lie under two ticks needs a string to show which is its own.
        let least = if part.len() == 1 && part[0].1 < unit { 1 } else { metrics.drop };
        let drop = (1..)
            .take_while(|&row| is_free(row, (0, 0)))
            .find(|&drop| drop >= least && (drop..).zip(part).all(|(row, &span)| is_free(row, span)))?;
        rows.resize(rows.len().max(drop + part.len()), Vec::new());
        let string = std::iter::repeat_n(&(0, 0), drop - 1);
        for (row, (first, last)) in rows[1..].iter_mut().zip(string.chain(part)) {
            row.push((column + first, column + last));
        }
        ends[place].1 = drop;
    }
    Some((ends, rows))
}
