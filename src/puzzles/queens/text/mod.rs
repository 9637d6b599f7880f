//! Boards and answers as text: a drawing in `.`, `Q` and `#` or in 0 and 1, and a list of columns.

pub(super) mod param;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::board::{Board, Cell};
use crate::puzzle::tokens::{Tokens, below_titles, characters, number_or_open};
use crate::puzzle::{Claim, Detail, InputError, Instance, OPEN, Source, Table};
use crate::search::Value;

/// The longest side of a board that is drawn in a terminal.
const MAX_DRAWN: usize = 60;
/// A drawing starts within this many lines, which leaves room for titles and for empty rows.
const FIRST_LINES: usize = 100;

const LIST_HELP: &str = "give the column of each row's queen, as in 2 4 1 3";

/// The JSON form of an answer.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Solution<Columns> {
    pub queens: Columns,
}

/// Writes the columns on one line, under a drawing if the detail is full and the board fits.
pub(super) fn write(board: &Board, answer: &[Value], detail: Detail, out: &mut String) {
    if detail == Detail::Full && board.size <= MAX_DRAWN {
        for (row, &value) in answer.iter().enumerate() {
            let mut marks = (0..board.size).map(|col| Cell { row, col }).map(|cell| match board.bars(cell) {
                _ if cell.value() == value => 'Q',
                true => '#',
                false => '.',
            });
            *out += &marks.join(" ");
            out.push('\n');
        }
        out.push('\n');
    }
    for &value in answer {
        write_number(value, out);
        out.push(' ');
    }
    out.pop();
    out.push('\n');
}

/// A long list spends much of its time here, on numbers whose length cannot be predicted.
#[inline]
fn write_number(number: Value, out: &mut String) {
    let Ok(small @ ..100) = u8::try_from(number) else { return out.push_str(itoa::Buffer::new().format(number)) };
    out.push(char::from(b'0' + small / 10));
    out.truncate(out.len() - usize::from(small < 10));
    out.push(char::from(b'0' + small % 10));
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    Empty,
    Queen,
    Blocked,
}

/// The symbols that a board is drawn in.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    Signs,
    Bits,
}

impl Style {
    /// The style of the drawing that the text starts with, perhaps under titles.
    fn of(source: &Source) -> Option<Self> {
        let text = source.text();
        let is_in = |style: Self, line: &str| characters(line).all(|cell| cell == "/" || style.mark(cell).is_some());
        let mut lines = text.lines().filter(|line| !line.trim().is_empty()).take(FIRST_LINES);
        // A line of `#` alone may rule off a comment.
        if lines.any(|line| is_in(Self::Signs, line) && characters(line).any(|cell| cell != "#" && cell != "/")) {
            return Some(Self::Signs);
        }
        // A list of columns may start with 1, 10 or 11 too, but does not go on like that.
        let mut rows = Table::lines(below_titles(text)).flat_map(|line| line.split([']', '/']));
        let mut rows = rows.by_ref().filter(|row| characters(row).next().is_some());
        let first = rows.next().filter(|row| is_in(Self::Bits, row))?;
        let width = characters(first).count();
        let others = rows.take(width.min(4) - 1).take_while(|row| is_in(Self::Bits, row)).count();
        (width > 1 && others == width.min(4) - 1).then_some(Self::Bits)
    }

    fn mark(self, cell: &str) -> Option<Mark> {
        match (self, cell) {
            (_, "") | (Self::Signs, "." | "·" | "_" | "-") | (Self::Bits, "0") => Some(Mark::Empty),
            (Self::Signs, "Q" | "q" | "♛" | "♕") | (Self::Bits, "1") => Some(Mark::Queen),
            (Self::Signs, "#" | "X" | "x") => Some(Mark::Blocked),
            _ => None,
        }
    }
}

/// Whether the text starts with a drawing, perhaps under titles.
pub(super) fn has_drawing(source: &Source) -> bool {
    !source.text().contains("letting") && Style::of(source).is_some()
}

/// The rows of the square drawing that the text starts with, and the lines after it.
fn drawing(source: &Source) -> Result<(Vec<Row<'_>>, Vec<&str>), InputError> {
    let style = Style::of(source).unwrap_or(Style::Signs);
    let mut table = Table::of_symbols(source, Table::lines(source.text()))?;
    let marks = |cells: &[&str]| cells.iter().map(|cell| style.mark(cell)).collect::<Option<Vec<_>>>();
    let end = table.rows.iter().rposition(|row| marks(&row.cells).is_some()).map_or(0, |last| last + 1);
    let after = table.rows.drain(end..).map(|row| row.line).collect_vec();
    table.take_titles(|c| style.mark(c.encode_utf8(&mut [0; 4])).is_some());
    let help = "draw a square, with . for an empty cell, Q for a queen and # for a blocked cell";
    if let Some(cell) = table.rows.iter().flat_map(|row| &row.cells).find(|cell| style.mark(cell).is_none()) {
        return Err(source.error_on(cell, format!("`{}` is not a cell of a board", cell.escape_debug())).help(help));
    }
    if table.rows.iter().any(|row| row.cells.len() != table.rows.len()) {
        table.trim_padding();
    }
    let (height, width) = (table.rows.len(), table.width(source)?);
    if height != width {
        let place = after.first().filter(|_| height < width).or(table.rows.last().map(|row| &row.line));
        let message = format!("this board is {width} cells wide, and {height} of its rows can be read");
        return Err(source.error_on(place.unwrap_or(&source.text()), message).help(help));
    }
    Ok((table.rows.iter().filter_map(|row| Some(Row { line: row.line, marks: marks(&row.cells)? })).collect(), after))
}

