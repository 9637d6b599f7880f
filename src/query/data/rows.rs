//! From lines of text to the rows of one grid, with or without spaces.

use std::fmt;
use std::ops::Range;

use itertools::Itertools;

use super::alphabet::{Alphabet, whole_number};
use super::layout::Grid;
use crate::puzzle::tokens::{characters, is_separator};
use crate::puzzle::{InputError, Row, Separator, Source, Table};

pub const NO_SQUARE: &str = "this line does not have 81 cells";
pub const NO_CELLS: &str = "this grid has no cells";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub rows: usize,
    pub columns: usize,
}

impl Size {
    /// Reads `9 9` or `9x9`, and the numbers that follow it. With blanks before or between them, they are clues.
    pub fn read<'a>(row: &Row<'a>) -> Option<(Self, Vec<&'a str>)> {
        let line = Some(row.line).filter(|_| !row.cells[..filled(row)].contains(&""))?;
        let mut words = line.split(|c| is_separator(c) || matches!(c, 'x' | '×' | '"')).filter(|word| !word.is_empty());
        let mut side = || whole_number(words.next()?)?.try_into().ok().filter(|&side: &u32| side > 0);
        let size = Self { rows: side()? as usize, columns: side()? as usize };
        words.map(|word| whole_number(word).map(|_| word)).collect::<Option<_>>().map(|numbers| (size, numbers))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} by {}", self.rows, self.columns)
    }
}

/// Cuts lines into cells. Where a cell may be a pair, a comma parts cells only if pairs are written in another way.
pub fn cut<'a>(source: &Source, lines: Vec<&'a str>, has_pairs: bool) -> Result<Vec<Row<'a>>, InputError> {
    let has = |marks: &[char]| lines.iter().any(|line| line.trim().contains(marks));
    let table = match ['\t', ';'].into_iter().find(|&mark| has_pairs && has(&[mark])) {
        Some(mark) => Table::split(source, lines, Separator::Mark(mark)),
        None if has_pairs && !has(&['"', '\\']) => Table::split(source, lines, Separator::Blanks),
        None => Table::read(source, lines),
    };
    Ok(table?.rows)
}

/// The rows of a param's value, which may end with `/`.
pub fn of_value<'a>(source: &'a Source, grid: &Grid) -> Result<Vec<Row<'a>>, InputError> {
    let text = source.text().trim_matches([' ', '\n']);
    let square = matches!(grid.alphabet, Alphabet::Square).then(|| square_on_line(text)).flatten();
    let rows = square.filter(|_| !text.contains(['/', '\n']));
    rows.map_or_else(|| cut(source, text.split(['/', '\n']).collect(), false), Ok)
}

/// The rows of a Sudoku that is all on one line. What follows it, such as a rating or the solution, is left out.
pub fn square_on_line(line: &str) -> Option<Vec<Row<'_>>> {
    /// Four, nine, sixteen and twenty-five rows.
    const AREAS: [usize; 4] = [16, 81, 256, 625];
    let words = line.split(|c| is_separator(c) || matches!(c, '"' | ':')).filter(|word| !word.is_empty());
    let cells = match words.clone().find(|word| word.is_ascii() && AREAS.contains(&word.len())) {
        Some(word) => (0..word.len()).map(|at| &word[at..=at]).collect_vec(),
        None => Some(words.collect_vec()).filter(|cells| AREAS.contains(&cells.len()))?,
    };
    Some(cells.chunks(cells.len().isqrt()).map(|cells| Row { line, cells: cells.to_vec() }).collect())
}

/// A row as one cell to a character.
pub fn unspaced<'a>(row: &Row<'a>) -> Vec<&'a str> {
    characters(row.line).collect()
}

/// Whether the rows have a cell for each character, in a grid whose width may be known.
pub fn is_unspaced(rows: &[Row], width: Option<usize>) -> bool {
    let most = |test: &dyn Fn(&Row) -> bool| 2 * rows.iter().filter(|row| test(row)).count() > rows.len();
    match width {
        Some(width) if most(&|row| row.cells.len() == width) => false,
        Some(width) if most(&|row| unspaced(row).len() == width) => true,
        _ => most(&|row| filled(row) == 1 && row.cells.len() <= 2),
    }
}

/// Gives all rows the same number of cells, which it returns.
pub fn fit(source: &Source, rows: &mut [Row], grid: &Grid, stated: Option<usize>) -> Result<usize, InputError> {
    let expected = stated.or(matches!(grid.alphabet, Alphabet::Square).then_some(rows.len()));
    if !grid.is_paired() && is_unspaced(rows, expected) {
        rows.iter_mut().for_each(|row| row.cells = unspaced(row));
    }
    // Each row of a square may end with a separator.
    let is_closed = |side: &usize| rows.iter().all(|row| row.cells.get(*side..) == Some(&[""]));
    let stated = stated.or(expected.filter(is_closed));
    let lengths = rows.iter().map(|row| row.cells.len()).counts();
    let usual = rows.iter().rev().map(|row| row.cells.len()).max_by_key(|length| lengths[length]);
    let width =
        stated.or(usual).filter(|&width| width > 0).ok_or_else(|| source.error(span(source, rows), NO_CELLS))?;
    for row in rows {
        while row.cells.len() > width && row.cells.last() == Some(&"") {
            row.cells.pop();
        }
        if row.cells.len() != width {
            let error = source.error_on(row.line, ragged(row.cells.len(), width));
            return Err(error.help("give each row the same length, with `.` for a blank cell"));
        }
    }
    Ok(width)
}

pub fn ragged(length: usize, width: usize) -> String {
    format!("this row's length is {length}, and the grid's width is {width}")
}

/// How many cells of a row are not empty.
pub fn filled(row: &Row) -> usize {
    row.cells.iter().filter(|cell| !cell.is_empty()).count()
}

/// Where the rows are in their source.
pub fn span(source: &Source, rows: &[Row]) -> Range<usize> {
    let ends = rows.first().zip(rows.last());
    ends.map_or(0..0, |(first, last)| source.span_of(first.line).start..source.span_of(last.line).end)
}
