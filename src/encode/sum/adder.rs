//! A network of full and half adders. It is the smallest encoding, and is sure to propagate only from a full assignment.
//!
//! Warners, "A Linear-Time Transformation of Linear Inequalities into Conjunctive Normal Form", 1998, with the
//! buckets of Eén and Sörensson, "Translating Pseudo-Boolean Constraints into SAT", JSAT 2006.

use std::collections::VecDeque;

use itertools::Itertools;

use super::Term;
use crate::encode::{Bit, Cnf, Halt, Wide};

const CLAUSES_PER_ADDER: u64 = 14;

fn width(number: Wide) -> u32 {
    Wide::BITS - number.leading_zeros()
}

/// About how many clauses the network takes.
pub(super) fn clauses(terms: &[Term]) -> u64 {
    let inputs = |term: &Term| if term.steps.len() == 1 { term.most().count_ones() } else { width(term.most()) };
    terms.iter().map(|term| CLAUSES_PER_ADDER * u64::from(inputs(term)) + 2 * term.steps.len() as u64).sum()
}

/// The sum's binary digits, lowest first, with room for its greatest value.
pub fn digits(cnf: &mut Cnf, terms: &[Term]) -> Result<Vec<Bit>, Halt> {
    let (mut digits, mut column) = (Vec::new(), VecDeque::new());
    for place in 0..width(terms.iter().map(Term::most).sum()) {
        for term in terms {
            column.extend(Some(digit_of(cnf, term, place)?).filter(|&digit| digit != Bit::FALSE));
        }
        let mut carries = VecDeque::new();
        while column.len() > 1 {
            let inputs = [(); 3].map(|()| column.pop_front().unwrap_or(Bit::FALSE));
            let (sum, carry) = add(cnf, inputs)?;
            column.push_back(sum);
            carries.push_back(carry);
        }
        digits.push(column.pop_front().unwrap_or(Bit::FALSE));
        column = carries;
    }
    Ok(digits)
}

/// One binary digit of a term's value.
fn digit_of(cnf: &mut Cnf, term: &Term, place: u32) -> Result<Bit, Halt> {
    let is_one = |weight: Wide| weight >> place & 1 == 1;
    if !term.nested {
        return cnf.or(term.steps.iter().filter(|step| is_one(step.weight)).map(|step| step.bit));
    }
    // The digit is 0 below the first of these literals, and changes at each.
    let runs =
        term.steps.iter().skip_while(|step| !is_one(step.weight)).dedup_by(|a, b| is_one(a.weight) == is_one(b.weight));
    let changes = runs.map(|step| step.bit).collect_vec();
    if changes.len() <= 1 {
        return cnf.or(changes);
    }
    let digit = cnf.fresh()?;
    let edges = [&[Bit::TRUE], &changes[..], &[Bit::FALSE]].concat();
    for (run, ends) in edges.windows(2).enumerate() {
        cnf.clause([!ends[0], ends[1], digit.signed(run % 2 == 1)])?;
    }
    Ok(digit)
}

/// The sum and carry of three literals.
fn add(cnf: &mut Cnf, [a, b, c]: [Bit; 3]) -> Result<(Bit, Bit), Halt> {
    let (sum, carry) = (cnf.fresh()?, cnf.fresh()?);
    for pattern in 0..8_u8 {
        let [a, b, c] = [(a, 1), (b, 2), (c, 4)].map(|(input, mask)| input.signed(pattern & mask == 0));
        cnf.clause([a, b, c, sum.signed(pattern.count_ones() % 2 == 1)])?;
    }
    for (x, y) in [(a, b), (a, c), (b, c)] {
        cnf.clause([!x, !y, carry])?;
        cnf.clause([x, y, !carry])?;
    }
    Ok((sum, carry))
}
