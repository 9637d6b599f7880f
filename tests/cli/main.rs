//! The program, run as a user runs it.

mod bench;
mod cnf;
mod commands;
mod instances;
mod mobile;
mod export;
mod faults;
mod instances;
mod necklace;
mod queens;
mod query;
mod run;
mod shards;
mod squares;
mod solver;
