//! Grids as text: a symbol for each cell, and `.` for an open one.

use itertools::Itertools;
use serde::Deserialize;

use super::grid::{Color, Grid, SYMBOLS};
use crate::puzzle::tokens::characters;
use crate::puzzle::{Claim, Detail, InputError, OPEN, Row, Source, Table};
use crate::search::Value;

/// The most rows, and the most columns.
pub(super) const MAX_SIDE: usize = 1000;

pub(super) const SYMBOL_HELP: &str = "write X or O, then A, B, C and so on for further colours, and . for an open cell";

/// One cell as written: its colour, unless it is open.
pub(super) type Mark = Option<Color>;

/// A colour's symbol, or `?` if there is no such colour.
pub(super) fn symbol(color: Value) -> char {
    usize::try_from(color).ok().and_then(|color| SYMBOLS.get(color)).map_or('?', |&symbol| symbol.into())
}

/// A row as the `given` field has it.
pub(super) fn spell(row: &[Mark]) -> String {
    row.iter().map(|mark| mark.map_or('.', |color| symbol(color.into()))).collect()
}

fn mark(cell: &str) -> Option<Mark> {
    match cell {
        "" | "." | "_" | "·" => Some(None),
        _ => {
            SYMBOLS.chunks(1).position(|symbol| symbol.eq_ignore_ascii_case(cell.as_bytes())).map(|c| Some(c as Color))
        }
    }
}

fn read_cells<'a>(source: &Source, cells: impl Iterator<Item = &'a str>) -> Result<Vec<Mark>, InputError> {
    let read = |(col, cell): (usize, &str)| {
        if col == MAX_SIDE {
            return Err(source.error_on(cell, format!("this row is longer than the limit of {MAX_SIDE} cells")));
        }
        mark(cell).ok_or_else(|| {
            source.error_on(cell, format!("`{}` is not a symbol", cell.escape_debug())).help(SYMBOL_HELP)
        })
    };
    cells.enumerate().map(read).collect()
}

/// Reads one row, which is a slice of the source.
pub(super) fn read_row(source: &Source, row: &str) -> Result<Vec<Mark>, InputError> {
    read_cells(source, characters(row))
}

/// What a grid is written for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Givens,
    Answer,
}

/// Reads a grid whose rows are all of one length, each with the text that it came from.
pub(super) fn read_grid(source: &Source, purpose: Purpose) -> Result<Vec<(&str, Vec<Mark>)>, InputError> {
    let mut table = Table::of_symbols(source, Table::lines(source.text()).filter_map(|line| line.split('#').next()))?;
    if let Some(row) = table.rows.get(2 * MAX_SIDE) {
        return Err(too_many_rows(source, row));
    }
    let lines = table.rows.len();
    drop_titles(&mut table);
    let has_title = table.rows.len() < lines;
    let spells_open_cells = table.rows.iter().flat_map(|row| &row.cells).any(|cell| ["_", ".", "·"].contains(cell));
    if purpose == Purpose::Answer || spells_open_cells {
        table.trim_padding();
    }
    if let Some(row) = table.rows.get(MAX_SIDE) {
        return Err(too_many_rows(source, row));
    }
    if let Some(top) =
        table.rows.first().filter(|top| has_title && top.is_empty() && top.cells.len() != table.rows.len())
    {
        let error = source.error_on(top.line, "under a title, this empty row may be a gap or a row of open cells");
        return Err(error.help("remove it, or put . in one of its cells"));
    }
    let read = |row: &Row<'_>| read_cells(source, row.cells.iter().copied());
    let marks: Vec<_> = table.rows.iter().map(read).try_collect()?;
    if purpose == Purpose::Givens {
        refuse_labels(source, &table, &marks)?;
    }
    let same_length = "give each row the same length, with . for an open cell";
    if table.width(source).map_err(|error| error.help(same_length))? == 0 {
        return Err(source.error(0..1, "there is no grid here").help("write a row a line, or XO/OO on one line"));
    }
    let rows = table.rows.iter().map(|row| row.line).zip(marks).collect_vec();
    refuse_several_grids(source, &rows)?;
    Ok(rows)
}

fn too_many_rows(source: &Source, row: &Row) -> InputError {
    source.error_on(row.line, format!("this grid has more than the limit of {MAX_SIDE} rows"))
}

/// Blank lines mean nothing, unless they cut the rows into squares: that may as well be a file of several grids.
fn refuse_several_grids(source: &Source, rows: &[(&str, Vec<Mark>)]) -> Result<(), InputError> {
    let between = |above: &str, below: &str| &source.text()[source.span_of(above).end..source.span_of(below).start];
    let blocks = rows.chunk_by(|above, below| between(above.0, below.0).matches('\n').count() < 2).collect_vec();
    let side = rows[0].1.len();
    if side == 1 || blocks.len() == 1 || blocks.iter().any(|block| block.len() != side) {
        return Ok(());
    }
    let error = source.error_on(blocks[1][0].0, "after the blank line, this may be a second grid or more of the first");
    Err(error.help("keep one grid in a file, with no blank line inside it"))
}

