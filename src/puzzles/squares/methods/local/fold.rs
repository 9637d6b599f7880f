//! A grid folded by a pattern: shapes that fall on the same classes become one weighted clause.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Work;
use super::landscape::{Clause, Clauses, Landscape, Slot};
use super::pattern::Pattern;
use crate::puzzles::squares::grid::{Color, Grid, Shape};

/// The most clauses that are merged, which takes about a tenth of a second.
const MOST_CLAUSES: u64 = 1_000_000;

/// Where a cell gets its colour from.
#[derive(Clone, Copy)]
enum Source {
    Given(Color),
    Class { first_slot: Slot, shift: Color },
}

pub struct Fold {
    colors: usize,
    classes: usize,
    /// How many clauses there were before equal ones were merged.
    unmerged: u64,
    sources: Vec<Source>,
    /// The clauses of slot `s` are from `starts[s]` to `starts[s + 1]`.
    starts: Vec<usize>,
    clauses: Vec<Clause>,
    /// For each slot, the shapes that it spoils by itself. The slot after the last has those that the givens spoil.
    lone: Vec<i32>,
}

impl Fold {
    /// A given cell keeps its colour, whatever the pattern would make it.
    /// `None` if there would be too many clauses to merge.
    pub fn new(grid: &Grid, pattern: Pattern) -> Option<Self> {
        let (tiled, shapes) = match pattern {
            Pattern::Tiling { width, height, .. } if grid.shape == Shape::Square && grid.is_blank() => {
                (true, grid.shape_count().min((width * height * grid.rows.min(grid.cols)) as u64))
            }
            _ => (false, grid.shape_count()),
        };
        let unmerged = Some(shapes * grid.colors as u64).filter(|&clauses| clauses <= MOST_CLAUSES)?;
        let mut numbers = FxHashMap::default();
        let source = |(cell, given): (usize, &Option<Color>)| {
            given.map(Source::Given).unwrap_or_else(|| {
                let ((class, shift), next) = (pattern.place(grid, cell), numbers.len());
                let first_slot = (*numbers.entry(class).or_insert(next) * grid.colors) as Slot;
                Source::Class { first_slot, shift: (shift % grid.colors) as Color }
            })
        };
        let sources = grid.given.iter().enumerate().map(source).collect();
        let (colors, classes) = (grid.colors, numbers.len());
        let mut fold =
            Self { colors, classes, unmerged, sources, starts: Vec::new(), clauses: Vec::new(), lone: Vec::new() };
        let mut weights = FxHashMap::default();
        let mut add = |corners: [usize; 4], copies: i32| {
            for clause in (0..colors as Color).filter_map(|color| fold.clause(corners, color)) {
                *weights.entry(clause).or_insert(0) += copies;
            }
        };
        if tiled {
            fold.each_tiled_square(grid, add);
        } else {
            grid.shapes().for_each(|corners| add(corners, 1));
        }
        fold.index(&weights);
        Some(fold)
    }

    fn always(&self) -> Slot {
        (self.classes * self.colors) as Slot
    }

    /// The slots that give all four corners this colour, in order, if they can be chosen together.
    fn clause(&self, corners: [usize; 4], color: Color) -> Option<[Slot; 4]> {
        let mut slots = [self.always(); 4];
        let mut classes = [Slot::MAX; 4];
        for (index, corner) in corners.into_iter().enumerate() {
            match self.sources[corner] {
                Source::Given(given) if given == color => {}
                Source::Given(_) => return None,
                Source::Class { first_slot, shift } => {
                    let own = if color >= shift { color - shift } else { color + self.colors as Color - shift };
                    let slot = first_slot + Slot::from(own);
                    match classes.iter().position(|&class| class == first_slot) {
                        Some(earlier) if slots[earlier] == slot => {}
                        Some(_) => return None,
                        None => (classes[index], slots[index]) = (first_slot, slot),
                    }
                }
            }
        }
        for (low, high) in [(0, 1), (2, 3), (0, 2), (1, 3), (1, 2)] {
            (slots[low], slots[high]) = (slots[low].min(slots[high]), slots[low].max(slots[high]));
        }
        Some(slots)
    }

