//! The rule itself, read off the grid two rows at a time.

use itertools::{Itertools, izip};

use super::grid::{Grid, SYMBOLS, Shape};
use super::text::symbol;
use crate::puzzle::Fault;
use crate::search::Value;

/// A shape whose corners are equal, by the rows and columns of its sides, from 0.
#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    pub top: usize,
    pub bottom: usize,
    pub left: usize,
    pub right: usize,
}

/// Requires the grid's size, its colours and its givens.
pub(super) fn fits(grid: &Grid, answer: &[Value]) -> Result<(), Fault> {
    if answer.len() != grid.cells() {
        return Err(Fault(format!("the grid has {} cells, not {}", grid.cells(), answer.len())));
    }
    for (cell, (&color, given)) in answer.iter().zip(&grid.given).enumerate() {
        let wanted = match *given {
            Some(given) if color != Value::from(given) => format!("{} is given", symbol(given.into())),
            None if !(0..grid.colors as Value).contains(&color) => {
                format!("the symbols are {}", (0..grid.colors as Value).map(symbol).join(", "))
            }
            _ => continue,
        };
        let (row, col) = (cell / grid.cols + 1, cell % grid.cols + 1);
        return Err(Fault(format!("row {row}, column {col} has {}, but {wanted}", symbol(color))));
    }
    Ok(())
}

/// Names the first single-symbol shape of an answer that [`fits`].
pub(super) fn has_no_fault(grid: &Grid, answer: &[Value]) -> Result<(), Fault> {
    let count = count_faults(grid, answer);
    let Some(frame) = (count > 0).then(|| faults(grid, answer).next()).flatten() else { return Ok(()) };
    let others = if count > 1 { format!(" (one of {})", grid.shape.counted(count)) } else { String::new() };
    Err(Fault(describe(grid, answer, frame) + &others))
}

/// A single-symbol shape in words.
pub(super) fn describe(grid: &Grid, answer: &[Value], Frame { top, bottom, left, right }: Frame) -> String {
    let (shape, color) = (grid.shape.name(), symbol(answer[top * grid.cols + left]));
    let sides = format!("rows {} and {}, columns {} and {}", top + 1, bottom + 1, left + 1, right + 1);
    format!("the {shape} on {sides} has {color} on all four corners")
}

/// Every single-symbol shape.
pub(super) fn faults<'a>(grid: &'a Grid, answer: &'a [Value]) -> impl Iterator<Item = Frame> + 'a {
    let at = |row: usize, col: usize| answer[row * grid.cols + col];
    (0..grid.rows).array_combinations().flat_map(move |[top, bottom]| {
        (0..grid.cols).filter(move |&left| at(top, left) == at(bottom, left)).flat_map(move |left| {
            let far = left + (bottom - top);
            let rights = if grid.shape == Shape::Square { far..grid.cols.min(far + 1) } else { left + 1..grid.cols };
            rights
                .filter(move |&right| at(top, right) == at(top, left) && at(bottom, right) == at(top, left))
                .map(move |right| Frame { top, bottom, left, right })
        })
    })
}

/// How many [`faults`] there are, without visiting each: a large grid has billions.
pub(super) fn count_faults(grid: &Grid, answer: &[Value]) -> u64 {
    let row = |row: usize| &answer[row * grid.cols..][..grid.cols];
    let reach = if grid.shape == Shape::Square { grid.cols } else { grid.rows };
    let mut count = 0;
    for height in 1..reach.min(grid.rows) {
        for top in 0..grid.rows - height {
            count += match grid.shape {
                Shape::Square => squares_between(row(top), row(top + height), height),
                Shape::Rectangle => rectangles_between(row(top), row(top + height)),
            };
        }
    }
    count
}

fn squares_between(top: &[Value], bottom: &[Value], side: usize) -> u64 {
    izip!(top, bottom, &top[side..], &bottom[side..])
        .map(|(a, b, c, d)| u64::from((a ^ b) | (a ^ c) | (a ^ d) == 0))
        .sum()
}

/// A column in which the two rows agree makes a rectangle with each earlier such column of its colour.
fn rectangles_between(top: &[Value], bottom: &[Value]) -> u64 {
    let mut agreeing = [0; SYMBOLS.len()];
    let mut count = 0;
    for (&above, &below) in top.iter().zip(bottom) {
        let (earlier, agree) = (&mut agreeing[above as usize], u64::from(above == below));
        count += agree * *earlier;
        *earlier += agree;
    }
    count
}
