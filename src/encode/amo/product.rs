//! The product encoding: about 2n + 4√n clauses and 2√n extra variables.
//!
//! Chen, "A New SAT Encoding of the At-Most-One Constraint", ModRef 2010.

use itertools::Itertools;

use super::pairwise;
use crate::encode::{Bit, Cnf, Halt};

/// A grid for this few literals would only add clauses.
const MOST_PAIRWISE: usize = 6;

pub(super) fn encode(cnf: &mut Cnf, bits: &[Bit]) -> Result<(), Halt> {
    if bits.len() <= MOST_PAIRWISE {
        return pairwise::encode(cnf, bits);
    }
    let width = (bits.len() - 1).isqrt() + 1;
    let rows = cnf.block(bits.len().div_ceil(width) as u64)?;
    let columns = cnf.block(width as u64)?;
    for (&bit, (row, column)) in bits.iter().zip(rows.bits().cartesian_product(columns.bits())) {
        cnf.clause([!bit, row])?;
        cnf.clause([!bit, column])?;
    }
    encode(cnf, &rows.bits().collect_vec())?;
    encode(cnf, &columns.bits().collect_vec())
}
