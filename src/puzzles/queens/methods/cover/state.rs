//! The queens of a search, and how many cells each line has left.

use super::lines::Lines;

/// Added to the count of a line that has its queen, so that it is never the least. No line is that long.
const FILLED: i16 = 1 << 14;

/// The search that is left after a queen, by the cells that it closes: each takes off about a ninth.
static WORK_BY_REACH: [f32; 256] = {
    let (mut work, mut reach) = ([1.0; 256], 1);
    while reach < work.len() {
        work[reach] = 0.89 * work[reach - 1];
        reach += 1;
    }
    work
};

/// On a wide, open board all lines tie, and comparing them all would take its area.
const MOST_TIES: usize = 32;

/// What a search should do next.
pub(super) enum Next {
    Solved,
    DeadEnd,
    /// Branch on the open cells of a line, which are this many.
    Fill(usize, usize),
}

pub(super) struct State<'a> {
    lines: &'a Lines,
    is_open: Vec<bool>,
    /// Sixteen bits let any processor find the least of several at once.
    left: Vec<i16>,
    /// The cells that are closed, in order, in the first `closed` places.
    trail: Vec<u32>,
    closed: usize,
    /// Each queen, and how many cells were closed before it.
    queens: Vec<(u32, usize)>,
}

impl<'a> State<'a> {
    pub fn new(lines: &'a Lines) -> Self {
        Self {
            lines,
            is_open: vec![true; lines.cell_count()],
            left: (0..lines.kinds[3].end).map(|line| lines.cells(line).len() as i16).collect(),
            trail: vec![0; lines.cell_count() + 1],
            closed: 0,
            queens: Vec::new(),
        }
    }

    pub fn queens(&self) -> impl ExactSizeIterator<Item = u32> {
        self.queens.iter().map(|&(cell, _)| cell)
    }

    pub fn open_cells(&self, line: usize) -> impl Iterator<Item = u32> {
        self.lines.cells(line).iter().copied().filter(|&cell| self.is_open[cell as usize])
    }

    /// The open cells on the lines of an open cell.
    pub fn reach(&self, cell: u32) -> usize {
        self.lines.through(cell).iter().map(|&line| self.left[line] as usize).sum()
    }

    /// The open cell of a line whose queen would close the fewest others.
    pub fn least_constraining(&self, line: usize) -> u32 {
        self.open_cells(line).min_by_key(|&cell| self.reach(cell)).expect("a line to fill has an open cell")
    }

    /// Picks a line with the fewest cells left, and of those the one whose queen will close the most.
    pub fn next(&self) -> Next {
        let primary = &self.left[..self.lines.primary()];
        let least = primary.iter().copied().fold(FILLED, i16::min);
        let mut tightest = (0..primary.len()).filter(|&line| primary[line] == least);
        let line = match least {
            FILLED => return Next::Solved,
            0 => return Next::DeadEnd,
            1 => tightest.next(),
            _ => tightest.take(MOST_TIES).min_by_key(|&line| self.work(line).to_bits()),
        };
        line.map_or(Next::DeadEnd, |line| Next::Fill(line, least as usize))
    }

    /// A guess at the size of the search after branching on a line.
    fn work(&self, line: usize) -> f32 {
        let discount = |cell: u32| {
            WORK_BY_REACH[self.reach(cell).min(WORK_BY_REACH.len() - 1)] * f32::from(self.is_open[cell as usize])
        };
        self.lines.cells(line).iter().map(|&cell| discount(cell)).sum()
    }

    /// Puts a queen on an open cell.
    pub fn place(&mut self, queen: u32) {
        debug_assert!(self.is_open[queen as usize]);
        let before = self.closed;
        self.queens.push((queen, before));
        let (trail, is_open, mut closed) = (&mut self.trail[..], &mut self.is_open[..], before);
        for line in self.lines.through(queen) {
            self.left[line] += FILLED;
            // Whether a cell is open cannot be predicted, so there is no branch on it.
            for &cell in self.lines.cells(line) {
                trail[closed] = cell;
                closed += usize::from(std::mem::take(&mut is_open[cell as usize]));
            }
        }
        self.closed = closed;
        self.recount(before, -1);
    }

    /// Rules out an open cell until the last queen is lifted.
    pub fn close(&mut self, cell: u32) {
        debug_assert!(self.is_open[cell as usize]);
        (self.trail[self.closed], self.is_open[cell as usize]) = (cell, false);
        self.closed += 1;
        self.recount(self.closed - 1, -1);
    }

    /// Takes back the last queen, and says where it stood.
    pub fn lift(&mut self) -> Option<u32> {
        let (queen, before) = self.queens.pop()?;
        self.lines.through(queen).into_iter().for_each(|line| self.left[line] -= FILLED);
        self.reopen(before);
        Some(queen)
    }

    /// Goes back to the position with no queen placed and no cell ruled out.
    pub fn reset(&mut self) {
        while self.lift().is_some() {}
        self.reopen(0);
    }

    fn reopen(&mut self, from: usize) {
        self.trail[from..self.closed].iter().for_each(|&cell| self.is_open[cell as usize] = true);
        self.recount(from, 1);
        self.closed = from;
    }

    /// Changes the counts of the lines through the cells closed since `from`.
    #[inline]
    fn recount(&mut self, from: usize, change: i16) {
        let left = &mut self.left[..];
        for &cell in &self.trail[from..self.closed] {
            self.lines.through(cell).into_iter().for_each(|line| left[line] += change);
        }
    }
}
