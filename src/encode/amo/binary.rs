//! The binary, or bitwise, encoding: n⌈log₂ n⌉ clauses and ⌈log₂ n⌉ extra variables.
//!
//! Frisch, Peugniez, Doggett and Nightingale, "Solving Non-Boolean Satisfiability Problems with
//! Stochastic Local Search: A Comparison of Encodings", Journal of Automated Reasoning, 2005.

use crate::encode::int::log;
use crate::encode::{Bit, Cnf, Halt};

pub(super) fn encode(cnf: &mut Cnf, bits: &[Bit]) -> Result<(), Halt> {
    let digits = cnf.block(log::width(bits.len() as u64))?;
    for (number, &bit) in (0..).zip(bits) {
        log::spell(digits.bits(), number).try_for_each(|digit| cnf.clause([!bit, digit]))?;
    }
    Ok(())
}
