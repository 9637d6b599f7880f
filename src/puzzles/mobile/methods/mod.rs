//! The family's own algorithms, for a mobile whose bars can be tabulated. Any other is left to the model.

mod balance;
mod batch;
mod lanes;
mod propagate;
mod search;
mod tables;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use itertools::Itertools;
use num_bigint::BigUint;
use rustc_hash::FxHashSet;

use self::batch::{Batch, Rules};
use self::lanes::{LANES, Lanes};
use self::search::{Found, search};
use self::tables::{MOST_CHOICES, Tables, tabulate};
use super::tree::Tree;
use crate::search::{Algorithm, Control, Ending, Failure, Flow, Scope, Shard, Sink, Tally, Task, TaskKind, Value};

/// The search keeps a batch for each level, and declines if that many copies of the first would take more than this.
const MOST_BYTES: usize = 1 << 30;
/// The dead ends that a search among just the lightest values may meet.
const EFFORT_AMONG_LIGHTEST: u64 = 20_000;

pub(super) const METHODS: &[Algorithm<Tree>] = &[
    Algorithm::new(
        Scope::new("sums", "dynamic programming over the loads, where weights may repeat", &[TaskKind::Count]),
        by_sums,
    ),
    Algorithm::new(
        Scope::new("tables", "a table of loads for each bar, searched 512 nodes at a time", TaskKind::BY_LISTING)
            .sharding(),
        |mobile, task, control| match task {
            Task::Solve(sink) => solve(mobile, control, sink),
            Task::Count(_, census) => census.record(count(mobile, control)?),
            _ => task.by_listing(|_, sink| list(mobile, control, sink)),
        },
    ),
];

/// The values open to an unknown, from the lightest, up to `most` of them.
fn lightest(mobile: &Tree, most: usize) -> Vec<Value> {
    let givens: FxHashSet<_> = mobile.givens().filter(|_| mobile.distinct).collect();
    mobile.allowed.values().filter(|value| !givens.contains(value)).take(most).collect()
}

fn all_values(mobile: &Tree) -> Result<Vec<Value>, Failure> {
    if mobile.allowed.size() <= MOST_CHOICES { Ok(lightest(mobile, usize::MAX)) } else { Err(Failure::Declined) }
}

/// Finds one solution. A wide range is tried from its light end first, which takes far smaller tables.
fn solve(mobile: &Tree, control: &Control, sink: Sink) -> Result<Ending, Failure> {
    let sizes = std::iter::successors(Some(mobile.weights.len() * 3 / 2), |size| size.checked_mul(2));
    for size in sizes.take_while(|&size| (size as u64) < mobile.allowed.size() && control.shard() == Shard::WHOLE) {
        match list_among(mobile, &lightest(mobile, size), &control.with_effort(EFFORT_AMONG_LIGHTEST), sink)? {
            Ending::Enough => return Ok(Ending::Enough),
            _ if control.stopped() => return Ok(Ending::Stopped),
            _ => {}
        }
    }
    list(mobile, control, sink)
}

pub(super) fn list(mobile: &Tree, control: &Control, sink: Sink) -> Result<Ending, Failure> {
    list_among(mobile, &all_values(mobile)?, control, sink)
}

fn count(mobile: &Tree, control: &Control) -> Result<Tally, Failure> {
    let ((rules, tables), count) = (prepare(mobile, &all_values(mobile)?)?, AtomicU64::new(0));
    let ending = run(&rules, tables, control, &|_, solved| {
        count.fetch_add(solved.count().into(), Relaxed);
        Flow::Continue(())
    })?;
    Ok(Tally { count: count.into_inner().into(), ending })
}

fn prepare(mobile: &Tree, open: &[Value]) -> Result<(Rules, Tables), Failure> {
    let (unknowns, distinct) = (mobile.names.len(), mobile.distinct);
    if unknowns == 0 || (distinct && open.len() < unknowns) {
        return Err(Failure::Declined);
    }
    let (scopes, tables) = tabulate(mobile, open).ok_or(Failure::Declined)?;
    Ok((Rules { scopes, unknowns, values: open.len(), distinct }, tables))
}

fn run(rules: &Rules, tables: Tables, control: &Control, found: Found) -> Result<Ending, Failure> {
    let mut root = Batch::root(tables);
    root.propagate(rules, control.vectors());
    if root.bytes() * rules.unknowns > MOST_BYTES {
        return Err(Failure::Declined);
    }
    Ok(search(rules, root, control, found))
}

fn list_among(mobile: &Tree, open: &[Value], control: &Control, sink: Sink) -> Result<Ending, Failure> {
    let (rules, tables) = prepare(mobile, open)?;
    let report = |batch: &Batch, solved: Lanes| {
        let (mut places, mut count) = ([0; LANES], 0);
        solved.for_each(|lane| (places[lane], count) = (count, count + 1));
        let mut answers: Vec<Value> = vec![0; count * rules.unknowns];
        batch
            .read(&rules, solved, |lane, var, rank| answers[places[lane] * rules.unknowns + var] = open[rank as usize]);
        answers.chunks(rules.unknowns).try_for_each(sink)
    };
    run(&rules, tables, control, &report)
}

/// When nothing but their loads ties the parts of a bar together, the ways to make a load follow from those below.
fn by_sums(mobile: &Tree, task: Task, _: &Control) -> Result<Ending, Failure> {
    let is_tied = mobile.distinct || !mobile.weights.iter().filter_map(|weight| weight.unknown()).all_unique();
    let (Task::Count(_, census), false) = (task, is_tied) else { return Err(Failure::Declined) };
    let (rules, tables) = prepare(mobile, &all_values(mobile)?)?;
    let mut ways = vec![BigUint::ZERO; tables.starts[tables.starts.len() - 1]];
    ways[..tables.ranks.len()].fill(1u8.into());
    for (rows, scope) in tables.rows.iter().zip(&rules.scopes) {
        for (&load, parts) in rows.chunks(scope.len()).filter_map(<[u32]>::split_last) {
            let product: BigUint = parts.iter().map(|&choice| &ways[choice as usize]).product();
            ways[load as usize] += product;
        }
    }
    census.record(Tally::exact(ways[tables.choices(tables.starts.len() - 2)].iter().sum::<BigUint>()))
}
