//! The program, run as a user runs it.

mod bench;
mod cnf;
mod commands;
mod export;
mod faults;
mod hanging;
mod instances;
mod mobile;
mod necklace;
mod queens;
mod query;
mod run;
mod shards;
mod solver;
mod squares;
