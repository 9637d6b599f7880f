//! Counting classes of solutions by Burnside's lemma: it is the mean number of solutions that a symmetry leaves alone.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use indexmap::IndexSet;
use itertools::Itertools;
use num_bigint::BigUint;
use num_integer::Integer;
use petgraph::unionfind::UnionFind;
use rustc_hash::FxBuildHasher;

use super::{Auto, Engine};
use crate::backend::{Backend, Counter};
use crate::model::{Model, Pair, Symmetries, Value};
use crate::puzzle::{Puzzle, Solutions};
use crate::search::{Census, Control, Credit, Ending, Failure, Flow, Shard, Tally};

/// Classes are listed until they could hold this many solutions, since listing searches only one branch of each class.
const FEW: u64 = 1 << 17;
/// About 15 ms of the counter's work.
const COUNTER_EFFORT: u64 = 1 << 10;
/// The most pairs that a group may move.
const MOST_PAIRS: usize = 1 << 16;
/// The most pairs in all the members of a group that is written out.
const MOST_IMAGES: usize = 1 << 24;
/// The most interchangeable values. Their cycle types number 5,604.
const MOST_RENAMED: usize = 30;

/// The number of each pair's image.
type Permutation = Vec<u32>;

impl Engine {
    /// Counts the classes of a puzzle that has symmetries.
    pub(super) fn count_classes(
        &self,
        puzzle: &dyn Puzzle,
        census: &Census,
        control: &Control,
    ) -> Result<Ending, Failure> {
        let list = |most: u64| {
            let listed = AtomicU64::new(0);
            let sink = |_: &[_]| if listed.fetch_add(1, Relaxed) < most { Flow::Continue(()) } else { Flow::Break(()) };
            census.record(self.list(puzzle, Solutions::UpToSymmetry, control, &sink)?)
        };
        let only_counts = self.name() == Counter.name();
        let may_average =
            (self.is_auto() || only_counts) && control.shard() == Shard::WHOLE && puzzle.leaders().is_none();
        let model = may_average.then(|| puzzle.model().ok()).flatten();
        let Some((group, model)) = model.and_then(|model| Some((Group::new(&model, &puzzle.symmetries())?, model)))
        else {
            return list(u64::MAX);
        };
        let order = group.order();
        if let (Ok(order @ ..FEW), false) = (u64::try_from(&order), only_counts) {
            match list(FEW / order)? {
                Ending::Enough => {}
                settled => return Ok(settled),
            }
        }
        let mut fixed = BigUint::ZERO;
        for (members, symmetry) in group.conjugacy_classes() {
            let mut model = model.clone();
            let moved =
                group.pairs.iter().zip(&symmetry).filter(|&(&pair, &image)| pair != group.pairs[image as usize]);
            let mut is_identity = true;
            for (&pair, &image) in moved {
                model.clause([!model.has(pair), model.has(group.pairs[image as usize])]);
                is_identity = false;
            }
            let tally = match is_identity {
                true => self.count(puzzle, Solutions::All, control)?.tally,
                false if only_counts => Counter.count(&model, control)?,
                false => count_quickly(&model, control)?,
            };
            fixed += members * tally.count;
            if tally.ending != Ending::Exhausted {
                return census.record(Tally { count: fixed / order, ending: tally.ending });
            }
        }
        control.monitor().credit(Credit::algorithm("burnside"));
        match fixed.div_rem(&order) {
            (classes, rest) if rest == BigUint::ZERO => census.record(Tally::exact(classes)),
            _ => Err(Failure::Wrong("the puzzle's symmetries do not map solutions to solutions".into())),
        }
    }
}

/// There may be thousands of these counts, and the counter alone settles most sooner than a race could be set up.
fn count_quickly(model: &Model, control: &Control) -> Result<Tally, Failure> {
    match Counter.count(model, &control.with_effort(COUNTER_EFFORT)) {
        Ok(Tally { ending: Ending::Stopped, .. }) | Err(Failure::Refused(_)) => {
            Auto::new(Symmetries::default()).count(model, control)
        }
        result => result,
    }
}

/// A group, as all renamings of some values times the members of another group that commutes with them. The lemma holds
/// even if a symmetry then occurs several times.
struct Group {
    pairs: IndexSet<Pair, FxBuildHasher>,
    renamed: Vec<Value>,
    generators: Vec<Permutation>,
    members: IndexSet<Permutation, FxBuildHasher>,
}

fn compose(first: &[u32], second: &[u32]) -> Permutation {
    first.iter().map(|&image| second[image as usize]).collect()
}

