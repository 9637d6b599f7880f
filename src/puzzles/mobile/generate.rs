//! New mobiles of the weights 1..N that have exactly one solution.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use fastrand::Rng;
use itertools::Itertools;
use num_integer::Integer;
use serde::Deserialize;

use super::item::{Item, Label};
use super::{Mobile, methods};
use crate::model::Value;
use crate::puzzle::{InputError, Instance, Places};
use crate::search::{Control, Ending, Flow, Shard};

/// Beyond this, nearly every candidate has a second solution.
const LARGEST: Value = 200;
/// Longer arms would make a drawing too wide to read.
const LONGEST_ARM: Value = 7;
/// A candidate whose proof of uniqueness meets more dead ends than this is dropped for another.
const EFFORT: u64 = 2000;
/// How often a bar of three is tried for one part before the part is put back.
const TRIES_OF_THREE: usize = 8;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Request {
    size: Option<Value>,
}

/// A weight, or a bar that balances.
struct Part {
    load: Value,
    /// What hangs from it, if it is a bar.
    items: Option<Vec<Item>>,
}

/// Builds mobiles around random weights until one is proved to have no other solution.
pub fn generate(request: Instance, control: &Control) -> Result<Option<Instance>, InputError> {
    let (Request { size }, places) = request.into_typed()?;
    let Some(size @ 1..=LARGEST) = size else {
        let error = places.error("size", format!("a new mobile needs a size from 1 to the limit of {LARGEST}"));
        return Err(error.help("write size=12 for the weights 1..12"));
    };
    // One thread makes the result depend on the seed alone.
    let control = control.with_shard(Shard::WHOLE).with_threads(1).with_effort(EFFORT);
    let mut random = Rng::with_seed(control.seed());
    while !control.stopped() {
        let Some(mut items) = assemble(size, &mut random) else { continue };
        name_weights(&mut items, size, &mut 0);
        let (mobile, found) = (Mobile::new(items.clone()).checked(&Places::default())?.mobile, AtomicU8::new(0));
        let until_second =
            |_: &[Value]| if found.fetch_add(1, Relaxed) == 0 { Flow::Continue(()) } else { Flow::Break(()) };
        if methods::list(&mobile, &control, &until_second) == Ok(Ending::Exhausted) && found.into_inner() == 1 {
            let mut instance = Instance::default();
            instance.set("weights", format!("1..{size}"));
            instance.set("distinct", true);
            instance.set("bar", serde_json::json!(items));
            return Ok(Some(instance));
        }
    }
    Ok(None)
}

/// Joins the weights into ever larger parts. `None` if those that are left fit no bar.
fn assemble(size: Value, random: &mut Rng) -> Option<Vec<Item>> {
    let mut loose = (1..=size).map(|load| Part { load, items: None }).collect_vec();
    let mut failures = 0;
    while loose.len() > 1 {
        random.shuffle(&mut loose);
        match next_bar(&mut loose, random) {
            Some(distances) => {
                let parts = loose.drain(..distances.len()).collect_vec();
                let load = parts.iter().map(|part| part.load).sum();
                let items = distances.into_iter().zip(parts).map(|(at, part)| part.hung_at(at));
                loose.push(Part { load, items: Some(items.sorted_by_key(|item| item.at).collect()) });
                failures = 0;
            }
            None if failures > loose.len() => return None,
            None => failures += 1,
        }
    }
    Some(loose.pop()?.items.unwrap_or_else(|| vec![Item::weight(0, Label::Unnamed)]))
}

impl Part {
    fn hung_at(self, at: Value) -> Item {
        self.items.map_or(Item::weight(at, Label::Unnamed), |items| Item::bar(at, items))
    }
}

/// Moves partners for the first part to the front, and gives the distances at which they all balance.
/// The fewer that share a bar, the less freedom it leaves for a second solution.
fn next_bar(loose: &mut [Part], random: &mut Rng) -> Option<Vec<Value>> {
    let first = loose[0].load;
    let pairs_up = |other: &Part| first.max(other.load) / first.gcd(&other.load) <= LONGEST_ARM;
    if let Some(partner) = loose[1..].iter().position(pairs_up) {
        loose.swap(1, 1 + partner);
        return distances(&loose[..2], random);
    }
    for size in std::iter::repeat_n(3, TRIES_OF_THREE).chain((loose.len() == 4).then_some(4)) {
        random.shuffle(&mut loose[1..]);
        if let Some(distances) = loose.get(..size).and_then(|parts| distances(parts, random)) {
            return Some(distances);
        }
    }
    None
}

/// Different places, in lowest terms, at which some parts balance.
fn distances(parts: &[Part], random: &mut Rng) -> Option<Vec<Value>> {
    let (last, others) = parts.split_last()?;
    let places = (-LONGEST_ARM..=LONGEST_ARM).filter(|&at| at != 0);
    let complete = |mut distances: Vec<Value>| {
        let (at, rest) =
            distances.iter().zip(others).map(|(at, part)| -at * part.load).sum::<Value>().div_rem(&last.load);
        let fits = rest == 0 && (1..=LONGEST_ARM).contains(&at.abs()) && !distances.contains(&at);
        (fits && distances.iter().fold(at, |common, at| common.gcd(at)) == 1).then(|| {
            distances.push(at);
            distances
        })
    };
    random.choice(places.permutations(others.len()).filter_map(complete).collect_vec())
}

/// Names the weights from left to right: with letters if there are enough, and else as the text forms do.
fn name_weights(items: &mut [Item], size: Value, named: &mut u8) {
    for item in items {
        if let Some(lower) = &mut item.bar {
            name_weights(lower, size, named);
        } else {
            let name = if size <= 26 { char::from(b'A' + *named).into() } else { format!("w{}", *named + 1) };
            item.weight = Some(Label::Name(name));
            *named += 1;
        }
    }
}
