//! Counting necklaces by Burnside's lemma: their number is the mean number of strings that a symmetry fixes.
//!
//! A symmetry is a motion of the ring together with a renaming of the colours (de Bruijn, 1959).
//! Only the lengths of the cycles of each matter, so each kind is worked out once.

use std::collections::BTreeMap;

use itertools::Itertools;
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, Pow};

use crate::puzzle::Solutions;
use crate::puzzles::necklace::beads::necklaces::Necklaces;
use crate::search::Control;

/// A kind of turn or reflection of the ring: `still` beads stay, and the rest move in `cycles` cycles of `order`.
#[derive(Clone, Copy)]
struct Motion {
    still: usize,
    order: usize,
    cycles: usize,
    /// How many motions are of this kind.
    ways: usize,
}

/// A cycle of a renaming.
#[derive(Clone, Copy)]
struct Cycle {
    colors: usize,
    /// How many beads there are of each of its colours, if the content is fixed.
    amount: usize,
}

/// A kind of renaming, and how many renamings are of that kind.
type Renaming = (Vec<Cycle>, BigUint);

/// The number of necklaces, or `None` if the control stops first.
pub(super) fn count(necklaces: &Necklaces, which: Solutions, control: &Control) -> Option<BigUint> {
    if necklaces.length == 0 {
        return Some(BigUint::one());
    }
    let (motions, renamings) = (motions(necklaces), renamings(necklaces, which));
    let mut fixed = BigUint::ZERO;
    for &motion in &motions {
        let strings = match necklaces.content {
            Some(_) => fixed_with_content(motion, &renamings, control)?,
            None => fixed_freely(motion, &renamings, control)?,
        };
        fixed += strings * motion.ways;
    }
    let all_renamings: BigUint = renamings.iter().map(|(_, ways)| ways).sum();
    Some(fixed / (all_renamings * motions.iter().map(|motion| motion.ways).sum::<usize>()))
}

fn motions(&Necklaces { length, flip, .. }: &Necklaces) -> Vec<Motion> {
    let mut motions: Vec<Motion> = Vec::new();
    for order in (1..=length).filter(|&order| length.is_multiple_of(order)) {
        // Of the `order` turns that come round in that many steps, some come round sooner.
        let sooner: usize = motions.iter().filter(|turn| order.is_multiple_of(turn.order)).map(|turn| turn.ways).sum();
        motions.push(Motion { still: 0, order, cycles: length / order, ways: order - sooner });
    }
    let reflection = |still, ways| Motion { still, order: 2, cycles: (length - still) / 2, ways };
    match (flip, length.is_even()) {
        (true, true) => motions.extend([reflection(0, length / 2), reflection(2, length / 2)]),
        (true, false) => motions.push(reflection(1, length)),
        (false, _) => {}
    }
    motions
}

/// Colours may be exchanged only if there are as many beads of each.
fn renamings(necklaces: &Necklaces, which: Solutions) -> Vec<Renaming> {
    let amounts = match &necklaces.content {
        Some(content) => content.iter().copied().filter(|&amount| amount > 0).sorted().collect(),
        None => vec![0; necklaces.colors],
    };
    if which == Solutions::All {
        return vec![(amounts.into_iter().map(|amount| Cycle { colors: 1, amount }).collect(), BigUint::one())];
    }
    let of_alike = |(colors, amount): (usize, usize)| {
        let kinds = partitions(colors, colors).into_iter().map(|lengths| {
            let repeats = lengths.iter().dedup_with_count().map(|(times, _)| times).collect_vec();
            let ways = factorial_ratio(colors, &repeats) / lengths.iter().product::<usize>();
            (lengths.into_iter().map(|colors| Cycle { colors, amount }).collect(), ways)
        });
        kinds.collect::<Vec<Renaming>>()
    };
    let join = |kinds: Vec<Renaming>| {
        let (cycles, ways): (Vec<_>, Vec<_>) = kinds.into_iter().unzip();
        (cycles.concat(), ways.into_iter().product())
    };
    amounts.into_iter().dedup_with_count().map(of_alike).multi_cartesian_product().map(join).collect()
}

