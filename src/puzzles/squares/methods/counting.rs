//! Faults that every colouring has, shown by counting.

use crate::puzzles::squares::check;
use crate::puzzles::squares::grid::{Grid, Shape};
use crate::search::Value;

/// The most shapes that are looked through for faults among the givens, which takes a tenth of a second.
const MOST_SHAPES: u64 = 20_000_000;

/// No colouring has fewer single-symbol shapes than this.
pub fn least_faults(grid: &Grid) -> u64 {
    let (rows, cols, colors) = (grid.rows as u64, grid.cols as u64, grid.colors as u64);
    match grid.shape {
        _ if colors == 1 => grid.shape_count(),
        Shape::Square => given_faults(grid),
        Shape::Rectangle => {
            least_rectangles(rows, cols, colors).max(least_rectangles(cols, rows, colors)).max(given_faults(grid))
        }
    }
}

fn given_faults(grid: &Grid) -> u64 {
    if grid.is_blank() || grid.shape_count() > MOST_SHAPES {
        return 0;
    }
    // Each open cell gets a colour of its own, and so is in no fault.
    let colors: Vec<_> = (1..).zip(&grid.given).map(|(cell, given)| given.map_or(-cell, Value::from)).collect();
    check::faults(grid, &colors).count() as u64
}

/// Two cells of one colour in a column mark a pair of rows, and two such marks on one pair make a rectangle.
/// Each step is convex, so sharing out evenly is best: cells to colours, those to columns, and marks to pairs.
fn least_rectangles(rows: u64, cols: u64, colors: u64) -> u64 {
    let marks = |cells| shared_evenly(cells, cols, pairs);
    shared_evenly(rows * cols, colors, |cells| shared_evenly(marks(cells), pairs(rows).max(1), pairs))
}

/// The sum of the shares' costs.
pub(super) fn shared_evenly(things: u64, shares: u64, cost: impl Fn(u64) -> u64) -> u64 {
    let (each, left_over) = (things / shares, things % shares);
    left_over * cost(each + 1) + (shares - left_over) * cost(each)
}

pub(super) fn pairs(things: u64) -> u64 {
    things * things.saturating_sub(1) / 2
}
