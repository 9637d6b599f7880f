//! Judges an answer straight from the rule.

use std::mem::replace;

use smallvec::SmallVec;

use super::tree::{Part, Tree};
use crate::model::Value;
use crate::puzzle::Fault;

/// Room on the stack for the weights or bars of a usual mobile, since every listed solution is checked.
type Few<T> = SmallVec<[T; 64]>;

/// The forces on one bar. They are wide enough for any 64-bit answer.
#[derive(Clone, Copy, Debug, Default)]
pub struct Forces {
    pub load: i128,
    /// Distance times load, summed over the left side.
    pub left: i128,
    pub right: i128,
}

/// The forces on each bar, under an answer that has a value for each unknown.
pub fn forces(mobile: &Tree, answer: &[Value]) -> Few<Forces> {
    let mut all = Few::<Forces>::new();
    for bar in &mobile.bars {
        let mut forces = Forces::default();
        for arm in &bar.arms {
            let load = match arm.holds {
                Part::Weight(weight) => weight.value(answer).into(),
                Part::Bar(lower) => all[lower].load,
            };
            forces.load += load;
            *if arm.at < 0 { &mut forces.left } else { &mut forces.right } += i128::from(arm.at.abs()) * load;
        }
        all.push(forces);
    }
    all
}

/// Everything that is wrong with an answer: first the weights, then the bars from the bottom up.
pub fn faults(mobile: &Tree, answer: &[Value]) -> Vec<Fault> {
    faults_among(mobile, answer, |_| true)
}

/// The faults that involve only the unknowns at the positions that are filled. The others must equal no weight.
pub fn faults_among(mobile: &Tree, answer: &[Value], is_filled: impl Fn(usize) -> bool) -> Vec<Fault> {
    if answer.len() != mobile.names.len() {
        return vec![Fault(format!("there are {} weights for {} unknowns", answer.len(), mobile.names.len()))];
    }
    let name = |position: usize| super::text::words::quoted(&mobile.names[position]);
    let mut faults = Vec::new();
    for (position, &value) in answer.iter().enumerate() {
        if !mobile.allowed.contains(value) && is_filled(position) {
            faults.push(format!("{} is {value}, which is not among the weights {}", name(position), mobile.choices()));
        }
    }
    for (value, first, position) in repeats(mobile, answer) {
        faults.push(match first {
            Some(first) => format!("{} and {} are both {value}", name(first), name(position)),
            None => format!("{} is {value}, and so is a given weight", name(position)),
        });
    }
    let forces = forces(mobile, answer);
    let is_loaded = |bar| mobile.beneath(bar).iter().all(|weight| weight.unknown().is_none_or(&is_filled));
    let sum = forces[mobile.top()].load;
    if let Some(total) = mobile.total.filter(|&total| sum != total.into() && is_loaded(mobile.top())) {
        faults.push(format!("the weights add up to {sum}, not {total}"));
    }
    faults.extend(
        forces.iter().enumerate().filter_map(|(bar, forces)| tilt(mobile, bar, forces).filter(|_| is_loaded(bar))),
    );
    faults.into_iter().map(Fault).collect()
}

/// How a bar fails to balance, if it does.
pub fn tilt(mobile: &Tree, bar: usize, &Forces { left, right, .. }: &Forces) -> Option<String> {
    (left != right).then(|| {
        let (name, side, excess) =
            (mobile.bar_name(bar), if left > right { "left" } else { "right" }, left.abs_diff(right));
        format!("{name} is too heavy on the {side} by {excess}: distance times load is {left} against {right}")
    })
}

/// The unknowns that may not repeat a value but do: the value, the earlier unknown (none for a given) and the later.
pub fn repeats(mobile: &Tree, answer: &[Value]) -> Vec<(Value, Option<usize>, usize)> {
    if !mobile.distinct {
        return Vec::new();
    }
    // Small values that all differ, the usual case, need no sorting.
    let mut seen = [false; 256];
    let is_new = |value: Value| u8::try_from(value).is_ok_and(|small| !replace(&mut seen[usize::from(small)], true));
    if mobile.givens().chain(answer.iter().copied()).all(is_new) {
        return Vec::new();
    }
    let unknowns = answer.iter().enumerate().map(|(position, &value)| (value, Some(position)));
    let mut all: Few<_> = mobile.givens().map(|value| (value, None)).chain(unknowns).collect();
    all.sort_unstable();
    let equal = all.windows(2).filter(|pair| pair[0].0 == pair[1].0);
    equal.filter_map(|pair| Some((pair[0].0, pair[0].1, pair[1].1?))).collect()
}
