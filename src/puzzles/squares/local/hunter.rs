//! One thread's search for colourings with few faults, which shares its work among several tactics.

use fastrand::Rng;

use super::elite::Elite;
use super::fold::Fold;
use super::landscape::Clauses;
use super::pattern::Pattern;
use super::slide::slide;
use super::{MILLISECOND, Work, anneal, tabu};
use crate::puzzles::squares::grid::{Color, Grid, Shape};
use crate::search::{Control, Stat};

/// What the likeliest tactic may spend before any other starts.
const HEAD_START: Work = 20 * MILLISECOND;
/// What a tabu search of the least patience may spend.
const LONGEST_TRY: Work = 20 * MILLISECOND;
/// Sliding makes most of the late gains, so it does this many times the work of another tactic.
const SLIDING_SHARE: f64 = 4.0;
/// After this many slides with no gain the best colourings are all alike, and they are dropped.
const MOST_IDLE_SLIDES: u32 = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Tactic {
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
    tactic: Tactic,
    /// Its work, at a rate that rises as it falls behind the others. The lowest charge goes next.
    charged: Work,
    tries: u64,
    fewest: i64,
}

/// A colouring, and how many faults it has.
pub type Found = (i64, Vec<Color>);

pub struct Hunter<'a> {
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

impl<'a> Hunter<'a> {
    pub fn new(grid: &'a Grid, seed: u64) -> Self {
        use Tactic::*;
        let likeliest = match grid.shape {
            Shape::Square if grid.is_blank() && grid.colors == 2 && grid.is_nearly_square() => Turning,
            Shape::Square if grid.is_blank() && grid.colors == 2 && grid.cells() > 200 => Repeating,
            _ if grid.cells() > 1000 => Sliding,
            _ => Plain,
        };
        let accounts = [Repeating, Plain, Turning, Relative, Sliding].map(|tactic| Account {
            tactic,
            charged: if tactic == likeliest { 0 } else { HEAD_START },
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
        let Account { tactic, tries, .. } = self.accounts[index];
        // Half of the tries are short, a quarter twice as long, and so on.
        let (patience, before) = (1 << (tries + 1).trailing_zeros(), self.work);
        self.work += MILLISECOND / 100;
        let record = self.fewest();
        let found = self.try_tactic(tactic, patience, control);
        if let Some((faults, coloring)) = &found {
            if self.colorings.fewest().is_none_or(|fewest| *faults < fewest) {
                self.idle_slides = 0;
            }
            self.colorings.add(*faults, coloring.clone());
            self.accounts[index].fewest = self.accounts[index].fewest.min(*faults);
        }
        let fewest = self.fewest();
        let account = &mut self.accounts[index];
        let lag = ((account.fewest as f64 + 4.0) / (fewest as f64 + 4.0)).powi(3).min(8.0);
        let rate = match tactic {
            Tactic::Sliding => lag / SLIDING_SHARE,
            // Good patterns are rare, so poor results so far say little.
            Tactic::Repeating => 1.0,
            _ => lag,
        };
        account.charged += (rate * (self.work - before) as f64) as Work;
        account.tries += 1;
        found.filter(|&(faults, _)| faults < record)
    }

    fn fewest(&self) -> i64 {
        self.accounts.iter().map(|account| account.fewest).fold(i64::MAX, i64::min)
    }

    fn try_tactic(&mut self, tactic: Tactic, patience: u64, control: &Control) -> Option<Found> {
        let (grid, rng) = (self.grid, &mut self.rng);
        let pattern = match tactic {
            Tactic::Plain => Pattern::Plain,
            Tactic::Turning => Pattern::random_turning(grid, rng),
            Tactic::Repeating => Pattern::random_repeating(grid, rng),
            Tactic::Relative => self.patterns.pick(rng)?.0.random_relative(grid, rng),
            Tactic::Sliding => return self.slide_and_anneal(patience, control),
        };
        let (moves_per_class, repeats) = match pattern {
            Pattern::Plain => (30 * patience, false),
            Pattern::Turning { .. } => (8 * patience.isqrt(), false),
            Pattern::Circulant { .. } => (10 * patience, true),
            Pattern::Tiling { .. } => (if tactic == Tactic::Relative { 5 } else { 3 }, true),
        };
        let fold = Fold::new(if repeats { &self.blank } else { grid }, pattern)?;
        let moves = (moves_per_class * fold.classes() as u64).min(patience * LONGEST_TRY / fold.work_per_move());
        self.work += fold.work_to_make() + moves * fold.work_per_move();
        control.monitor().add(Stat::Nodes, moves);
        let (faults, chosen) = tabu::search(&fold, moves, &mut self.rng, control);
        let coloring = fold.unfold(&chosen);
        if repeats {
            self.patterns.add(faults, (pattern, coloring.clone()));
        }
        (!repeats || grid.is_blank()).then_some((faults, coloring))
    }

    fn slide_and_anneal(&mut self, patience: u64, control: &Control) -> Option<Found> {
        let (grid, rng) = (self.grid, &mut self.rng);
        self.idle_slides += 1;
        if self.idle_slides > MOST_IDLE_SLIDES {
            self.colorings = Elite::EMPTY;
        }
        let patterned = self.patterns.pick(rng).filter(|_| rng.u8(..5) == 0).map(|(_, coloring)| coloring);
        let start = match patterned.or_else(|| self.colorings.pick(rng)) {
            Some(coloring) => slide(grid, coloring, rng),
            None => grid.random_coloring(rng),
        };
        let (heat, sweeps) = (0.2 + 0.8 * rng.f64(), 20 * patience.isqrt());
        self.work += 20 * grid.shape_count() + 15 * sweeps * grid.cells() as u64;
        anneal::cool(grid, &start, (heat, sweeps), rng, control)
    }
}
