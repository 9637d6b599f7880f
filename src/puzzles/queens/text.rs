//! Boards and answers as text: a drawing in `.`, `Q` and `#`, and a list of columns.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::board::{Board, Cell};
use crate::puzzle::{Claim, Detail, InputError, Instance, Source};
use crate::search::Value;

/// The longest side of a board that is drawn in a terminal.
const MAX_DRAWN: usize = 60;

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

/// One row of a drawing, or `None` if the line is something else.
fn marks(line: &str) -> Option<Vec<Mark>> {
    let marks = line.chars().filter(|c| !c.is_whitespace() && !matches!(c, '|' | ',')).map(|c| match c {
        '.' | '·' | '_' => Some(Mark::Empty),
        'Q' | 'q' | '♛' | '♕' => Some(Mark::Queen),
        '#' | 'X' | 'x' => Some(Mark::Blocked),
        _ => None,
    });
    marks.collect::<Option<Vec<_>>>().filter(|marks| !marks.is_empty())
}

fn lines(source: &Source) -> impl Iterator<Item = &str> + Clone {
    source.text().lines().map(str::trim).filter(|line| !line.is_empty())
}

/// Whether the text starts with a drawing, perhaps under a title.
pub(super) fn has_drawing(source: &Source) -> bool {
    lines(source).take(2).filter_map(marks).any(|row| row.iter().any(|&mark| mark != Mark::Blocked))
}

/// The rows of the square drawing that the text starts with, and the lines after it.
fn drawing(source: &Source) -> Result<(Vec<Row<'_>>, Vec<&str>), InputError> {
    let mut lines = lines(source).peekable();
    let title = lines.next_if(|line| marks(line).is_none());
    let rows: Vec<_> = lines.clone().map_while(|line| Some(Row { line, marks: marks(line)? })).collect();
    let after: Vec<_> = lines.skip(rows.len()).collect();
    let width = rows.first().map_or(0, |row| row.marks.len());
    if let Some(row) = rows.iter().find(|row| row.marks.len() != width) {
        let message = format!("this row has {} cells, and the first has {width}", row.marks.len());
        return Err(source.error_on(row.line, message));
    }
    if rows.len() == width {
        return Ok((rows, after));
    }
    // A row with a stray character has been taken for the line after the drawing, or for its title.
    let stray = after.iter().copied().find(|line| line.contains(['.', 'Q'])).or(title).filter(|_| rows.len() < width);
    let error = source.error_on(
        stray.or(rows.last().map(|row| row.line)).unwrap_or_default(),
        format!("this board is {width} cells wide, and {} of its rows can be read", rows.len()),
    );
    Err(error.help("draw a square, with . for an empty cell, Q for a queen and # for a blocked cell"))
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

/// Reads JSON, a list of columns, a drawing, or a drawing with its list.
pub(super) fn read_answer(claim: &Claim) -> Result<Vec<Value>, InputError> {
    let source = claim.source();
    let answer = match claim.json::<Solution<Vec<Value>>>()? {
        Some(solution) => solution.queens,
        None if has_drawing(source) => drawn_columns(source)?,
        None if let Some(columns) = paired_columns(source) => columns?,
        None if let Some(columns) = unspaced_columns(source.text().trim()) => columns,
        None => {
            let is_title = |line: &str| line.contains(char::is_alphabetic) && lines(source).nth(1).is_some();
            let titles = lines(source).take(1).filter(|line| is_title(line)).count();
            listed_columns(source, lines(source).skip(titles))?
        }
    };
    let error = |message| source.error_on(source.text().trim(), message);
    if answer.is_empty() {
        return Err(error("the answer is empty").help("give the column of each row's queen, as in 2 4 1 3"));
    }
    if answer.contains(&0) && answer.iter().all(|col| (0..answer.len() as Value).contains(col)) {
        return Err(error("this answer seems to count its columns from 0").help("they count from 1: add 1 to each"));
    }
    Ok(answer)
}

fn listed_columns<'a>(source: &Source, lines: impl Iterator<Item = &'a str>) -> Result<Vec<Value>, InputError> {
    let is_gap = |c: char| c.is_whitespace() || matches!(c, ',' | ';' | '[' | ']' | '(' | ')' | '{' | '}');
    let column = |word: &str| {
        word.parse().map_err(|_| {
            let error = source.error_on(word, format!("`{word:.20}` is not the number of a column"));
            error.help("give the column of each row's queen, as in 2 4 1 3")
        })
    };
    lines.flat_map(|line| line.split(is_gap)).filter(|word| !word.is_empty()).map(column).collect()
}

/// Reads cells in brackets, as in `(1, 2), (2, 4)`, if the text is two or more of those.
fn paired_columns(source: &Source) -> Option<Result<Vec<Value>, InputError>> {
    let groups = source.text().split([')', ']', '}']).filter(|group| group.contains(|c: char| c.is_ascii_digit()));
    let cell = |group| listed_columns(source, std::iter::once(group)).ok()?.into_iter().collect_tuple();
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
