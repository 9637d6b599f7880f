//! Where answers go, and how a search ends.

use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use num_bigint::BigUint;

/// The value of an integer variable. An answer is a row of these.
pub type Value = i64;

/// Whether a search should go on.
pub type Flow = ControlFlow<()>;

/// Takes answers, from any thread, and says whether more are wanted.
pub type Sink<'a> = &'a (dyn Fn(&[Value]) -> Flow + Sync);

/// Why a search returned. Of two parts of one search, the greater ending is the whole's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    /// Everything was looked at, so what was not found does not exist.
    Exhausted,
    /// A limit or a cancellation came first. Nothing is proved.
    Stopped,
    /// The sink wanted no more.
    Enough,
}

/// A number of solutions: exact if the search was exhausted, and otherwise a lower bound.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tally {
    /// The solutions counted.
    pub count: BigUint,
    /// How the count ended.
    pub ending: Ending,
}

impl Tally {
    /// A finished count.
    pub fn exact(count: impl Into<BigUint>) -> Self {
        Self { count: count.into(), ending: Ending::Exhausted }
    }
}

/// Why a solver gave no result.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    /// The job is past a stated limit, or is one that this solver cannot be trusted with.
    #[error("{0}")]
    Refused(String),
    /// The method does not take this task on this problem, and another may.
    #[error("this method does not take the task")]
    Declined,
    /// The solver crashed, could not start or said nothing.
    #[error("{0}")]
    Broken(String),
    /// The solver gave an answer that breaks the rule, or a claim that something contradicts.
    #[error("{0}")]
    Wrong(String),
}

/// Runs a search up to its first answer.
pub fn first_answer<E>(search: impl FnOnce(Sink) -> Result<Ending, E>) -> Result<(Option<Vec<Value>>, Ending), E> {
    let first = OnceLock::new();
    let ending = search(&|answer| {
        first.get_or_init(|| answer.to_vec());
        Flow::Break(())
    })?;
    Ok((first.into_inner(), ending))
}

/// Counts the answers of a search one by one.
pub fn count_by_listing<E>(search: impl FnOnce(Sink) -> Result<Ending, E>) -> Result<Tally, E> {
    let count = AtomicU64::new(0);
    let ending = search(&|_| {
        count.fetch_add(1, Relaxed);
        Flow::Continue(())
    })?;
    Ok(Tally { count: count.into_inner().into(), ending })
}
