//! What a query's `read` clause says: which params a data file gives, and in what shape.

use itertools::Itertools;
use serde_json::{Map, Value as Json};

use super::alphabet::{Alphabet, spelling, whole_number};
use super::rows::{self, Size};
use crate::puzzle::tokens::Tokens;
use crate::puzzle::{InputError, Instance, Places, Row, Source, Step};

/// The parts of one data set, in the order of its file.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// The params that follow the rows and the columns on the size line.
    pub numbers: Vec<String>,
    /// Grids of one size, each below the last.
    pub grids: Vec<Grid>,
    /// In place of grids, the params that hold a list of numbers for each column and for each row.
    pub margins: Option<[String; 2]>,
}

#[derive(Clone, Debug)]
pub struct Grid {
    /// One param, or two if a cell may be a pair such as `11,16`. Any other cell then goes to both.
    pub params: Vec<String>,
    pub alphabet: Alphabet,
}

impl Layout {
    /// The grid that a param is read from.
    pub fn grid_of(&self, param: &str) -> Option<&Grid> {
        self.grids.iter().find(|grid| grid.params.iter().any(|name| name == param))
    }

    /// Checks the values that params were given in any form, and spells each as a file's would be.
    pub fn conform(&self, params: &mut Map<String, Json>, places: &Places) -> Result<(), InputError> {
        let mut first: Option<(&str, Size)> = None;
        for (grid, name) in self.grids.iter().flat_map(|grid| grid.params.iter().map(move |name| (grid, name))) {
            let Some(value) = params.get_mut(name) else { continue };
            let size = grid.conform(name, value, places)?;
            let (other, wanted) = *first.get_or_insert((name, size));
            if size != wanted {
                return Err(places.error(name, format!("`{name}` is {size}, and `{other}` is {wanted}")));
            }
        }
        for name in self.margins.iter().flatten() {
            let Some(value) = params.get_mut(name) else { continue };
            let lines = match &*value {
                Json::Array(lines) => lines.iter().map(spelling).collect_vec(),
                other => spelling(other).split(['/', '\n']).map(str::to_owned).collect(),
            };
            let read = |(index, line): (usize, &String)| {
                lengths(line).map_err(|_| places.error_within(&[name.as_str().into(), index.into()], NO_LENGTH))
            };
            *value = lines.iter().enumerate().map(read).collect::<Result<_, _>>()?;
        }
        Ok(())
    }
}

impl Grid {
    pub fn is_paired(&self) -> bool {
        self.params.len() == 2
    }

    /// Sets its params from rows of text, which must have this width.
    pub fn set(&self, instance: &mut Instance, source: &Source, rows: &[Row], width: usize) -> Result<(), InputError> {
        for (half, name) in self.params.iter().enumerate() {
            let half = self.is_paired().then_some(half);
            instance.set_at(name, self.read(source, rows, width, half)?, source, rows::span(source, rows));
        }
        Ok(())
    }

    /// The cells of the rows, or one half of each.
    fn read(&self, source: &Source, rows: &[Row], width: usize, half: Option<usize>) -> Result<Json, InputError> {
        let (first, mut cells) = (rows[0].line, rows.iter().flat_map(|row| &row.cells));
        if let Alphabet::Square = self.alphabet {
            if rows.len() != width {
                let error = source.error_on(first, not_square(Size { rows: rows.len(), columns: width }));
                return Err(error.help("give as many rows as columns, or all 81 cells on one line"));
            }
            // Some sources count from 0 to F.
            if let Some(zero) = cells.clone().find(|cell| **cell == "0" && width > 9)
                && cells.any(|cell| *cell == ".")
            {
                return Err(source.error_on(zero, "both 0 and `.` would be blank").help("number the cells from 1"));
            }
        }
        let read = |cell: &&str| {
            let part =
                half.zip(cell.split_once([',', '\\'])).map_or(*cell, |(half, pair)| [pair.0, pair.1][half].trim());
            self.alphabet
                .read(part, width)
                .ok_or_else(|| source.error_on(part, no_clue(part)).help(self.alphabet.describe(width)))
        };
        rows.iter().map(|row| row.cells.iter().map(read).collect::<Result<Json, _>>()).collect()
    }

    fn conform(&self, name: &str, value: &mut Json, places: &Places) -> Result<Size, InputError> {
        let text = match &*value {
            Json::Array(rows) if rows.iter().all(Json::is_array) => None,
            Json::Array(rows) if rows.iter().all(Json::is_string) => Some(rows.iter().map(spelling).join("\n")),
            other => Some(spelling(other).trim_matches(['[', ']']).to_owned()),
        };
        if let Some(text) = text {
            let source = Source::new(name, text);
            let mut rows = rows::of_value(&source, self)?;
            let width = rows::fit(&source, &mut rows, self, None)?;
            *value = self.read(&source, &rows, width, None)?;
        }
        let mut rows = value.as_array_mut().into_iter().flatten().filter_map(Json::as_array_mut).collect_vec();
        let size = Size { rows: rows.len(), columns: rows.first().map_or(0, |row| row.len()) };
        match self.alphabet {
            _ if size.columns == 0 => return Err(places.error(name, rows::NO_CELLS)),
            Alphabet::Square if size.rows != size.columns => return Err(places.error(name, not_square(size))),
            _ => {}
        }
        for (index, row) in rows.iter_mut().enumerate() {
            if row.len() != size.columns {
                return Err(places.error_within(&[name.into(), index.into()], rows::ragged(row.len(), size.columns)));
            }
            for (column, cell) in row.iter_mut().enumerate() {
                let mut digits = itoa::Buffer::new();
                let read = match (cell.as_i64(), cell.as_str()) {
                    (Some(number), _) => self.alphabet.read(digits.format(number), size.columns),
                    (_, Some(text)) => self.alphabet.read(text, size.columns),
                    _ => self.alphabet.blank().filter(|_| cell.is_null()),
                };
                *cell = read.ok_or_else(|| {
                    let path: [Step; 3] = [name.into(), index.into(), column.into()];
                    places.error_within(&path, no_clue(&spelling(cell))).help(self.alphabet.describe(size.columns))
                })?;
            }
        }
        Ok(size)
    }
}

pub const NO_LENGTH: &str = "a length is a whole number that is not negative";

/// The numbers on a line, without zeros, or else the first token that is none.
pub fn lengths(line: &str) -> Result<Vec<u32>, &str> {
    let tokens = Tokens::words(line).flat_map(|token| token.trim_matches('"').split([' ', ',']));
    let read = |token| whole_number(token).and_then(|number| number.try_into().ok()).ok_or(token);
    tokens
        .filter(|token| !super::alphabet::BLANKS.contains(token))
        .map(read)
        .filter(|length| *length != Ok(0))
        .collect()
}

pub fn no_clue(cell: &str) -> String {
    if cell.is_empty() { "this cell is empty".into() } else { format!("`{cell}` cannot stand in a cell here") }
}

fn not_square(size: Size) -> String {
    format!("this grid is {size}, and must be square")
}
