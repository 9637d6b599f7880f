//! What `auto` does with a mobile whose bars can be tabulated. Any other is left to the model.

mod balance;
mod batch;
mod lanes;
mod propagate;
mod search;
mod tables;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use itertools::Itertools;
use num_bigint::BigUint;

use self::batch::{Batch, Rules};
use self::lanes::{LANES, Lanes};
use self::search::{Found, search};
use self::tables::{Tables, tabulate};
use super::loads::{open_values, too_few};
use super::tree::Mobile;
use crate::model::{Domain, Value};
use crate::search::{Control, Ending, Flow, Shard, Sink, Tally};

/// The search keeps a batch for each level, and declines if that many copies of the first would take more than this.
const MOST_BYTES: usize = 1 << 30;
/// The dead ends that a search among just the lightest values may meet.
const EFFORT_AMONG_LIGHTEST: u64 = 20_000;

/// Finds one solution. A wide range is tried from its light end first, which takes far smaller tables.
pub fn solve(mobile: &Mobile, control: &Control, sink: Sink) -> Option<Ending> {
    let open = open_values(mobile);
    let sizes = std::iter::successors(Some(mobile.weights.len() * 3 / 2), |size| Some(size * 2));
    for size in sizes.take_while(|&size| (size as u64) < open.size() && control.shard() == Shard::WHOLE) {
        let lightest = open.values().take(size).collect();
        match list_among(mobile, &lightest, &control.with_effort(EFFORT_AMONG_LIGHTEST), sink)? {
            Ending::Enough => return Some(Ending::Enough),
            _ if control.stopped() => return Some(Ending::Stopped),
            _ => {}
        }
    }
    list_among(mobile, &open, control, sink)
}

pub fn list(mobile: &Mobile, control: &Control, sink: Sink) -> Option<Ending> {
    list_among(mobile, &open_values(mobile), control, sink)
}

pub fn count(mobile: &Mobile, control: &Control) -> Option<Tally> {
    let (rules, tables) = prepare(mobile, &open_values(mobile))?;
    let hangs_once = mobile.weights.iter().filter_map(|weight| weight.unknown()).all_unique();
    if !mobile.distinct && hangs_once && control.shard() == Shard::WHOLE {
        return Some(Tally::exact(count_by_loads(&rules, &tables)));
    }
    let count = AtomicU64::new(0);
    let ending = run(&rules, tables, control, &|_, solved| {
        count.fetch_add(solved.count().into(), Relaxed);
        Flow::Continue(())
    })?;
    Some(Tally { count: count.into_inner().into(), ending })
}

fn prepare(mobile: &Mobile, open: &Domain) -> Option<(Rules, Tables)> {
    if too_few(mobile, open) || mobile.names.is_empty() {
        return None;
    }
    let (scopes, tables) = tabulate(mobile, open)?;
    Some((
        Rules { scopes, unknowns: mobile.names.len(), values: open.size() as usize, distinct: mobile.distinct },
        tables,
    ))
}

fn run(rules: &Rules, tables: Tables, control: &Control, found: Found) -> Option<Ending> {
    let mut root = Batch::root(tables);
    root.propagate(rules, control.vectors());
    if root.bytes() * rules.unknowns > MOST_BYTES {
        return None;
    }
    Some(search(rules, root, control, found))
}

fn list_among(mobile: &Mobile, open: &Domain, control: &Control, sink: Sink) -> Option<Ending> {
    let (rules, tables) = prepare(mobile, open)?;
    let report = |batch: &Batch, solved: Lanes| {
        let (mut places, mut count) = ([0; LANES], 0);
        solved.for_each(|lane| (places[lane], count) = (count, count + 1));
        let mut answers: Vec<Value> = vec![0; count * rules.unknowns];
        batch.read(&rules, solved, |lane, var, rank| {
            answers[places[lane] * rules.unknowns + var] = open.nth(rank.into())
        });
        answers.chunks(rules.unknowns).try_for_each(sink)
    };
    run(&rules, tables, control, &report)
}

/// When nothing but their loads ties the parts of a bar together, the ways to make a load follow from those below.
fn count_by_loads(rules: &Rules, tables: &Tables) -> BigUint {
    let mut ways = vec![BigUint::ZERO; tables.starts[tables.starts.len() - 1]];
    ways[..tables.ranks.len()].fill(1u8.into());
    for (rows, scope) in tables.rows.iter().zip(&rules.scopes) {
        for (&load, parts) in rows.chunks(scope.len()).filter_map(<[u32]>::split_last) {
            let product: BigUint = parts.iter().map(|&choice| &ways[choice as usize]).product();
            ways[load as usize] += product;
        }
    }
    ways[tables.choices(tables.starts.len() - 2)].iter().sum()
}
