//! A text file of many puzzles in a known [`Layout`]: where each begins and ends.
//!
//! A puzzle may have titles and a size line above it. Without a size line, a blank line ends it.

use std::collections::VecDeque;

use itertools::Itertools;

use super::DataSets;
use super::alphabet::{Alphabet, BLANKS, whole_number};
use super::layout::{Layout, NO_LENGTH, lengths};
use super::plain::has_word;
use super::rows::{self, Size, filled};
use crate::puzzle::{InputError, Instance, Row, Source, Table, counted};

/// The rows between two blank lines.
type Sheet<'a> = Vec<Row<'a>>;

/// A size line, and the numbers after the size.
type Header<'a> = (&'a str, Size, Vec<&'a str>);

struct Sheets<'a> {
    layout: &'a Layout,
    source: &'a Source,
    rest: VecDeque<Sheet<'a>>,
}

impl Layout {
    /// Every puzzle in a file. A fault in one does not keep the others from being read.
    pub fn read(&self, source: &Source) -> Result<DataSets, InputError> {
        // An `.sdk` file may go on with a player's work.
        let text = source.text().split("\n[State]").next().unwrap_or_default();
        if let Some(puzzles) = self.read_lines(source, text) {
            return Ok(puzzles);
        }
        let mut sheets = Sheets { layout: self, source, rest: VecDeque::new() };
        for block in Table::blocks(text) {
            sheets.add(rows::cut(source, block.lines().collect(), self.grids.iter().any(|grid| grid.is_paired()))?);
        }
        Ok(std::iter::from_fn(|| sheets.next_puzzle()).collect())
    }

    /// A file with a whole square on each line.
    fn read_lines(&self, source: &Source, text: &str) -> Option<DataSets> {
        let [grid] = &self.grids[..] else { return None };
        let is_data = |line: &&str| 2 * line.chars().filter(|&c| grid.alphabet.has(c)).count() > line.len().min(40);
        let lines = text.lines().filter(|line| !line.starts_with('#')).filter(is_data);
        // Sixteen cells on a line may as well be a row of a larger grid.
        let is_whole = |rows: Vec<Row>| rows.len() > 4 || lines.clone().count() == 1;
        if !matches!(grid.alphabet, Alphabet::Square) || !lines.clone().filter_map(rows::square_on_line).any(is_whole) {
            return None;
        }
        let read = |line| {
            let mut instance = Instance::default();
            let rows = rows::square_on_line(line).ok_or_else(|| source.error_on(line, rows::NO_SQUARE))?;
            grid.set(&mut instance, source, &rows, rows.len()).map(|()| instance)
        };
        Some(lines.map(read).collect())
    }
}

