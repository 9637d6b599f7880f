//! The rule as constraints. Variable `q3` is the column of row 3's queen, so rows differ by construction.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::board::{Board, Cell};
use crate::model::{Domain, Model};
use crate::search::{Failure, Value};

/// The given queens only shrink the domains of the other rows, so a nearly full board has a small model.
pub(super) fn model(board: &Board) -> Result<Model, Failure> {
    let (mut model, size) = (Model::new(), board.size);
    let name = |row: usize| format!("q{}", row + 1);
    let wrap = |diagonal: usize| if board.toroidal { diagonal % size } else { diagonal };
    let lines = |Cell { row, col }| [row, col, wrap(row + col), wrap(row + size - 1 - col)];
    let held: [FxHashSet<_>; 4] = std::array::from_fn(|kind| board.placed.iter().map(|&at| lines(at)[kind]).collect());
    if held.iter().any(|lines| lines.len() < board.placed.len()) || board.placed.iter().any(|&at| board.bars(at)) {
        for row in 0..size {
            model.int(name(row), 1..=1);
        }
        model.clause([]);
        return Ok(model);
    }
    board.fit_for("a model")?;
    let [rows, cols] = [0, 1].map(|kind| (0..size).filter(|line| !held[kind].contains(line)).collect_vec());

    let is_open = |&cell: &Cell| !board.bars(cell) && (2..4).all(|kind| !held[kind].contains(&lines(cell)[kind]));
    let open = |row| cols.iter().map(move |&col| Cell { row, col }).filter(is_open);
    let domain = |row| match board.placed.binary_search_by_key(&row, |given| given.row) {
        Ok(given) => Domain::from_iter([board.placed[given].value()]),
        Err(_) => open(row).map(Cell::value).collect(),
    };
    let queens = (0..size).map(|row| model.int(name(row), domain(row))).collect_vec();

    // Two queens share a diagonal exactly when column + row, or column - row, is equal.
    for slope in if board.toroidal { &[0][..] } else { &[0, 1, -1] } {
        model.all_different(rows.iter().map(|&row| queens[row].shifted(slope * row as Value)));
    }
    if board.toroidal {
        // A torus has as many diagonals each way as queens, so each holds exactly one.
        let mut diagonals = BTreeMap::<_, Vec<_>>::new();
        for (cell, kind) in rows.iter().flat_map(|&row| open(row)).cartesian_product(2..4) {
            diagonals.entry((kind, lines(cell)[kind])).or_default().push(queens[cell.row].is(cell.value()));
        }
        for cells in diagonals.into_values() {
            model.clause(cells.iter().copied());
            model.at_most_one(cells);
        }
    }
    Ok(model)
}
