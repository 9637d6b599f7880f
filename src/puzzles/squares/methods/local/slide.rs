//! Breaking a regular colouring along a line.
//!
//! The best tilings pay for the large squares whose side is their period. A slip in the tiling breaks
//! many of those, at the price of a few small squares along the slip.

use fastrand::Rng;
use itertools::{Itertools, iproduct};

use crate::puzzles::squares::grid::{Color, Grid};

/// The furthest that cells move, in rows and in columns.
const REACH: isize = 7;

/// Moves the cells beyond up to two random lines, and may rename their colours. Cells that nothing moves to get random colours.
pub fn slide(grid: &Grid, coloring: &[Color], rng: &mut Rng) -> Vec<Color> {
    let (rows, cols) = (grid.rows as isize, grid.cols as isize);
    let reach = rng.isize(1..=REACH);
    let (down, right) = (rng.isize(-reach..=reach), rng.isize(-reach..=reach));
    let shift = rng.u8(..grid.colors as Color);
    let lines = (0..rng.usize(..=2))
        .map(|_| ((rng.isize(0..rows), rng.isize(0..cols)), (rng.isize(-1..=1), rng.isize(-1..=1))))
        .collect_vec();
    let color = |(row, col): (isize, isize)| {
        if lines.iter().any(|(through, normal)| (row - through.0) * normal.0 + (col - through.1) * normal.1 < 0) {
            return coloring[(row * cols + col) as usize];
        }
        let (row, col) = (row - down, col - right);
        if (0..rows).contains(&row) && (0..cols).contains(&col) {
            (coloring[(row * cols + col) as usize] + shift) % grid.colors as Color
        } else {
            rng.u8(..grid.colors as Color)
        }
    };
    iproduct!(0..rows, 0..cols).map(color).collect()
}
