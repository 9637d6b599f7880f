//! The one reader of tables and grids, as people type them and spreadsheets save them.

use std::borrow::Cow;

use itertools::Itertools;

use super::tokens::{characters, is_separator};
use super::{InputError, Source, json};

/// The most text in one table, since each byte may become a cell.
const MAX_BYTES: usize = 20_000_000;

const OPENING: [char; 3] = ['[', '(', '{'];
const CLOSING: [char; 3] = [']', ')', '}'];

/// What stands between the cells of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Separator {
    /// Any run of blanks, so that no cell is empty.
    Blanks,
    /// One ASCII character, as in CSV. A cell may be empty, or in quotes.
    Mark(char),
}

/// Rows of cells. Each cell is a slice of the source, so [`Source::error_on`] can point at it, even if it is empty.
#[derive(Clone, Debug)]
pub struct Table<'a> {
    /// The rows, which may differ in length. A blank line is no row.
    pub rows: Vec<Row<'a>>,
}

/// One row of a [`Table`].
#[derive(Clone, Debug)]
pub struct Row<'a> {
    /// The row as written.
    pub line: &'a str,
    /// The cells, without the blanks and quotes round them.
    pub cells: Vec<&'a str>,
}

impl<'a> Table<'a> {
    /// Reads lines of the source whose cells have commas, tabs, semicolons, bars or blanks between them.
    pub fn read(source: &Source, lines: impl IntoIterator<Item = &'a str>) -> Result<Self, InputError> {
        let lines = within_limit(source, lines)?;
        Ok(Self::cut(&lines, Separator::of(&lines)))
    }

    /// The same with a known separator, for cells that may hold another.
    pub fn split(
        source: &Source,
        lines: impl IntoIterator<Item = &'a str>,
        separator: Separator,
    ) -> Result<Self, InputError> {
        Ok(Self::cut(&within_limit(source, lines)?, separator))
    }

    /// Reads a grid of one character to a cell, which needs no separators. Rows also end at `/` and closing brackets.
    pub fn of_symbols(source: &Source, lines: impl IntoIterator<Item = &'a str>) -> Result<Self, InputError> {
        let mut rows = within_limit(source, lines)?.into_iter().flat_map(rows_in).collect_vec();
        if let [line] = rows[..] {
            // On a single line, semicolons may end the rows, and `XO OO` or `["XO", "OO"]` is a word for each row.
            let cuts: [fn(char) -> bool; 2] = [|c| c == ';', is_separator];
            let mut readings = cuts.into_iter().map(|cut| line.split(cut).filter(|row| has_symbols(row)).collect_vec());
            rows = readings.find(|rows| rows.len() > 1 && characters(rows[0]).nth(1).is_some()).unwrap_or(rows);
        }
        let separator = Separator::of(&rows);
        let mut table = Self::cut(&rows, separator);
        // Where the last row is unspaced, separators end the rows or indent them, and stand for no cell.
        let is_word = |cell: &&str| characters(cell).nth(1).is_some();
        let last = table.rows.iter().rfind(|row| !row.is_empty());
        let is_unspaced = last.is_some_and(|row| row.filled().all(is_word));
        for row in &mut table.rows {
            // A word beside other cells of a spreadsheet is one cell, which no family takes for a symbol.
            let keeps_words = separator != Separator::Blanks && row.filled().nth(1).is_some();
            let symbols = |&cell: &&'a str| {
                let is_whole = cell.is_empty() || (keeps_words && is_word(&cell));
                characters(cell).filter(move |_| !is_whole).chain(is_whole.then_some(cell))
            };
            row.cells =
                if is_unspaced { characters(row.line).collect() } else { row.cells.iter().flat_map(symbols).collect() };
        }
        table.rows.retain(|row| !row.cells.is_empty());
        Ok(table)
    }

    /// The lines of a text, or the items of a JSON list of lists, however that is laid out.
    pub fn lines(text: &'a str) -> impl Iterator<Item = &'a str> {
        let items = Some(text).filter(|text| text.len() <= MAX_BYTES).and_then(json::items);
        let items = items.filter(|items| items.iter().all(|item| item.starts_with('[')));
        items.is_none().then(|| text.lines()).into_iter().flatten().chain(items.into_iter().flatten())
    }

    /// The parts of a text between its blank lines. A line of tabs is a row of empty cells, and not blank.
    pub fn blocks(text: &'a str) -> Vec<&'a str> {
        let (mut blocks, mut at) = (Vec::new(), 0);
        for (is_blank, lines) in &text.split_inclusive('\n').chunk_by(|line| line.trim_matches([' ', '\n']).is_empty())
        {
            let length: usize = lines.map(str::len).sum();
            blocks.extend((!is_blank).then(|| &text[at..at + length]));
            at += length;
        }
        blocks
    }

    /// The text of a cell that may have been in quotes, where CSV writes a quote twice.
    pub fn unescaped(cell: &str) -> Cow<'_, str> {
        if cell.contains("\"\"") { cell.replace("\"\"", "\"").into() } else { cell.into() }
    }

    fn cut(lines: &[&'a str], separator: Separator) -> Self {
        let is_row =
            |line: &&&str| !line.trim().is_empty() || separator == Separator::Mark('\t') && line.contains('\t');
        Self { rows: lines.iter().filter(is_row).map(|line| Row { line, cells: separator.cells(line) }).collect() }
    }

    /// Removes the rows at the top that cannot be data, and returns them.
    ///
    /// A row with a slip in it stays, since dropping that would change the table. So a title has few characters
    /// that data could have, and none if it is as long as the last row.
    pub fn take_titles(&mut self, is_data: impl Fn(char) -> bool) -> Vec<Row<'a>> {
        let Some((last, above)) = self.rows.split_last() else { return Vec::new() };
        let is_title = |row: &&Row| {
            let written = || row.cells.iter().flat_map(|cell| cell.chars());
            let (data, all) = (written().filter(|&c| is_data(c)).count(), written().count());
            2 * data < all && (data == 0 || row.cells.len() != last.cells.len())
        };
        let titles = above.iter().take_while(is_title).count();
        self.rows.drain(..titles).collect()
    }

    /// Drops the empty rows and columns round the table, if no cell within is empty.
    ///
    /// This is for a table that shows in some other way where its open cells are.
    pub fn trim_padding(&mut self) {
        let margin = |row: &Row| row.cells.iter().position(|cell| !cell.is_empty());
        let left = self.rows.iter().filter_map(margin).min().unwrap_or(0);
        let inner = |row: &Row<'a>| {
            let end = row.cells.iter().rposition(|cell| !cell.is_empty())?;
            Some(Row { line: row.line, cells: row.cells[left..=end].to_vec() })
        };
        let rows = self.rows.iter().filter_map(inner).collect_vec();
        let height = self.rows.iter().positions(|row| !row.is_empty()).minmax().into_option();
        let is_full = |row: &Row| row.cells.len() == rows[0].cells.len() && !row.cells.contains(&"");
        if height.is_some_and(|(top, bottom)| bottom - top + 1 == rows.len()) && rows.iter().all(is_full) {
            self.rows = rows;
        }
    }

    /// The length of the rows, which must all have the same. With no row it is 0.
    pub fn width(&self, source: &Source) -> Result<usize, InputError> {
        let width = self.rows.first().map_or(0, |row| row.cells.len());
        match self.rows.iter().find(|row| row.cells.len() != width) {
            Some(row) => Err(source
                .error_on(row.line, format!("this row's length is {}, and the first row's is {width}", row.cells.len()))
                .help("give each row the same length")),
            None => Ok(width),
        }
    }
}

