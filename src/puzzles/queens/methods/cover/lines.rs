//! The open cells of a position, and the lines through them.

use std::ops::Range;

use itertools::iproduct;

use crate::puzzles::queens::board::Cell;
use crate::puzzles::queens::methods::position::Position;

/// Which open cells share a line. Both are numbered afresh, so a nearly full board takes little room.
pub(super) struct Lines {
    /// The board's own number for each empty row, and then for each empty column.
    numbers: Vec<usize>,
    /// The row, the column and the two diagonals of each cell.
    through: Vec<[u32; 4]>,
    cells: Vec<Vec<u32>>,
    /// The lines of each of those four kinds.
    pub kinds: [Range<usize>; 4],
    /// How many kinds need a queen on every line: two, and on a torus all four.
    pub primary_kinds: usize,
}

impl Lines {
    pub fn of(position: &Position) -> Self {
        let (rows, cols, size) = (position.empty_rows(), position.empty_cols(), position.board.size);
        let cells = iproduct!(&rows, &cols).map(|(&row, &col)| Cell { row, col });
        let open = cells.filter(|&cell| position.is_open(cell));
        let mut through: Vec<_> = open.map(|cell| position.lines(cell).map(|line| line as u32)).collect();

        // A line that needs a queen is kept even if it has no cell, since that is a dead end.
        let primary_kinds = if position.board.toroidal { 4 } else { 2 };
        let starts = position.first_lines();
        let mut kept = vec![false; position.line_count()];
        for line in starts[..primary_kinds].iter().flat_map(|&start| start..start + size) {
            kept[line] = !position.holds(line);
        }
        through.as_flattened().iter().for_each(|&line| kept[line as usize] = true);
        let mut kept_before = vec![0_u32; kept.len() + 1];
        for (line, &kept) in kept.iter().enumerate() {
            kept_before[line + 1] = kept_before[line] + u32::from(kept);
        }

        let mut cells = vec![Vec::new(); kept_before[kept.len()] as usize];
        for (cell, lines) in (0..).zip(&mut through) {
            *lines = lines.map(|line| kept_before[line as usize]);
            lines.iter().for_each(|&line| cells[line as usize].push(cell));
        }
        let start = |kind: usize| starts.get(kind).map_or(cells.len(), |&line| kept_before[line] as usize);
        let kinds = std::array::from_fn(|kind| start(kind)..start(kind + 1));
        Self { numbers: [rows, cols].concat(), through, cells, kinds, primary_kinds }
    }

    pub fn cell_count(&self) -> usize {
        self.through.len()
    }

    /// The primary lines, which need a queen, are those below this number.
    pub fn primary(&self) -> usize {
        self.kinds[self.primary_kinds - 1].end
    }

    #[inline]
    pub fn through(&self, cell: u32) -> [usize; 4] {
        self.through[cell as usize].map(|line| line as usize)
    }

    #[inline]
    pub fn cells(&self, line: usize) -> &[u32] {
        &self.cells[line]
    }

    /// Where a cell is on the board.
    pub fn place_of(&self, cell: u32) -> Cell {
        let [row, col, ..] = self.through(cell);
        Cell { row: self.numbers[row], col: self.numbers[col] }
    }
}
