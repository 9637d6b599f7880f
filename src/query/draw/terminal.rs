//! A picture in characters.
//!
//! A cell is a space and its text. Between two rows or two columns there is a gap, if anything is drawn there.

use std::collections::BTreeSet;

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::picture::{Cell, Fill, Mark, Picture, Place, Points, Role, Ruling, Segment, Side};

pub const DARK: char = '█';
/// An empty cell, or a point that no line touches.
pub const DOT: char = '·';
/// Where lines meet, by the sum of 1 for up, 2 for down, 4 for left and 8 for right.
pub const JUNCTIONS: [char; 16] = [' ', '╵', '╷', '│', '╴', '┘', '┐', '┤', '╶', '└', '┌', '├', '─', '┴', '┬', '┼'];
/// No line, one, two, and more.
pub const ACROSS: [char; 4] = [' ', '─', '═', '≡'];
pub const DOWN: [char; 4] = [' ', '│', '║', '┃'];

impl Mark {
    pub fn glyph(self) -> char {
        match self {
            Self::Circle => '○',
            Self::Disc => '●',
            Self::Star => '★',
            Self::Lamp => '☼',
            Self::Cross => '×',
        }
    }
}

impl Cell {
    /// What the terminal has room for. Shading that is part of the answer hides the rest.
    fn lettering(&self) -> Option<String> {
        let tint = || if let Some(Fill::Tint(_, name)) = &self.fill { Some(name.clone()) } else { None };
        let text = (self.text.as_ref().map(|(text, _)| text.clone()))
            .or_else(|| self.split.as_ref().map(|[below, above]| format!("{below:>2}\\{above:<2}")))
            .or_else(|| self.mark.map(|(mark, _)| mark.glyph().into()))
            .or_else(|| self.corner.clone())
            .or_else(tint);
        text.filter(|_| self.fill != Some(Fill::Dark(Role::Answer)))
    }
}

/// A picture, and the room that its parts take.
struct Page<'a> {
    picture: &'a Picture,
    /// The width of the widest text.
    width: usize,
    walls: BTreeSet<Segment>,
    row_gaps: Vec<bool>,
    column_gaps: Vec<bool>,
}

impl Picture {
    /// The sides of cells that are drawn. There is one kind of line, so cages take the place of borders.
    fn walls(&self) -> BTreeSet<Segment> {
        let mut walls = if self.cages.is_empty() { &self.borders } else { &self.cages }.clone();
        if self.ruling != Ruling::Dots {
            walls.extend(self.sides().filter(|side| !side.flanks().iter().all(|&cell| self.contains(cell))));
        }
        walls
    }

    /// Whether there is a gap before each row and after the last, and the same for columns. All answers have the same.
    pub fn gaps(&self) -> (Vec<bool>, Vec<bool>) {
        let is_anywhere = self.lines.is_some() || self.has_moving_borders;
        let (mut rows, mut columns) = (vec![is_anywhere; self.rows + 1], vec![is_anywhere; self.columns + 1]);
        for wall in self.walls() {
            match wall {
                Segment::Across((row, _)) => rows[row] = true,
                Segment::Down((_, column)) => columns[column] = true,
            }
        }
        (rows, columns)
    }

    /// Appends the picture. Each line ends with a line break.
    pub fn write(&self, out: &mut String) {
        let page = Page::new(self);
        let beside = |side, row: usize| self.margin(side).get(row).map_or(String::new(), |clues| clues.join(" "));
        let indent = (0..self.rows).map(|row| beside(Side::Left, row).width() + 1).max().filter(|&most| most > 1);
        let mut line = |left: &str, middle: String, right: &str| {
            let left = indent.map_or(String::new(), |indent| padded(left, indent - 1, ' ') + " ");
            let whole = format!("{left}{middle} {right}").replace(char::is_control, "\u{fffd}");
            out.push_str(whole.trim_end());
            out.push('\n');
        };
        for level in (1..=self.depth(Side::Above)).rev() {
            line("", page.clues(Side::Above, |clues| clues.len().checked_sub(level)), "");
        }
        for row in 0..=self.rows {
            if page.row_gaps[row] {
                line("", page.gap(row), "");
            }
            if row < self.rows {
                line(&beside(Side::Left, row), page.row(row), &beside(Side::Right, row));
            }
        }
        for level in 0..self.depth(Side::Below) {
            line("", page.clues(Side::Below, |_| Some(level)), "");
        }
    }
}

