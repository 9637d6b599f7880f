//! Driving the kernel down the rows of one part: depth first, but a batch of boards at a time.

use std::ops::ControlFlow;

use fearless_simd::dispatch;

use super::kernel::{BATCH, Row, Stack, Step};
use crate::search::{Control, Ending, Vectors};

/// Far from the bottom, few boards die early enough to pay for looking at more rows than this.
const ROWS_AHEAD: usize = 2;
/// Most boards die within this many rows of the bottom, so there all rows are looked at.
const LAST_ROWS: usize = 7;
/// The steps between two looks at the clock.
const POLL_INTERVAL: u32 = 1024;

/// A stack for each row, and one for finished boards. A thread keeps it from part to part.
pub(super) struct Descent<const WORDS: usize> {
    toroidal: bool,
    size: u32,
    stacks: Vec<Stack<WORDS>>,
    steps: u32,
    /// The cells tried so far.
    pub nodes: u64,
}

impl<const WORDS: usize> Descent<WORDS> {
    pub fn new(size: usize, toroidal: bool) -> Self {
        Self { toroidal, size: size as u32, stacks: Vec::new(), steps: 0, nodes: 0 }
    }

    /// Fills the rows in every way, and shows `visit` the finished boards, some at a time.
    pub fn run(
        &mut self,
        rows: &[Row],
        free_cols: u32,
        control: &Control,
        mut visit: impl FnMut(&Stack<WORDS>) -> ControlFlow<()>,
    ) -> Ending {
        self.stacks.resize_with(self.stacks.len().max(rows.len() + 1), Stack::new);
        self.stacks.iter_mut().for_each(Stack::clear);
        self.stacks[0].start(rows.first().copied().unwrap_or(Row { number: 0, open: 0 }), free_cols);
        // No board is left above `top`, so that stack alone is worked on while short of a batch.
        let (mut top, mut depth) = (0, 0);
        while top <= rows.len() {
            if depth == rows.len() {
                if visit(&self.stacks[depth]).is_break() {
                    return Ending::Enough;
                }
                self.stacks[depth].clear();
            } else {
                self.step(rows, depth, control.vectors());
                if self.steps.is_multiple_of(POLL_INTERVAL) && control.stopped() {
                    return Ending::Stopped;
                }
                // Finished boards are passed on at once, since someone may be waiting for the first.
                if self.stacks[depth + 1].len() >= if depth + 1 == rows.len() { 1 } else { BATCH } {
                    depth += 1;
                    continue;
                }
            }
            while top <= rows.len() && self.stacks[top].len() == 0 {
                top += 1;
            }
            depth = (top + 1..=depth).rfind(|&depth| self.stacks[depth].len() >= BATCH).unwrap_or(top);
            debug_assert!(self.stacks[depth..].iter().skip(1).all(|stack| stack.len() < BATCH));
        }
        Ending::Exhausted
    }

    fn step(&mut self, rows: &[Row], depth: usize, vectors: Vectors) {
        let below = &rows[depth + 1..];
        let sees_all = below.len() <= LAST_ROWS;
        let ahead = if sees_all { below } else { &below[..ROWS_AHEAD] };
        let (upper, lower) = self.stacks.split_at_mut(depth + 1);
        let step = Step { size: self.size, row: rows[depth], ahead, sees_all };
        let (from, to) = (&mut upper[depth], &mut lower[0]);
        self.nodes += match self.toroidal {
            true => dispatch!(vectors.level, simd => step.run::<_, WORDS, true>(simd, from, to)),
            false => dispatch!(vectors.level, simd => step.run::<_, WORDS, false>(simd, from, to)),
        } as u64;
        self.steps = self.steps.wrapping_add(1);
    }
}