impl<'a> Row<'a> {
    /// Whether every cell is empty.
    pub fn is_empty(&self) -> bool {
        self.filled().next().is_none()
    }

    fn filled(&self) -> impl Iterator<Item = &&'a str> {
        self.cells.iter().filter(|cell| !cell.is_empty())
    }
}

impl Separator {
    /// The commonest mark that at least half of the lines have.
    fn of(lines: &[&str]) -> Self {
        let written = lines.iter().filter(|line| !line.trim_matches(' ').is_empty()).collect_vec();
        let separates = |&mark: &char| {
            let is_spaced = |line: &&&str| line.split(mark).any(|cell| cell.trim().contains(' '));
            let is_within = |line: &&&str| line.trim().trim_matches(mark).contains(mark);
            // Bars may rule off boxes of cells, and any mark may just indent a row or end it.
            let only_decorates =
                written.last().is_some_and(is_spaced) && (mark == '|' || !written.iter().any(is_within));
            !only_decorates && 2 * written.iter().filter(|line| line.contains(mark)).count() >= written.len()
        };
        let uses = |&mark: &char| written.iter().map(|line| line.matches(mark).count()).sum::<usize>();
        ['|', ',', ';', '\t'].into_iter().filter(separates).max_by_key(uses).map_or(Self::Blanks, Self::Mark)
    }

    fn cells(self, line: &str) -> Vec<&str> {
        let Self::Mark(mark) = self else {
            return line.split(|c: char| c.is_whitespace() || c == '|').filter(|cell| !cell.is_empty()).collect();
        };
        let framed = line.trim().strip_prefix('|').and_then(|inner| inner.strip_suffix('|'));
        let mut rest = framed.filter(|_| mark == '|').unwrap_or(line);
        let mut format = csv::ReaderBuilder::new();
        // No text has a NUL, so this reads one record.
        format.has_headers(false).delimiter(mark as u8).terminator(csv::Terminator::Any(0));
        let record = format.buffer_capacity(line.len().max(1)).from_reader(rest.as_bytes()).into_records().next();
        let mut cells = Vec::new();
        for field in record.and_then(Result::ok).iter().flatten() {
            // The reader keeps no places, but a field ends at the first mark that it does not hold.
            let end = rest.match_indices(mark).nth(field.matches(mark).count()).map_or(rest.len(), |(at, _)| at);
            let cell = rest[..end].trim();
            cells.push(cell.strip_prefix('"').and_then(|inner| inner.strip_suffix('"')).map_or(cell, str::trim));
            rest = &rest[rest.len().min(end + 1)..];
        }
        cells
    }
}

