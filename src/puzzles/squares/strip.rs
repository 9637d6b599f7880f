//! Counting a narrow grid cell by cell, keeping only the cells that later squares can reach back to.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::grid::{Grid, Shape};
use crate::search::{Control, Ending, Stat, Tally};

/// The most ways to colour the cells that are kept. Those that break the rule take no memory.
const MOST_STATES: u64 = 1 << 24;

/// Whether [`count`] can take the grid.
pub(super) fn takes(grid: &Grid) -> bool {
    let states = (grid.colors as u64).checked_pow(kept(grid) as u32);
    grid.shape == Shape::Square && states.is_some_and(|states| states <= MOST_STATES)
}

/// How far back the first corner of the largest square is from its last.
fn kept(grid: &Grid) -> usize {
    grid.rows.min(grid.cols).pow(2) - 1
}

/// Counts the solutions of a grid that it [`takes`].
pub(super) fn count(grid: &Grid, control: &Control) -> Tally {
    control.monitor().credit_method("counting along the strip");
    control.monitor().begin(grid.cells() as u64);
    let width = grid.rows.min(grid.cols);
    // A state has the latest cell in its lowest bits.
    let bits = grid.colors.next_power_of_two().ilog2() as usize;
    let mut states = FxHashMap::from_iter([(0u64, BigUint::from(1u8))]);
    for step in 0..grid.cells() {
        let (along, across) = (step / width, step % width);
        let given = grid.given[if width == grid.cols { step } else { across * grid.cols + along }];
        let colors = given.map_or(0..grid.colors as u64, |color| color.into()..u64::from(color) + 1);
        let mut next = FxHashMap::<u64, BigUint>::default();
        for (index, (state, ways)) in states.iter().enumerate() {
            if index.is_multiple_of(4096) && control.stopped() {
                return Tally { count: BigUint::ZERO, ending: Ending::Stopped };
            }
            let back = |cells: usize| state >> ((cells - 1) * bits) & ((1 << bits) - 1);
            for color in colors.clone() {
                let closes = |side| [side, side * width, side * width + side].map(back) == [color; 3];
                if !(1..=along.min(across)).any(closes) {
                    *next.entry((state << bits | color) & ((1 << (kept(grid) * bits)) - 1)).or_default() += ways;
                }
            }
        }
        states = next;
        control.monitor().add(Stat::Nodes, states.len() as u64);
        control.monitor().advance(1);
    }
    Tally::exact(states.into_values().sum::<BigUint>())
}
