//! FlatZinc as text: reading a file, and reading and writing its solutions.

pub mod answer;
mod call;
mod lexer;
mod parser;

pub use parser::parse;
