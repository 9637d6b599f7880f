//! What the SAT solvers have in common.

use std::path::PathBuf;

use crate::encode::{Assignment, Bit, Halt};

/// How a solver will be used.
#[derive(Clone, PartialEq)]
pub(super) enum Calls {
    /// It decides one formula, and perhaps writes a proof.
    One { proof: Option<PathBuf> },
    /// It gets more clauses, or assumptions, after each call.
    Many,
}

/// What a call to a solver found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    Satisfiable,
    Unsatisfiable,
    /// Its patience ran out. It can be called again.
    #[cfg_attr(not(feature = "cadical"), expect(dead_code, reason = "only CaDiCaL can pause"))]
    Paused,
}

/// An incremental SAT solver. It has a control, and halts when that stops or its effort is spent.
pub(super) trait Solver {
    /// Announces that the formula now has this many variables.
    fn declare(&mut self, variables: u64);

    /// Adds a run of whole clauses.
    fn add(&mut self, run: &[Bit]);

    /// Solves with a literal assumed. One that is able to pauses after `patience` conflicts.
    fn solve(&mut self, assumption: Option<Bit>, patience: Option<u64>) -> Result<Verdict, Halt>;

    /// The values of at least the first so many variables, after a call that found the formula satisfiable.
    fn assignment(&mut self, variables: u64) -> Assignment;

    /// The conflicts so far, if it can tell.
    fn conflicts(&self) -> Option<u64>;
}
