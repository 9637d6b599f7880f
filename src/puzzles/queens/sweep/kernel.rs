//! The inner loop: adding a row's queen to a batch of partial boards, a vector of them at a time.

use super::lanes::Lanes;

/// The most partial boards that one step takes.
pub(super) const BATCH: usize = 256;
/// A stack is short of a batch before a step adds up to a batch, and a vector may be written past its end.
const CAPACITY: usize = 2 * BATCH + 16;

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
}

/// The filling of one row.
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
    ///
    /// # Safety
    /// The processor must have the instructions of `L`.
    #[inline(always)]
    pub unsafe fn run<L: Lanes, const WORDS: usize, const TORUS: bool>(
        &self,
        from: &mut Stack<WORDS>,
        to: &mut Stack<WORDS>,
    ) -> usize {
        assert!(from.len < 2 * BATCH && to.len < BATCH);
        let (start, end) = (from.len.saturating_sub(BATCH), from.len);
        // The last vector's spare lanes have nothing to try, so they yield nothing.
        from.words[UNTRIED][end..end + L::WIDTH].fill(0);
        let (mut read, mut kept, mut made) = (start, start, to.len);
        // SAFETY: `kept <= read < end` and `made < 2 * BATCH`, so each vector lies within the capacity.
        unsafe {
            while read < end {
                let mut board = [L::splat(0); WORDS];
                for (lanes, word) in board.iter_mut().zip(&from.words) {
                    *lanes = L::load(word.as_ptr().add(read));
                }
                let queen = board[UNTRIED].lowest_bit();
                board[UNTRIED] = board[UNTRIED].without(queen);
                kept += pack(board, board[UNTRIED].nonzero(), from, kept);
                let alive = self.place::<L, WORDS, TORUS>(queen, &mut board);
                made += pack(board, alive, to, made);
                read += L::WIDTH;
            }
        }
        (from.len, to.len) = (kept, made);
        end - start
    }

    /// Adds the queens, moves on to the next row, and gives a bit for each board that may yet be finished.
    #[inline(always)]
    unsafe fn place<L: Lanes, const WORDS: usize, const TORUS: bool>(&self, queen: L, board: &mut [L; WORDS]) -> u32 {
        for (digit, word) in board[COUNTING..].iter_mut().enumerate() {
            *word = word.or(queen.and(unsafe { L::splat((self.row.number >> digit & 1).wrapping_neg()) }));
        }
        let Some((&next, further)) = self.ahead.split_first() else { return queen.nonzero() };
        let (diagonals, free) = ([board[RISING].or(queen), board[FALLING].or(queen)], board[FREE].without(queen));
        let (open, [rising, falling]) = unsafe { self.view::<L, TORUS>(next, diagonals, free) };
        (board[UNTRIED], board[RISING], board[FALLING], board[FREE]) = (open, rising, falling, free);

        let (mut least, mut reached) = (queen.min(open), open);
        for &row in further {
            let (open, _) = unsafe { self.view::<L, TORUS>(row, diagonals, free) };
            (least, reached) = (least.min(open), reached.or(open));
        }
        least.nonzero() & !if self.sees_all { free.without(reached).nonzero() } else { 0 }
    }

    /// The open cells of a row below, and the diagonals as that row sees them.
    #[inline(always)]
    unsafe fn view<L: Lanes, const TORUS: bool>(&self, row: Row, [rising, falling]: [L; 2], free: L) -> (L, [L; 2]) {
        let distance = row.number - self.row.number;
        let (by, open) = unsafe { (L::splat(distance), L::splat(row.open)) };
        let mut seen = [rising.right(by), falling.left(by)];
        if TORUS {
            let (back, all) = unsafe { (L::splat(self.size - distance), L::splat(u32::MAX >> (32 - self.size))) };
            seen = [seen[0].or(rising.left(back)).and(all), seen[1].or(falling.right(back)).and(all)];
        }
        (free.and(open).without(seen[0].or(seen[1])), seen)
    }
}

/// Writes the chosen lanes to a stack from `at` on, and says how many they are.
#[inline(always)]
unsafe fn pack<L: Lanes, const WORDS: usize>(board: [L; WORDS], keep: u32, to: &mut Stack<WORDS>, at: usize) -> usize {
    for (lanes, word) in board.iter().zip(&mut to.words) {
        unsafe { lanes.pack(keep, word.as_mut_ptr().add(at)) };
    }
    keep.count_ones() as usize
}
