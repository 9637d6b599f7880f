//! What arithmetic alone says: solutions of empty boards, and which tori have none.

use num_integer::Integer;

use crate::puzzles::queens::board::{Board, Cell};
use crate::search::Value;

/// Ruling out a step may take a pass over the rows, so a large board gets to try only some.
const MOST_ROWS_TRIED: u64 = 50_000_000;

/// Whether the board is a torus that has no solution, whatever is given on it.
///
/// On a torus, the columns of a solution and both kinds of diagonal each take every number once,
/// modulo the size. Adding these numbers up rules out an even size, and adding up their squares
/// rules out a multiple of 3.
pub(super) fn is_impossible_torus(board: &Board) -> bool {
    board.toroidal && (board.size.is_multiple_of(2) || board.size.is_multiple_of(3))
}

/// A solution of a torus whose queens are all one step apart, if one fits the givens.
///
/// The seed chooses which step is tried first, and where the queens start if none is given.
pub(super) fn spiral(board: &Board, seed: u64) -> Option<Vec<Value>> {
    let size = board.size as u64;
    let anchor = board.placed.first().copied().unwrap_or(Cell { row: 0, col: (seed % size) as usize });
    let steps = (0..size.min(MOST_ROWS_TRIED / size)).map(|offset| (seed % size + offset) % size);
    // The step, and one more and one less for the diagonals, must each visit every number before repeating.
    let mut steps = steps.filter(|step| [size - 1, 0, 1].iter().all(|slope| (step + slope).gcd(&size) == 1));
    steps.find_map(|step| {
        let col = |row: usize| (anchor.col as u64 + step * (row + board.size - anchor.row) as u64) % size;
        let queen = |row| Cell { row, col: col(row) as usize };
        let fits = board.placed.iter().all(|&given| queen(given.row) == given)
            && !(0..board.size).any(|row| board.bars(queen(row)));
        fits.then(|| (0..board.size).map(|row| queen(row).value()).collect())
    })
}

/// A solution of an empty flat board, if it has one: two flights of queens a knight's move apart.
///
/// They take the even columns and then the odd ones, with a few moved where they would share a diagonal.
pub(super) fn staircase(board: &Board) -> Option<Vec<Value>> {
    let from = |first: Value| (first..=board.size as Value).step_by(2);
    match board.size {
        _ if board.has_bars() || !board.placed.is_empty() => None,
        2 | 3 => None,
        size if size % 6 == 2 => Some(from(2).chain([3, 1]).chain(from(7)).chain([5]).collect()),
        size if size % 6 == 3 => Some(from(4).chain([2]).chain(from(5)).chain([1, 3]).collect()),
        _ => Some(from(2).chain(from(1)).collect()),
    }
}
