//! A picture of a grid, apart from how it was described and how it is shown.

use std::collections::{BTreeMap, BTreeSet};

use itertools::iproduct;

/// A row and a column, from 0.
pub type Place = (usize, usize);

/// What stands in a grid of cells, on its lines and round it.
#[derive(Debug, Default)]
pub struct Picture {
    pub rows: usize,
    pub columns: usize,
    pub ruling: Ruling,
    /// Row by row.
    pub cells: Vec<Cell>,
    /// The thick sides of cells, between their corners.
    pub borders: BTreeSet<Segment>,
    /// Whether another answer may have other borders or cages.
    pub has_moving_borders: bool,
    /// The sides of cells that a dashed outline follows, between their corners.
    pub cages: BTreeSet<Segment>,
    /// How many lines join each two neighbouring points, if lines may be drawn at all.
    pub lines: Option<(Points, BTreeMap<Segment, usize>)>,
    /// Cells that one stroke visits in turn.
    pub path: Vec<Place>,
    /// For each side, the clues beside each row or column, in reading order.
    pub margins: BTreeMap<Side, Vec<Vec<String>>>,
}

/// How the empty grid is shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ruling {
    #[default]
    Squares,
    /// A dot at each corner.
    Dots,
    None,
}

#[derive(Clone, Debug, Default)]
pub struct Cell {
    pub fill: Option<Fill>,
    pub mark: Option<(Mark, Role)>,
    pub text: Option<(String, Role)>,
    /// Small text at the top left.
    pub corner: Option<String>,
    /// The text below and above a diagonal.
    pub split: Option<[String; 2]>,
}

/// Whether something is printed with the puzzle, or written in by whoever solves it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Clue,
    Answer,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fill {
    Dark(Role),
    /// The number of a colour, and its name where there are no colours.
    Tint(usize, String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Circle,
    Disc,
    Star,
    Lamp,
    Cross,
}

/// The points that lines join.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Points {
    Corners,
    Centres,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    Above,
    Below,
    Left,
    Right,
}

/// The way from a point to the next one across or down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Segment {
    Across(Place),
    Down(Place),
}

impl Segment {
    pub fn ends(self) -> [Place; 2] {
        match self {
            Self::Across((row, column)) => [(row, column), (row, column + 1)],
            Self::Down((row, column)) => [(row, column), (row + 1, column)],
        }
    }

    /// Every segment among so many rows and columns of points.
    pub fn all(rows: usize, columns: usize) -> impl Iterator<Item = Self> {
        let across = iproduct!(0..rows, 0..columns.saturating_sub(1)).map(Self::Across);
        across.chain(iproduct!(0..rows.saturating_sub(1), 0..columns).map(Self::Down))
    }

    /// The cells on either side of a segment between corners. Past the top or the left, the index wraps.
    pub fn flanks(self) -> [Place; 2] {
        match self {
            Self::Across((row, column)) => [(row.wrapping_sub(1), column), (row, column)],
            Self::Down((row, column)) => [(row, column.wrapping_sub(1)), (row, column)],
        }
    }
}

impl Picture {
    pub fn new(rows: usize, columns: usize) -> Self {
        Self { rows, columns, cells: vec![Cell::default(); rows * columns], ..Self::default() }
    }

    pub fn places(&self) -> impl Iterator<Item = Place> + use<> {
        iproduct!(0..self.rows, 0..self.columns)
    }

    pub fn cell(&self, (row, column): Place) -> &Cell {
        &self.cells[row * self.columns + column]
    }

    pub fn cell_mut(&mut self, (row, column): Place) -> &mut Cell {
        &mut self.cells[row * self.columns + column]
    }

    /// Every side of every cell.
    pub fn sides(&self) -> impl Iterator<Item = Segment> + use<> {
        Segment::all(self.rows + 1, self.columns + 1)
    }

    pub fn contains(&self, (row, column): Place) -> bool {
        row < self.rows && column < self.columns
    }

    pub fn margin(&self, side: Side) -> &[Vec<String>] {
        self.margins.get(&side).map_or(&[], Vec::as_slice)
    }

    /// The most clues that any row or column has on this side.
    pub fn depth(&self, side: Side) -> usize {
        self.margin(side).iter().map(Vec::len).max().unwrap_or(0)
    }
}
