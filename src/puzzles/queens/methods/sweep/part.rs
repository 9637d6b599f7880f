//! Cutting a small board's search into parts, of which no two are turns or reflections of each other.
//!
//! The first queens go on the middle rows and columns. Those lines map to each other, so they
//! settle the symmetry at once, and their queens attack more cells than any others.

use smallvec::SmallVec;

use super::MAX_SIZE;
use super::kernel::Row;
use crate::puzzles::queens::board::Cell;
use crate::puzzles::queens::methods::position::Position;
use crate::puzzles::queens::symmetry::{Group, Turn};

/// Some queens, and the cells that are still open.
#[derive(Clone)]
pub(super) struct Part {
    size: usize,
    toroidal: bool,
    /// A row that has its queen keeps just that cell.
    open: [u32; MAX_SIZE],
    empty_rows: u32,
    pub free_cols: u32,
    /// The symmetries of the instance that map this part to itself.
    pub group: Group,
}

/// The numbers of a word's bits, from the lowest.
pub(super) fn bits(word: u32) -> impl Iterator<Item = usize> + Clone {
    std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)))
        .take_while(|&rest| rest != 0)
        .map(|rest| rest.trailing_zeros() as usize)
}

impl Part {
    /// The whole search from a position that has these symmetries.
    pub fn whole(position: &Position, group: Group) -> Self {
        let (size, toroidal) = (position.board.size, position.board.toroidal);
        let word = |numbers: Vec<usize>| numbers.iter().map(|number| 1 << number).sum();
        let mut open = [0; MAX_SIZE];
        for (row, open) in open[..size].iter_mut().enumerate() {
            let is_open = |cell| position.queen(row) == Some(cell) || position.is_open(cell);
            *open = word((0..size).filter(|&col| is_open(Cell { row, col })).collect());
        }
        let (empty_rows, free_cols) = (word(position.empty_rows()), word(position.empty_cols()));
        Self { size, toroidal, open, empty_rows, free_cols, group }
    }

    /// How many queens are still to place.
    pub fn missing(&self) -> usize {
        self.empty_rows.count_ones() as usize
    }

    /// Orders parts by the size of their search, roughly: by the queens to place, and then by the open cells.
    pub fn bulk(&self) -> (usize, u32) {
        (self.missing(), self.open.iter().map(|open| open.count_ones()).sum())
    }

    /// The rows that have no queen, from the top.
    pub fn rows(&self) -> SmallVec<[Row; MAX_SIZE]> {
        bits(self.empty_rows).map(|row| Row { number: row as u32, open: self.open[row] }).collect()
    }

    /// The queens so far.
    pub fn queens(&self) -> impl Iterator<Item = Cell> {
        let filled = (0..self.size).filter(|row| self.empty_rows >> row & 1 == 0);
        filled.map(|row| Cell { row, col: self.open[row].trailing_zeros() as usize })
    }

    /// Whether one of the middle rows or columns, of which an even board has four, is still empty.
    pub fn has_empty_middle(&self) -> bool {
        self.middle_line().is_some_and(|(offset, _)| offset <= 1)
    }

    /// Gives `each` the parts that the queen of the most central empty line cuts this one into.
    ///
    /// This is orbital branching. For each orbit of the line's cells in turn, either the orbit holds
    /// some set of queens, taken once up to symmetry, or it is closed to all the later parts.
    pub fn cut(mut self, mut each: impl FnMut(Self)) {
        let Some((_, line)) = self.middle_line() else { return each(self) };
        for cell in line {
            if !self.is_open(cell) {
                continue;
            }
            let mut orbit: SmallVec<[Cell; 8]> = self.group.turns().map(|turn| turn.apply(cell, self.size)).collect();
            orbit.sort_unstable();
            orbit.dedup();
            self.clone().fill(&orbit, 0, 0, &mut each);
            orbit.iter().for_each(|&cell| self.close(cell));
        }
    }

    /// Decides the cells of the orbit from `next` on. `chosen` has a bit for each earlier one with a queen.
    fn fill(mut self, orbit: &[Cell], next: usize, chosen: u32, each: &mut impl FnMut(Self)) {
        if let Some(&cell) = orbit.get(next) {
            if self.is_open(cell) {
                self.with_queen(cell).fill(orbit, next + 1, chosen | 1 << next, each);
                self.close(cell);
            }
            return self.fill(orbit, next + 1, chosen, each);
        }
        let image = |turn: Turn| -> u32 {
            let turned = bits(chosen).map(|index| turn.apply(orbit[index], self.size));
            turned.map(|cell| 1 << orbit.partition_point(|&other| other < cell)).sum()
        };
        if chosen != 0 && self.group.turns().all(|turn| image(turn) >= chosen) {
            self.group = self.group.turns().filter(|&turn| image(turn) == chosen).collect();
            each(self);
        }
    }

    /// The empty row or column nearest the middle: its distance from there in half cells, and its cells.
    fn middle_line(&self) -> Option<(usize, impl Iterator<Item = Cell> + use<>)> {
        let nearest = |lines| bits(lines).map(|line| ((2 * line + 1).abs_diff(self.size), line)).min();
        let (row, col) = (nearest(self.empty_rows)?, nearest(self.free_cols)?);
        let is_row = row.0 <= col.0;
        let cell = move |along| if is_row { Cell { row: row.1, col: along } } else { Cell { row: along, col: col.1 } };
        Some((row.0.min(col.0), (0..self.size).map(cell)))
    }

    fn is_open(&self, Cell { row, col }: Cell) -> bool {
        self.empty_rows >> row & self.open[row] >> col & 1 == 1
    }

    fn close(&mut self, Cell { row, col }: Cell) {
        self.open[row] &= !(1 << col);
    }

    fn with_queen(&self, Cell { row, col }: Cell) -> Self {
        debug_assert!(self.is_open(Cell { row, col }));
        let (mut part, queen) = (self.clone(), 1_u64 << col);
        for (other, open) in part.open[..self.size].iter_mut().enumerate() {
            let sideways = |by: usize| queen << by | queen >> by;
            let wrapped = if self.toroidal { sideways(self.size - other.abs_diff(row)) } else { 0 };
            *open &= !(queen | sideways(other.abs_diff(row)) | wrapped) as u32;
        }
        part.open[row] = 1 << col;
        part.empty_rows &= !(1 << row);
        part.free_cols &= !(1 << col);
        part
    }
}
