//! One thread's search for colourings with few faults, which shares its work among several operators.
//!
//! This is adaptive operator selection: an operator whose best result falls behind gets less of the work.

use fastrand::Rng;

use super::elite::Elite;
use super::fold::Fold;
use super::landscape::Clauses;
use super::pattern::Pattern;
use super::slide::slide;
use super::{MILLISECOND, Work, anneal, tabu};
use crate::puzzles::squares::grid::{Color, Grid, Shape};
use crate::search::{Control, Stat};

/// What the likeliest operator may spend before any other starts.
const HEAD_START: Work = 20 * MILLISECOND;
/// What a tabu search of the least length may spend.
const LONGEST_TRY: Work = 20 * MILLISECOND;
/// Sliding makes most of the late gains, so it does this many times the work of another operator.
const SLIDING_SHARE: f64 = 4.0;
/// After this many slides with no gain the best colourings are all alike, and they are dropped.
const MOST_IDLE_SLIDES: u32 = 2000;
/// On more cells than this, a blank grid is sooner solved by a tiling than with no pattern.
const CELLS_FOR_REPEATING: usize = 200;
/// On more cells than this, a move of tabu search, which looks at them all, is too slow.
const CELLS_FOR_SLIDING: usize = 1000;
/// What any try is charged, so that one which has nothing to work on still passes its turn.
const WORK_PER_TRY: Work = MILLISECOND / 100;
/// An operator's rate is the cube of its faults over the fewest, with this many added to both to temper small numbers.
const FAULTS_ADDED: f64 = 4.0;
/// No operator is starved: the worst pays this many times the rate of the best.
const HIGHEST_RATE: f64 = 8.0;
/// One slide in this many starts from a good pattern, which may not be among the best colourings.
const SLIDES_PER_PATTERN: u8 = 5;
/// The sweeps of the shortest annealing.
const SWEEPS: u64 = 20;
/// The work of annealing: to set out, for each shape, and then for each cell of each sweep.
const WORK_PER_SHAPE: Work = 20;
const WORK_PER_VISIT: Work = 15;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Operator {
    /// Tabu search with no pattern.
    Plain,
    /// Tabu search among the colourings that a turn keeps.
    Turning,
    /// Tabu search in a new tiling, or in new circulant blocks.
    Repeating,
    /// Tabu search in a relative of one of the best patterns.
    Relative,
    /// Annealing one of the best colourings after sliding some or all of it.
    Sliding,
}

struct Account {
    operator: Operator,
    /// Its work, at a rate that rises as it falls behind the others. The lowest charge goes next.
    charged: Work,
    tries: u64,
    fewest: i64,
}

/// A colouring, and how many faults it has.
pub type Found = (i64, Vec<Color>);

pub struct Searcher<'a> {
    grid: &'a Grid,
    /// Repeating patterns are tried without the givens, which annealing then puts in.
    blank: Grid,
    rng: Rng,
    accounts: [Account; 5],
    patterns: Elite<(Pattern, Vec<Color>)>,
    colorings: Elite<Vec<Color>>,
    idle_slides: u32,
    /// All that it has done.
    pub work: Work,
}

impl<'a> Searcher<'a> {
    pub fn new(grid: &'a Grid, seed: u64) -> Self {
        use Operator::*;
        let likeliest = match grid.shape {
            Shape::Square if grid.is_blank() && grid.colors == 2 && grid.is_nearly_square() => Turning,
            Shape::Square if grid.is_blank() && grid.colors == 2 && grid.cells() > CELLS_FOR_REPEATING => Repeating,
            _ if grid.cells() > CELLS_FOR_SLIDING => Sliding,
            _ => Plain,
        };
        let accounts = [Repeating, Plain, Turning, Relative, Sliding].map(|operator| Account {
            operator,
            charged: if operator == likeliest { 0 } else { HEAD_START },
            tries: 0,
            fewest: i64::MAX,
        });
        let (patterns, colorings) = (Elite::EMPTY, Elite::EMPTY);
        Self {
            grid,
            blank: grid.blank(),
            rng: Rng::with_seed(seed),
            accounts,
            patterns,
            colorings,
            idle_slides: 0,
            work: 0,
        }
    }

