//! Models as clauses and as integer programs, and the files that other solvers read.

mod amo;
mod assignment;
mod cnf;
mod comparison;
mod encoder;
mod encoding;
mod format;
mod int;
mod linear;
mod narrow;
mod plan;
mod program;
mod sum;
#[cfg(test)]
mod tests;

pub(crate) use assignment::Assignment;
pub(crate) use cnf::{Bit, Cnf, Size, clauses_in};
pub(crate) use encoder::Encoder;
pub use encoding::{AmoEncoding, Encoding, Formulation, IntEncoding, SumEncoding};
pub(crate) use format::{ClauseWriter, Key, Point, Reply, lp};
pub use format::{Export, Format};
pub(crate) use linear::EncodedCost;
pub(crate) use program::{Affine, Program, Row};

pub use crate::model::Halt;
pub(crate) use crate::model::Wide;
