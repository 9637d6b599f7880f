//! Simulated annealing on the whole grid, whose shapes are worked out as they are needed.

use std::ops::Range;

use fastrand::Rng;
use itertools::Itertools;

use super::POLL_INTERVAL;
use super::landscape::{Clause, Clauses, Landscape, Slot};
use crate::puzzles::squares::grid::{Color, Grid, Shape};
use crate::search::{Control, Stat};

/// So cold that a change for the worse is hardly ever made.
const COLDEST: f64 = 0.15;
/// From a heat that only mends the start to one that melts part of it.
const HEATS: Range<f64> = 0.2..1.0;
/// A change for the worse by this many temperatures is too unlikely to be worth a random number.
const HOPELESS: f64 = 12.0;
/// A change that costs nothing is not always made, or whole sweeps could undo each other for ever.
const MOST_LIKELY: f32 = 0.9;
/// With many colours most changes to a faultless cell are free, so it is visited in only one sweep of this many.
const SWEEPS_PER_FREE_CELL: u8 = 16;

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

/// The fewest faults met while cooling from a random heat in this many sweeps, and the colouring that has them.
///
/// The givens replace what `start` has in their cells. `None` if the control stops before the first sweep.
pub fn cool(grid: &Grid, start: &[Color], sweeps: u64, rng: &mut Rng, control: &Control) -> Option<(i64, Vec<Color>)> {
    let heat = HEATS.start + (HEATS.end - HEATS.start) * rng.f64();
    let mut landscape = Landscape::new(grid);
    for (cell, (&color, given)) in start.iter().zip(&grid.given).enumerate() {
        if (cell as u64 + 1).is_multiple_of(POLL_INTERVAL) && control.stopped() {
            return None;
        }
        landscape.push(given.unwrap_or(color).into());
    }
    let open = grid.given.iter().positions(Option::is_none).collect_vec();
    let mut best = (landscape.total, landscape.chosen.clone());
    let mut moves = 0u64;
    'cooling: for sweep in 0..sweeps {
        let temperature = heat + (COLDEST - heat) * sweep as f64 / sweeps as f64;
        let hopeless = (HOPELESS * temperature) as i32;
        for &cell in &open {
            if grid.colors > 2
                && landscape.costs[landscape.chosen[cell] as usize] == 0
                && rng.u8(..SWEEPS_PER_FREE_CELL) > 0
            {
                continue;
            }
            let step = if grid.colors > 2 { rng.usize(1..grid.colors) } else { 1 };
            let slot = landscape.slot_ahead(cell, step);
            let change = landscape.change(cell, slot);
            if change < 0 || change <= hopeless && rng.f32() < MOST_LIKELY * (-change as f32 / temperature as f32).exp()
            {
                landscape.choose(cell, slot);
                moves += 1;
                if moves.is_multiple_of(POLL_INTERVAL) && control.stopped() {
                    break 'cooling;
                }
            }
        }
        if landscape.total < best.0 {
            best.0 = landscape.total;
            best.1.copy_from_slice(&landscape.chosen);
        }
        if best.0 == 0 || control.stopped() {
            break;
        }
    }
    control.monitor().add(Stat::Nodes, moves);
    Some((best.0, best.1.iter().map(|&slot| (slot as usize % grid.colors) as Color).collect()))
}
