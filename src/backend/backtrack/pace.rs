//! How a search tells others what it expects, so that they can decide how much of the machine it gets.

/// The most work that a thread does between reports of progress.
pub const SLICE: u64 = 1 << 23;
/// Another method may add one part in this many to a search whose length is known.
const SIDE_SHARE: u64 = 24;

/// How a search stands. Work is counted in steps of about two nanoseconds, which are the same on every run.
#[derive(Clone, Copy, Debug)]
pub struct Outlook {
    /// The work that one thread could have done since the start.
    pub elapsed: u64,
    /// The work of searching the whole tree, if there is an estimate that events have not overtaken.
    pub expected: Option<u64>,
    /// The solutions met one by one.
    pub solutions: u64,
}

/// Is asked between slices of work, on the thread that started the search, for the threads to go on with.
pub type Pace<'a> = &'a (dyn Fn(Outlook) -> usize + Sync);

/// The most work to spend in all on another method, beside a complete search that expects to do this much.
pub fn side_budget(expected: Option<u64>) -> u64 {
    expected.map_or(u64::MAX, |work| work / SIDE_SHARE)
}
