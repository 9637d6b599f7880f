//! Ways to tie a grid's cells together, so that a few choices colour all of it.

use fastrand::Rng;
use itertools::Itertools;

use crate::puzzles::squares::grid::{Grid, Shape};

/// Where quarter turns fit, one try in this many is still of a half turn.
const TURNS_PER_HALF_TURN: u8 = 6;
/// The cells in a tile: fewer repeat too soon, and more than a few times the grid's side hardly repeat at all.
const LEAST_TILE: usize = 8;
const TILE_PER_SIDE: usize = 5;

/// Cells of one class have one colour, but for a shift of so many places round the colours.
#[derive(Clone, Copy, Debug)]
pub enum Pattern {
    /// No cell is tied to another.
    Plain,
    /// The same after this many quarter turns of a frame, of which the grid is the top left part.
    Turning { frame: (usize, usize), quarters: usize, shift: usize },
    /// The same `width` columns to the right, and also `height` rows down and `slant` columns to the left.
    Tiling { width: usize, height: usize, slant: usize, shifts: (usize, usize) },
    /// Square blocks, in which each row is the one above moved round by a place.
    Circulant { block: usize, shift: usize },
}

impl Pattern {
    /// A cell's class and its shift.
    pub fn place(self, grid: &Grid, cell: usize) -> (usize, usize) {
        let (row, col) = (cell / grid.cols, cell % grid.cols);
        match self {
            Self::Plain => (cell, 0),
            Self::Turning { frame: (rows, cols), quarters, shift } => {
                let (up, back) = (rows - 1 - row, cols - 1 - col);
                let images = [(row, col), (col, up), (up, back), (back, row)].into_iter().step_by(quarters);
                images.zip(0..).map(|((row, col), turns)| (row * cols + col, turns * shift)).min().unwrap_or_default()
            }
            Self::Tiling { width, height, slant, shifts } => {
                let along = col + row / height * slant;
                (row % height * width + along % width, along / width * shifts.0 + row / height * shifts.1)
            }
            Self::Circulant { block, shift } => {
                let first_row = row - row % block;
                let first_col = col - col % block + (col + block - row % block) % block;
                (first_row / block * (grid.cols + block) + first_col, row % block * shift)
            }
        }
    }

    pub fn random_turning(grid: &Grid, rng: &mut Rng) -> Self {
        // Quarter turns leave half as many choices as half turns, so they are much quicker to try. They must
        // change the colours, since they take each corner of a centred square to the next.
        if grid.is_nearly_square() && grid.colors.is_multiple_of(2) && rng.u8(..TURNS_PER_HALF_TURN) > 0 {
            let side = grid.rows.max(grid.cols).next_multiple_of(rng.usize(1..=2));
            let shift = Some(random_shift(grid, 4, rng)).filter(|&shift| shift > 0).unwrap_or(grid.colors / 2);
            Self::Turning { frame: (side, side), quarters: 1, shift }
        } else {
            Self::Turning { frame: (grid.rows, grid.cols), quarters: 2, shift: random_shift(grid, 2, rng) }
        }
    }

    /// Moving rows and columns round keeps rectangles, while squares only survive being slid.
    pub fn random_repeating(grid: &Grid, rng: &mut Rng) -> Self {
        let longer = grid.rows.max(grid.cols);
        if grid.shape == Shape::Rectangle {
            let most = rng.usize(2..=longer + 1);
            let block = rng.usize(2..=most);
            return Self::Circulant { block, shift: random_shift(grid, block, rng) };
        }
        // Small tiles are few and quick to try, so they come up most.
        let (least, most) =
            (LEAST_TILE as f64, (TILE_PER_SIDE * longer.min(2 * grid.rows.min(grid.cols)) + LEAST_TILE) as f64);
        Self::random_tiling(grid, (least * (most / least).powf(rng.f64().powi(2))) as usize, rng)
    }

    /// A tiling whose tile has this many cells.
    fn random_tiling(grid: &Grid, area: usize, rng: &mut Rng) -> Self {
        // A tile of each height has as many slants as it is wide, and this makes them all equally likely.
        let widths = (1..=area).filter(|width| area.is_multiple_of(*width));
        let mut tiles = widths.clone().flat_map(|width| (0..width).map(move |slant| (width, slant)));
        let (width, slant) = tiles.nth(rng.usize(..widths.sum::<usize>())).expect("each width has as many slants");
        Self::Tiling {
            width,
            height: area / width,
            slant,
            shifts: (rng.usize(..grid.colors), rng.usize(..grid.colors)),
        }
    }

    /// A tiling whose tile is several of this one's, or several of a part of it. Other patterns stay as they are.
    pub fn random_relative(self, grid: &Grid, rng: &mut Rng) -> Self {
        let Self::Tiling { width, height, slant, .. } = self else { return self };
        let (width, lower) = (width / random_factor(width, rng), random_factor(height, rng));
        let (height, slant) =
            match rng.choice((0..width).filter(|part| part * lower % width == slant % width).collect_vec()) {
                Some(part) => (height / lower, part),
                None => (height, slant),
            };
        let most = rng.usize(1..=(4 * grid.rows.min(grid.cols) / (width * height)).max(2));
        match Self::random_tiling(grid, rng.usize(1..=most), rng) {
            Self::Tiling { width: across, height: down, slant: along, shifts } => {
                let slant = (down * slant + along * width) % (across * width);
                Self::Tiling { width: across * width, height: down * height, slant, shifts }
            }
            other => other,
        }
    }
}

/// A shift that brings the colours back where they were when it is made `order` times.
fn random_shift(grid: &Grid, order: usize, rng: &mut Rng) -> usize {
    let choices = num_integer::gcd(order, grid.colors);
    rng.usize(..choices) * (grid.colors / choices)
}

fn random_factor(number: usize, rng: &mut Rng) -> usize {
    rng.choice((1..=number).filter(|&factor| number.is_multiple_of(factor)).collect_vec()).unwrap_or(1)
}
