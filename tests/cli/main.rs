//! The program, run as a user runs it.

mod commands;
mod instances;
mod bench;
mod cnf;
mod necklace;
mod queens;
mod query;
mod run;
mod shards;
mod squares;
