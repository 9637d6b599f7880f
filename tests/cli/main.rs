//! The program, run as a user runs it.

mod batches;
mod bench;
mod cnf;
mod commands;
mod counting;
mod data;
mod export;
mod faults;
mod files;
mod generate;
mod genres;
mod hanging;
mod hints;
mod instances;
mod limits;
mod mobile;
mod necklace;
mod options;
mod queens;
mod query;
mod run;
mod shards;
mod solver;
mod squares;
