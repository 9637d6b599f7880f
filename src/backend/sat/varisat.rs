//! varisat, linked in.
//!
//! It has no interrupt and no statistics. The proof that it writes stands in for both: a failed
//! write stops it for good, and the lemmas count its conflicts.

use std::cell::Cell;
use std::io::{self, Write};
use std::rc::Rc;

use varisat::solver::SolverError;
use varisat::{ExtendFormula, Lit, ProofFormat};

use super::solver::{Calls, Proof, Solver, Verdict};
use crate::encode::{Assignment, Bit, Halt, clauses_in};
use crate::search::{Control, Failure};

/// Incremental solving needs varisat's own proof format, in which this many bytes are taken for a conflict.
const BYTES_PER_CONFLICT: u64 = 400;

pub(super) struct Varisat {
    solver: varisat::Solver<'static>,
    format: ProofFormat,
    /// The lemmas in a DRAT proof, or the bytes in varisat's own.
    work: Rc<Cell<u64>>,
    variables: u64,
}

/// Measures the proof, and fails once the search must stop.
struct Meter {
    format: ProofFormat,
    work: Rc<Cell<u64>>,
    at_line_start: bool,
    file: Option<Proof>,
    control: Control,
}

impl Write for Meter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (mut work, mut work_per_conflict) = (self.work.get(), 1);
        if self.format == ProofFormat::Varisat {
            (work, work_per_conflict) = (work + bytes.len() as u64, BYTES_PER_CONFLICT);
        } else {
            let line_end = if self.format == ProofFormat::Drat { b'\n' } else { 0 };
            for &byte in bytes {
                work += u64::from(self.at_line_start && byte != b'd');
                self.at_line_start = byte == line_end;
            }
        }
        let is_spent = self.control.effort().is_some_and(|effort| self.work.get() / work_per_conflict > effort);
        self.work.set(work);
        if is_spent || self.control.stopped() {
            return Err(io::Error::other(Halt::Stopped));
        }
        self.file.as_mut().map_or(Ok(()), |file| file.write_all(bytes))?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.as_mut().map_or(Ok(()), Write::flush)
    }
}

fn lit(bit: Bit) -> Lit {
    Lit::from_dimacs(bit.dimacs() as isize)
}

impl Varisat {
    pub fn new(calls: Calls, control: Control) -> Self {
        let (format, file) = match calls {
            Calls::One { proof: Some(proof) } => (ProofFormat::Drat, Some(proof)),
            Calls::One { proof: None } => (ProofFormat::BinaryDrat, None),
            Calls::Many => (ProofFormat::Varisat, None),
        };
        let (mut solver, work) = (varisat::Solver::new(), Rc::<Cell<u64>>::default());
        solver.write_proof(
            Meter { format, work: work.clone(), at_line_start: true, file, control: control.clone() },
            format,
        );
        Self { solver, format, work, variables: 0 }
    }
}

impl Solver for Varisat {
    fn declare(&mut self, variables: u64) {
        // Its table of values must cover the variables that are in no clause, or reading a model panics.
        for _ in self.variables..variables {
            self.solver.new_var();
        }
        self.variables = variables;
    }

    fn add(&mut self, run: &[Bit]) {
        let mut lits = Vec::new();
        for clause in clauses_in(run) {
            lits.clear();
            lits.extend(clause.iter().copied().map(lit));
            self.solver.add_clause(&lits);
        }
    }

    fn solve(&mut self, assumption: Option<Bit>, _patience: Option<u64>) -> Result<Verdict, Halt> {
        if self.format == ProofFormat::Varisat {
            self.solver.assume(assumption.map(lit).as_slice());
        }
        match self.solver.solve() {
            Ok(false) => Ok(Verdict::Unsatisfiable),
            Ok(true) => Ok(Verdict::Satisfiable),
            Err(SolverError::ProofIoError { cause }) => Err(cause.downcast().unwrap_or_else(Halt::Io)),
            Err(error) => Err(Failure::Broken(format!("varisat failed: {error}")).into()),
        }
    }

    fn assignment(&mut self, _variables: u64) -> Assignment {
        let mut truths = vec![false; self.variables as usize];
        self.solver.model().into_iter().flatten().for_each(|lit| truths[lit.index()] = lit.is_positive());
        truths.into_iter().collect()
    }

    fn conflicts(&self) -> Option<u64> {
        (self.format != ProofFormat::Varisat).then(|| self.work.get())
    }
}
