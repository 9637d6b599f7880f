//! Values from a file whose layout nothing declares: JSON, CSV, or grids of text.

use itertools::Itertools;
use serde_json::Value as Json;

use super::alphabet::{BLANKS, whole_number};
use super::rows::{self, Size, filled};
use crate::puzzle::{InputError, Row, Source, Table, json};

/// What a value is known to be, which settles how a single row or column is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Single,
    List,
    Table,
    Unknown,
}

/// A value, or its fault, and the text that it was read from.
pub type Found<'a> = (Result<Json, InputError>, &'a str);

/// Whether the text is meant as JSON.
pub fn is_json(text: &str) -> bool {
    let text = text.trim_start();
    text.starts_with(['[', '{']) && !text.starts_with("[Puzzle]")
}

/// Each value in a file. Blank lines part the tables.
pub fn values(source: &Source, shape: Shape) -> Result<Vec<Found<'_>>, InputError> {
    let text = source.text();
    let lines = || text.lines().map(str::trim).filter(|line| !line.is_empty());
    if is_json(text) || serde_json::from_str::<String>(text).is_ok() {
        return json_values(source, shape);
    }
    if shape == Shape::Single {
        return Ok(lines().map(|line| (cell(source, line), line)).collect());
    }
    let is_sudoku = |line: &str| line.len() == 81 && line.chars().all(is_digit_or_blank);
    if shape != Shape::List && lines().any(is_sudoku) {
        let read = |line| match rows::square_on_line(line) {
            Some(rows) => table(source, &rows, shape),
            None => Err(source.error_on(line, rows::NO_SQUARE)),
        };
        let data = lines().filter(|line| 2 * line.matches(is_digit_or_blank).count() > line.len().min(40));
        return Ok(data.map(|line| (read(line), line)).collect());
    }
    let blocks = Table::blocks(text).into_iter().filter(|block| !block.lines().all(is_comment));
    let mut blocks =
        blocks.map(|block| Ok((Table::read(source, block.lines())?, block))).collect::<Result<Vec<_>, _>>()?;
    // A title may stand apart from what it names.
    if blocks.iter().any(|(table, _)| table.rows.len() > 1) {
        blocks.retain(|(table, block)| table.rows.len() > 1 || !has_word(block));
    }
    Ok(blocks.into_iter().map(|(table, text)| (block(source, table, shape), text)).collect())
}

fn json_values(source: &Source, shape: Shape) -> Result<Vec<Found<'_>>, InputError> {
    let found = json::values(source)?.into_iter().map(|value| (json::parse(source, value), value)).collect_vec();
    let is_row = |(value, _): &Found| matches!(value, Ok(Json::Array(row)) if !row.iter().any(Json::is_array));
    if shape == Shape::Table && found.len() > 1 && found.iter().all(is_row) {
        return Ok(vec![(found.into_iter().map(|(row, _)| row).collect(), source.text())]);
    }
    Ok(found)
}

fn block(source: &Source, mut read: Table, shape: Shape) -> Result<Json, InputError> {
    read.rows.retain(|row| !is_comment(row.line));
    read.rows.drain(..headings(&read.rows));
    read.trim_padding();
    refuse_total(source, &read.rows)?;
    let mut rows = read.rows;
    if let Some((first, rest)) = rows.split_first()
        && let Some((size, numbers)) = Size::read(first)
        && numbers.is_empty()
        && (size.rows, true) == (rest.len(), size.columns > 2)
        && [rest[0].cells.len(), rows::unspaced(&rest[0]).len()].contains(&size.columns)
    {
        rows.remove(0);
    }
    if is_unspaced(&rows, shape) {
        rows.iter_mut().for_each(|row| row.cells = rows::unspaced(row));
    }
    // Lists may differ in length, but one odd row in a grid is a slip.
    let lengths = rows.iter().map(|row| row.cells.len()).counts();
    let (width, usual) = lengths.into_iter().max_by_key(|&(length, rows)| (rows, length)).unwrap_or_default();
    let has_blanks = rows.iter().flat_map(|row| &row.cells).any(|cell| BLANKS[1..].contains(cell));
    if let Some(odd) = rows.iter().find(|row| row.cells.len() != width)
        && (has_blanks || usual + 1 == rows.len() && width.min(usual) > 2)
    {
        let error = source.error_on(odd.line, rows::ragged(odd.cells.len(), width));
        return Err(error.help("give each row the same length, or write lists of different lengths as JSON"));
    }
    table(source, &rows, shape)
}

/// A spreadsheet's last row may add up the others, and would pass for one more of them.
pub fn refuse_total(source: &Source, rows: &[Row]) -> Result<(), InputError> {
    let is_label = |cell: &&str| ["total", "totals", "sum"].iter().any(|word| cell.eq_ignore_ascii_case(word));
    match rows.last().filter(|row| row.cells.first().is_some_and(is_label)) {
        Some(row) if row.cells.iter().any(|cell| whole_number(cell).is_some()) => {
            Err(source.error_on(row.line, "this looks like a row of totals").help("remove it, or give it another name"))
        }
        _ => Ok(()),
    }
}

/// One word among numbers, such as `n/a` or a unit, is a slip. A single character may be a grid's symbol.
pub fn refuse_stray<'a>(source: &Source, cells: impl Iterator<Item = &'a str>) -> Result<(), InputError> {
    let (numbers, others): (Vec<_>, Vec<_>) = cells.partition(|cell| whole_number(cell).is_some());
    match others.into_iter().filter(|cell| !BLANKS.contains(cell)).exactly_one() {
        Ok(stray) if numbers.len() > 1 && stray.len() > 1 => {
            Err(source.error_on(stray, format!("`{stray:.40}` is not a whole number, and the other cells are")))
        }
        _ => Ok(()),
    }
}

