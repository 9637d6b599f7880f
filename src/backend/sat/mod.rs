//! Solving a model as clauses.

#[cfg(feature = "cadical")]
mod cadical;
mod descent;
#[cfg(feature = "cadical")]
mod drat;
mod external;
mod run;
mod solver;
mod varisat;

use std::io::Write;
use std::sync::{Arc, Mutex};

use run::Run;
use solver::{Calls, Proof, Solver};

use super::loose::Loose;
use super::worker::Worker;
use super::{Language, SolverCommand, objective_of};
use crate::encode::{Encoding, Halt};
use crate::model::Model;
use crate::search::{Control, Ending, Failure, Method, Scope, Task, TaskKind};

/// With more variables and clauses than this, a solver may take a noticeable time to stop.
const MOST_PROMPT: u64 = 100_000;

/// A program that decides clauses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SatSolver {
    /// CaDiCaL. A build without the `cadical` feature refuses it.
    Cadical,
    /// varisat, in pure Rust.
    Varisat,
    /// Another program, run on a DIMACS or WCNF file.
    External(SolverCommand),
}

impl SatSolver {
    /// The solvers in this build, best first.
    pub fn linked() -> Vec<Self> {
        cfg!(feature = "cadical").then_some(Self::Cadical).into_iter().chain([Self::Varisat]).collect()
    }

    #[cfg_attr(not(feature = "cadical"), expect(unused_variables))]
    fn start(self, calls: Calls, few_restarts: bool, control: Control) -> Result<Box<dyn Solver>, Halt> {
        let refuse = |reason: &str| Err(Failure::Refused(reason.into()).into());
        match self {
            #[cfg(feature = "cadical")]
            Self::Cadical => {
                cadical::refuse_options_in_environment()?;
                Ok(Box::new(cadical::Cadical::new(calls, few_restarts, control)))
            }
            #[cfg(not(feature = "cadical"))]
            Self::Cadical => refuse("this build has no CaDiCaL; use varisat, or build with the `cadical` feature"),
            Self::Varisat => Ok(Box::new(varisat::Varisat::new(calls, control))),
            Self::External(_) if matches!(calls, Calls::One { proof: Some(_) }) => {
                refuse("only cadical and varisat write proofs")
            }
            Self::External(command) => Ok(Box::new(external::External::new(command, control))),
        }
    }
}

/// The back end that encodes a model as clauses for a SAT solver.
#[derive(Clone, Debug)]
pub struct Sat {
    solver: SatSolver,
    encoding: Encoding,
    proof: Option<Proof>,
    few_restarts: bool,
}

impl Sat {
    /// This solver on this encoding.
    pub fn new(solver: SatSolver, encoding: Encoding) -> Self {
        Self { solver, encoding, proof: None, few_restarts: false }
    }

    /// Makes [`Task::Solve`] write DRAT, and fail if a write does. If there is no answer, that refutes the model's
    /// DIMACS export.
    pub fn with_proof(self, out: impl Write + Send + 'static) -> Self {
        Self { proof: Some(Proof(Arc::new(Mutex::new(out)))), ..self }
    }

    /// Keeps CaDiCaL in its stable mode, which is better at finding solutions and somewhat worse at refuting.
    pub(crate) fn with_few_restarts(self) -> Self {
        Self { few_restarts: true, ..self }
    }

    fn encoded(
        &self,
        model: &Model,
        control: &Control,
        calls: Calls,
        task: impl FnOnce(&mut Run) -> Result<Ending, Halt>,
    ) -> Result<Ending, Failure> {
        let run = Run::new(model, self.encoding, control, |size| {
            // Another program is never left behind, since we must end it before we end.
            let is_linked = !matches!(self.solver, SatSolver::External(_));
            let (solver, few_restarts, control) = (self.solver.clone(), self.few_restarts, control.clone());
            Worker::new(is_linked && size.variables + size.clauses > MOST_PROMPT, move || {
                solver.start(calls, few_restarts, control)
            })
        });
        run.and_then(|mut run| task(&mut run)).or_else(Halt::ending)
    }
}

impl Method<Model> for Sat {
    fn scope(&self) -> Scope {
        let (name, summary) = match self.solver {
            SatSolver::Cadical => ("cadical", "the SAT solver CaDiCaL"),
            SatSolver::Varisat => ("varisat", "the SAT solver varisat, in pure Rust"),
            SatSolver::External(_) => ("external", "an outside SAT solver"),
        };
        Scope::new(name, summary, TaskKind::ALL)
    }

    fn run(&self, model: &Model, task: Task, control: &Control) -> Result<Ending, Failure> {
        model.validate()?;
        match task {
            Task::Solve(sink) => self.encoded(model, control, Calls::One { proof: self.proof.clone() }, |run| {
                let Some(answer) = run.next_answer()? else { return Ok(Ending::Exhausted) };
                _ = sink(&answer);
                Ok(Ending::Enough)
            }),
            Task::List(..) | Task::Count(..) => Loose::perform(model, task, control, |tied, sink| {
                self.encoded(model, control, Calls::Many, |run| run.list(tied, sink))
            }),
            Task::Optimize(incumbent) => {
                let objective = objective_of(model)?;
                if let SatSolver::External(command) = &self.solver
                    && command.language() == Language::Wcnf
                {
                    let solver = external::External::new(command.clone(), control.clone());
                    return solver.optimize(model, objective, self.encoding, incumbent).or_else(Halt::ending);
                }
                self.encoded(model, control, Calls::Many, |run| descent::optimize(run, objective, incumbent))
            }
        }
    }
}
