//! An odd-even merge sorting network for a plain count, cut off above the bound. Over Booleans, unit propagation on it
//! makes the others false once the bound is reached.
//!
//! Batcher, "Sorting Networks and Their Applications", 1968; Asín, Nieuwenhuis, Oliveras and Rodríguez-Carbonell,
//! "Cardinality Networks: A Theoretical and Empirical Study", Constraints, 2011.

use itertools::Itertools;

use super::{Step, Term};
use crate::encode::{Bit, Cnf, Halt, Wide};

/// The one weight of a plain count.
fn unit(terms: &[Term]) -> Wide {
    terms.iter().flat_map(Term::parts).next().map_or(1, |part| part.weight)
}

/// Whether every literal adds the same to the sum.
pub(super) fn is_count(terms: &[Term]) -> bool {
    terms.iter().all(|term| term.nested) && terms.iter().flat_map(Term::parts).map(|part| part.weight).all_equal()
}

/// About how many clauses the network takes.
pub(super) fn clauses(terms: &[Term], bound: Wide) -> Wide {
    let inputs: Wide = terms.iter().map(|term| term.steps.len() as Wide).sum();
    let depth = Wide::from((bound / unit(terms) + 1).min(inputs).max(1).ilog2()) + 2;
    3 * inputs * depth * (depth + 1) / 4
}

/// The count as a nested term, up to the first step past `bound`.
pub(super) fn total(cnf: &mut Cnf, terms: &[Term], bound: Wide) -> Result<Term, Halt> {
    let unit = unit(terms);
    let sorted = sort(cnf, terms, usize::try_from(bound / unit + 1).unwrap_or(usize::MAX))?;
    Ok(Term { steps: (1..).zip(sorted).map(|(count, bit)| Step { weight: count * unit, bit }).collect(), nested: true })
}

/// The first `keep` of the literals in sorted order, true ones first.
fn sort(cnf: &mut Cnf, terms: &[Term], keep: usize) -> Result<Vec<Bit>, Halt> {
    if terms.len() <= 1 {
        return Ok(terms.iter().flat_map(|term| &term.steps).map(|step| step.bit).take(keep).collect());
    }
    let (left, right) = terms.split_at(terms.len() / 2);
    let (left, right) = (sort(cnf, left, keep)?, sort(cnf, right, keep)?);
    merge(cnf, &left, &right, keep)
}

fn merge(cnf: &mut Cnf, left: &[Bit], right: &[Bit], keep: usize) -> Result<Vec<Bit>, Halt> {
    let mut merged = Vec::new();
    match (&left[..left.len().min(keep)], &right[..right.len().min(keep)]) {
        (only, []) | ([], only) => merged.extend(only),
        (&[a], &[b]) => compare(cnf, a, b, keep, &mut merged)?,
        (left, right) => {
            let alternate = |bits: &[Bit], from| bits.iter().copied().skip(from).step_by(2).collect_vec();
            let evens = merge(cnf, &alternate(left, 0), &alternate(right, 0), keep / 2 + 1)?;
            let odds = merge(cnf, &alternate(left, 1), &alternate(right, 1), keep / 2)?;
            merged.push(evens[0]);
            for pair in evens[1..].iter().copied().zip_longest(odds) {
                match pair.both() {
                    Some((even, odd)) => compare(cnf, even, odd, keep, &mut merged)?,
                    None => merged.push(pair.into_left()),
                }
            }
        }
    }
    Ok(merged)
}

/// Appends the greater of two literals, and the lesser if there is room. An upper bound needs only these implications.
fn compare(cnf: &mut Cnf, a: Bit, b: Bit, keep: usize, merged: &mut Vec<Bit>) -> Result<(), Halt> {
    let either = cnf.fresh()?;
    cnf.clause([!a, either])?;
    cnf.clause([!b, either])?;
    merged.push(either);
    if merged.len() < keep {
        let both = cnf.fresh()?;
        cnf.clause([!a, !b, both])?;
        merged.push(both);
    }
    Ok(())
}