/// The lines but for Markdown's fences, and rulings such as `---+---`.
fn within_limit<'a>(source: &Source, lines: impl IntoIterator<Item = &'a str>) -> Result<Vec<&'a str>, InputError> {
    let (mut kept, mut bytes) = (Vec::new(), 0);
    for line in lines {
        bytes += line.len() + 1;
        if bytes > MAX_BYTES {
            return Err(source.error_on(line, format!("this table is past the limit of {} MB", MAX_BYTES / 1_000_000)));
        }
        let is_ruling = line.contains("-+") && line.chars().all(|c| "+-| ".contains(c));
        kept.extend((!is_ruling && !line.starts_with("```")).then_some(line));
    }
    Ok(kept)
}

fn has_symbols(text: &str) -> bool {
    characters(text).next().is_some()
}

/// The rows of a grid on one line, without their brackets and what stands between those.
fn rows_in(line: &str) -> impl Iterator<Item = &str> {
    let has_brackets = line.contains(OPENING) || line.contains(CLOSING);
    line.split('/')
        .flat_map(|part| part.split(CLOSING))
        .filter_map(move |part| match part.rsplit_once(OPENING) {
            Some((before, inside)) if !has_symbols(before) => Some(inside),
            _ => (!has_brackets || has_symbols(part)).then_some(part),
        })
        .filter(|row| !row.trim_matches(' ').is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelled(table: &Table) -> String {
        table.rows.iter().map(|row| row.cells.join("~")).join(" ")
    }

    #[test]
    fn every_separator_keeps_empty_cells() {
        for mark in [",", ", ", ";", "\t", "|"] {
            let source =
                Source::new("test", "X,,10\n,,\n\n,O,".replace(',', mark).replace("||\n\n|O|", "| | | |\n||O||"));
            assert_eq!(spelled(&Table::read(&source, source.text().lines()).unwrap()), "X~~10 ~~ ~O~", "{mark}");
        }
    }

    #[test]
    fn a_cell_keeps_its_place() {
        let source = Source::new("test", "\"a,\"\"b\"\"\", ,é\n");
        let table = Table::read(&source, source.text().lines()).unwrap();
        assert_eq!(table.rows[0].cells.iter().map(|cell| source.span_of(cell).len()).collect_vec(), [7, 0, 2]);
        assert_eq!(source.span_of(table.rows[0].cells[2]).start, 12);
        assert_eq!(Table::unescaped(table.rows[0].cells[0]), "a,\"b\"");
    }

    #[test]
    fn a_grid_of_symbols_is_the_same_however_it_is_typed() {
        for text in [
            "X.\n.O",
            "\tX .\n\t. O\n\t\n",
            "\tX.\n\t.O",
            "X./.O",
            "```csv\nX,.\n.,O\n```",
            "X. .O",
            "X .; . O",
            r#"["X.", ".O"]"#,
            "[\n \"X.\",\n \".O\"\n]",
            "[['X', '.'],\n ['.', 'O']]",
            "[\n [\n  \"X\",\n  \".\"\n ],\n [\n  \".\",\n  \"O\"\n ]\n]",
            "[X .]\n[. O]",
            "+-+-+\n|X|.|\n+-+-+\n|.|O|\n+-+-+",
            "Puzzle 3 (easy),\n,X,.,\n,.,O,\n,,,",
        ] {
            let source = Source::new("test", text);
            let mut table = Table::of_symbols(&source, Table::lines(source.text())).unwrap();
            table.take_titles(|c| "XO.".contains(c));
            table.trim_padding();
            assert_eq!(spelled(&table), "X~. .~O", "{text}");
        }
    }

    #[test]
    fn a_row_with_a_slip_is_no_title_and_open_cells_are_no_padding() {
        let source = Source::new("test", "X,?,?\nX,,\n,,\n,O,");
        let mut table = Table::of_symbols(&source, source.text().lines()).unwrap();
        assert!(table.take_titles(|c| "XO".contains(c)).is_empty());
        table.trim_padding();
        assert_eq!(spelled(&table), "X~?~? X~~ ~~ ~O~");
        let source = Source::new("test", "X,,note\nO,X,ok");
        assert_eq!(spelled(&Table::of_symbols(&source, source.text().lines()).unwrap()), "X~~note O~X~ok");
        assert_eq!(Table::blocks("a\n\t\nb\n \n\nc"), ["a\n\t\nb\n", "c"]);
    }
}
