//! Reasons why a board has no solution that take no search to see.

use super::formula::is_impossible_torus;
use super::position::Position;
use crate::puzzles::queens::board::{Board, Cell};
use crate::search::Control;

/// The simplest reason that applies.
pub(super) fn obstacle(board: &Board, control: &Control) -> Option<String> {
    match Position::given(board) {
        Err(queen) => Some(clash(board, queen)),
        Ok(_) if is_impossible_torus(board) => {
            Some("no torus whose size is a multiple of 2 or 3 has a solution".into())
        }
        Ok(position) => closed_line(&position, control),
    }
}

fn clash(board: &Board, queen: Cell) -> String {
    let attacks = |other: &&Cell| {
        let (down, across) = (other.row.abs_diff(queen.row), other.col.abs_diff(queen.col));
        **other != queen
            && (down == 0 || across == 0 || down == across || (board.toroidal && down + across == board.size))
    };
    match board.placed.iter().find(attacks) {
        Some(other) => format!("the queens placed at {other} and {queen} attack each other"),
        None => format!("the queen placed at {queen} stands where none may"),
    }
}

/// Names a row or column that has no open cell. On an open board it takes about the time of one row.
fn closed_line(position: &Position, control: &Control) -> Option<String> {
    let (rows, cols) = (position.empty_rows(), position.empty_cols());
    let first_closed = |lines: &[usize], across: &[usize], cell: fn(usize, usize) -> Cell| {
        let is_closed = |&&line: &&usize| !across.iter().any(|&other| position.is_open(cell(line, other)));
        lines.iter().take_while(|_| !control.stopped()).find(is_closed).map(|line| line + 1)
    };
    let row = first_closed(&rows, &cols, |row, col| Cell { row, col }).map(|row| format!("row {row}"));
    let col = || first_closed(&cols, &rows, |col, row| Cell { row, col }).map(|col| format!("column {col}"));
    row.or_else(col).map(|line| format!("no queen can stand in {line}"))
}
