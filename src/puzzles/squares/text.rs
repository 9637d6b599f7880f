//! Grids as text: a symbol for each cell, and `.` for an open one.

use itertools::Itertools;
use serde::Deserialize;

use super::grid::{Color, Grid, SYMBOLS};
use crate::puzzle::{Claim, Detail, InputError, Source};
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

fn mark(written: char) -> Option<Mark> {
    match written {
        '.' | '_' | '·' => Some(None),
        _ => SYMBOLS
            .iter()
            .position(|&symbol| char::from(symbol) == written.to_ascii_uppercase())
            .map(|c| Some(c as Color)),
    }
}

fn is_spacing(written: char) -> bool {
    written.is_whitespace() || ",;|\"'[](){}".contains(written)
}

fn marks(row: &str) -> impl Iterator<Item = Option<Mark>> {
    row.chars().filter(|&written| !is_spacing(written)).map(mark)
}

/// Reads one row, which is a slice of the source.
pub(super) fn read_row(source: &Source, row: &str) -> Result<Vec<Mark>, InputError> {
    let start = source.span_of(row).start;
    let written = row.char_indices().filter(|&(_, written)| !is_spacing(written));
    let read = written.enumerate().map(|(col, (at, written))| {
        let here = |message| source.error(start + at..start + at + written.len_utf8(), message);
        if col == MAX_SIDE {
            return Err(here(format!("this row is longer than the limit of {MAX_SIDE} cells")));
        }
        mark(written).ok_or_else(|| here(format!("`{}` is not a symbol", written.escape_debug())).help(SYMBOL_HELP))
    });
    read.collect()
}

/// Reads a grid whose rows are all of one length, each with the text that it came from.
pub(super) fn read_grid(source: &Source) -> Result<Vec<(&str, Vec<Mark>)>, InputError> {
    let mut rows: Vec<(&str, Vec<Mark>)> = Vec::new();
    for text in row_texts(source.text()) {
        let row = read_row(source, text)?;
        if rows.len() == MAX_SIDE {
            return Err(source.error_on(text, format!("this grid has more than the limit of {MAX_SIDE} rows")));
        }
        if let Some((_, first)) = rows.first().filter(|(_, first)| first.len() != row.len()) {
            let message = format!("this row's length is {}, and the first row's is {}", row.len(), first.len());
            return Err(source.error_on(text, message).help("give each row the same length, with . for an open cell"));
        }
        rows.push((text, row));
    }
    if rows.is_empty() {
        return Err(source.error(0..1, "there is no grid here").help("write a row a line, or XO/OO on one line"));
    }
    refuse_several_grids(source, &rows)?;
    Ok(rows)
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

/// Cuts a grid into rows. They end at line breaks, and also at `/` and closing brackets.
fn row_texts(text: &str) -> Vec<&str> {
    let has_marks = |part: &&str| marks(part).next().is_some();
    // Reading stops a little past the limit, which is enough to report it.
    let most = MAX_SIDE + 10;
    let lines = text.lines().filter_map(|line| line.split('#').next()).filter(has_marks).take(most).collect_vec();
    let lines = &lines[usize::from(has_title(&lines))..];
    let rows =
        lines.iter().flat_map(|line| line.split(['/', ']', ')', '}'])).filter(has_marks).take(most).collect_vec();
    let [line] = rows[..] else { return rows };
    // On a single line, semicolons may end the rows, and `XO OO` or `["XO", "OO"]` is a word for each row.
    let cuts: [fn(char) -> bool; 2] = [|written| written == ';', is_spacing];
    let mut readings = cuts.into_iter().map(|cut| line.split(cut).filter(has_marks).take(most).collect_vec());
    readings.find(|parts| parts.len() > 1 && marks(parts[0]).nth(1).is_some()).unwrap_or(rows)
}

/// Whether the first line is words. A row with a slip in it is not, since dropping that would change the grid.
fn has_title(lines: &[&str]) -> bool {
    let [first, rest @ ..] = lines else { return false };
    let Some(second) = rest.first() else { return false };
    let sample = |line| marks(line).take(MAX_SIDE + 1);
    let used_below = rest.iter().flat_map(|line| sample(line).flatten().flatten()).max().unwrap_or(0).max(1);
    let mixes_cases = |line: &&str| line.contains(char::is_uppercase) && line.contains(char::is_lowercase);
    let is_capitalised = mixes_cases(first) && !rest.iter().any(mixes_cases) && !first.contains(['.', '_']);
    let first = sample(first).collect_vec();
    let within =
        |highest: usize| first.iter().flatten().filter(|mark| usize::from(mark.unwrap_or(0)) <= highest).count();
    let mostly_foreign = 2 * within(used_below.into()) < first.len();
    let just_adds_colors = within(usize::from(used_below) + first.iter().unique().count()) == first.len();
    let is_a_word = is_capitalised && within(used_below.into()) < first.len();
    is_a_word || (mostly_foreign && !(just_adds_colors && first.len() == sample(second).count()))
}

/// The rows of an answer, in a source of their own if it is JSON.
pub(super) fn answer_source(claim: &Claim) -> Result<Source, InputError> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Solution {
        grid: Vec<String>,
    }
    let rows = |solution: Solution| Source::new("grid", solution.grid.join("\n"));
    Ok(claim.json()?.map_or_else(|| claim.source().clone(), rows))
}

pub(super) fn read_answer(grid: &Grid, claim: &Claim) -> Result<Vec<Value>, InputError> {
    let source = answer_source(claim)?;
    let rows = read_grid(&source)?;
    let size = (rows.len(), rows[0].1.len());
    if size != (grid.rows, grid.cols) && size != (1, grid.cells()) {
        let message = format!("this grid is {}×{}, and the puzzle's is {}×{}", size.0, size.1, grid.rows, grid.cols);
        return Err(source.error_on(rows[0].0, message));
    }
    let colors = rows.iter().flat_map(|(text, row)| row.iter().map(move |mark| (text, mark)));
    let open = |text| source.error_on(text, "this row has an open cell").help("an answer has a symbol in every cell");
    colors.map(|(text, mark)| mark.map(Value::from).ok_or_else(|| open(text))).collect()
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
