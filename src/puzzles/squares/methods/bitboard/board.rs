//! A part-filled grid of two colours as a bitboard: what it forces, and which cell to try next.

use std::array::from_fn;

use crate::puzzles::squares::grid::{Color, Grid};
use crate::search::Lanes;

/// The most rows, and the most columns, that a bitboard holds.
pub const SIDE: usize = 16;

/// A word for each row. Bit `c` of a word is about X in column `c`, and bit `SIDE + c` about O.
pub type Rows = Lanes<u32, SIDE>;

impl Rows {
    /// With X and O exchanged.
    #[inline(always)]
    fn swapped(self) -> Self {
        Self(from_fn(|row| self.0[row].rotate_left(SIDE as u32)))
    }
}

/// A cell, as `row * SIDE + col`.
pub type Cell = u8;

/// Multiplying the X half of a word by this copies it to the O half.
const BOTH_COLORS: u32 = 1 | 1 << SIDE;
const HALF: u32 = (1 << SIDE) - 1;

/// The cells that have each colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Board(pub Rows);

impl Board {
    #[inline(always)]
    pub fn with(self, cell: Cell, color: Color) -> Self {
        let (row, col) = (u32::from(cell) / SIDE as u32, u32::from(cell) % SIDE as u32);
        let bit = 1 << (col + SIDE as u32 * u32::from(color));
        Self(self.0.zip(ROW_NUMBERS, |word, own| if own == row { word | bit } else { word }))
    }

    /// The colour of a cell that has one.
    pub fn color(&self, cell: Cell) -> Color {
        (self.0.0[usize::from(cell) / SIDE] >> (usize::from(cell) % SIDE + SIDE) & 1) as Color
    }
}

