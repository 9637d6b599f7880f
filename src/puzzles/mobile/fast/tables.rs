//! Each bar as a table of the ways in which it balances.
//!
//! The variables are the unknowns and then the bars' loads.

use std::ops::Range;

use itertools::Itertools;
use num_integer::Integer;

use super::balance::{Equations, GREATEST, Plan, Values, rows};
use crate::model::{Domain, Value};
use crate::puzzles::mobile::loads::{Load, loads};
use crate::puzzles::mobile::tree::Mobile;

/// The most combinations that are tried for all tables together, which takes some tens of milliseconds.
const MOST_TRIED: u64 = 1 << 24;
/// The most entries in all tables together.
const MOST_ENTRIES: usize = 1 << 22;
/// The most unknowns and bars, since ordering the bars and searching them take their square.
const MOST_VARIABLES: usize = 2000;
/// The most values of all variables together.
const MOST_CHOICES: u64 = 1 << 20;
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
pub fn tabulate(mobile: &Mobile, open: &Domain) -> Option<(Vec<Vec<usize>>, Tables)> {
    let (unknowns, loads) = (mobile.names.len(), loads(mobile, open));
    let width = |least: Value, greatest: Value| (greatest - least + 1).max(0) as u64;
    let widths = std::iter::repeat_n(width(open.min(), open.max()), unknowns);
    let choices = widths.chain(loads.iter().map(|load| width(load.least, load.greatest))).fold(0, u64::saturating_add);
    if choices > MOST_CHOICES
        || loads.len() + unknowns > MOST_VARIABLES
        || loads.iter().any(|load| load.least.max(load.greatest) > GREATEST)
    {
        return None;
    }
    let multiples = |&Load { least, greatest, step }| {
        (Integer::next_multiple_of(&least, &step)..=greatest).step_by(step as usize).collect_vec()
    };
    let (mut choices, mut values) = (0, Vec::new());
    for list in std::iter::repeat_n(open.values().collect_vec(), unknowns).chain(loads.iter().map(multiples)) {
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
    let ranks =
        values[..unknowns].iter().flat_map(|values| &values.list).map(|&value| open.rank(value) as u32).collect();
    let rows = rows.iter().zip(&bars).map(|(rows, bar)| renumber(rows, bar.terms.len(), &numbers)).collect();
    let scopes = bars.iter().map(|bar| bar.terms.iter().map(|term| term.var).collect()).collect();
    Some((scopes, Tables { starts, ranks, rows }))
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