    /// Makes one try, and returns what it finds if that is the best yet.
    pub fn step(&mut self, control: &Control) -> Option<Found> {
        let index = (0..self.accounts.len()).min_by_key(|&index| self.accounts[index].charged)?;
        let Account { operator, tries, .. } = self.accounts[index];
        // The lengths follow the ruler sequence: half of the tries are short, a quarter twice as long, and so on.
        let (length, before) = (1 << (tries + 1).trailing_zeros(), self.work);
        self.work += WORK_PER_TRY;
        let record = self.fewest();
        let found = self.try_operator(operator, length, control);
        if let Some((faults, coloring)) = &found {
            if self.colorings.fewest().is_none_or(|fewest| *faults < fewest) {
                self.idle_slides = 0;
            }
            self.colorings.add(*faults, coloring.clone());
            self.accounts[index].fewest = self.accounts[index].fewest.min(*faults);
        }
        let fewest = self.fewest();
        let account = &mut self.accounts[index];
        let lag = ((account.fewest as f64 + FAULTS_ADDED) / (fewest as f64 + FAULTS_ADDED)).powi(3).min(HIGHEST_RATE);
        let rate = match operator {
            Operator::Sliding => lag / SLIDING_SHARE,
            // Good patterns are rare, so poor results so far say little.
            Operator::Repeating => 1.0,
            _ => lag,
        };
        account.charged += (rate * (self.work - before) as f64) as Work;
        account.tries += 1;
        found.filter(|&(faults, _)| faults < record)
    }

    fn fewest(&self) -> i64 {
        self.accounts.iter().map(|account| account.fewest).fold(i64::MAX, i64::min)
    }

    fn try_operator(&mut self, operator: Operator, length: u64, control: &Control) -> Option<Found> {
        let (grid, rng) = (self.grid, &mut self.rng);
        let pattern = match operator {
            Operator::Plain => Pattern::Plain,
            Operator::Turning => Pattern::random_turning(grid, rng),
            Operator::Repeating => Pattern::random_repeating(grid, rng),
            Operator::Relative => self.patterns.pick(rng)?.0.random_relative(grid, rng),
            Operator::Sliding => return self.slide_and_anneal(length, control),
        };
        // A pattern that has few choices shows its worth soon, and it is better to try many.
        let (moves_per_class, repeats) = match pattern {
            Pattern::Plain => (30 * length, false),
            Pattern::Turning { .. } => (8 * length.isqrt(), false),
            Pattern::Circulant { .. } => (10 * length, true),
            Pattern::Tiling { .. } => (if operator == Operator::Relative { 5 } else { 3 }, true),
        };
        let fold = Fold::new(if repeats { &self.blank } else { grid }, pattern)?;
        let moves = (moves_per_class * fold.classes() as u64).min(length * LONGEST_TRY / fold.work_per_move());
        self.work += fold.work_to_make() + moves * fold.work_per_move();
        control.monitor().add(Stat::Nodes, moves);
        let (faults, chosen) = tabu::search(&fold, moves, &mut self.rng, control);
        let coloring = fold.unfold(&chosen);
        if repeats {
            self.patterns.add(faults, (pattern, coloring.clone()));
        }
        (!repeats || grid.is_blank()).then_some((faults, coloring))
    }

    fn slide_and_anneal(&mut self, length: u64, control: &Control) -> Option<Found> {
        let (grid, rng) = (self.grid, &mut self.rng);
        self.idle_slides += 1;
        if self.idle_slides > MOST_IDLE_SLIDES {
            self.colorings = Elite::EMPTY;
        }
        let patterned = match self.patterns.pick(rng) {
            Some((_, coloring)) if rng.u8(..SLIDES_PER_PATTERN) == 0 => Some(coloring),
            _ => None,
        };
        let start = match patterned.or_else(|| self.colorings.pick(rng)) {
            Some(coloring) => slide(grid, coloring, rng),
            None => grid.random_coloring(rng),
        };
        let sweeps = SWEEPS * length.isqrt();
        self.work += WORK_PER_SHAPE * grid.shape_count() + WORK_PER_VISIT * sweeps * grid.cells() as u64;
        anneal::cool(grid, &start, sweeps, rng, control)
    }
}
