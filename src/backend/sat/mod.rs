//! Solving a model as clauses.

use super::Backend;
use crate::encode::Encoding;
use crate::model::Model;
use crate::search::{Control, Ending, Failure, Incumbent, Sink};

/// A solver's command line. Make one with `parse`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SolverCommand(Vec<String>);

impl std::str::FromStr for SolverCommand {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Ok(Self(text.split_whitespace().map(String::from).collect()))
    }
}

/// A program that decides clauses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SatSolver {
    /// CaDiCaL. A build without the `cadical` feature refuses it.
    Cadical,
    /// varisat, in pure Rust.
    Varisat,
    /// Another program, run on a DIMACS file.
    External(SolverCommand),
}

impl SatSolver {
    /// The solvers in this build, best first.
    pub fn linked() -> Vec<Self> {
        cfg!(feature = "cadical").then_some(Self::Cadical).into_iter().chain([Self::Varisat]).collect()
    }
}

/// The back end that encodes a model as clauses for a SAT solver.
#[derive(Clone, Debug)]
pub struct Sat {
    solver: SatSolver,
    encoding: Encoding,
}

impl Sat {
    /// This solver on this encoding.
    pub fn new(solver: SatSolver, encoding: Encoding) -> Self {
        Self { solver, encoding }
    }
}

impl Backend for Sat {
    fn name(&self) -> &'static str {
        match self.solver {
            SatSolver::Cadical => "cadical",
            SatSolver::Varisat => "varisat",
            SatSolver::External(_) => "external",
        }
    }

    fn enumerate(&self, _: &Model, _: &Control, _: Sink) -> Result<Ending, Failure> {
        Err(Failure::Refused(format!("{} is not connected yet", self.encoding)))
    }

    fn optimize(&self, _: &Model, _: &Control, _: &Incumbent) -> Result<Ending, Failure> {
        Err(Failure::Refused(format!("{} is not connected yet", self.encoding)))
    }
}
