//! The sequential counter: 3n-4 clauses and n-1 extra variables.
//!
//! Sinz, "Towards an Optimal CNF Encoding of Boolean Cardinality Constraints", CP 2005.

use crate::encode::{Bit, Cnf, Halt};

pub(super) fn encode(cnf: &mut Cnf, bits: &[Bit]) -> Result<(), Halt> {
    let counters = cnf.block(bits.len() as u64 - 1)?;
    let mut earlier = Bit::FALSE;
    for (&bit, seen) in bits.iter().zip(counters.bits().chain([Bit::TRUE])) {
        cnf.clause([!bit, seen])?;
        cnf.clause([!earlier, seen])?;
        cnf.clause([!bit, !earlier])?;
        earlier = seen;
    }
    Ok(())
}