    /// In a tiling, squares of one size whose top left corners are of one class are copies of each other.
    fn each_tiled_square(&self, grid: &Grid, mut visit: impl FnMut([usize; 4], i32)) {
        let mut anchors = vec![(0, 0); self.classes];
        let mut counted = (0, 0);
        for side in (1..grid.rows.min(grid.cols)).rev() {
            let (rows, cols) = (grid.rows - side, grid.cols - side);
            for row in 0..rows {
                for cell in row * grid.cols + if row < counted.0 { counted.1 } else { 0 }..row * grid.cols + cols {
                    if let Source::Class { first_slot, .. } = self.sources[cell] {
                        let anchor = &mut anchors[first_slot as usize / self.colors];
                        *anchor = (cell, anchor.1 + 1);
                    }
                }
            }
            counted = (rows, cols);
            for &(cell, copies) in anchors.iter().filter(|&&(_, copies)| copies > 0) {
                visit(grid.corners(cell, side, side), copies);
            }
        }
    }

    fn index(&mut self, weights: &FxHashMap<[Slot; 4], i32>) {
        let always = self.always();
        let members =
            |slots: [Slot; 4]| slots.into_iter().take_while(move |&slot| slot != always && slots[1] != always);
        self.starts = vec![0; always as usize + 1];
        self.lone = vec![0; always as usize + 1];
        for &slots in weights.keys() {
            members(slots).for_each(|slot| self.starts[slot as usize] += 1);
        }
        let mut end = 0;
        for start in &mut self.starts {
            end += *start;
            *start = end;
        }
        self.clauses = vec![Clause::default(); end];
        for (&slots, &weight) in weights {
            if slots[1] == always {
                self.lone[slots[0] as usize] = weight;
            }
            for (index, slot) in members(slots).enumerate() {
                self.starts[slot as usize] -= 1;
                let others = [1, 2, 3].map(|step| slots[(index + step) % 4]);
                self.clauses[self.starts[slot as usize]] = Clause { others, weight };
            }
        }
    }

    /// The shapes that are spoilt however the classes are coloured.
    pub fn floor(&self) -> i64 {
        let least = |costs: &[i32]| i64::from(costs.iter().copied().min().unwrap_or(0));
        self.lone.chunks(self.colors).map(least).sum()
    }

    /// Each clause is hashed, and so is each cell's class.
    pub fn work_to_make(&self) -> Work {
        30 * self.unmerged + 15 * self.sources.len() as Work
    }

    /// A move looks at every slot, and then at the clauses of two.
    pub fn work_per_move(&self) -> Work {
        let slots = self.always() as usize;
        (50 + slots + 4 * self.clauses.len() / slots.max(1)) as Work
    }

    pub fn random_landscape(&self, rng: &mut fastrand::Rng) -> Landscape<'_, Self> {
        let mut landscape = Landscape::new(self);
        landscape.costs.copy_from_slice(&self.lone);
        landscape.total = self.lone[self.always() as usize].into();
        (0..self.classes).for_each(|_| landscape.push(rng.usize(..self.colors)));
        landscape
    }

    /// The colour of each cell, given the slot of each class.
    pub fn unfold(&self, chosen: &[Slot]) -> Vec<Color> {
        let color = |source: &Source| match *source {
            Source::Given(color) => color,
            Source::Class { first_slot, shift } => {
                ((chosen[first_slot as usize / self.colors] as usize + usize::from(shift)) % self.colors) as Color
            }
        };
        self.sources.iter().map(color).collect_vec()
    }
}

impl Clauses for Fold {
    fn classes(&self) -> usize {
        self.classes
    }

    fn colors(&self) -> usize {
        self.colors
    }

    #[inline]
    fn each_at(&self, slot: Slot, visit: impl FnMut(Clause)) {
        self.clauses[self.starts[slot as usize]..self.starts[slot as usize + 1]].iter().copied().for_each(visit);
    }
}
