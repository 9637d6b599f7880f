//! Judging an answer by the rule alone, in time linear in the board's side.

use std::fmt;

use smallvec::{SmallVec, smallvec};

use super::board::{Board, Cell, cells_of};
use crate::puzzle::Fault;
use crate::search::Value;

/// Two queens on one line, the upper one first.
pub(super) struct Attack {
    pub queens: [Cell; 2],
    pub along: &'static str,
}

impl fmt::Display for Attack {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { queens: [upper, lower], along } = self;
        write!(f, "the queens at {upper} and {lower} attack each other along {along}")
    }
}

/// Names the first fault, and a swap of two rows that mends the whole board if there is one.
pub(super) fn check(board: &Board, answer: &[Value]) -> Result<(), Fault> {
    let size = board.size;
    if answer.len() != size {
        return Err(Fault(format!("the board has {size} rows, and the answer gives a queen for {}", answer.len())));
    }
    if let Some(row) = answer.iter().position(|col| !(1..=size as Value).contains(col)) {
        let (row, col) = (row + 1, answer[row]);
        return Err(Fault(format!("the queen of row {row} is in column {col}, and the columns are 1 to {size}")));
    }
    let (fault, rows) = if let Some(given) = board.placed.iter().find(|given| answer[given.row] != given.value()) {
        (format!("the queen placed at {given} has moved to column {}", answer[given.row]), vec![given.row])
    } else if let Some(queen) = barred_queen(board, answer) {
        (barred(board, queen), vec![queen.row])
    } else if is_peaceful(board, answer) {
        return Ok(());
    } else {
        let attack = attacks(board, &Vec::from_iter(cells_of(answer))).swap_remove(0);
        (attack.to_string(), attack.queens.map(|queen| queen.row).into())
    };
    Err(Fault(match mending_swap(board, answer, &rows) {
        Some((upper, lower)) => format!("{fault}; swapping rows {} and {} mends the board", upper + 1, lower + 1),
        None => fault,
    }))
}

/// The fault of a queen that the board bars.
pub(super) fn barred(board: &Board, queen: Cell) -> String {
    let place = if board.blocked.contains(&queen) { "a blocked cell" } else { "an excluded diagonal" };
    format!("the queen at {queen} stands on {place}")
}

fn barred_queen(board: &Board, answer: &[Value]) -> Option<Cell> {
    if board.has_bars() { cells_of(answer).find(|&queen| board.bars(queen)) } else { None }
}

/// A queen's column and its two diagonals, as different numbers below five times the size.
#[inline]
fn lines(board: &Board, Cell { row, col }: Cell) -> [usize; 3] {
    let size = board.size;
    let (sum, difference) = (row + col, row + size - col);
    let (sum, difference) = if board.toroidal { (sum % size, difference % size) } else { (sum, difference) };
    [col, size + sum, 3 * size + difference]
}

/// Runs for every solution listed, so it allocates nothing on a small board.
fn is_peaceful(board: &Board, answer: &[Value]) -> bool {
    let mut taken: SmallVec<[bool; 128]> = smallvec![false; 5 * board.size];
    let taken = taken.as_mut_slice();
    for queen in cells_of(answer) {
        for line in lines(board, queen) {
            if std::mem::replace(&mut taken[line], true) {
                return false;
            }
        }
    }
    true
}

/// Each queen with the nearest one before it on each of its lines. They must be on the board, and in order.
pub(super) fn attacks(board: &Board, queens: &[Cell]) -> Vec<Attack> {
    /// More would neither be read nor fit in a picture.
    const MOST: usize = 10_000;
    let mut last_on: Vec<Option<u32>> = vec![None; 6 * board.size];
    let mut attacks = Vec::new();
    let with_row = |queen: Cell| lines(board, queen).into_iter().chain([5 * board.size + queen.row]);
    for (index, line) in (0..).zip(queens).flat_map(|(index, &queen)| with_row(queen).map(move |line| (index, line))) {
        let Some(earlier) = last_on[line].replace(index) else { continue };
        let (upper, lower) = (queens[earlier as usize], queens[index as usize]);
        let along = match upper.col.abs_diff(lower.col) {
            _ if upper.row == lower.row => "their row",
            0 => "their column",
            apart if apart == lower.row - upper.row => "a diagonal",
            _ => "a diagonal that wraps round",
        };
        attacks.push(Attack { queens: [upper, lower], along });
        if attacks.len() == MOST {
            break;
        }
    }
    attacks
}

/// Two rows whose exchange leaves no fault. Any such pair includes one of the `suspects`, the rows of some fault.
fn mending_swap(board: &Board, answer: &[Value], suspects: &[usize]) -> Option<(usize, usize)> {
    let mut faults = Faults::of(board, answer);
    let queen = |row: usize| Cell::of_pair((row, answer[row]));
    let pairs = suspects.iter().flat_map(|&row| (0..board.size).map(move |other| (row.min(other), row.max(other))));
    for (upper, lower) in pairs.filter(|(upper, lower)| upper != lower) {
        let before = [queen(upper), queen(lower)];
        let after = [Cell { row: upper, ..queen(lower) }, Cell { row: lower, ..queen(upper) }];
        faults.replace(before, after);
        if faults.total == 0 {
            return Some((upper, lower));
        }
        faults.replace(after, before);
    }
    None
}

/// A running count of attacking pairs, barred queens and givens that lack their queen.
struct Faults<'a> {
    board: &'a Board,
    queens_on: Vec<u32>,
    total: i64,
}

impl<'a> Faults<'a> {
    fn of(board: &'a Board, answer: &[Value]) -> Self {
        let mut faults = Self { board, queens_on: vec![0; 5 * board.size], total: board.placed.len() as i64 };
        cells_of(answer).for_each(|queen| faults.add(queen));
        faults
    }

    /// The faults that a queen, not yet counted, would add.
    fn caused_by(&self, queen: Cell) -> i64 {
        let attacks: u32 = lines(self.board, queen).iter().map(|&line| self.queens_on[line]).sum();
        i64::from(attacks) + i64::from(self.board.bars(queen)) - i64::from(self.board.gives(queen))
    }

    fn add(&mut self, queen: Cell) {
        self.total += self.caused_by(queen);
        lines(self.board, queen).into_iter().for_each(|line| self.queens_on[line] += 1);
    }

    fn replace(&mut self, old: [Cell; 2], new: [Cell; 2]) {
        for queen in old {
            lines(self.board, queen).into_iter().for_each(|line| self.queens_on[line] -= 1);
            self.total -= self.caused_by(queen);
        }
        new.into_iter().for_each(|queen| self.add(queen));
    }
}
