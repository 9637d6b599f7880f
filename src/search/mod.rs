//! What every solver shares: limits, cancellation, progress, threads and shards, and how a search ends.

mod control;
mod incumbent;
mod lanes;
mod luby;
pub(crate) mod memory;
mod method;
mod monitor;
mod outcome;
mod pool;
mod portfolio;
mod shard;
mod split;
mod task;
mod threads;
mod vectors;

pub use control::Control;
pub use incumbent::{Incumbent, Sense};
pub(crate) use lanes::Lanes;
pub(crate) use luby::luby;
pub use method::{Algorithm, Method, Methods, Scope, Usage};
pub use monitor::{Credit, Monitor, Stat};
pub use outcome::{Ending, Failure, Flow, Sink, Tally, Value, count_by_listing, first_answer};
pub(crate) use pool::Pool;
pub use pool::for_each_part;
pub(crate) use portfolio::{Entrant, Portfolio};
pub use shard::Shard;
pub(crate) use split::split;
pub use task::{Census, Solutions, Task, TaskKind};
pub(crate) use threads::{lock, on_each_thread};
pub(crate) use vectors::Vectors;
