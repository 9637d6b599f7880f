//! What every solver shares: limits, cancellation, progress, threads and shards, and how a search ends.

mod control;
mod incumbent;
mod lanes;
mod memory;
mod monitor;
mod outcome;
mod pool;
mod shard;
mod split;
mod threads;
mod vectors;

pub use control::Control;
pub use incumbent::{Incumbent, Sense};
pub(crate) use lanes::Lanes;
pub use monitor::{Credit, Monitor, Stat};
pub use outcome::{Ending, Failure, Flow, Sink, Tally, Value, count_by_listing, first_answer};
pub(crate) use pool::Pool;
pub use pool::for_each_part;
pub use shard::Shard;
pub(crate) use split::split;
pub(crate) use threads::{lock, on_each_thread};
pub(crate) use vectors::Vectors;