/// How many rows at the top are titles, or the names of columns of numbers.
pub fn headings(rows: &[Row]) -> usize {
    let titles = titles(rows);
    let [first, rest @ ..] = &rows[titles..] else { return titles };
    let is_numeric = |column: usize| {
        let mut cells =
            rest.iter().filter_map(|row| row.cells.get(column)).filter(|cell| !BLANKS.contains(cell)).peekable();
        cells.peek().is_some() && cells.all(|cell| whole_number(cell).is_some())
    };
    let is_name = |cell: &&str| cell.starts_with(char::is_alphabetic);
    let names_columns = first.cells.iter().all(is_name)
        && (0..first.cells.len()).any(is_numeric)
        && ((0..first.cells.len()).all(is_numeric) || has_word(first.line));
    titles + usize::from(names_columns)
}

/// How many rows at the top have words, and do not fit the table below them.
pub fn titles(rows: &[Row]) -> usize {
    let Some(last) = rows.iter().rfind(|row| !row.is_empty()) else { return 0 };
    let is_title = |row: &Row| has_word(row.line) && filled(row) != filled(last);
    let above = rows.iter().take_while(|row| is_title(row) || row.is_empty()).count();
    let is_even = rows[above..].iter().map(|row| row.cells.len()).all_equal() && rows.len() > above + 1;
    if is_even || !has_word(last.line) { rows[..above].iter().rposition(is_title).map_or(0, |at| at + 1) } else { 0 }
}

/// Whether the rows have a cell for each character, as opposed to one number or word each.
fn is_unspaced(rows: &[Row], shape: Shape) -> bool {
    /// Fewer rows than this, of as many digits, are more likely a list of numbers.
    const LEAST_SIDE: usize = 5;
    let mut cells = rows.iter().flat_map(|row| &row.cells);
    let is_mixed = |cell: &&str| {
        let has_leading_zero = cell.starts_with('0');
        cell.len() > 1 && cell.chars().all(is_digit_or_blank) && (has_leading_zero || cell.parse::<f64>().is_err())
    };
    if !rows::is_unspaced(rows, None) {
        // Spaces may still set off boxes, as in `53. .7. ...`.
        return cells.any(|cell| cell.contains("..") && is_mixed(cell));
    }
    let is_even = rows.len() > 1 && rows.iter().map(|row| rows::unspaced(row).len()).all_equal();
    let is_square = rows.len() >= LEAST_SIDE && rows::unspaced(&rows[0]).len() == rows.len();
    let is_wordy = is_even && cells.clone().any(|cell| whole_number(cell).is_none() && cell.chars().nth(1).is_some());
    shape == Shape::Table || shape == Shape::Unknown && (cells.any(is_mixed) || is_even && is_square || is_wordy)
}

/// Among numbers, a blank is 0. Among text, it stays as it was written.
fn table(source: &Source, rows: &[Row], shape: Shape) -> Result<Json, InputError> {
    let mut cells = rows.iter().flat_map(|row| &row.cells);
    let is_numeric = cells.clone().all(|cell| BLANKS.contains(cell) || whole_number(cell).is_some());
    if let Some(blank) = cells.clone().find(|cell| is_numeric && BLANKS.contains(cell))
        && cells.any(|cell| *cell == "0")
    {
        let error = source.error_on(blank, "this blank would be read as 0, but the grid has zeros of its own");
        return Err(error.help(r#"say in the query what the cells hold, blank first: read grid(clues, ".", 0..9)"#));
    }
    refuse_stray(source, rows.iter().flat_map(|row| &row.cells).copied())?;
    let read = |text: &&str| match *text {
        blank if is_numeric && BLANKS.contains(&blank) => Ok(0.into()),
        "" => Ok(".".into()),
        text => cell(source, text),
    };
    let is_line = rows.len() == 1 || rows.iter().all(|row| row.cells.len() == 1);
    match rows {
        [row] if row.cells.len() == 1 && shape == Shape::Unknown => read(&row.cells[0]),
        _ if is_line && shape != Shape::Table => rows.iter().flat_map(|row| &row.cells).map(read).collect(),
        _ => rows.iter().map(|row| row.cells.iter().map(read).collect::<Result<Json, _>>()).collect(),
    }
}

/// A number, a truth value or text.
pub fn cell(source: &Source, text: &str) -> Result<Json, InputError> {
    if let Some(number) = whole_number(text) {
        return Ok(number.into());
    }
    let is_fraction = text.contains(|c: char| c.is_ascii_digit()) && text.replace(',', ".").parse::<f64>().is_ok();
    if is_fraction || !text.is_empty() && text.chars().all(char::is_numeric) {
        let error = source.error_on(text, format!("`{text:.40}` is not a whole number within 2^63"));
        return Err(error.help("write it with the digits 0 to 9 alone, in a smaller unit if it has a fraction"));
    }
    Ok(text.to_ascii_lowercase().parse::<bool>().map_or_else(|_| Table::unescaped(text).into(), Json::Bool))
}

fn is_digit_or_blank(c: char) -> bool {
    c.is_ascii_digit() || matches!(c, '.' | '-' | '_')
}

fn is_comment(line: &str) -> bool {
    line.starts_with('#') && has_word(line) || line.starts_with("```")
}

/// Whether there are three letters in a row.
pub fn has_word(line: &str) -> bool {
    line.split(|c: char| !c.is_alphabetic()).any(|word| word.len() > 2)
}
