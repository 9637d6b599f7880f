//! Depth-first search: choosing branches, one thread's walk, and sharing a tree among threads.

mod brancher;
mod pool;
mod team;
mod worker;

pub use brancher::{Brancher, Strategy, ValueOrder, VarOrder};
pub use team::{Team, in_parallel};
pub use worker::{Goal, Halt, Task, Worker};
