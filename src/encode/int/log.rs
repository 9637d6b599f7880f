//! The log encoding: variable `i` is the binary digit of the rank that is worth 2^i.
//!
//! Iwama and Miyazaki, "SAT-Variable Complexity of Hard Combinatorial Problems", IFIP 1994.

use crate::encode::cnf::Block;
use crate::encode::{Bit, Cnf, Halt, Wide};

/// The digits needed to tell this many values apart.
pub fn width(values: u64) -> u64 {
    (u64::BITS - values.saturating_sub(1).leading_zeros()).into()
}

/// The literals that all hold when the digits spell `number`, which they have room for.
pub fn spell(digits: impl Iterator<Item = Bit>, number: Wide) -> impl Iterator<Item = Bit> {
    digits.enumerate().map(move |(place, digit)| digit.signed(number >> place & 1 == 1))
}

/// A literal that holds exactly when the digits spell at most `bound`, which they have room for.
pub fn at_most(cnf: &mut Cnf, digits: impl Iterator<Item = Bit>, bound: Wide) -> Result<Bit, Halt> {
    digits.enumerate().try_fold(Bit::TRUE, |lower_fit, (place, digit)| {
        if bound >> place & 1 == 1 { cnf.or([!digit, lower_fit]) } else { cnf.and([!digit, lower_fit]) }
    })
}

/// Forbids the numbers from `values` up.
pub(super) fn constrain(cnf: &mut Cnf, digits: Block, values: u64) -> Result<(), Halt> {
    let mut higher_ones = Vec::new();
    for (place, digit) in digits.bits().enumerate().skip((values - 1).trailing_ones() as usize).rev() {
        if (values - 1) >> place & 1 == 1 {
            higher_ones.push(!digit);
        } else {
            cnf.clause(higher_ones.iter().copied().chain([!digit]))?;
        }
    }
    Ok(())
}

pub(super) fn rank(truths: impl Iterator<Item = bool>) -> u64 {
    truths.enumerate().map(|(place, truth)| u64::from(truth) << place).sum()
}
