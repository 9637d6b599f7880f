//! The commander encoding: about 3.5n clauses and n/2 extra variables.
//!
//! Klieber and Kwon, "Efficient CNF Encoding for Selecting 1 from N Objects", CFV 2007.

use super::pairwise;
use crate::encode::{Bit, Cnf, Halt};

/// The group size that gives the fewest clauses.
const GROUP: usize = 3;

pub(super) fn encode(cnf: &mut Cnf, bits: &[Bit]) -> Result<(), Halt> {
    if bits.len() <= GROUP + 1 {
        return pairwise::encode(cnf, bits);
    }
    let mut commanders = Vec::new();
    for group in bits.chunks(GROUP) {
        pairwise::encode(cnf, group)?;
        commanders.push(cnf.or(group.iter().copied())?);
    }
    encode(cnf, &commanders)
}
