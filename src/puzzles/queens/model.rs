//! The rule as constraints. Variable `q3` is the column of row 3's queen, so rows differ by construction.

use super::board::{Board, Cell};
use super::position::Position;
use crate::model::{Domain, Model};
use crate::search::{Failure, Value};

/// The given queens only shrink the domains of the other rows, so a nearly full board has a small model.
pub(super) fn model(board: &Board) -> Result<Model, Failure> {
    let mut model = Model::new();
    let name = |row: usize| format!("q{}", row + 1);
    let Ok(position) = Position::given(board) else {
        for row in 0..board.size {
            model.int(name(row), 1..=1);
        }
        model.clause([]);
        return Ok(model);
    };
    position.fit_for("a model")?;
    let (rows, cols) = (position.empty_rows(), position.empty_cols());

    let open = |row| cols.iter().map(move |&col| Cell { row, col }).filter(|&cell| position.is_open(cell));
    let domain = |row| match position.queen(row) {
        Some(queen) => Domain::from(queen.value()..=queen.value()),
        None => open(row).map(Cell::value).collect(),
    };
    let queens: Vec<_> = (0..board.size).map(|row| model.int(name(row), domain(row))).collect();

    // Two queens share a diagonal exactly when column + row, or column - row, is equal.
    let sloped = |slope: Value| rows.iter().map(move |&row| (row, slope * row as Value));
    for slope in if board.toroidal { &[0][..] } else { &[0, 1, -1] } {
        model.all_different(sloped(*slope).map(|(row, offset)| queens[row].shifted(offset)));
    }
    if board.toroidal {
        // A torus has as many diagonals each way as queens, so each holds exactly one.
        let mut diagonals = vec![Vec::new(); position.line_count()];
        for cell in rows.iter().flat_map(|&row| open(row)) {
            for &diagonal in &position.lines(cell)[2..] {
                diagonals[diagonal].push(queens[cell.row].is(cell.value()));
            }
        }
        for cells in diagonals.into_iter().filter(|cells| !cells.is_empty()) {
            model.clause(cells.iter().copied());
            model.at_most_one(cells);
        }
    }
    Ok(model)
}
