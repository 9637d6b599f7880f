//! Each bar as a table of the ways in which it balances.
//!
//! The variables are the unknowns and then the bars' loads.

use std::ops::{Range, RangeInclusive};

use itertools::Itertools;
use num_integer::Integer;

use super::balance::{Equations, GREATEST, Plan, Values, rows};
use crate::model::Value;
use crate::puzzles::mobile::tree::{Part, Tree};

/// The most combinations that are tried for all tables together, which takes some tens of milliseconds.
const MOST_TRIED: u64 = 1 << 24;
/// The most entries in all tables together.
const MOST_ENTRIES: usize = 1 << 22;
/// The most unknowns and bars, since ordering the bars and searching them take their square.
const MOST_VARIABLES: usize = 2000;
/// The most values of all variables together.
pub const MOST_CHOICES: u64 = 1 << 20;

/// Tables over numbered choices. A choice is one value of one variable.
#[derive(Clone, Debug, Default)]
pub struct Tables {
    /// Where each variable's choices start, and where the last one's end.
    pub starts: Vec<usize>,
    /// For each choice of an unknown, its value's rank among those that are open to unknowns.
    pub ranks: Vec<u32>,
    /// Each bar's rows, end to end. A row has a choice for each variable of the bar's scope.
    pub rows: Vec<Vec<u32>>,
}

impl Tables {
    #[inline(always)]
    pub fn choices(&self, var: usize) -> Range<usize> {
        self.starts[var]..self.starts[var + 1]
    }
}

/// Each bar's variables and the tables, when the unknowns take `open` values. `None` if they would be too large.
pub fn tabulate(mobile: &Tree, open: &[Value]) -> Option<(Vec<Vec<usize>>, Tables)> {
    let unknowns = mobile.names.len();
    if mobile.bars.len() + unknowns > MOST_VARIABLES {
        return None;
    }
    let loads = (0..mobile.bars.len()).map(|bar| load_range(mobile, bar, open)).collect_vec();
    let ranges = std::iter::repeat_n(*open.first()?..=*open.last()?, unknowns).chain(loads.iter().cloned());
    let choices = ranges.map(|range| (range.end() - range.start() + 1).max(0) as u64).fold(0, u64::saturating_add);
    if choices > MOST_CHOICES || loads.iter().any(|load| *load.start().max(load.end()) > GREATEST) {
        return None;
    }
    let multiples = loads.into_iter().zip(load_steps(mobile)).map(|(load, step)| {
        (Integer::next_multiple_of(load.start(), &step)..=*load.end()).step_by(step as usize).collect()
    });
    let (mut choices, mut values) = (0, Vec::new());
    for list in std::iter::repeat_n(open.to_vec(), unknowns).chain(multiples) {
        let first = choices;
        choices += list.len();
        values.push(Values::new(list, first));
    }
    let bars: Vec<_> = (0..mobile.bars.len()).map(|bar| Equations::of(mobile, bar)).collect::<Option<_>>()?;
    let rows = tabulate_all(&bars, &mut values, if mobile.distinct { unknowns } else { 0 }, choices)?;
    // Most values have gone by now, so those that are left are numbered afresh.
    let (mut starts, mut numbers) = (vec![0], vec![u32::MAX; choices]);
    for (var, values) in values.iter().enumerate() {
        (starts[var] as u32..).zip(&values.list).for_each(|(new, &value)| numbers[values.choice(value) as usize] = new);
        starts.push(starts[var] + values.list.len());
    }
    let ranks = values[..unknowns]
        .iter()
        .flat_map(|values| &values.list)
        .map(|value| open.partition_point(|other| other < value) as u32)
        .collect();
    let rows = rows.iter().zip(&bars).map(|(rows, bar)| renumber(rows, bar.terms.len(), &numbers)).collect();
    let scopes = bars.iter().map(|bar| bar.terms.iter().map(|term| term.var).collect()).collect();
    Some((scopes, Tables { starts, ranks, rows }))
}

/// The loads that a bar might have. It is the tables that narrow them, so this is plainer than the model's bound.
fn load_range(mobile: &Tree, bar: usize, open: &[Value]) -> RangeInclusive<Value> {
    let hanging = mobile.beneath(bar).iter().filter_map(|weight| weight.unknown());
    let differing = if mobile.distinct { hanging.clone().unique().count() } else { 0 };
    let others = (hanging.count() - differing) as Value;
    let given: Value = mobile.beneath(bar).iter().filter_map(|weight| weight.given()).sum();
    let least = given + open[..differing].iter().sum::<Value>() + others * open[0];
    let greatest = given + open[open.len() - differing..].iter().sum::<Value>() + others * open[open.len() - 1];
    match mobile.total.filter(|_| bar == mobile.top()) {
        Some(total) => least.max(total)..=greatest.min(total),
        None => least..=greatest,
    }
}

/// For each bar, a number that divides its load. Only a bar of two arms has more than 1: they pull equally hard.
fn load_steps(mobile: &Tree) -> Vec<Value> {
    let mut steps: Vec<Value> = Vec::new();
    for bar in &mobile.bars {
        let unit = |part| if let Part::Bar(lower) = part { steps[lower] } else { 1 };
        let step = match &bar.arms[..] {
            [one, other] if one.at * other.at < 0 => {
                let pulls = [one, other].map(|arm| i128::from(arm.at.abs() * unit(arm.holds)));
                let torque = pulls[0].lcm(&pulls[1]);
                torque / i128::from(one.at.abs()) + torque / i128::from(other.at.abs())
            }
            _ => 1,
        };
        steps.push(if step <= GREATEST.into() { step as Value } else { 1 });
    }
    steps
}

/// The cheapest bar goes first, since each table leaves fewer values for those beside it to try.
fn tabulate_all(bars: &[Equations], values: &mut [Values], differing: usize, choices: usize) -> Option<Vec<Vec<u32>>> {
    let (mut all, mut waiting) = (vec![Vec::new(); bars.len()], (0..bars.len()).collect_vec());
    let mut plans = bars.iter().map(|bar| Plan::new(bar, values)).collect_vec();
    let (mut tries_left, mut entries_left) = (MOST_TRIED, MOST_ENTRIES);
    let mut used_by = vec![usize::MAX; choices];
    while let Some(place) = waiting.iter().position_min_by_key(|&bar| plans[bar].tries) {
        let bar = waiting.swap_remove(place);
        tries_left = tries_left.checked_sub(plans[bar].tries)?;
        let equations = &bars[bar];
        all[bar] = rows(equations, &plans[bar], values, differing, entries_left)?;
        entries_left -= all[bar].len();
        all[bar].iter().for_each(|&choice| used_by[choice as usize] = bar);
        equations.terms.iter().for_each(|term| values[term.var].retain(|choice| used_by[choice as usize] == bar));
        for &other in &waiting {
            if bars[other].terms.iter().any(|term| equations.terms.iter().any(|own| own.var == term.var)) {
                plans[other] = Plan::new(&bars[other], values);
            }
        }
    }
    Some(all)
}

/// The rows whose choices all have a new number, under those numbers. `u32::MAX` is none.
#[inline(always)]
pub fn renumber(rows: &[u32], width: usize, numbers: &[u32]) -> Vec<u32> {
    let (mut kept, mut length) = (vec![0; rows.len()], 0);
    for row in rows.chunks_exact(width) {
        let mut all = 0;
        for (new, &choice) in kept[length..length + width].iter_mut().zip(row) {
            *new = numbers[choice as usize];
            all |= *new;
        }
        length += width * usize::from(all != u32::MAX);
    }
    kept.truncate(length);
    kept
}
