//! What every solver shares: limits, cancellation, progress, threads and shards, and how a search ends.

mod control;
mod incumbent;
mod memory;
mod monitor;
mod outcome;
mod shard;
mod split;
mod vector;

pub use control::Control;
pub use incumbent::{Incumbent, Sense};
pub use monitor::{Credit, Monitor, Stat};
pub use outcome::{Ending, Failure, Flow, Sink, Tally, Value, count_by_listing, first_answer};
pub use shard::Shard;
pub(crate) use split::lock;
pub use split::{for_each_part, on_each_thread};
pub(crate) use vector::vectorized;
