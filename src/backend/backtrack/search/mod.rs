//! Depth-first search: choosing branches, one thread's walk, and sharing a tree among threads.

mod brancher;
mod counter;
mod estimate;
mod job;
mod task;
mod team;
mod worker;

pub use brancher::{Brancher, ValueOrder, VarOrder};
pub use task::{Goal, Task};
pub use team::Team;
pub use worker::{Halt, Worker};