/// Every letter is a colour's symbol, so a line of letters is a title only if it is capitalised or far from the width.
fn drop_titles(table: &mut Table) {
    let Some(last) = table.rows.last() else { return };
    let width = last.cells.len();
    let mixes_cases = |line: &str| line.contains(char::is_uppercase) && line.contains(char::is_lowercase);
    let is_all_symbols = |row: &Row| row.cells.iter().all(|cell| mark(cell).is_some());
    let below = table.rows[1..].iter().filter(|row| row.cells.len() == width && is_all_symbols(row));
    let used = below.flat_map(|row| &row.cells).filter_map(|cell| mark(cell)).chain([None, Some(0), Some(1)]);
    let used = used.unique().collect_vec();
    let is_data = |c: char| mark(c.encode_utf8(&mut [0; 4])).is_some_and(|mark| used.contains(&mark));
    let has_one_case = !mixes_cases(last.line);
    let is_capitalised = |row: &Row| {
        let is_word = |word: &str| mixes_cases(word) && !word.contains(['.', '_']) && !word.chars().all(is_data);
        has_one_case && row.line.split(|c: char| c.is_whitespace() || ",;".contains(c)).any(is_word)
    };
    if is_capitalised(&table.rows[0]) {
        table.rows.remove(0);
    }
    let mut titles = table.take_titles(is_data);
    titles.retain(|row| is_all_symbols(row) && !is_capitalised(row) && row.cells.len().abs_diff(width) <= 1);
    table.rows.splice(..0, titles);
}

/// Headings such as `a b c d`, along an edge of a grid in a file, would pass for givens of new colours.
fn refuse_labels(source: &Source, table: &Table, marks: &[Vec<Mark>]) -> Result<(), InputError> {
    let [top, .., bottom] = &table.rows[..] else { return Ok(()) };
    if !source.text().trim().contains('\n') {
        return Ok(());
    }
    let uses = marks.iter().flatten().counts();
    let are_labels = |edge: &[Mark]| {
        let own = edge.iter().counts();
        let foreign = edge.iter().filter(|&mark| *mark > Some(1) && own[mark] == uses[mark]).count();
        foreign > 1 && 2 * foreign > edge.len()
    };
    let left = marks.iter().map(|row| row[0]).collect_vec();
    let edges = [(&marks[0], top.line, "line"), (&marks[marks.len() - 1], bottom.line, "line")];
    match edges.into_iter().chain([(&left, bottom.cells[0], "column")]).find(|(edge, ..)| are_labels(edge)) {
        Some((_, place, edge)) => Err(source
            .error_on(place, format!("this {edge} may be labels, or givens of colours that occur nowhere else"))
            .help("remove labels or put # before them; if these are givens, write the grid on one line with / between rows")),
        None => Ok(()),
    }
}

/// The rows of an answer, in a source of their own if it is JSON.
pub(super) fn answer_source(claim: &Claim) -> Result<Source, InputError> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Solution {
        grid: Vec<Written>,
    }
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "a row is text, or a list of symbols with null for an open cell")]
    enum Written {
        Text(String),
        Cells(Vec<Option<char>>),
    }
    let text = |row| match row {
        Written::Text(text) => text,
        Written::Cells(cells) => cells.into_iter().map(|cell| cell.unwrap_or('.')).collect(),
    };
    let rows = |solution: Solution| Source::new("grid", solution.grid.into_iter().map(text).join("\n"));
    Ok(claim.json()?.map_or_else(|| claim.source().clone(), rows))
}

pub(super) fn read_answer(grid: &Grid, claim: &Claim) -> Result<Vec<Value>, InputError> {
    let source = answer_source(claim)?;
    let rows = read_grid(&source, Purpose::Answer)?;
    let size = (rows.len(), rows[0].1.len());
    if size != (grid.rows, grid.cols) && size != (1, grid.cells()) {
        let message = format!("this grid is {}×{}, and the puzzle's is {}×{}", size.0, size.1, grid.rows, grid.cols);
        return Err(source.error_on(rows[0].0, message));
    }
    Ok(rows.iter().flat_map(|(_, row)| row).map(|mark| mark.map_or(OPEN, Value::from)).collect())
}

/// Writes a row a line with spaces between the cells, or in brief `XO/OO`.
pub(super) fn write(answer: &[Value], cols: usize, detail: Detail, out: &mut String) {
    for row in answer.chunks(cols) {
        let symbols = row.iter().map(|&color| symbol(color));
        match detail {
            Detail::Brief => out.extend(symbols.chain(['/'])),
            Detail::Full => out.extend(Itertools::intersperse(symbols, ' ').chain(['\n'])),
        }
    }
    out.pop();
    out.push('\n');
}

/// Written directly, since symbols need no escaping and a listing has millions of these.
pub(super) fn write_json(answer: &[Value], cols: usize, out: &mut Vec<u8>) {
    out.extend_from_slice(br#"{"grid":["#);
    for row in answer.chunks(cols) {
        out.push(b'"');
        out.extend(row.iter().map(|&color| symbol(color) as u8));
        out.extend_from_slice(b"\",");
    }
    out.pop();
    out.extend_from_slice(b"]}");
}
