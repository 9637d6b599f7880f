//! Depth-first search: choosing branches, one thread's walk, and sharing a tree among threads.

mod brancher;
mod context;
mod counter;
mod dfs;
mod estimator;
mod job;
mod parallel_dfs;

pub use brancher::{Brancher, ValueOrder, VarOrder};
pub use context::{Context, Goal};
pub use dfs::{Dfs, Halt};
pub use parallel_dfs::ParallelDfs;
