//! Local search for one solution: add queens at random, and let a new queen push out one that attacks it.
//!
//! Queens never attack each other, so a full board is a solution. It proves nothing when it fails.

use fastrand::Rng;
use itertools::Itertools;

use super::position::Position;
use crate::puzzles::queens::board::Cell;
use crate::search::{Control, Stat, Value};

/// Moves that may pass without a gain, for each cell of the empty rows and columns, and at most.
const PATIENCE_PER_CELL: u64 = 10;
const MOST_PATIENCE: u64 = 30_000_000;
/// After this many such moves, the empty rows and columns seem not to cross at a free cell.
const STUCK: u64 = 16;
const REPORT_EVERY: u64 = 1 << 14;

/// In place of a row: the line is free, or its queen is given.
const NOBODY: u32 = u32::MAX;
const GIVEN: u32 = u32::MAX - 1;

struct Repair<'a> {
    start: &'a Position<'a>,
    rng: &'a mut Rng,
    /// The row whose queen holds each line.
    holder: Vec<u32>,
    answer: Vec<Value>,
    empty_rows: Vec<usize>,
    empty_cols: Vec<usize>,
}

/// Completes a position, or gives up after a number of moves that depends on its size alone.
pub(super) fn complete(start: &Position, rng: &mut Rng, control: &Control) -> Option<Vec<Value>> {
    let (rows, cols) = (start.empty_rows(), start.empty_cols());
    let holder = (0..start.line_count()).map(|line| if start.holds(line) { GIVEN } else { NOBODY }).collect();
    let answer = start.answer().to_vec();
    let mut repair = Repair { start, rng, holder, answer, empty_rows: rows.clone(), empty_cols: cols.clone() };
    let patience = (PATIENCE_PER_CELL * (rows.len() as u64).pow(2)).min(MOST_PATIENCE);
    let (mut moves, mut last_gain, mut reported) = (0_u64, 0, rows.len());
    control.monitor().begin(rows.len() as u64);
    while !repair.empty_rows.is_empty() && moves - last_gain <= patience {
        moves += 1;
        if moves.is_multiple_of(REPORT_EVERY) {
            control.monitor().advance((reported - repair.empty_rows.len()) as u64);
            reported = repair.empty_rows.len();
            if control.stopped() {
                break;
            }
        }
        let is_stuck = moves - last_gain > STUCK;
        // Going through the rows in order keeps a large board in the cache.
        let row = if is_stuck { repair.pick(repair.empty_rows.len()) } else { repair.empty_rows.len() - 1 };
        let col = repair.pick(repair.empty_cols.len());
        if repair.add(row, col) {
            last_gain = moves;
        } else if is_stuck {
            let other = repair.pick(rows.len());
            repair.take_diagonal(row, col);
            repair.take_column(row, cols[other]);
            repair.take_row(rows[other], col);
        }
    }
    control.monitor().add(Stat::Nodes, moves);
    repair.empty_rows.is_empty().then_some(repair.answer)
}

impl Repair<'_> {
    /// The same numbers on every processor, which `usize` would not give.
    fn pick(&mut self, among: usize) -> usize {
        self.rng.u32(..among as u32) as usize
    }

    /// Adds a queen where the empty row and column of these indices cross, if that cell is free.
    fn add(&mut self, row: usize, col: usize) -> bool {
        let cell = Cell { row: self.empty_rows[row], col: self.empty_cols[col] };
        let [.., rising, falling] = self.start.lines(cell);
        let is_free = self.holder[rising] & self.holder[falling] == NOBODY && !self.start.board.bars(cell);
        if is_free {
            self.put(cell);
            self.empty_rows.swap_remove(row);
            self.empty_cols.swap_remove(col);
        }
        is_free
    }

    /// Tries to move a queen along its diagonal to where the empty row and column of these indices cross.
    fn take_diagonal(&mut self, row: usize, col: usize) {
        if let Some(out) = self.push_in(Cell { row: self.empty_rows[row], col: self.empty_cols[col] }) {
            (self.empty_rows[row], self.empty_cols[col]) = (out.row, out.col);
        }
    }

    /// Tries to move a column's queen to the empty row of this index.
    fn take_column(&mut self, row: usize, col: usize) {
        let cell = Cell { row: self.empty_rows[row], col };
        if self.holder[self.start.lines(cell)[1]] != NOBODY
            && let Some(out) = self.push_in(cell)
        {
            self.empty_rows[row] = out.row;
        }
    }

    /// Tries to move a row's queen to the empty column of this index.
    fn take_row(&mut self, row: usize, col: usize) {
        if self.answer[row] != 0
            && let Some(out) = self.push_in(Cell { row, col: self.empty_cols[col] })
        {
            self.empty_cols[col] = out.col;
        }
    }

    /// Puts a queen on a cell in place of its only attacker, and says where that one stood.
    fn push_in(&mut self, cell: Cell) -> Option<Cell> {
        let attackers = self.start.lines(cell).map(|line| self.holder[line]).into_iter().filter(|&row| row != NOBODY);
        let row = attackers.exactly_one().ok().filter(|&row| row != GIVEN && !self.start.board.bars(cell))?;
        let out = Cell::of_pair((row as usize, std::mem::take(&mut self.answer[row as usize])));
        self.start.lines(out).into_iter().for_each(|line| self.holder[line] = NOBODY);
        self.put(cell);
        Some(out)
    }

    fn put(&mut self, cell: Cell) {
        self.answer[cell.row] = cell.value();
        self.start.lines(cell).into_iter().for_each(|line| self.holder[line] = cell.row as u32);
    }
}
