//! Simulated annealing on the whole grid, whose shapes are worked out as they are needed.

use fastrand::Rng;
use itertools::Itertools;

use super::landscape::{Clause, Clauses, Landscape, Slot};
use crate::puzzles::squares::grid::{Color, Grid, Shape};
use crate::search::{Control, Stat};

/// So cold that a change for the worse is hardly ever made.
const COLDEST: f64 = 0.15;

/// Each cell is a class of its own.
impl Clauses for Grid {
    fn classes(&self) -> usize {
        self.cells()
    }

    fn colors(&self) -> usize {
        self.colors
    }

    #[inline]
    fn each_at(&self, slot: Slot, mut visit: impl FnMut(Clause)) {
        let (cell, color) = (slot as usize / self.colors, slot as usize % self.colors);
        let (row, col) = (cell / self.cols, cell % self.cols);
        let slot = |row: usize, col: usize| ((row * self.cols + col) * self.colors + color) as Slot;
        for far_row in (0..self.rows).filter(|&far_row| far_row != row) {
            let visit = |far_col| {
                visit(Clause { others: [slot(row, far_col), slot(far_row, col), slot(far_row, far_col)], weight: 1 });
            };
            let side = row.abs_diff(far_row);
            match self.shape {
                Shape::Square => {
                    [col.wrapping_sub(side), col + side].into_iter().filter(|&far| far < self.cols).for_each(visit);
                }
                Shape::Rectangle => (0..col).chain(col + 1..self.cols).for_each(visit),
            }
        }
    }
}

/// The fewest faults met while cooling from `heat` in this many sweeps, and the colouring that has them.
///
/// The givens replace what `start` has in their cells. `None` if the control stops before the first sweep.
pub fn cool(
    grid: &Grid,
    start: &[Color],
    (heat, sweeps): (f64, u64),
    rng: &mut Rng,
    control: &Control,
) -> Option<(i64, Vec<Color>)> {
    let mut landscape = Landscape::new(grid);
    for (cell, (&color, given)) in start.iter().zip(&grid.given).enumerate() {
        if cell % 64 == 63 && control.stopped() {
            return None;
        }
        landscape.push(given.unwrap_or(color).into());
    }
    let open = grid.given.iter().positions(Option::is_none).collect_vec();
    let mut best = (landscape.total, landscape.chosen.clone());
    let mut moves = 0u64;
    'cooling: for sweep in 0..sweeps {
        let temperature = heat + (COLDEST - heat) * sweep as f64 / sweeps as f64;
        // A change for the worse is then too unlikely to be worth a random number.
        let hopeless = (12.0 * temperature) as i32;
        for &cell in &open {
            // With many colours most changes to a faultless cell are free, and making them all would be most of the work.
            if grid.colors > 2 && landscape.costs[landscape.chosen[cell] as usize] == 0 && rng.u8(..16) > 0 {
                continue;
            }
            let step = if grid.colors > 2 { rng.usize(1..grid.colors) } else { 1 };
            let slot = landscape.slot_ahead(cell, step);
            let change = landscape.change(cell, slot);
            if change < 0 || change <= hopeless && rng.f32() < 0.9 * (-change as f32 / temperature as f32).exp() {
                landscape.choose(cell, slot);
                moves += 1;
                if moves.is_multiple_of(256) && control.stopped() {
                    break 'cooling;
                }
            }
        }
        if landscape.total < best.0 {
            best.0 = landscape.total;
            best.1.copy_from_slice(&landscape.chosen);
        }
        if best.0 == 0 || sweep % 16 == 15 && control.stopped() {
            break;
        }
    }
    control.monitor().add(Stat::Nodes, moves);
    Some((best.0, best.1.iter().map(|&slot| (slot as usize % grid.colors) as Color).collect()))
}
