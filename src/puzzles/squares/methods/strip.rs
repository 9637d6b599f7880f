//! Counting a narrow grid cell by cell, keeping only the cells that are corners of squares still to come.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use crate::puzzles::squares::grid::{Grid, Shape};
use crate::search::{Control, Ending, Stat, Tally};

/// The most ways to colour the cells that are kept.
const MOST_STATES: u64 = 1 << 21;
/// The states between two looks at the clock.
const POLL_INTERVAL: usize = 4096;

/// The colours of the cells so far, with the latest in the lowest bits and 0 for those that are not kept.
type State = u128;

/// A grid that is filled across its short side, a cell at each step.
pub(super) struct Strip<'a> {
    grid: &'a Grid,
    width: usize,
    /// The bits of a state for each cell.
    bits: usize,
    /// For each step, the bits of a state that are kept after it.
    kept: Vec<State>,
}

impl<'a> Strip<'a> {
    /// `None` if the grid has too many states, or its rule reaches back without limit.
    pub fn new(grid: &'a Grid) -> Option<Self> {
        let (width, length) = (grid.rows.min(grid.cols), grid.rows.max(grid.cols));
        let bits = grid.colors.next_power_of_two().ilog2().max(1) as usize;
        if grid.shape != Shape::Square || width * width * bits > State::BITS as usize {
            return None;
        }
        let mut kept = vec![0; grid.cells()];
        for step in 0..grid.cells() {
            let (along, across) = (step / width, step % width);
            let (ahead, beside) = (length - 1 - along, width - 1 - across);
            // The steps until the last square that has this cell at its top left, top right or bottom left is closed.
            let wait = (ahead.min(beside) * (width + 1)).max(ahead.min(across) * width).max(along.min(beside));
            (0..wait).for_each(|age| kept[step + age] |= ((1 << bits) - 1) << (age * bits));
        }
        let most_kept = kept.iter().map(|mask: &State| mask.count_ones() / bits as u32).max()?;
        ((grid.colors as u64).checked_pow(most_kept)? <= MOST_STATES).then_some(Self { grid, width, bits, kept })
    }

    pub fn count(&self, control: &Control) -> Tally {
        let &Self { grid, width, bits, .. } = self;
        control.monitor().begin(grid.cells() as u64);
        let mut states = FxHashMap::from_iter([(0, BigUint::from(1u8))]);
        for (step, kept) in self.kept.iter().enumerate() {
            let (along, across) = (step / width, step % width);
            let given = grid.given[if width == grid.cols { step } else { across * grid.cols + along }];
            let colors = given.map_or(0..grid.colors as State, |color| color.into()..State::from(color) + 1);
            let mut next = FxHashMap::<State, BigUint>::default();
            for (index, (state, ways)) in states.iter().enumerate() {
                if index.is_multiple_of(POLL_INTERVAL) && control.stopped() {
                    return Tally { count: BigUint::ZERO, ending: Ending::Stopped };
                }
                let back = |cells: usize| state >> ((cells - 1) * bits) & ((1 << bits) - 1);
                for color in colors.clone() {
                    let closes = |side| [side, side * width, side * width + side].map(back) == [color; 3];
                    if !(1..=along.min(across)).any(closes) {
                        *next.entry((state << bits | color) & kept).or_default() += ways;
                    }
                }
            }
            states = next;
            control.monitor().add(Stat::Nodes, states.len() as u64);
            control.monitor().advance(1);
        }
        Tally::exact(states.into_values().sum::<BigUint>())
    }
}
