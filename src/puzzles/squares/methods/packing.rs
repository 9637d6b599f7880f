//! Whether the commonest colour alone can avoid rectangles: a case of Zarankiewicz's problem.
//!
//! This settles grids that only just escape the count of pairs, such as 10×11 in three colours.

use super::counting::{pairs, shared_evenly};
use crate::puzzles::squares::grid::{Grid, Shape};

/// The search gives up after this many steps, which take about a millisecond.
const MOST_STEPS: u32 = 100_000;

/// A set of rows, a bit for each.
type Rows = u32;

/// Whether it is proved that some colour must have more cells than fit without a rectangle.
pub fn overflows(grid: &Grid) -> bool {
    let (rows, cols) = (grid.rows.min(grid.cols), grid.rows.max(grid.cols));
    if grid.shape != Shape::Rectangle || cols >= Rows::BITS as usize {
        return false;
    }
    let empty = Packing {
        unmet: [(1 << rows) - 1; Rows::BITS as usize],
        like_next: (1 << (rows - 1)) - 1,
        last: (1 << rows) - 1,
        cells: grid.cells().div_ceil(grid.colors) as u64,
        cols: cols as u64,
        free_pairs: pairs(rows as u64),
    };
    !empty.may_fit(&mut 0)
}

/// Some filled columns. Rows and columns can be put in any order, so only the greatest order is tried.
struct Packing {
    /// For each row, those that share no column with it yet.
    unmet: [Rows; Rows::BITS as usize],
    /// The rows that are so far the same as the next higher one.
    like_next: Rows,
    /// The latest column. The next has fewer cells, or as many and is no greater.
    last: Rows,
    /// The cells still to be placed, and the columns and the pairs of rows that are left for them.
    cells: u64,
    cols: u64,
    free_pairs: u64,
}

impl Packing {
    fn may_fit(&self, steps: &mut u32) -> bool {
        if self.cells == 0 || self.cols == 0 {
            return self.cells == 0;
        }
        let sizes = self.cells.div_ceil(self.cols)..=self.cells.min(self.last.count_ones().into());
        let needed = |size| pairs(size) + shared_evenly(self.cells - size, (self.cols - 1).max(1), pairs);
        // The entry past the last row is never changed, so it has every row.
        let all = self.unmet[Rows::BITS as usize - 1];
        sizes.filter(|&size| needed(size) <= self.free_pairs).any(|size| self.may_fit_with(0, size as u32, all, steps))
    }

    /// Grows the next column to `size` cells from the candidate rows, highest first.
    fn may_fit_with(&self, column: Rows, size: u32, mut candidates: Rows, steps: &mut u32) -> bool {
        *steps += 1;
        if *steps > MOST_STEPS {
            return true;
        }
        if size == self.last.count_ones() && column > self.last {
            return false;
        }
        if column.count_ones() == size {
            return self.with(column).may_fit(steps);
        }
        while (column | candidates).count_ones() >= size {
            let row = candidates.ilog2();
            candidates ^= 1 << row;
            let skips_a_twin = (self.like_next & !(column >> 1)) >> row & 1 == 1;
            let rest = candidates & self.unmet[row as usize];
            if !skips_a_twin && self.may_fit_with(column | 1 << row, size, rest, steps) {
                return true;
            }
        }
        false
    }

    fn with(&self, column: Rows) -> Self {
        let size = u64::from(column.count_ones());
        Self {
            unmet: std::array::from_fn(|row| self.unmet[row] & !if column >> row & 1 == 1 { column } else { 0 }),
            like_next: self.like_next & !(column ^ column >> 1),
            last: column,
            cells: self.cells - size,
            cols: self.cols - 1,
            free_pairs: self.free_pairs - pairs(size),
        }
    }
}
