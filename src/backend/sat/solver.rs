//! What the SAT solvers have in common.

use std::sync::{Arc, Mutex};
use std::{fmt, io};

use crate::encode::{Assignment, Bit, Halt};
use crate::search::lock;

/// How a solver will be used.
#[derive(Clone)]
pub(super) enum Calls {
    /// It decides one formula, and perhaps writes a proof.
    One { proof: Option<Proof> },
    /// It gets more clauses, or assumptions, after each call.
    Many,
}

/// Where a proof goes. Clones share it.
#[derive(Clone)]
pub(super) struct Proof(pub Arc<Mutex<dyn io::Write + Send>>);

impl io::Write for Proof {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        lock(&self.0).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        lock(&self.0).flush()
    }
}

impl fmt::Debug for Proof {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Proof")
    }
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
