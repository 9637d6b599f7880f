//! What the ways of counting one part have in common: each works for a while, and can be asked to go on.

use std::sync::Arc;

use num_bigint::BigUint;

use super::sweep::Plan;
use crate::search::Control;

pub(crate) enum Progress {
    Counted(BigUint),
    /// The work allowed is spent, or the control has stopped.
    Paused,
    /// It cannot finish, as when it needs more memory than there is.
    GaveUp,
}

/// Work is in the backtracker's steps of about two nanoseconds, which are the same on every run.
pub(super) trait Tactic: Send {
    /// Goes on until [`Tactic::spent`] is about this much.
    fn advance(&mut self, until: u64, control: &Control) -> Progress;

    /// The work so far.
    fn spent(&self) -> u64;

    /// The work that is left, if it can be guessed.
    fn forecast(&self) -> Option<f64>;

    /// The order that it reads the variables in, if it has one.
    fn plan(&self) -> Option<Arc<Plan>> {
        None
    }
}

/// A count that was found while its tactic was being set up.
impl Tactic for BigUint {
    fn advance(&mut self, _: u64, _: &Control) -> Progress {
        Progress::Counted(self.clone())
    }

    fn spent(&self) -> u64 {
        0
    }

    fn forecast(&self) -> Option<f64> {
        Some(0.0)
    }
}
