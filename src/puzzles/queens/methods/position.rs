//! A board with its given queens, none attacking another: what every search starts from.

use crate::puzzles::queens::board::{Board, Cell};
use crate::search::Value;

/// The queens and the lines that they hold. It takes room for the board's side, not its area.
pub(super) struct Position<'a> {
    pub board: &'a Board,
    /// 0 in a row that has no queen yet.
    answer: Vec<Value>,
    held: Vec<bool>,
}

impl<'a> Position<'a> {
    /// The given queens, or the first of them that is barred or attacked.
    pub fn given(board: &'a Board) -> Result<Self, Cell> {
        let mut position = Self { board, answer: vec![0; board.size], held: vec![false; 6 * board.size] };
        for &cell in &board.placed {
            if !position.is_open(cell) {
                return Err(cell);
            }
            position.place(cell);
        }
        Ok(position)
    }

    /// A cell's row, column, rising diagonal and falling diagonal, as different numbers below [`Self::line_count`].
    #[inline]
    pub fn lines(&self, Cell { row, col }: Cell) -> [usize; 4] {
        let size = self.board.size;
        let wrap = |diagonal| if self.board.toroidal && diagonal >= size { diagonal - size } else { diagonal };
        let [rows, cols, rising, falling] = self.first_lines();
        [rows + row, cols + col, rising + wrap(row + col), falling + wrap(row + size - 1 - col)]
    }

    /// The least number of each of those four kinds of line.
    #[inline]
    pub fn first_lines(&self) -> [usize; 4] {
        [0, 1, 2, 4].map(|sides| sides * self.board.size)
    }

    pub fn line_count(&self) -> usize {
        self.held.len()
    }

    /// Whether a queen stands on this line.
    pub fn holds(&self, line: usize) -> bool {
        self.held[line]
    }

    /// The column of each row's queen, or 0.
    pub fn answer(&self) -> &[Value] {
        &self.answer
    }

    /// Whether a queen may be added on this cell.
    #[inline]
    pub fn is_open(&self, cell: Cell) -> bool {
        !self.lines(cell).iter().any(|&line| self.held[line]) && !self.board.bars(cell)
    }

    /// Adds a queen on an open cell.
    fn place(&mut self, cell: Cell) {
        self.answer[cell.row] = cell.value();
        self.lines(cell).into_iter().for_each(|line| self.held[line] = true);
    }

    /// The queen of a row, if it has one.
    pub fn queen(&self, row: usize) -> Option<Cell> {
        (self.answer[row] > 0).then(|| Cell::of_pair((row, self.answer[row])))
    }

    /// The rows that have no queen, from the top.
    pub fn empty_rows(&self) -> Vec<usize> {
        (0..self.board.size).filter(|&row| !self.held[row]).collect()
    }

    /// The columns that have no queen, from the left.
    pub fn empty_cols(&self) -> Vec<usize> {
        (0..self.board.size).filter(|&col| !self.held[self.board.size + col]).collect()
    }
}