const ROW_NUMBERS: Rows = Lanes([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);

/// How each row makes squares with one other row: their sides are as long as the rows are apart.
struct Reach {
    sides: Rows,
    /// The columns that have another that far to the left, and to the right.
    has_left: Rows,
    has_right: Rows,
}

impl Reach {
    const fn to(other: usize) -> Self {
        let mut reach = Self { sides: Rows::ZERO, has_left: Rows::ZERO, has_right: Rows::ZERO };
        let mut row = 0;
        while row < SIDE {
            let side = row.abs_diff(other);
            if side > 0 {
                reach.sides.0[row] = side as u32;
                reach.has_left.0[row] = (HALF << side & HALF) * BOTH_COLORS;
                reach.has_right.0[row] = (HALF >> side) * BOTH_COLORS;
            }
            row += 1;
        }
        reach
    }

    /// For each cell, what holds at the far side of the square to its left, and of the one to its right.
    #[inline(always)]
    fn across(&self, holds: Rows) -> [Rows; 2] {
        [
            holds.zip(self.sides, u32::unbounded_shl) & self.has_left,
            holds.zip(self.sides, u32::unbounded_shr) & self.has_right,
        ]
    }
}

static REACHES: [Reach; SIDE] = {
    let mut reaches = [const { Reach::to(0) }; SIDE];
    let mut other = 1;
    while other < SIDE {
        reaches[other] = Reach::to(other);
        other += 1;
    }
    reaches
};

/// The part of a bitboard that a grid takes up.
pub struct Area {
    pub rows: usize,
    pub cols: usize,
    cells: Rows,
    /// How near each cell is to the centre, as bit planes from the highest.
    nearness: [Rows; 7],
}

impl Area {
    pub fn new(&Grid { rows, cols, .. }: &Grid) -> Self {
        let cells = Lanes(from_fn(|row| if row < rows { ((1 << cols) - 1) * BOTH_COLORS } else { 0 }));
        let mut nearness = [Rows::ZERO; 7];
        for row in 0..rows {
            for col in 0..cols {
                let distance = ((2 * row + 1).abs_diff(rows).pow(2) + (2 * col + 1).abs_diff(cols).pow(2)) / 4;
                for (bit, plane) in nearness.iter_mut().rev().enumerate() {
                    plane.0[row] |= (!distance as u32 >> bit & 1) << col;
                }
            }
        }
        Self { rows, cols, cells, nearness }
    }

    /// The board's name for a cell of the grid.
    pub fn cell(&self, of_grid: usize) -> Cell {
        (of_grid / self.cols * SIDE + of_grid % self.cols) as Cell
    }

    /// The open cells, in the X half.
    #[inline(always)]
    pub fn open(&self, Board(filled): Board) -> Rows {
        self.cells & !(filled | filled.swapped()) & Rows::splat(HALF)
    }

    /// Fills each cell that is the last corner of a square, until none is left or one can take neither colour.
    #[inline(always)]
    pub fn propagate(&self, Board(mut filled): Board) -> Option<Board> {
        loop {
            let mut barred = Rows::ZERO;
            for (reach, &other) in REACHES.iter().zip(&filled.0).take(self.rows) {
                let other = Rows::splat(other);
                let [left, right] = reach.across(filled & other);
                barred |= other & (left | right);
            }
            let next = filled | (barred & self.cells).swapped();
            if (next & next.swapped()).any() {
                return None;
            }
            if !(next ^ filled).any() {
                return Some(Board(next));
            }
            filled = next;
        }
    }

    /// The open cell that forces the most others whichever colour it takes, and of those the most central.
    #[inline(always)]
    pub fn best_cell(&self, board: Board) -> Cell {
        let forced = self.half_decided(board);
        let product = multiply(forced, from_fn(|bit| forced[bit].swapped()));
        // Each row narrows down its own cells, from the highest bit of the score to the lowest.
        let mut best = self.open(board);
        let mut scores = best.zip(best, |open, _| u32::from(open != 0));
        let mut narrow = |plane: Rows| {
            let kept = best & plane;
            scores = scores.zip(kept, |score, kept| 2 * score + u32::from(kept != 0));
            best = best.zip(kept, |best, kept| if kept == 0 { best } else { kept });
        };
        for bit in (0..product.len()).rev() {
            narrow(product[bit]);
        }
        for plane in self.nearness {
            narrow(plane);
        }
        let ranked = scores.zip(ROW_NUMBERS, |score, row| score * SIDE as u32 + row);
        let row = ranked.0.into_iter().fold(0, u32::max) as usize % SIDE;
        (row * SIDE + best.0[row].trailing_zeros() as usize) as Cell
    }

    /// For each open cell and colour, one more than its squares that have two corners of that colour
    /// and two open, as bit planes from the lowest. The rare overflow only makes for a poorer choice.
    #[inline(always)]
    fn half_decided(&self, Board(filled): Board) -> [Rows; 4] {
        let allowed = self.cells & !filled.swapped();
        let mut planes = [!Rows::ZERO, Rows::ZERO, Rows::ZERO, Rows::ZERO];
        for (other, reach) in REACHES.iter().enumerate().take(self.rows) {
            let (other_filled, other_allowed) = (Rows::splat(filled.0[other]), Rows::splat(allowed.0[other]));
            let one = reach.across((filled & other_allowed) | (allowed & other_filled));
            let two = reach.across(filled & other_filled);
            let left = (other_filled & one[0]) | (other_allowed & two[0]);
            let right = (other_filled & one[1]) | (other_allowed & two[1]);
            let mut carry;
            (planes[0], carry) = add(planes[0], left, right);
            for plane in &mut planes[1..] {
                (*plane, carry) = add(*plane, carry, Rows::ZERO);
            }
        }
        planes
    }
}

/// The sum and the carry.
#[inline(always)]
fn add(first: Rows, second: Rows, third: Rows) -> (Rows, Rows) {
    (first ^ second ^ third, (first & second) | (third & (first | second)))
}

/// Long multiplication on bit planes.
#[inline(always)]
fn multiply(first: [Rows; 4], second: [Rows; 4]) -> [Rows; 8] {
    let mut product = [Rows::ZERO; 8];
    for shift in 0..4 {
        let mut carry = Rows::ZERO;
        for bit in 0..4 {
            (product[shift + bit], carry) = add(product[shift + bit], first[bit] & second[shift], carry);
        }
        product[shift + 4] = carry;
    }
    product
}
