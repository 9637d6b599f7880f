//! The grid to be coloured, and the shapes on it.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::puzzle::counted;

/// A colour, from 0.
pub(super) type Color = u8;

/// The symbol of each colour.
pub(super) const SYMBOLS: &[u8; 26] = b"XOABCDEFGHIJKLMNPQRSTUVWYZ";

/// What may not have four equal corners.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
pub enum Shape {
    /// A square with upright sides, of any size.
    #[default]
    Square,
    /// Any rectangle with upright sides.
    Rectangle,
}

impl Shape {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Square => "square",
            Self::Rectangle => "rectangle",
        }
    }

    /// A number of faults in words.
    pub(super) fn counted(self, faults: u64) -> String {
        counted(faults, &format!("single-symbol {}", self.name()))
    }
}

/// A grid with its givens. Cells are numbered row by row, from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Grid {
    pub rows: usize,
    pub cols: usize,
    pub colors: usize,
    pub shape: Shape,
    /// One entry for each cell.
    pub given: Vec<Option<Color>>,
}

impl Grid {
    pub fn cells(&self) -> usize {
        self.rows * self.cols
    }

    /// The same grid with no givens.
    pub fn blank(&self) -> Self {
        Self { given: vec![None; self.cells()], ..*self }
    }

    /// The part of this size whose top left cell is at (`top`, `left`).
    pub fn part(&self, (top, left): (usize, usize), (rows, cols): (usize, usize)) -> Self {
        let given = self.given.chunks(self.cols).skip(top).take(rows).flat_map(|row| &row[left..][..cols]);
        Self { rows, cols, given: given.copied().collect(), ..*self }
    }

    /// The givens, and random colours elsewhere.
    pub fn random_coloring(&self, rng: &mut fastrand::Rng) -> Vec<Color> {
        self.given.iter().map(|given| given.unwrap_or_else(|| rng.u8(..self.colors as Color))).collect()
    }

    pub fn is_nearly_square(&self) -> bool {
        self.rows.abs_diff(self.cols) <= self.rows.max(self.cols) / 6
    }

    pub fn is_blank(&self) -> bool {
        self.givens().next().is_none()
    }

    /// The given cells and their colours.
    pub fn givens(&self) -> impl Iterator<Item = (usize, Color)> + Clone {
        self.given.iter().enumerate().filter_map(|(cell, given)| Some((cell, (*given)?)))
    }

    /// The corners of the shape that has this top left one, and sides this many cells apart.
    pub fn corners(&self, cell: usize, height: usize, width: usize) -> [usize; 4] {
        [cell, cell + width, cell + height * self.cols, cell + height * self.cols + width]
    }

    /// The corners of every shape.
    pub fn shapes(&self) -> impl Iterator<Item = [usize; 4]> {
        (0..self.cells()).flat_map(|cell| self.shapes_from(cell))
    }

    /// The corners of every shape that has this top left one.
    fn shapes_from(&self, cell: usize) -> impl Iterator<Item = [usize; 4]> {
        let (below, beside) = (self.rows - cell / self.cols, self.cols - cell % self.cols);
        let heights = 1..if self.shape == Shape::Square { below.min(beside) } else { below };
        heights.flat_map(move |height| {
            let widths = if self.shape == Shape::Square { height..height + 1 } else { 1..beside };
            widths.map(move |width| self.corners(cell, height, width))
        })
    }

    /// How many shapes there are.
    pub fn shape_count(&self) -> u64 {
        let (rows, cols) = (self.rows as u64, self.cols as u64);
        match self.shape {
            Shape::Square => (1..rows.min(cols)).map(|side| (rows - side) * (cols - side)).sum(),
            Shape::Rectangle => rows * (rows - 1) / 2 * (cols * (cols - 1) / 2),
        }
    }
}
