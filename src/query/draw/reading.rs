//! Reading an answer back from the terminal's picture, so that `check` takes what `solve` prints.

use itertools::Itertools;
use serde_json::Value as Json;

use super::layer::Kind;
use super::picture::{Fill, Picture, Place, Points, Role, Ruling, Segment, Side};
use super::terminal::{ACROSS, DARK, DOT, DOWN, JUNCTIONS};

/// A printed picture, and where its cells are.
pub struct Print<'a> {
    /// The picture of any answer, which has the same clues and the same gaps.
    model: &'a Picture,
    lines: Vec<Vec<char>>,
    /// The line of each row of cells.
    rows: Vec<usize>,
    /// Where each column of cells starts in a line.
    columns: Vec<usize>,
    /// The characters in a cell.
    width: usize,
}

impl<'a> Print<'a> {
    /// `None` if the text holds no picture of this size.
    pub fn find(model: &'a Picture, text: &str) -> Option<Self> {
        let is_drawn = |c: &char| JUNCTIONS[1..].contains(c) || *c == DOT && model.ruling == Ruling::Dots;
        let lines = text.lines().map(|line| line.chars().collect_vec());
        let lines = lines.skip_while(|line| !line.iter().any(is_drawn)).collect_vec();
        let (left, right) = lines.first()?.iter().positions(is_drawn).minmax().into_option()?;
        let (row_gaps, column_gaps) = model.gaps();
        let gaps_up_to = |gaps: &[bool], index: usize| gaps[..=index].iter().filter(|&&is_gap| is_gap).count();
        // A gap is two characters wide, but for the first.
        let room = (right + 2 - left).checked_sub(2 * gaps_up_to(&column_gaps, model.columns))?;
        let width = Some(room / model.columns).filter(|&width| width > 1 && room.is_multiple_of(model.columns))?;
        let rows = (0..model.rows).map(|row| row + gaps_up_to(&row_gaps, row)).collect_vec();
        let columns = (0..model.columns).map(|column| left + column * width + 2 * gaps_up_to(&column_gaps, column) - 1);
        (lines.len() > rows.last()? + 1).then(|| Self { model, columns: columns.collect(), lines, rows, width })
    }

    /// What an argument of a layer was, with `null` where the picture does not tell.
    pub fn argument(&self, kind: Kind, argument: usize) -> Json {
        let table = |rows: usize, columns: usize, value: &dyn Fn(Place) -> Json| {
            (0..rows).map(|row| (0..columns).map(|column| value((row, column))).collect::<Json>()).collect()
        };
        let (rows, columns) = (self.model.rows, self.model.columns);
        match kind {
            Kind::Text => table(rows, columns, &|place| self.text(place)),
            Kind::Fill => table(rows, columns, &|place| self.fill(place)),
            Kind::Mark(mark) => table(rows, columns, &|place| match self.model.cell(place).text {
                Some(_) => Json::Null,
                None => u8::from(self.cell(place).contains(mark.glyph())).into(),
            }),
            Kind::Lines(points) => {
                let extra = usize::from(points == Points::Corners);
                let segment = if argument == 0 { Segment::Across } else { Segment::Down };
                table(rows + extra - argument, columns + extra + argument - 1, &|place| {
                    self.line(points, segment(place))
                })
            }
            _ => Json::Null,
        }
    }

    /// The lines below the picture.
    pub fn rest(&self) -> String {
        let end = self.rows[self.model.rows - 1] + 2 + self.model.depth(Side::Below);
        self.lines.iter().skip(end).map(String::from_iter).join("\n")
    }

    fn at(&self, line: usize, column: usize) -> char {
        self.lines[line].get(column).copied().unwrap_or(' ')
    }

    fn cell(&self, (row, column): Place) -> String {
        (0..self.width).map(|offset| self.at(self.rows[row], self.columns[column] + offset)).collect()
    }

    fn text(&self, place: Place) -> Json {
        let cell = self.cell(place);
        match cell.trim_matches(|c| c == DARK || c == DOT || ACROSS.contains(&c) || JUNCTIONS.contains(&c)) {
            text if text.is_empty() || self.model.cell(place).split.is_some() => Json::Null,
            text => text.parse::<i64>().map_or_else(|_| text.into(), Json::from),
        }
    }

    fn fill(&self, place: Place) -> Json {
        let (model, cell) = (self.model.cell(place), self.cell(place));
        match model.fill {
            Some(Fill::Dark(Role::Clue)) => Json::Null,
            _ if cell.contains(DARK) => 1.into(),
            _ if model.text.is_some() || model.mark.is_some() || cell.contains(DOT) => 0.into(),
            _ => self.text(place),
        }
    }

    fn line(&self, points: Points, segment: Segment) -> Json {
        // The line above a row and the character before a column, also past the last.
        let above = |row: usize| self.rows.get(row).map_or(self.rows[self.model.rows - 1] + 1, |line| line - 1);
        let last = |column: usize| self.columns[column] + self.width - 1;
        let before = |column: usize| column.checked_sub(1).map_or(self.columns[0] - 1, |previous| last(previous) + 2);
        let (glyphs, found) = match (points, segment) {
            (Points::Corners, Segment::Across((row, column))) => (ACROSS, self.at(above(row), last(column))),
            (Points::Corners, Segment::Down((row, column))) => (DOWN, self.at(self.rows[row], before(column))),
            (Points::Centres, Segment::Across((row, column))) => (ACROSS, self.at(self.rows[row], before(column + 1))),
            (Points::Centres, Segment::Down((row, column))) => (DOWN, self.at(above(row + 1), last(column))),
        };
        // A border looks like an edge, and a line between centres is drawn over any that it crosses.
        let is_hidden = points == Points::Corners && self.model.borders.contains(&segment);
        let count = glyphs.iter().position(|&glyph| glyph == found).unwrap_or(0);
        (!is_hidden).then_some(count).into()
    }
}
