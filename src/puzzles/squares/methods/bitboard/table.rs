//! Counting the ways to fill the last open cells all at once, in a truth table with a bit for each way.

use std::array::from_fn;

use super::board::{Area, Board, Rows, SIDE};
use crate::search::{Lanes, Vectors};

/// The most open cells. Five of them choose a bit of a word, four a word of a block, and the rest a block.
pub const MOST_OPEN: u32 = 15;
const BLOCKS: usize = 1 << (MOST_OPEN - 9);

/// A square is described by its open corners, a bit for each, and by these flags for the colours that it has.
const HAS: [u32; 2] = [1 << 30, 1 << 31];

/// For each colour and each set of five cells, the ways to fill the five that give the set that colour.
static WAYS: [[u32; 32]; 2] = {
    let mut ways = [[0; 32]; 2];
    let mut pair = 0;
    while pair < 32 * 32 {
        let (set, way) = (pair / 32, pair % 32);
        ways[0][set] |= ((way & set == 0) as u32) << way;
        ways[1][set] |= ((way & set == set) as u32) << way;
        pair += 1;
    }
    ways
};

/// Room to work in, kept from one count to the next.
pub struct Table {
    /// The description of each cell. A row is padded so that it can be read from any column.
    cells: [[u32; 2 * SIDE]; SIDE],
    squares: Vec<u32>,
    live: Vec<u32>,
    /// For each colour, the ways that make a square of it. The blocks of X are in reverse order.
    faulty: [[Rows; BLOCKS]; 2],
}

impl Table {
    pub fn new(area: &Area) -> Box<Self> {
        let room = vec![0; area.rows * area.rows * area.cols / 2 + SIDE];
        let faulty = [[Rows::ZERO; BLOCKS]; 2];
        Box::new(Self { cells: [[0; 2 * SIDE]; SIDE], squares: room.clone(), live: room, faulty })
    }

    /// The solutions that extend a board with at most [`MOST_OPEN`] open cells.
    pub fn count(&mut self, area: &Area, board: &Board, vectors: Vectors) -> u32 {
        vectors.run(
            #[inline(always)]
            || self.count_inlined(area, *board),
        )
    }

    #[inline(always)]
    fn count_inlined(&mut self, area: &Area, board: Board) -> u32 {
        let open = self.describe_cells(area, board);
        let squares = self.describe_squares(area);
        self.mark_faulty(0, squares);
        self.mark_faulty(1, squares);
        let mut sound = Rows::ZERO;
        for (&by_x, &by_o) in self.faulty[0].iter().rev().zip(&self.faulty[1]) {
            sound = sound.zip(by_x | by_o, |sum, faulty| sum + faulty.count_zeros());
        }
        sound.0.iter().sum::<u32>() >> (MOST_OPEN - open)
    }

    /// Returns how many are open.
    #[inline(always)]
    fn describe_cells(&mut self, area: &Area, board: Board) -> u32 {
        let (open, mut seen) = (area.open(board), 0);
        for (row, cells) in self.cells.iter_mut().enumerate().take(area.rows) {
            let (filled, open) = (board.0.0[row], open.0[row]);
            let described: [u32; SIDE] = from_fn(|col| {
                let rank = seen + (open & ((1 << col) - 1)).count_ones();
                (filled >> col & 1) * HAS[0] + (filled >> (SIDE + col) & 1) * HAS[1] + ((open >> col & 1) << rank)
            });
            cells[..SIDE].copy_from_slice(&described);
            seen += open.count_ones();
        }
        seen
    }

    /// Returns how many there are.
    #[inline(always)]
    fn describe_squares(&mut self, area: &Area) -> usize {
        let mut squares = 0;
        for side in 1..area.rows.min(area.cols).min(SIDE) {
            for (top, bottom) in self.cells.iter().zip(&self.cells[side..area.rows]) {
                let row: [u32; SIDE] = from_fn(|col| top[col] | top[col + side] | bottom[col] | bottom[col + side]);
                self.squares[squares..][..SIDE].copy_from_slice(&row);
                squares += area.cols - side;
            }
        }
        squares
    }

    #[inline(always)]
    fn mark_faulty(&mut self, color: usize, squares: usize) {
        let mut live = 0;
        for &square in &self.squares[..squares] {
            self.live[live] = square;
            live += usize::from(square & HAS[1 - color] == 0);
        }
        let (faulty, ways) = (&mut self.faulty[color], &WAYS[color]);
        faulty.fill(Rows::ZERO);
        for &square in &self.live[..live] {
            let square = square as usize;
            let (bits, words) = (ways[square % 32], ways[square / 32 % 16]);
            let block = &mut faulty[square / 512 % BLOCKS];
            *block |= Lanes(from_fn(|word| if words & 1 << word == 0 { 0 } else { bits }));
        }
        // So far each square is only in the block where no cell but its own has the colour.
        for cell in 0..BLOCKS.ilog2() {
            for pair in faulty.chunks_exact_mut(2 << cell) {
                let (without, with) = pair.split_at_mut(1 << cell);
                with.iter_mut().zip(without).for_each(|(with, without)| *with |= *without);
            }
        }
    }
}
