//! CaDiCaL's proof as DRAT text. Its own file writer ignores errors, so the steps are taken from it one by one.

use std::io::{self, Write};

use cadical_sys::ProofTracer;

use super::solver::Proof;
use crate::search::Control;

/// Steps are gathered until they fill this many bytes.
const BATCH_BYTES: usize = 1 << 16;

pub(super) struct Drat {
    proof: Proof,
    text: Vec<u8>,
    error: Option<io::Error>,
    /// Cancelled when a write fails, since the search is then of no use.
    control: Control,
}

impl Drat {
    pub fn new(proof: Proof, control: Control) -> Self {
        Self { proof, text: Vec::new(), error: None, control }
    }

    fn step(&mut self, prefix: &str, clause: &[i32]) {
        self.text.extend(prefix.as_bytes());
        for &literal in clause {
            self.text.extend(itoa::Buffer::new().format(literal).as_bytes());
            self.text.push(b' ');
        }
        self.text.extend(b"0\n");
        if self.text.len() >= BATCH_BYTES {
            self.error = self.flush().inspect_err(|_| self.control.cancel()).err();
        }
    }

    /// Writes the steps so far. It fails if any write has.
    pub fn flush(&mut self) -> io::Result<()> {
        let written = self.error.take().map_or_else(|| self.proof.write_all(&self.text), Err);
        self.text.clear();
        written.and_then(|()| self.proof.flush())
    }
}

impl ProofTracer for Drat {
    fn add_derived_clause(&mut self, _: i64, _: bool, _: i32, clause: &[i32], _: &[i64]) {
        self.step("", clause);
    }

    fn delete_clause(&mut self, _: i64, _: bool, clause: &[i32]) {
        self.step("d ", clause);
    }

    // DRAT records nothing else.
    fn add_original_clause(&mut self, _: i64, _: bool, _: &[i32], _: bool) {}
    fn weaken_minus(&mut self, _: i64, _: &[i32]) {}
    fn strengthen(&mut self, _: i64) {}
    fn finalize_clause(&mut self, _: i64, _: &[i32]) {}
    fn add_assumption(&mut self, _: i32) {}
    fn add_constraint(&mut self, _: &[i32]) {}
    fn reset_assumptions(&mut self) {}
    fn add_assumption_clause(&mut self, _: i64, _: &[i32], _: &[i64]) {}
    fn conclude_sat(&mut self, _: i32, _: &[i32]) {}
    fn conclude_unsat(&mut self, _: i32, _: &[i64]) {}
    fn conclude_unknown(&mut self, _: &[i32]) {}
}
