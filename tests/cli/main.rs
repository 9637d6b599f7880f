//! The program, run as a user runs it.

mod query;
mod run;
