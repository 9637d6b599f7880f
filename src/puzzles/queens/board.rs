//! An instance: the board, and what is given on it.

use std::fmt;

use rustc_hash::FxHashSet;

use crate::search::{Failure, Value};

/// The most queens to place in a model or an exhaustive search, which need room for its square.
const MAX_MISSING: usize = 3000;

/// A square of the board, counted from 0 at the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Cell {
    pub row: usize,
    pub col: usize,
}

impl Cell {
    /// The cell that a value at this position of an answer stands for. The value must be positive.
    pub fn of_pair((row, value): (usize, Value)) -> Self {
        Self { row, col: value as usize - 1 }
    }

    /// The cell's column as an answer gives it.
    pub fn value(self) -> Value {
        self.col as Value + 1
    }

    /// The cell as the JSON form gives it.
    pub fn numbers(self) -> [usize; 2] {
        [self.row + 1, self.col + 1]
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "row {}, column {}", self.row + 1, self.col + 1)
    }
}

/// The cells of an answer whose values are all positive.
pub(super) fn cells_of(answer: &[Value]) -> impl Iterator<Item = Cell> + Clone {
    answer.iter().copied().enumerate().map(Cell::of_pair)
}

/// A diagonal from edge to edge, numbered as CSPLib numbers it. It never wraps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Diagonal {
    /// The cells with this `row + col`.
    Rising(usize),
    /// The cells with this `row - col + size - 1`.
    Falling(usize),
}

impl Diagonal {
    /// The rising and the falling diagonal through a cell.
    pub fn through(cell: Cell, size: usize) -> [Self; 2] {
        [Self::Rising(cell.row + cell.col), Self::Falling(cell.row + size - 1 - cell.col)]
    }

    /// The diagonal's cells, from the top.
    pub fn cells(self, size: usize) -> impl DoubleEndedIterator<Item = Cell> + Clone {
        let (Self::Rising(number) | Self::Falling(number)) = self;
        (number.saturating_sub(size - 1)..size.min(number + 1)).map(move |row| match self {
            Self::Rising(_) => Cell { row, col: number - row },
            Self::Falling(_) => Cell { row, col: row + size - 1 - number },
        })
    }
}

/// A board with its givens, which all lie on it but may contradict each other.
#[derive(Clone, Debug, Default)]
pub(super) struct Board {
    pub size: usize,
    pub toroidal: bool,
    /// In order, and each once.
    pub placed: Vec<Cell>,
    pub blocked: FxHashSet<Cell>,
    pub excluded: FxHashSet<Diagonal>,
}

impl Board {
    /// Whether a cell is blocked or lies on an excluded diagonal.
    #[inline]
    pub fn bars(&self, cell: Cell) -> bool {
        self.blocked.contains(&cell)
            || Diagonal::through(cell, self.size).iter().any(|diagonal| self.excluded.contains(diagonal))
    }

    /// Whether any cell is barred.
    pub fn has_bars(&self) -> bool {
        !self.blocked.is_empty() || !self.excluded.is_empty()
    }

    /// How many queens are still to place.
    pub fn missing(&self) -> usize {
        self.size.saturating_sub(self.placed.len())
    }

    /// Refuses a board that is too large for a `purpose` that lists its open cells.
    pub fn fit_for(&self, purpose: &str) -> Result<(), Failure> {
        match self.missing() {
            ..=MAX_MISSING => Ok(()),
            missing => Err(Failure::Refused(format!(
                "this board has {missing} queens to place, and the limit for {purpose} is {MAX_MISSING}"
            ))),
        }
    }

    /// Whether a queen is given on this cell.
    pub fn gives(&self, cell: Cell) -> bool {
        self.placed.binary_search(&cell).is_ok()
    }
}