struct Row<'a> {
    line: &'a str,
    marks: Vec<Mark>,
}

/// Reads an instance from its drawing.
pub(super) fn read_instance(source: &Source) -> Result<Instance, InputError> {
    let (rows, after) = drawing(source)?;
    if let Some(line) = after.first() {
        return Err(source.error_on(line, "this line is not part of the board").help("a file holds one drawing"));
    }
    let cells_with = |wanted: Mark| -> serde_json::Value {
        let cols = |row: usize| rows[row].marks.iter().positions(move |&mark| mark == wanted);
        (0..rows.len()).flat_map(|row| cols(row).map(move |col| Cell { row, col }.numbers())).collect()
    };
    let mut instance = Instance::default();
    instance.set("size", rows.len());
    instance.set("placed", cells_with(Mark::Queen));
    instance.set("blocked", cells_with(Mark::Blocked));
    Ok(instance)
}

/// Reads JSON, a list of columns, a drawing, or a drawing with its list. A row may be left open.
pub(super) fn read_answer(claim: &Claim) -> Result<Vec<Value>, InputError> {
    let source = claim.source();
    let answer = match claim.json::<Solution<Vec<Option<Value>>>>()? {
        Some(solution) => solution.queens.into_iter().map(|col| col.unwrap_or(OPEN)).collect(),
        None if has_drawing(source) => drawn_columns(source)?,
        None if let Some(columns) = paired_columns(source) => columns?,
        None if let Some(columns) = unspaced_columns(source.text().trim()) => columns,
        None => listed_columns(source, [below_titles(source.text().trim_start().trim_start_matches("queens ="))])?,
    };
    let error = |message| source.error_on(source.text().trim(), message);
    if answer.is_empty() {
        return Err(error("the answer is empty").help(LIST_HELP));
    }
    if answer.contains(&0) && answer.iter().all(|col| (0..answer.len() as Value).contains(col)) {
        return Err(error("this answer seems to count its columns from 0").help("they count from 1: add 1 to each"));
    }
    Ok(answer)
}

fn listed_columns<'a>(source: &Source, lines: impl IntoIterator<Item = &'a str>) -> Result<Vec<Value>, InputError> {
    let columns = lines.into_iter().flat_map(Tokens::new).map(|token| number_or_open(source, token));
    columns.try_collect().map_err(|error: InputError| error.help(LIST_HELP))
}

/// Reads cells in brackets, as in `(1, 2), (2, 4)`, if the text is two or more of those.
fn paired_columns(source: &Source) -> Option<Result<Vec<Value>, InputError>> {
    let groups = source.text().split([')', ']', '}']).filter(|group| group.contains(|c: char| c.is_ascii_digit()));
    let cell = |group| listed_columns(source, [group]).ok()?.into_iter().collect_tuple();
    groups.clone().nth(1)?;
    let cells: Vec<(Value, Value)> = groups.map(cell).collect::<Option<_>>()?;
    let (rows, columns): (Vec<_>, Vec<_>) = cells.into_iter().sorted().unzip();
    if rows.iter().copied().eq(1..=rows.len() as Value) {
        return Some(Ok(columns));
    }
    let error =
        source.error_on(source.text().trim(), format!("these cells' rows are not 1 to {}, each once", rows.len()));
    Some(Err(error.help("give each queen as (row, column), counting from 1")))
}

/// Reads `2413`. As one number it could be no answer, since a board of one row has only column 1.
fn unspaced_columns(text: &str) -> Option<Vec<Value>> {
    (2..=9).contains(&text.len()).then(|| text.chars().map(|digit| digit.to_digit(10).map(Value::from)).collect())?
}

fn drawn_columns(source: &Source) -> Result<Vec<Value>, InputError> {
    let (rows, after) = drawing(source)?;
    let column = |row: &Row| match row.marks.iter().positions(|&mark| mark == Mark::Queen).exactly_one() {
        Ok(col) => Ok(col as Value + 1),
        Err(_) if !row.marks.contains(&Mark::Queen) => Ok(OPEN),
        Err(queens) => {
            let error = source.error_on(row.line, format!("this row has {} queens", queens.count()));
            Err(error.help("an answer has one Q in each row"))
        }
    };
    let drawn: Vec<_> = rows.iter().map(column).try_collect()?;
    match after.first() {
        Some(line) if listed_columns(source, after.iter().copied())? != drawn => {
            Err(source.error_on(line, "these columns are not those of the drawing").help("keep one of the two"))
        }
        _ => Ok(drawn),
    }
}
