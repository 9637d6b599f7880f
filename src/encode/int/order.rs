//! The order encoding: variable `i` says that the rank is above `i`.
//!
//! Tamura, Taga, Kitagawa and Banbara, "Compiling Finite Linear CSP into SAT", Constraints, 2009.

use crate::encode::cnf::Block;
use crate::encode::{Bit, Cnf, Halt};

pub(super) fn at_least(ladder: Block, rank: u64) -> Bit {
    match rank {
        0 => Bit::TRUE,
        _ if rank > ladder.len.into() => Bit::FALSE,
        _ => ladder.bit(rank - 1),
    }
}

/// Makes each variable imply the one before.
pub(super) fn constrain(cnf: &mut Cnf, ladder: Block) -> Result<(), Halt> {
    ladder.bits().zip(ladder.bits().skip(1)).try_for_each(|(lower, higher)| cnf.clause([!higher, lower]))
}

/// Makes the order and direct variables of one integer agree.
pub(super) fn channel(cnf: &mut Cnf, ladder: Block, values: Block) -> Result<(), Halt> {
    for (rank, is) in (0..).zip(values.bits()) {
        let (reached, passed) = (at_least(ladder, rank), at_least(ladder, rank + 1));
        cnf.clause([!is, reached])?;
        cnf.clause([!is, !passed])?;
        cnf.clause([is, !reached, passed])?;
    }
    Ok(())
}

pub(super) fn rank(mut truths: impl Iterator<Item = bool>) -> Option<u64> {
    let rank = truths.by_ref().take_while(|&truth| truth).count() as u64;
    truths.all(|truth| !truth).then_some(rank)
}
