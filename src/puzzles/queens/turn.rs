//! The eight turns and reflections of a board.

use super::board::{Board, Cell, Diagonal};
use crate::model::Symmetries;

/// Reflects left to right (bit 0), then top to bottom (bit 1), then exchanges rows with columns (bit 2).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Turn(u8);

impl Turn {
    /// All eight, the identity first.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..8).map(Self)
    }

    /// Those that map the instance to itself, the identity first.
    pub fn group_of(board: &Board) -> Vec<Self> {
        Self::all().filter(|turn| turn.keeps(board)).collect()
    }

    #[inline]
    pub fn apply(self, cell: Cell, size: usize) -> Cell {
        let col = if self.0 & 1 == 0 { cell.col } else { size - 1 - cell.col };
        let row = if self.0 & 2 == 0 { cell.row } else { size - 1 - cell.row };
        if self.0 & 4 == 0 { Cell { row, col } } else { Cell { row: col, col: row } }
    }

    fn keeps(self, board: &Board) -> bool {
        let turned = |cell| self.apply(cell, board.size);
        let stays_barred = |diagonal: &Diagonal| {
            let mut cells = diagonal.cells(board.size).map(turned);
            // Excluding a diagonal through both ends bars every cell between them.
            let ends = [cells.clone().next(), cells.clone().next_back()];
            let [first, last] = ends.map(|end| end.into_iter().flat_map(|end| Diagonal::through(end, board.size)));
            first.zip(last).any(|(first, last)| first == last && board.excluded.contains(&first))
                || cells.all(|cell| board.bars(cell))
        };
        board.placed.iter().all(|&queen| board.gives(turned(queen)))
            && board.blocked.iter().all(|&cell| board.bars(turned(cell)))
            && board.excluded.iter().all(stays_barred)
    }
}

/// The instance's group, as maps of an answer's positions and values.
pub(super) fn symmetries(board: &Board) -> Symmetries {
    let (mut symmetries, size) = (Symmetries::default(), board.size);
    let group = Turn::group_of(board);
    // Two reflections at 45 degrees generate all eight, and fewer generators are less work for the engine.
    let generators = if group.len() == 8 { &[Turn(1), Turn(4)] } else { &group[1..] };
    for &turn in generators {
        symmetries.add(move |pair| {
            let image = turn.apply(Cell::of_pair(pair), size);
            (image.row, image.value())
        });
    }
    symmetries
}