impl Group {
    /// `None` if it is too large to write out.
    fn new(model: &Model, symmetries: &Symmetries) -> Option<Self> {
        let mut pairs: IndexSet<Pair, FxBuildHasher> = model.pairs().take(MOST_PAIRS).collect();
        let mut generators = vec![Permutation::new(); symmetries.generators().count()];
        // A model may have ruled out some pairs and not their images.
        for next in 0.. {
            let Some(&pair) = pairs.get_index(next) else { break };
            (pairs.len() < MOST_PAIRS).then_some(())?;
            for (images, generator) in generators.iter_mut().zip(symmetries.generators()) {
                images.push(pairs.insert_full(generator(pair)).0 as u32);
            }
        }
        let mut group = Self { pairs, renamed: Vec::new(), generators, members: IndexSet::default() };
        group.part_renamings();
        group.members.insert((0..group.pairs.len() as u32).collect());
        for next in 0.. {
            let Some(member) = group.members.get_index(next).cloned() else { break };
            (group.members.len() * member.len() <= MOST_IMAGES).then_some(())?;
            group.members.extend(group.generators.iter().map(|generator| compose(&member, generator)));
        }
        Some(group)
    }

    /// Takes out the generators that exchange two values wherever they occur, if they make all the renamings of one
    /// set.
    fn part_renamings(&mut self) {
        let exchange = |generator: &Permutation| {
            let moves = self.pairs.iter().zip(generator).map(|(&pair, &image)| (pair, self.pairs[image as usize]));
            let ((_, a), (_, b)) = moves.clone().find(|(pair, image)| pair != image)?;
            let swap = |value| {
                if value == a {
                    b
                } else if value == b {
                    a
                } else {
                    value
                }
            };
            moves.clone().all(|((at, value), image)| image == (at, swap(value))).then_some([a, b])
        };
        let (swaps, others): (Vec<_>, Vec<_>) = self.generators.iter().partition(|g| exchange(g).is_some());
        let exchanges = swaps.iter().filter_map(|swap| exchange(swap)).collect_vec();
        let values = exchanges.iter().flatten().copied().sorted_unstable().dedup().collect_vec();
        let mut linked = UnionFind::<usize>::new(values.len());
        let number = |value| values.partition_point(|&other| other < value);
        exchanges.iter().for_each(|&[a, b]| _ = linked.union(number(a), number(b)));
        let commute = swaps.iter().cartesian_product(&others).all(|(a, b)| compose(a, b) == compose(b, a));
        if commute && values.len() <= MOST_RENAMED && linked.into_labeling().into_iter().all_equal() {
            (self.renamed, self.generators) = (values, others.into_iter().cloned().collect());
        }
    }

    fn order(&self) -> BigUint {
        (1..=self.renamed.len()).product::<BigUint>() * self.members.len()
    }

    /// One symmetry of each conjugacy class, all of whose members leave equally many solutions alone, with their
    /// number.
    fn conjugacy_classes(&self) -> impl Iterator<Item = (BigUint, Permutation)> {
        let mut conjugates = UnionFind::<usize>::new(self.members.len());
        for (member, generator) in self.members.iter().cartesian_product(&self.generators) {
            let [one, other] = [compose(member, generator), compose(generator, member)];
            conjugates
                .union(self.members.get_index_of(&one).unwrap_or(0), self.members.get_index_of(&other).unwrap_or(0));
        }
        let labels = conjugates.into_labeling();
        let sizes = labels.iter().copied().counts();
        let classes = labels.into_iter().unique().map(move |member| (sizes[&member], member));
        classes.cartesian_product(cycle_types(self.renamed.len(), self.renamed.len())).map(
            |((size, member), cycles)| {
                let (renamings, renaming) = self.renaming(&cycles);
                (renamings * size, compose(&self.members[member], &renaming))
            },
        )
    }

    /// A renaming with cycles of these lengths, and the number of such renamings.
    fn renaming(&self, cycles: &[usize]) -> (BigUint, Permutation) {
        let (mut images, mut start) = (self.renamed.clone(), 0);
        for &length in cycles {
            images[start..start + length].rotate_left(1);
            start += length;
        }
        let rename = |value| self.renamed.binary_search(&value).map_or(value, |found| images[found]);
        let image =
            |&(at, value): &Pair| self.pairs.get_index_of(&(at, rename(value))).expect("pairs are closed") as u32;
        let alike =
            cycles.iter().dedup_with_count().flat_map(|(times, &length)| (1..=times).map(move |nth| nth * length));
        ((1..=start).product::<BigUint>() / alike.product::<BigUint>(), self.pairs.iter().map(image).collect())
    }
}

/// The ways to write a number as a falling sum of lengths up to `longest`, the shortest lengths first.
fn cycle_types(total: usize, longest: usize) -> Vec<Vec<usize>> {
    if total == 0 {
        return vec![Vec::new()];
    }
    let after = |first| cycle_types(total - first, first).into_iter().map(move |rest| [vec![first], rest].concat());
    (1..=longest.min(total)).flat_map(after).collect()
}
