//! The eight turns and reflections of a board.

use itertools::Itertools;
use smallvec::SmallVec;

use super::board::{Board, Cell, Diagonal, cells_of};
use crate::model::Symmetries;
use crate::search::Value;

/// An answer that needs no allocation on the boards whose solutions can be listed by the million.
pub(super) type Answer = SmallVec<[Value; 32]>;

/// Reflects left to right (bit 0), then top to bottom (bit 1), then exchanges rows with columns (bit 2).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Turn(u8);

/// Some of the turns, a bit for each, that form a group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Group(u8);

impl FromIterator<Turn> for Group {
    fn from_iter<I: IntoIterator<Item = Turn>>(turns: I) -> Self {
        Self(turns.into_iter().fold(0, |set, turn| set | 1 << turn.0))
    }
}

impl Group {
    pub const TRIVIAL: Self = Self(1);

    /// The turns that map the instance to itself.
    pub fn of(board: &Board) -> Self {
        (0..8).map(Turn).filter(|turn| turn.keeps(board)).collect()
    }

    /// The members, the identity first.
    pub fn turns(self) -> impl Iterator<Item = Turn> + Clone {
        (0..8).filter(move |turn| self.0 >> turn & 1 == 1).map(Turn)
    }

    pub fn order(self) -> usize {
        self.0.count_ones() as usize
    }

    /// One turn for each different image of a thing that just the `subgroup` maps to itself.
    pub fn cosets(self, subgroup: Self) -> impl Iterator<Item = Turn> {
        // No two turns agree on this cell.
        let moved = |turn: Turn, first: Turn| turn.apply(first.apply(Cell { row: 0, col: 1 }, 4), 4);
        self.turns().unique_by(move |&turn| subgroup.turns().map(|first| moved(turn, first)).min())
    }

    /// Whether no image of a solution comes before it in dictionary order.
    pub fn is_least(self, answer: &[Value]) -> bool {
        self.turns().skip(1).all(|turn| *turn.image(answer) >= *answer)
    }

    /// The image of a solution that comes first in dictionary order.
    pub fn least_image(self, answer: &[Value]) -> Answer {
        self.turns().skip(1).map(|turn| turn.image(answer)).fold(answer.into(), Ord::min)
    }
}

impl Turn {
    #[inline]
    pub fn apply(self, cell: Cell, size: usize) -> Cell {
        let col = if self.0 & 1 == 0 { cell.col } else { size - 1 - cell.col };
        let row = if self.0 & 2 == 0 { cell.row } else { size - 1 - cell.row };
        if self.0 & 4 == 0 { Cell { row, col } } else { Cell { row: col, col: row } }
    }

    /// The image of a solution.
    #[inline]
    pub fn image(self, answer: &[Value]) -> Answer {
        let mut image = Answer::from_slice(answer);
        let columns = image.as_mut_slice();
        for queen in cells_of(answer).map(|queen| self.apply(queen, answer.len())) {
            columns[queen.row] = queen.value();
        }
        image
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
    let group: Vec<_> = Group::of(board).turns().collect();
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
