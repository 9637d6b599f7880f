//! The turns, reflections and changes of colour that keep the givens.

use itertools::{Itertools, iproduct};

use super::grid::{Color, Grid, Shape};
use crate::model::Symmetries;

/// A turn or reflection, together with a renaming of the colours.
#[derive(Clone, Debug)]
pub(super) struct Motion {
    rows: usize,
    cols: usize,
    transpose: bool,
    flip_rows: bool,
    flip_cols: bool,
    /// What each colour becomes.
    pub recolor: Vec<Color>,
}

impl Motion {
    /// Where a cell goes.
    pub fn cell(&self, cell: usize) -> usize {
        let (row, col) = (cell / self.cols, cell % self.cols);
        let (row, col) = if self.transpose { (col, row) } else { (row, col) };
        let row = if self.flip_rows { self.rows - 1 - row } else { row };
        let col = if self.flip_cols { self.cols - 1 - col } else { col };
        row * self.cols + col
    }

    /// This motion with the renaming under which it keeps the givens, if there is one.
    fn keeping(mut self, grid: &Grid) -> Option<Self> {
        let mut renamed = vec![None; grid.colors];
        for (cell, color) in grid.givens() {
            let image = grid.given[self.cell(cell)]?;
            if *renamed[usize::from(color)].get_or_insert(image) != image {
                return None;
            }
        }
        // The givens map onto themselves, so every given colour is an image and the renaming is one to one.
        self.recolor = (0..).zip(renamed).map(|(color, image)| image.unwrap_or(color)).collect();
        Some(self)
    }

    fn moves_cells(&self) -> bool {
        self.transpose || self.flip_rows || self.flip_cols
    }
}

/// The turns and reflections that keep the givens, the identity first. They leave the other colours alone.
pub(super) fn motions(grid: &Grid) -> Vec<Motion> {
    let &Grid { rows, cols, .. } = grid;
    iproduct!([false, true], [false, true], [false, true])
        .filter(|&(transpose, ..)| !transpose || rows == cols)
        .map(|(transpose, flip_rows, flip_cols)| Motion {
            rows,
            cols,
            transpose,
            flip_rows,
            flip_cols,
            recolor: vec![],
        })
        .filter_map(|motion| motion.keeping(grid))
        .collect()
}

/// The colours that no given has, which can be renamed at will.
fn unused_colors(grid: &Grid) -> Vec<Color> {
    (0..grid.colors as Color).filter(|&color| !grid.given.contains(&Some(color))).collect()
}

/// For rectangles, the exchanges of neighbouring rows or columns that keep the givens.
///
/// Those do not count as symmetries of a grid, but they keep its verdict and its faults all the same.
pub(super) fn line_exchanges(grid: &Grid) -> Symmetries {
    let mut group = Symmetries::default();
    if grid.shape == Shape::Rectangle {
        for (lines, stride) in [(grid.rows, grid.cols), (grid.cols, 1)] {
            for line in 1..lines {
                let exchange = move |cell: usize| match cell / stride % lines {
                    own if own == line => cell - stride,
                    own if own + 1 == line => cell + stride,
                    _ => cell,
                };
                if grid.givens().all(|(cell, color)| grid.given[exchange(cell)] == Some(color)) {
                    group.add(move |(cell, color)| (exchange(cell), color));
                }
            }
        }
    }
    group
}

/// The group, by its generators.
pub(super) fn group(grid: &Grid) -> Symmetries {
    let motions = motions(grid);
    let swaps = unused_colors(grid).into_iter().array_windows().map(|[first, second]| {
        let mut swap = motions[0].clone();
        swap.recolor.swap(first.into(), second.into());
        swap
    });
    let mut group = Symmetries::default();
    for motion in motions.iter().filter(|motion| motion.moves_cells()).cloned().chain(swaps) {
        group.add(move |(cell, color)| (motion.cell(cell), motion.recolor[color as usize].into()));
    }
    group
}
