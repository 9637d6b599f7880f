//! The search tree, which holds one solution of each class under the grid's symmetries.

use itertools::Itertools;
use smallvec::SmallVec;

use super::board::{Area, Board, Cell, Rows};
use crate::puzzles::squares::grid::{Color, Grid};
use crate::puzzles::squares::symmetry::motions;
use crate::search::{Control, Ending, Value, Vectors, split};

/// A larger tree is more uneven, and can afford more parts to even it out: twice as many for this many open cells.
const CELLS_PER_DOUBLING: u32 = 9;
/// The parts that are dealt to two halves of the shards: enough to be fair, and at most some milliseconds' work.
const FEWEST_DEALT: usize = 16;
const MOST_DEALT: usize = 4096;

/// A symmetry on a bitboard.
#[derive(PartialEq, Eq)]
struct Symmetry {
    cells: [Cell; 256],
    /// 1 if it exchanges the colours.
    swap: Color,
}

/// A set of the tree's symmetries, a bit for each.
type Subgroup = u16;
const IDENTITY: Subgroup = 1;

/// A board on which nothing more is forced.
#[derive(Clone, Copy)]
pub struct Node {
    pub board: Board,
    pub open: u32,
    /// The symmetries that leave the board as it is.
    fixed_by: Subgroup,
}

impl Node {
    pub fn is_symmetric(&self) -> bool {
        self.fixed_by != IDENTITY
    }
}

pub struct Tree {
    pub area: Area,
    pub vectors: Vectors,
    /// The cells of the grid, row by row.
    cells: Vec<Cell>,
    symmetries: Vec<Symmetry>,
    givens: Board,
}

impl Tree {
    pub fn new(grid: &Grid, vectors: Vectors) -> Self {
        let area = Area::new(grid);
        let cells = (0..grid.cells()).map(|cell| area.cell(cell)).collect_vec();
        let mut symmetries = Vec::new();
        for motion in motions(grid) {
            let mut images = [0; 256];
            for (of_grid, &cell) in cells.iter().enumerate() {
                images[usize::from(cell)] = cells[motion.cell(of_grid)];
            }
            let swaps = if grid.is_blank() { 0..=1 } else { motion.recolor[0]..=motion.recolor[0] };
            for symmetry in swaps.map(|swap| Symmetry { cells: images, swap }) {
                // A grid of one row is its own reflection.
                if !symmetries.contains(&symmetry) {
                    symmetries.push(symmetry);
                }
            }
        }
        let givens = grid.givens().fold(Board(Rows::ZERO), |board, (cell, color)| board.with(cells[cell], color));
        Self { area, vectors, cells, symmetries, givens }
    }

    /// The nodes under which the shard's solutions are.
    ///
    /// The nodes are dealt out to two halves of the shards, again and again, so no shard looks at all the parts.
    pub fn share(&self, control: &Control) -> Result<Vec<Node>, Ending> {
        let all = Subgroup::MAX >> (Subgroup::BITS as usize - self.symmetries.len());
        let mut nodes = Vec::new();
        self.settle(&self.givens, None, all, &mut nodes);
        let parts = nodes
            .first()
            .map_or(0, |root| (1_usize << (root.open / CELLS_PER_DOUBLING)).clamp(FEWEST_DEALT, MOST_DEALT));
        let (mut index, mut total) = (control.shard().index() - 1, control.shard().total());
        while total > 1 {
            let half = total / 2;
            let dealt = self.split(nodes, parts, control)?.into_iter().enumerate();
            nodes = dealt.filter(|(part, _)| (part * half % total < half) == (index < half)).map(|(_, n)| n).collect();
            (index, total) = if index < half { (index, half) } else { (index - half, total - half) };
        }
        Ok(nodes)
    }

    /// At least `parts` nodes that stand for these, if the tree has as many, the most open first.
    pub fn split(&self, nodes: Vec<Node>, parts: usize, control: &Control) -> Result<Vec<Node>, Ending> {
        let size = |node: &Node| (node.open > 0).then_some(node.open);
        split(control, nodes, parts, size, |node, children| {
            self.branch(node, children);
            Ok(())
        })
    }

    /// Pushes the children of a node that has an open cell.
    pub fn branch(&self, node: Node, children: &mut Vec<Node>) {
        debug_assert!(node.open > 0);
        let cell = self.vectors.run(
            #[inline(always)]
            || self.area.best_cell(node.board),
        );
        if node.is_symmetric() {
            for (board, fixed_by) in self.fill_orbit(&node, cell) {
                self.settle(&board, None, fixed_by, children);
            }
        } else {
            for color in [1, 0] {
                self.settle(&node.board, Some((cell, color)), IDENTITY, children);
            }
        }
    }

    /// Makes a choice on a board, and pushes what that leads to unless it is a dead end.
    fn settle(&self, board: &Board, choice: Option<(Cell, Color)>, fixed_by: Subgroup, nodes: &mut Vec<Node>) {
        self.vectors.run(
            #[inline(always)]
            || {
                let board = if let Some((cell, color)) = choice { board.with(cell, color) } else { *board };
                if let Some(board) = self.area.propagate(board) {
                    nodes.push(Node { board, open: self.area.open(board).count(), fixed_by });
                }
            },
        );
    }

    /// One of each class of ways to colour a cell and its images, with the symmetries that it keeps.
    fn fill_orbit(&self, node: &Node, cell: Cell) -> SmallVec<[(Board, Subgroup); 4]> {
        let members = || self.symmetries.iter().enumerate().filter(|(index, _)| node.fixed_by >> index & 1 == 1);
        let mut orbit: SmallVec<[Cell; 16]> = members().map(|(_, symmetry)| symmetry.image(cell)).collect();
        orbit.sort_unstable();
        orbit.dedup();
        let image = |symmetry: &Symmetry, way: usize| -> usize {
            let moved = orbit.iter().map(|&cell| orbit.partition_point(|&other| other < symmetry.image(cell)));
            moved.enumerate().map(|(from, to)| (way >> from & 1 ^ usize::from(symmetry.swap)) << to).sum()
        };
        let (mut classes, mut seen) = (SmallVec::new(), [false; 256]);
        for way in 0..1 << orbit.len() {
            if seen[way] {
                continue;
            }
            let mut fixed_by = 0;
            for (index, symmetry) in members() {
                let image = image(symmetry, way);
                seen[image] = true;
                fixed_by |= Subgroup::from(image == way) << index;
            }
            let colored = orbit.iter().enumerate().map(|(place, &cell)| (cell, (way >> place & 1) as Color));
            classes.push((colored.fold(node.board, |board, (cell, color)| board.with(cell, color)), fixed_by));
        }
        classes
    }

    /// How many different boards the symmetries make of a node's.
    pub fn copies(&self, node: &Node) -> u32 {
        self.symmetries.len() as u32 / node.fixed_by.count_ones()
    }

    /// The different images of a full board, itself first.
    pub fn answers(&self, node: &Node) -> impl Iterator<Item = Vec<Value>> {
        let image = |symmetry: &Symmetry| {
            self.cells.iter().map(|&cell| Value::from(node.board.color(symmetry.image(cell)) ^ symmetry.swap)).collect()
        };
        let images = self.symmetries.iter().map(image);
        if node.is_symmetric() { itertools::Either::Left(images.unique()) } else { itertools::Either::Right(images) }
    }
}

impl Symmetry {
    fn image(&self, cell: Cell) -> Cell {
        self.cells[usize::from(cell)]
    }
}
