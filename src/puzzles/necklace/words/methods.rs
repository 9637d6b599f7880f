//! Sorting a list's words into necklaces, by hashing their canonical forms.

use itertools::Itertools;
use num_bigint::BigUint;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Words;
use super::list::WordList;
use crate::puzzles::necklace::alphabet::Symbol;
use crate::puzzles::necklace::pour;
use crate::puzzles::necklace::rotation::Moves;
use crate::search::{Algorithm, Control, Ending, Scope, Tally, Task, TaskKind, Value};

/// Words between two looks at the control.
const POLL_INTERVAL: usize = 4096;

pub(super) const METHODS: &[Algorithm<Words>] = &[Algorithm::new(
    Scope::new("hashing", "hashing each word's least rotation", TaskKind::BY_LISTING).sharding(),
    |words, task, control| {
        let Some(all) = classes(&words.list, words.moves, words.group, control) else { return Ok(Ending::Stopped) };
        let classes =
            all.into_iter().enumerate().filter(|&(part, _)| control.shard().owns(part)).map(|(_, class)| class);
        let count = |class: Vec<usize>| num_integer::binomial(BigUint::from(class.len()), words.group.into());
        let groups = |class: Vec<usize>| class.into_iter().map(|index| index as Value).combinations(words.group);
        match task {
            Task::Count(_, census) => census.record(Tally::exact(classes.map(count).sum::<BigUint>())),
            _ => task.by_listing(|_, sink| Ok(pour(classes.flat_map(groups), control, sink))),
        }
    },
)];

/// The necklaces that at least `least` different words share, as rising indices and in the list's
/// order. `None` if the control stops first.
pub(super) fn classes(list: &WordList, moves: Moves, least: usize, control: &Control) -> Option<Vec<Vec<usize>>> {
    let goes_on = |index: usize| (index % POLL_INTERVAL != POLL_INTERVAL - 1 || !control.stopped()).then_some(());
    // Nearly every word is alone in its necklace. A count of fingerprints shows that at a fraction
    // of the cost of a canonical form.
    let bits = (4 * list.len() + 2).next_power_of_two().ilog2();
    let mut crowd = vec![0_u8; 1 << bits];
    let mut buckets = Vec::with_capacity(list.len());
    for (index, word) in list.words().enumerate() {
        goes_on(index)?;
        let bucket = (fingerprint(word, moves) >> (u64::BITS - bits)) as usize;
        crowd[bucket] = crowd[bucket].saturating_add(1);
        buckets.push(bucket as u32);
    }

    let mut seen = FxHashSet::default();
    let mut classes: FxHashMap<Vec<Symbol>, Vec<usize>> = FxHashMap::default();
    for (index, bucket) in buckets.into_iter().enumerate() {
        goes_on(index)?;
        if usize::from(crowd[bucket as usize]) >= least.min(u8::MAX.into()) && seen.insert(list.word(index)) {
            classes.entry(moves.canonical(list.word(index))).or_default().push(index);
        }
    }
    let mut classes: Vec<_> = classes.into_values().filter(|class| class.len() >= least).collect();
    classes.sort_unstable();
    Some(classes)
}

/// A sum over neighbouring characters, which is the same wherever the ring is cut.
fn fingerprint(word: &[Symbol], moves: Moves) -> u64 {
    let mut sum = 0_u64;
    for flipped in moves.directions() {
        let reading = moves.reading(word, flipped);
        let mut previous = reading.last().copied().unwrap_or(0);
        for &symbol in &*reading {
            let spread = (u64::from(previous) << 32 | u64::from(symbol)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
            // A sum of plain multiples would be the same for all anagrams.
            sum = sum.wrapping_add(spread.wrapping_mul(spread.rotate_left(32)));
            previous = symbol;
        }
    }
    sum
}
