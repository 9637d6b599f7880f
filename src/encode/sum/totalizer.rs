//! The generalised totalizer: a tree with a variable for each value of each partial sum. Unit propagation on it
//! removes every value that would pass the bound.
//!
//! Joshi, Martins and Manquinho, "Generalized Totalizer Encoding for Pseudo-Boolean Constraints", CP 2015.

use std::ops::Range;

use itertools::Itertools;
use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::{Bounds, Step, Term};
use crate::encode::{Bit, Cnf, Halt, Wide};

/// Like weights go side by side, where they have the fewest different sums.
fn leaves(terms: &[Term]) -> Vec<&Term> {
    terms.iter().sorted_by_key(|term| term.most()).collect()
}

/// At most about how many clauses the tree takes.
pub(super) fn clauses(terms: &[Term], bounds: &Bounds) -> Wide {
    /// The values, their greatest, their common divisor, and the clauses.
    fn shape(terms: &[&Term], cap: Wide, at_root: bool) -> [Wide; 4] {
        match terms {
            [] => [1, 0, 0, 0],
            [term] => [term.steps.len() as Wide + 1, term.most(), term.unit(), 0],
            _ => {
                let (left, right) = terms.split_at(terms.len() / 2);
                let (left, right) = (shape(left, cap, false), shape(right, cap, false));
                let (most, unit) = (left[1] + right[1], left[2].gcd(&right[2]));
                let pairs = if at_root { left[0] } else { left[0].saturating_mul(right[0]) };
                let values = pairs.min(most.min(cap) / unit.max(1) + 2);
                [values, most, unit, [left[3], right[3], pairs, values].into_iter().fold(0, Wide::saturating_add)]
            }
        }
    }
    let one_output = bounds.start() == bounds.end() && terms.iter().all(|term| term.nested);
    shape(&leaves(terms), (*bounds.end()).max(0), one_output)[3]
}

/// The sum as a nested term, with just the steps that these bounds need.
pub(super) fn total(cnf: &mut Cnf, terms: &[Term], bounds: &Bounds) -> Result<Term, Halt> {
    let total = subtotal(cnf, &leaves(terms), bounds)?;
    if total.nested { Ok(total) } else { merge(cnf, &total, &Term::ZERO, bounds) }
}

fn subtotal(cnf: &mut Cnf, terms: &[&Term], bounds: &Bounds) -> Result<Term, Halt> {
    if terms.len() <= 1 {
        return Ok(terms.first().map_or(Term::ZERO, |&term| term.clone()));
    }
    let (left, right) = terms.split_at(terms.len() / 2);
    let inner = 0..=*bounds.end();
    let (left, right) = (subtotal(cnf, left, &inner)?, subtotal(cnf, right, &inner)?);
    merge(cnf, &left, &right, bounds)
}

/// Adds two terms. Sums within the least bound are left out, and those past the greatest share one step.
fn merge(cnf: &mut Cnf, left: &Term, right: &Term, bounds: &Bounds) -> Result<Term, Halt> {
    let from_zero = |term: &Term| [&[Step { weight: 0, bit: Bit::TRUE }], &term.steps[..]].concat();
    let (lefts, rights, cap) = (from_zero(left), from_zero(right), bounds.end() + 1);
    let partners = |first: &Step| -> Range<usize> {
        let below = |sum: Wide| rights.partition_point(|second| first.weight + second.weight < sum);
        below(bounds.start().max(&0) + 1)..if right.nested { rights.len().min(below(cap) + 1) } else { rights.len() }
    };
    cnf.expect_clauses(lefts.iter().map(|first| partners(first).len() as u64).sum())?;
    let mut outputs = FxHashMap::default();
    for first in &lefts {
        for second in &rights[partners(first)] {
            let output = outputs.entry(cap.min(first.weight + second.weight)).or_insert(Bit::END);
            if *output == Bit::END {
                *output = cnf.fresh()?;
            }
            cnf.clause([!first.bit, !second.bit, *output])?;
        }
    }
    let steps = outputs.into_iter().map(|(weight, bit)| Step { weight, bit });
    let steps = steps.sorted_unstable_by_key(|step| step.weight).collect_vec();
    steps.windows(2).try_for_each(|pair| cnf.clause([!pair[1].bit, pair[0].bit]))?;
    Ok(Term { steps, nested: true })
}
