//! The inner loop: adding a row's queen to a batch of partial boards, a vector of them at a time.

use std::ops::Range;

use fearless_simd::prelude::*;

/// The most partial boards that one step takes.
pub(super) const BATCH: usize = 256;
/// A stack is short of a batch before a step adds up to a batch.
const MOST_BOARDS: usize = 2 * BATCH;
/// The widest vector may be written past the last board.
const CAPACITY: usize = MOST_BOARDS + 16;

/// The words of a partial board, each with a bit for each column. The first three are seen from the
/// row that is filled next: the cells still to try, and those attacked along each kind of diagonal.
const UNTRIED: usize = 0;
const RISING: usize = 1;
const FALLING: usize = 2;
const FREE: usize = 3;
/// The words that counting needs.
pub(super) const COUNTING: usize = 4;
/// Listing needs five more: together, their bits in a column spell the row of that column's queen.
pub(super) const LISTING: usize = COUNTING + 5;

/// A row that has no queen yet.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub number: u32,
    pub open: u32,
}

/// Partial boards that wait for the same row's queen, stored word by word.
#[repr(C, align(64))]
pub(super) struct Stack<const WORDS: usize> {
    words: [[u32; CAPACITY]; WORDS],
    len: usize,
}

impl<const WORDS: usize> Stack<WORDS> {
    pub fn new() -> Self {
        Self { words: [[0; CAPACITY]; WORDS], len: 0 }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// Holds just the board on which none of the rows is filled.
    pub fn start(&mut self, first: Row, free_cols: u32) {
        self.words.iter_mut().for_each(|word| word[0] = 0);
        (self.words[UNTRIED][0], self.words[FREE][0], self.len) = (first.open, free_cols, 1);
    }

    /// The row of the queen that the kernel put in this column of a board.
    pub fn row_of(&self, board: usize, col: usize) -> usize {
        self.words[COUNTING..].iter().rev().fold(0, |row, word| 2 * row + (word[board] >> col & 1) as usize)
    }

    /// Writes the boards whose lane of `keep` is not 0 next to each other from the board `at` on, and says how many they are.
    #[inline(always)]
    fn pack<S: Simd>(&mut self, at: usize, mut boards: [S::u32s; WORDS], keep: S::u32s) -> usize {
        // The portable `compress` branches on each lane, which makes the whole search eight times slower.
        if keep.token().level().is_fallback() {
            let mut kept = 0;
            for lane in 0..S::u32s::LEN {
                for (lanes, word) in boards.iter().zip(&mut self.words) {
                    word[at + kept] = lanes[lane];
                }
                kept += usize::from(keep[lane] != 0);
            }
            return kept;
        }
        // With no store in between, the shuffle is looked up once for all the words.
        let keep = keep.simd_ne(0);
        for lanes in &mut boards {
            *lanes = lanes.compress(keep);
        }
        for (lanes, word) in boards.iter().zip(&mut self.words) {
            lanes.store_slice(&mut word[lanes_at::<S>(at)]);
        }
        keep.to_bitmask().count_ones() as usize
    }
}

/// The filling of one row.
#[derive(Clone, Copy)]
pub(super) struct Step<'a> {
    pub size: u32,
    pub row: Row,
    /// Rows below, from the next one. A board is dropped as soon as one of them has no open cell.
    pub ahead: &'a [Row],
    /// Whether those are all the rows left, so that each free column must be open in one of them.
    pub sees_all: bool,
}

impl Step<'_> {
    /// Tries one more cell on each of the top boards of `from`, and pushes the live results on `to`.
    /// A board stays on `from` while it has cells to try. Returns the number of cells tried.
    #[inline(always)]
    pub fn run<S: Simd, const WORDS: usize, const TORUS: bool>(
        self,
        simd: S,
        from: &mut Stack<WORDS>,
        to: &mut Stack<WORDS>,
    ) -> usize {
        assert!(from.len < MOST_BOARDS && to.len < BATCH);
        let (start, end, zero) = (from.len.saturating_sub(BATCH), from.len, S::u32s::splat(simd, 0));
        // The last vector's spare lanes have nothing to try, so they yield nothing.
        zero.store_slice(&mut from.words[UNTRIED][lanes_at::<S>(end)]);
        let (mut read, mut kept, mut made) = (start, start, to.len);
        while read < end {
            let mut board = [zero; WORDS];
            for (lanes, word) in board.iter_mut().zip(&from.words) {
                *lanes = S::u32s::from_slice(simd, &word[lanes_at::<S>(read)]);
            }
            let queen = board[UNTRIED] & (zero - board[UNTRIED]);
            board[UNTRIED] ^= queen;
            kept += from.pack::<S>(kept, board, board[UNTRIED]);
            let alive = self.place::<S, WORDS, TORUS>(queen, &mut board);
            made += to.pack::<S>(made, board, alive);
            read += S::u32s::LEN;
        }
        (from.len, to.len) = (kept, made);
        end - start
    }

    /// Adds the queens, moves on to the next row, and gives 0 for each board that cannot be finished.
    #[inline(always)]
    fn place<S: Simd, const WORDS: usize, const TORUS: bool>(
        &self,
        queen: S::u32s,
        board: &mut [S::u32s; WORDS],
    ) -> S::u32s {
        for (digit, word) in board[COUNTING..].iter_mut().enumerate() {
            *word |= queen & (self.row.number >> digit & 1).wrapping_neg();
        }
        let Some((&next, further)) = self.ahead.split_first() else { return queen };
        let (diagonals, free) = ([board[RISING] | queen, board[FALLING] | queen], board[FREE] & !queen);
        let (open, [rising, falling]) = self.view::<S, TORUS>(next, diagonals, free);
        (board[UNTRIED], board[RISING], board[FALLING], board[FREE]) = (open, rising, falling, free);

        let (mut least, mut reached) = (queen.min(open), open);
        for &row in further {
            let (open, _) = self.view::<S, TORUS>(row, diagonals, free);
            (least, reached) = (least.min(open), reached | open);
        }
        if self.sees_all { reached.simd_eq(free).select(least, S::u32s::splat(free.token(), 0)) } else { least }
    }

    /// The open cells of a row below, and the diagonals as that row sees them.
    #[inline(always)]
    fn view<S: Simd, const TORUS: bool>(
        &self,
        row: Row,
        [rising, falling]: [S::u32s; 2],
        free: S::u32s,
    ) -> (S::u32s, [S::u32s; 2]) {
        let distance = row.number - self.row.number;
        let mut seen = [rising >> distance, falling << distance];
        if TORUS {
            let (back, all) = (self.size - distance, u32::MAX >> (u32::BITS - self.size));
            seen = [(seen[0] | rising << back) & all, (seen[1] | falling >> back) & all];
        }
        (free & row.open & !(seen[0] | seen[1]), seen)
    }
}

/// The boards of the vector that starts at this one.
#[inline(always)]
fn lanes_at<S: Simd>(board: usize) -> Range<usize> {
    board..board + S::u32s::LEN
}