impl<'a> Sheets<'a> {
    /// Adds a block. Where blanks are written out, empty cells are a spreadsheet's padding, and empty rows part puzzles.
    fn add(&mut self, block: Sheet<'a>) {
        let is_blank = |cell: &str| {
            let is_zero = |alphabet: &Alphabet| cell == "0" && alphabet.read(cell, 0) == alphabet.blank();
            BLANKS[1..].contains(&cell) || self.layout.grids.iter().any(|grid| is_zero(&grid.alphabet))
        };
        let has_blanks = self.layout.grids.iter().any(|grid| grid.alphabet.blank().is_some());
        if has_blanks && !block.iter().flat_map(|row| &row.cells).any(|cell| is_blank(cell)) {
            return self.rest.push_back(block);
        }
        for rows in block.split(Row::is_empty) {
            let left = rows.iter().filter_map(|row| row.cells.iter().position(|cell| !cell.is_empty())).min();
            let trimmed = |row: &Row<'a>| {
                let end = row.cells.iter().rposition(|cell| !cell.is_empty())?;
                Some(Row { line: row.line, cells: row.cells[left?..=end].to_vec() })
            };
            self.rest.push_back(rows.iter().filter_map(trimmed).collect());
        }
    }

    fn next_puzzle(&mut self) -> Option<Result<Instance, InputError>> {
        loop {
            let mut sheet = self.rest.pop_front()?;
            let titles = self.titles(&sheet);
            sheet.drain(..titles);
            if !sheet.iter().all(Row::is_empty) {
                return Some(match &self.layout.margins {
                    Some(params) => self.margins(params, sheet),
                    None => self.grids(sheet),
                });
            }
        }
    }

    /// How many rows at the top are not part of a puzzle. A row with a slip in it is part of one.
    fn titles(&self, sheet: &[Row]) -> usize {
        let Some(last) = sheet.last() else { return 0 };
        let alphabet = self.layout.grids.first().map(|grid| &grid.alphabet);
        let is_title = |row: &Row| {
            let written = || row.cells.iter().flat_map(|cell| cell.chars());
            let has_word = has_word(row.line);
            let is_unlike = filled(row) != filled(last) || sheet.len() == 1;
            let is_data = |&c: &char| alphabet.map_or(c.is_ascii_digit() || c == '-', |alphabet| alphabet.has(c));
            let data = written().filter(is_data).count();
            match alphabet {
                Some(Alphabet::Labels) => has_word && is_unlike && row.line.trim().contains([' ', ',', ';', '\t']),
                _ if row.line.starts_with('#') && !is_data(&'#') => true,
                _ => 2 * data < written().count() && (data == 0 || has_word && is_unlike),
            }
        };
        // An empty row may be a row of blanks, unless a title or the size follows.
        let is_size = |at: usize| {
            let rows = self.header(&sheet[at]).map(|(_, size, _)| size.rows.saturating_mul(self.layout.grids.len()));
            rows == Some(sheet.len() - at - 1)
        };
        let is_above = |at: usize| match (at..sheet.len()).find(|&next| !sheet[next].is_empty()) {
            Some(next) => is_title(&sheet[next]) || next > at && is_size(next),
            None => false,
        };
        let titles = (0..sheet.len()).take_while(|&at| is_above(at)).count();
        // A whole grid of the wrong symbols gets an error.
        if titles == sheet.len() && titles > 2 && sheet.iter().map(filled).all_equal() { 0 } else { titles }
    }

    /// What the row would say as a size line.
    fn header(&self, row: &Row<'a>) -> Option<Header<'a>> {
        let (size, numbers) = Size::read(row)?;
        [0, self.layout.numbers.len()].contains(&numbers.len()).then_some((row.line, size, numbers))
    }

    /// The size line, unless it fits better as the first row of the grid.
    fn header_of_grids(&self, sheet: &[Row<'a>]) -> Option<Header<'a>> {
        let (first, rest) = sheet.split_first()?;
        let header @ (_, size, _) = self.header(first)?;
        let needed = size.rows.saturating_mul(self.layout.grids.len());
        // On its own it is a grid of one row, unless the grid that it describes comes next.
        let Some(next) = rest.first() else { return (self.rest.front()?.len() == needed).then_some(header) };
        let is_wide_enough = next.cells.len() >= size.columns || rows::unspaced(next).len() == size.columns;
        let after = rest.get(needed..);
        let fits = is_wide_enough && after.is_some_and(|after| self.may_follow(after));
        let is_padded = filled(first) < first.cells.len() && rest.iter().all(|row| filled(row) > filled(first));
        (first.cells.len() != next.cells.len()
            || fits
            || is_padded && rest.iter().all(|row| filled(row) == row.cells.len()))
        .then_some(header)
    }

    /// Whether these rows can come straight after a whole puzzle.
    fn may_follow(&self, rows: &[Row<'a>]) -> bool {
        rows.iter().all(Row::is_empty) || self.titles(rows) > 0 || self.header(&rows[0]).is_some()
    }

    /// Adds the sheets that follow until there are so many rows, for a puzzle with blank lines in it.
    fn extend(&mut self, sheet: &mut Sheet<'a>, rows: usize) {
        while let Some(next) = self.rest.front()
            && sheet.len() + next.len() <= rows
            && self.titles(next) == 0
            && (next.len() < 2 || self.header_of_grids(next).is_none())
        {
            sheet.extend(self.rest.pop_front().into_iter().flatten());
        }
    }

    fn grids(&mut self, mut sheet: Sheet<'a>) -> Result<Instance, InputError> {
        let (source, grids, mut instance) = (self.source, &self.layout.grids, Instance::default());
        let header = self.header_of_grids(&sheet);
        let height = match &header {
            Some((_, size, numbers)) => {
                sheet.remove(0);
                self.set_numbers(&mut instance, numbers);
                Some(size.rows)
            }
            None if matches!(grids[0].alphabet, Alphabet::Square) => {
                let is_unspaced = sheet[0].cells.iter().any(|cell| cell.len() > 2) || rows::is_unspaced(&sheet, None);
                let width = |row| if is_unspaced { rows::unspaced(row).len() } else { row.cells.len() };
                sheet.iter().take(3).map(width).sorted().nth(sheet.len().min(3) / 2)
            }
            None => None,
        };
        if let Some(rows) = height.map(|height| height.saturating_mul(grids.len())) {
            self.extend(&mut sheet, rows);
            let is_square_after = header.is_none() && sheet.len().is_multiple_of(rows);
            if sheet.len() > rows && (is_square_after || self.may_follow(&sheet[rows..])) {
                self.rest.push_front(sheet.split_off(rows));
            }
            if let Some((line, ..)) = header.as_ref().filter(|_| sheet.len() != rows) {
                return Err(
                    source.error_on(line, format!("this size needs {rows} rows, but there are {}", sheet.len()))
                );
            }
        } else if self.lacks_a_grid(&sheet) {
            let rows = sheet.len() * grids.len();
            self.extend(&mut sheet, rows);
        }
        if !sheet.len().is_multiple_of(grids.len()) {
            let names = grids.iter().map(|grid| format!("`{}`", grid.params[0])).join(" and ");
            let message = format!("{} cannot be grids of one size for {names}", counted(sheet.len(), "row"));
            return Err(source.error_on(sheet[0].line, message));
        }
        let (mut width, height) = (header.map(|(_, size, _)| size.columns), sheet.len() / grids.len());
        for (grid, rows) in grids.iter().zip(sheet.chunks_mut(height)) {
            let found = rows::fit(source, rows, grid, width)?;
            grid.set(&mut instance, source, rows, *width.insert(found))?;
        }
        Ok(instance)
    }

    /// Whether the sheet ends with a blank where the last of several grids may have none.
    fn lacks_a_grid(&self, sheet: &[Row]) -> bool {
        let has_blank = |row: &Row| row.cells.contains(&"") || row.line.contains(['.', '-', '_']);
        matches!(&self.layout.grids[..], [_, .., last] if last.alphabet.blank().is_none())
            && sheet.last().is_some_and(has_blank)
    }

    fn set_numbers(&self, instance: &mut Instance, numbers: &[&str]) {
        for (name, number) in self.layout.numbers.iter().zip(numbers) {
            instance.set_at(name, whole_number(number), self.source, self.source.span_of(number));
        }
    }

    /// A line of lengths for each column, and then for each row.
    fn margins(&mut self, params: &[String; 2], mut sheet: Sheet<'a>) -> Result<Instance, InputError> {
        let (source, mut instance, start) = (self.source, Instance::default(), sheet[0].line);
        let read = |rows: &[Row]| -> Result<Vec<_>, _> {
            rows.iter().map(|row| lengths(row.line).map_err(|token| source.error_on(token, NO_LENGTH))).collect()
        };
        let next = self.rest.front().map_or(&[][..], |next| &next[self.titles(next)..]).to_vec();
        let header = self.header(&sheet[0]);
        let (columns, takes_next) = match &header {
            Some((_, size, numbers))
                if let Some(lacking) = (size.rows + size.columns + 1).checked_sub(sheet.len())
                    && (lacking == 0 || lacking == next.len() && [1, 1 + size.columns].contains(&sheet.len())) =>
            {
                self.set_numbers(&mut instance, numbers);
                sheet.remove(0);
                (size.columns, lacking > 0)
            }
            _ => {
                let (own, others) = (read(&sheet)?, read(&next).unwrap_or_default());
                let within = (1..own.len()).filter(|&at| could_cross(&own[..at], &own[at..])).map(|at| (at, false));
                let readings = within.chain(could_cross(&own, &others).then_some((own.len(), true)));
                readings.exactly_one().map_err(|_| match header {
                    Some((_, size, _)) => {
                        let needed = size.rows + size.columns;
                        source
                            .error_on(start, format!("this size needs {needed} lines, but there are {}", own.len() - 1))
                    }
                    None => source
                        .error_on(start, "it is not clear where the columns end and the rows begin")
                        .help("start with a line that gives the number of rows and of columns"),
                })?
            }
        };
        if takes_next {
            self.rest.pop_front();
            sheet.extend(next);
        }
        for (name, rows) in params.iter().zip([&sheet[..columns], &sheet[columns..]]) {
            instance.set_at(name, read(rows)?, source, rows::span(source, rows));
        }
        Ok(instance)
    }
}

/// Whether these can be the two margins of one grid: they count the same cells, and each line has room for its own.
fn could_cross(columns: &[Vec<u32>], rows: &[Vec<u32>]) -> bool {
    let total = |line: &Vec<u32>| line.iter().map(|&length| length as usize).sum::<usize>();
    let fit = |lines: &[Vec<u32>], room: usize| lines.iter().all(|line| total(line) <= room);
    !rows.is_empty()
        && fit(columns, rows.len())
        && fit(rows, columns.len())
        && columns.iter().map(total).sum::<usize>() == rows.iter().map(total).sum::<usize>()
}
