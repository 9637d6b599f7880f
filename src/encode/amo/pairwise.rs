//! The pairwise, or binomial, encoding: n(n-1)/2 clauses and no extra variable.
//!
//! It is folklore; see Prestwich, "CNF Encodings", Handbook of Satisfiability, 2009.

use crate::encode::{Bit, Cnf, Halt};

pub(super) fn encode(cnf: &mut Cnf, bits: &[Bit]) -> Result<(), Halt> {
    for (index, &first) in bits.iter().enumerate() {
        bits[index + 1..].iter().try_for_each(|&second| cnf.clause([!first, !second]))?;
    }
    Ok(())
}
