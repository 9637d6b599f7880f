//! At-most-one constraints as clauses.
//!
//! In every encoding here, unit propagation makes the other literals false once one is true.

mod binary;
mod commander;
mod pairwise;
mod product;
mod sequential;

use super::{AmoEncoding, Bit, Cnf, Halt};

/// By default, a constraint of at most this many literals gets no extra variable. docs/encodings.md has the timings.
const MOST_PAIRWISE: usize = 32;

/// The encoding for this many literals: the named one, or else the default.
fn choose(named: Option<AmoEncoding>, len: usize) -> AmoEncoding {
    named.unwrap_or(if len <= MOST_PAIRWISE { AmoEncoding::Pairwise } else { AmoEncoding::Commander })
}

/// At least how many clauses a constraint on this many open literals takes.
pub(super) fn least_clauses(named: Option<AmoEncoding>, len: u64) -> u64 {
    let others = len.saturating_sub(1);
    match choose(named, len as usize) {
        AmoEncoding::Pairwise => len.saturating_mul(others) / 2,
        AmoEncoding::Sequential | AmoEncoding::Commander => others.saturating_mul(3).saturating_sub(3),
        AmoEncoding::Product => others.saturating_mul(2).saturating_sub(1),
        AmoEncoding::Binary => len.saturating_mul(len.max(1).ilog2().into()),
    }
}

/// Allows at most one of the literals. One that is given twice must be false.
pub(super) fn at_most_one(cnf: &mut Cnf, named: Option<AmoEncoding>, mut bits: Vec<Bit>) -> Result<(), Halt> {
    bits.retain(|&bit| bit != Bit::FALSE);
    if let Some(taken) = bits.iter().position(|&bit| bit == Bit::TRUE) {
        bits.remove(taken);
        return bits.iter().try_for_each(|&bit| cnf.clause([!bit]));
    }
    if bits.len() < 2 {
        return Ok(());
    }
    cnf.expect_clauses(least_clauses(named, bits.len() as u64))?;
    match choose(named, bits.len()) {
        AmoEncoding::Pairwise => pairwise::encode(cnf, &bits),
        AmoEncoding::Sequential => sequential::encode(cnf, &bits),
        AmoEncoding::Commander => commander::encode(cnf, &bits),
        AmoEncoding::Product => product::encode(cnf, &bits),
        AmoEncoding::Binary => binary::encode(cnf, &bits),
    }
}
