//! Models as clauses and as integer programs.

mod encoding;

pub use encoding::{AmoEncoding, Encoding, IntEncoding, SumEncoding};
