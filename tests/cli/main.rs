//! The program, run as a user runs it.

mod commands;
mod instances;
mod query;
mod run;
mod shards;
