//! What a propagator is, and what it may ask of the search that runs it.
//!
//! A propagator is written once, for any [`Engine`]. It reads the [`Store`], and gives a [`Reason`] with each value that
//! it removes. A search that learns keeps the reasons. For one that does not, they are compiled away.

pub mod bits;
mod engine;
mod lists;
mod past;
mod propagator;
mod reason;
mod scratch;
mod store;

pub use engine::{Engine, Plain};
pub use lists::Lists;
pub use past::Past;
pub use propagator::{Poster, Propagate, Propagator, Status, on_decided, on_true, refute};
pub use reason::{Lazy, Reason, Recorded, because};
pub use scratch::{refill, with_scratch};
pub use store::{ANY, Conflict, Events, FIXED, MAX, MIN, Narrowed, Store};
