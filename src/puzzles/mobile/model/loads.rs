//! What is known of each bar's load before any search. The methods use none of it.

use itertools::Itertools;
use num_integer::Integer;
use rustc_hash::FxHashSet;

use crate::model::{Domain, Value};
use crate::puzzles::mobile::tree::{Bar, Part, Tree, Weight};

/// Given weights are struck out of a range only if it is no wider than this, since that lists its values.
const WIDEST_LISTED: u64 = 1 << 16;
/// A larger step is not tracked, which keeps the lattice arithmetic within 128 bits.
const LARGEST_STEP: Value = 1 << 20;

/// The multiples of `step` from `least` to `greatest`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Load {
    pub least: Value,
    pub greatest: Value,
    pub step: Value,
}

/// The values open to an unknown. Those of a very wide range may still include given weights.
pub fn open_values(mobile: &Tree) -> Domain {
    let givens: FxHashSet<_> = mobile.givens().collect();
    if !mobile.distinct || givens.is_empty() || (mobile.allowed.is_range() && mobile.allowed.size() > WIDEST_LISTED) {
        return mobile.allowed.clone();
    }
    mobile.allowed.values().filter(|value| !givens.contains(value)).collect()
}

/// Whether there are too few values for the unknowns.
pub fn too_few(mobile: &Tree, open: &Domain) -> bool {
    open.size() < if mobile.distinct { mobile.names.len() } else { mobile.names.len().min(1) } as u64
}

/// The load of each bar, when the unknowns take `open` values and those are not [`too_few`].
pub fn loads(mobile: &Tree, open: &Domain) -> Vec<Load> {
    let mut loads = Vec::with_capacity(mobile.bars.len());
    for (index, bar) in mobile.bars.iter().enumerate() {
        let (least, greatest) = extremes(mobile.beneath(index), open, mobile.distinct);
        loads.push(Load { least, greatest, step: step(bar, &loads) });
    }
    if let Some(total) = mobile.total {
        let top = &mut loads[mobile.top()];
        (top.least, top.greatest) = (top.least.max(total), top.greatest.min(total));
    }
    loads
}

/// The least and greatest sum of some weights: the unknown that hangs most often takes the most extreme value.
fn extremes(weights: &[Weight], open: &Domain, distinct: bool) -> (Value, Value) {
    let given: Value = weights.iter().filter_map(|weight| weight.given()).sum();
    let uses = weights.iter().filter_map(|weight| weight.unknown()).sorted_unstable().dedup_with_count();
    let uses = uses.map(|(times, _)| times as Value).sorted_unstable().rev();
    uses.zip(0..).fold((given, given), |(least, greatest), (times, rank)| {
        let rank = if distinct { rank } else { 0 };
        (least + times * open.nth(rank), greatest + times * open.nth(open.size() - 1 - rank))
    })
}

/// A number that divides the bar's load whenever it balances. For arms of 2 and 3, that is 5.
///
/// Each arm adds multiples of one (torque, load) vector. Euclid's algorithm on the torques leaves one
/// vector that turns the bar and others that do not, and a balanced load is a sum of those others.
fn step(bar: &Bar, lower: &[Load]) -> Value {
    let (mut turning, mut step) = ((0, 0), 0i128);
    for arm in &bar.arms {
        let unit = i128::from(match arm.holds {
            Part::Bar(index) => lower[index].step,
            Part::Weight(_) => 1,
        });
        let mut other = (i128::from(arm.at) * unit, unit);
        while other.0 != 0 {
            let times = turning.0 / other.0;
            (turning, other) = (other, (turning.0 - times * other.0, turning.1 - times * other.1));
        }
        step = step.gcd(&other.1);
        turning.1 = turning.1.checked_rem(step).unwrap_or(turning.1);
    }
    Value::try_from(step).ok().filter(|step| (1..=LARGEST_STEP).contains(step)).unwrap_or(1)
}