impl<'a> Page<'a> {
    fn new(picture: &'a Picture) -> Self {
        let outside = [Side::Above, Side::Below].into_iter().flat_map(|side| picture.margin(side)).flatten().cloned();
        let texts = picture.cells.iter().filter_map(Cell::lettering).chain(outside);
        let width = texts.map(|text| text.width()).max().unwrap_or(0).max(1);
        let (walls, (row_gaps, column_gaps)) = (picture.walls(), picture.gaps());
        Self { picture, width, walls, row_gaps, column_gaps }
    }

    /// How many lines there are on a segment between such points.
    fn lines(&self, points: Points, segment: Segment) -> usize {
        let lines = self.picture.lines.as_ref().filter(|(joined, _)| *joined == points);
        let count = lines.and_then(|(_, lines)| lines.get(&segment)).map_or(0, |&count| count.min(ACROSS.len() - 1));
        count.max(usize::from(points == Points::Corners && self.walls.contains(&segment)))
    }

    fn across(&self, points: Points, place: Place) -> char {
        ACROSS[self.lines(points, Segment::Across(place))]
    }

    fn down(&self, points: Points, place: Place) -> char {
        DOWN[self.lines(points, Segment::Down(place))]
    }

    fn junction(&self, points: Points, (row, column): Place) -> char {
        let up = self.down(points, (row.wrapping_sub(1), column));
        let left = self.across(points, (row, column.wrapping_sub(1)));
        let (down, right) = (self.down(points, (row, column)), self.across(points, (row, column)));
        match [up, down, left, right] {
            [up, down, ' ', ' '] if up == down => up,
            [' ', ' ', left, right] if left == right => left,
            arms => JUNCTIONS[arms.iter().rev().fold(0, |sum, &arm| 2 * sum + usize::from(arm != ' '))],
        }
    }

    /// Joins the text of each column to what stands in each gap: the end of the cell before it, and its own character.
    fn joined(&self, cell: impl Fn(usize) -> String, gap: impl Fn(usize) -> [char; 2]) -> String {
        let mut line = String::new();
        for column in 0..=self.picture.columns {
            if self.column_gaps[column] {
                line.extend(&gap(column)[usize::from(column == 0)..]);
            }
            if column < self.picture.columns {
                line += &cell(column);
            }
        }
        line
    }

    fn row(&self, row: usize) -> String {
        let picture = self.picture;
        let is_solid = |column| {
            let cell = picture.cell((row, column));
            matches!(cell.fill, Some(Fill::Dark(_))) && cell.split.is_none()
        };
        let arriving = |column: usize| self.across(Points::Centres, (row, column.wrapping_sub(1)));
        let cell = |column| {
            let (text, junction) =
                (picture.cell((row, column)).lettering(), self.junction(Points::Centres, (row, column)));
            let (filler, empty) = match junction {
                _ if is_solid(column) => (DARK, DARK),
                ' ' if picture.ruling == Ruling::Squares => (' ', DOT),
                _ => (arriving(column), junction),
            };
            padded(&text.unwrap_or(empty.into()), self.width + 1, filler)
        };
        let gap = |column: usize| {
            let (line, wall) = (arriving(column), self.down(Points::Corners, (row, column)));
            let end = if column > 0 && is_solid(column - 1) { DARK } else { line };
            let is_within = end == DARK && column < picture.columns && is_solid(column);
            [end, [line, wall, if is_within { DARK } else { ' ' }].into_iter().find(|&c| c != ' ').unwrap_or(' ')]
        };
        self.joined(cell, gap)
    }

    /// The line above a row.
    fn gap(&self, row: usize) -> String {
        let wall = |column| self.across(Points::Corners, (row, column));
        let cell = |column| {
            let line = self.down(Points::Centres, (row.wrapping_sub(1), column));
            padded(&String::from(if line == ' ' { wall(column) } else { line }), self.width + 1, wall(column))
        };
        let corner = |column| match self.junction(Points::Corners, (row, column)) {
            ' ' if self.picture.ruling == Ruling::Dots => DOT,
            junction => junction,
        };
        self.joined(cell, |column| [wall(column.wrapping_sub(1)), corner(column)])
    }

    /// A line with one clue of each column, which `pick` chooses.
    fn clues(&self, side: Side, pick: impl Fn(&[String]) -> Option<usize>) -> String {
        let clue = |column: usize| self.picture.margin(side).get(column).and_then(|clues| clues.get(pick(clues)?));
        self.joined(|column| padded(clue(column).map_or("", String::as_str), self.width + 1, ' '), |_| [' '; 2])
    }
}

/// The text at the right end of so many columns.
fn padded(text: &str, width: usize, filler: char) -> String {
    std::iter::repeat_n(filler, width.saturating_sub(text.width())).join("") + text
}