/// The ways to write `total` as a sum of parts up to `largest`, in rising order.
fn partitions(total: usize, largest: usize) -> Vec<Vec<usize>> {
    if total == 0 {
        return vec![Vec::new()];
    }
    let ending_in = |last| partitions(total - last, last).into_iter().map(move |rest| [rest, vec![last]].concat());
    (1..=largest.min(total)).flat_map(ending_in).collect()
}

/// The strings of any content that a motion fixes, summed over the renamings.
///
/// Along a cycle of beads the colours follow a cycle of the renaming, so the first bead may have
/// any colour whose cycle's length divides that of the beads.
fn fixed_freely(motion: Motion, renamings: &[Renaming], control: &Control) -> Option<BigUint> {
    // The powers are the costly part, and few of them differ.
    let mut multiples: BTreeMap<usize, BigUint> = BTreeMap::new();
    for (cycles, ways) in renamings {
        let choices = |beads: usize| cycles.iter().map(|cycle| cycle.colors).filter(|&n| beads.is_multiple_of(n)).sum();
        let for_still: usize = choices(1);
        *multiples.entry(choices(motion.order)).or_default() += ways * for_still.pow(motion.still as u32);
    }
    let term = |(choices, multiple)| (!control.stopped()).then(|| BigUint::from(choices).pow(motion.cycles) * multiple);
    multiples.into_iter().map(term).sum()
}

/// The strings of just the right content that a motion fixes, summed over the renamings.
fn fixed_with_content(motion: Motion, renamings: &[Renaming], control: &Control) -> Option<BigUint> {
    let term = |(cycles, ways): &Renaming| (!control.stopped()).then(|| fillings(motion, &mut cycles.clone()) * ways);
    renamings.iter().map(term).sum()
}

/// The ways to spend all the beads: a still one takes a colour that keeps its name, and each cycle
/// of beads follows one cycle of colours from any of them.
fn fillings(motion: Motion, cycles: &mut [Cycle]) -> BigUint {
    if motion.still > 0 {
        let mut ways = BigUint::ZERO;
        for index in 0..cycles.len() {
            if cycles[index].colors == 1 && cycles[index].amount > 0 {
                cycles[index].amount -= 1;
                ways += fillings(Motion { still: motion.still - 1, ..motion }, cycles);
                cycles[index].amount += 1;
            }
        }
        return ways;
    }
    let share = |&Cycle { colors, amount }: &Cycle| {
        let fits = motion.order.is_multiple_of(colors) && (colors * amount).is_multiple_of(motion.order);
        fits.then_some(colors * amount / motion.order)
    };
    let Some(shares) = cycles.iter().map(share).collect::<Option<Vec<_>>>() else { return BigUint::ZERO };
    let starts: BigUint =
        cycles.iter().zip(&shares).map(|(cycle, &share)| BigUint::from(cycle.colors).pow(share)).product();
    factorial_ratio(motion.cycles, &shares) * starts
}

/// `top!` over the factorials of the parts, whose sum is at most `top`. Built from its prime factors,
/// it needs no long division.
fn factorial_ratio(top: usize, parts: &[usize]) -> BigUint {
    let mut is_composite = vec![false; top + 1];
    let mut powers = Vec::new();
    for prime in 2..=top {
        if !is_composite[prime] {
            (prime..=top).step_by(prime).for_each(|multiple| is_composite[multiple] = true);
            let exponent =
                |n: usize| std::iter::successors(Some(n / prime), |&n| (n >= prime).then(|| n / prime)).sum();
            let above: usize = exponent(top);
            powers.push(BigUint::from(prime).pow(above - parts.iter().map(|&part| exponent(part)).sum::<usize>()));
        }
    }
    powers.into_iter().tree_reduce(|left, right| left * right).unwrap_or_else(BigUint::one)
}
