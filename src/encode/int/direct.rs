//! The direct encoding: variable `i` says that the rank is `i`.
//!
//! Walsh, "SAT v CSP", CP 2000.

use itertools::Itertools;

use crate::encode::cnf::Block;
use crate::encode::{AmoEncoding, Cnf, Halt, amo};

/// Requires exactly one value.
pub(super) fn constrain(cnf: &mut Cnf, values: Block, amo: Option<AmoEncoding>) -> Result<(), Halt> {
    cnf.clause(values.bits())?;
    amo::at_most_one(cnf, amo, values.bits().collect())
}

pub(super) fn rank(truths: impl Iterator<Item = bool>) -> Option<u64> {
    truths.positions(|truth| truth).exactly_one().ok().map(|rank| rank as u64)
}
