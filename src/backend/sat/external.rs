//! A SAT or MaxSAT solver that is another program. It gets the whole formula afresh at each call.

use std::io::Write;

use super::solver::{Solver, Verdict};
use crate::backend::{Language, SolverCommand};
use crate::encode::{Assignment, Bit, ClauseWriter, Cnf, Encoder, Encoding, Halt, Reply, Size, Wide, clauses_in};
use crate::model::{IntVar, Model, Objective, Value};
use crate::search::{Control, Ending, Failure, Incumbent};

/// Literals written between looks at the control.
const BATCH: usize = 1 << 16;

pub(super) struct External {
    command: SolverCommand,
    variables: u64,
    clauses: Vec<Bit>,
    /// Literals that a MaxSAT solver should make true, with their weights.
    soft: Vec<(Wide, Bit)>,
    assignment: Assignment,
    claims_optimum: bool,
    control: Control,
}

impl External {
    pub fn new(command: SolverCommand, control: Control) -> Self {
        Self {
            command,
            variables: 0,
            clauses: Vec::new(),
            soft: Vec::new(),
            assignment: Assignment::default(),
            claims_optimum: false,
            control,
        }
    }

    /// Gives a MaxSAT solver the objective as soft clauses, and so needs it only once.
    pub fn optimize(
        mut self,
        model: &Model,
        objective: &Objective,
        encoding: Encoding,
        incumbent: &Incumbent,
    ) -> Result<Ending, Halt> {
        let control = self.control.clone();
        let mut encoder = Encoder::new(model, encoding, Cnf::new(Size::MOST_SOLVED, &control))?;
        self.soft = encoder.soft_clauses(objective)?;
        (self.variables, self.clauses) = (encoder.cnf.size().variables, encoder.cnf.take());
        if self.solve(None, None)? == Verdict::Unsatisfiable {
            return Ok(Ending::Exhausted);
        }
        let value = |var: IntVar| encoder.layout(var).value(&self.assignment);
        let values: Option<Vec<Value>> = model.vars().map(value).collect();
        let values = values.ok_or_else(|| Failure::Wrong(self.command.blame("gave a variable no single value")))?;
        _ = incumbent.offer(&model.answer_in(&values), objective.sum.value(&values));
        if !self.claims_optimum {
            return Ok(Ending::Stopped);
        }
        control.monitor().take_on_trust(&self.command.blame("says that no better answer exists"));
        Ok(Ending::Exhausted)
    }

    fn write_formula(&self, file: &mut dyn Write) -> Result<(), Halt> {
        let is_weighted = self.command.language() == Language::Wcnf;
        if !is_weighted {
            writeln!(file, "p cnf {} {}", self.variables, clauses_in(&self.clauses).count())?;
        }
        let mut writer = ClauseWriter::new(file, if is_weighted { "h " } else { "" });
        for batch in self.clauses.chunks(BATCH) {
            if self.control.stopped() {
                return Err(Halt::Stopped);
            }
            writer.write(batch)?;
        }
        Ok(self.soft.iter().try_for_each(|(weight, bit)| writeln!(file, "{weight} {} 0", bit.dimacs()))?)
    }

    fn ask(&mut self) -> Result<Reply, Halt> {
        let finished = self.command.run(&self.control, |file| self.write_formula(file))?;
        let (reply, status) = (Reply::parse(&finished.reply, self.variables), finished.status);
        self.claims_optimum = finished.reply.lines().any(|line| line.trim() == "s OPTIMUM FOUND");
        let fault = match (reply, status.code()) {
            (Ok(Reply::Unsatisfiable), Some(10 | 30)) | (Ok(Reply::Satisfiable(_)), Some(20)) => {
                format!("gave a verdict that its {status} contradicts")
            }
            // Solvers differ in their other codes: clasp's are sums such as 30, and CryptoMiniSat gives up with 15.
            (Ok(reply @ Reply::Unsatisfiable), Some(0 | 20))
            | (Ok(reply @ (Reply::Satisfiable(_) | Reply::Unknown)), Some(_)) => return Ok(reply),
            (Err(fault), Some(0 | 10 | 20 | 30)) => fault,
            _ => format!("crashed ({status})"),
        };
        Err(finished.failure(&self.command, &fault).into())
    }

    fn judge(&mut self, reply: Reply) -> Result<Verdict, Halt> {
        match reply {
            Reply::Unknown => {
                self.control.monitor().note(self.command.blame("gave up"));
                Err(Halt::Stopped)
            }
            Reply::Unsatisfiable => {
                self.control.monitor().take_on_trust(&self.command.blame("says that no other answer exists"));
                Ok(Verdict::Unsatisfiable)
            }
            Reply::Satisfiable(assignment) => {
                let broken =
                    clauses_in(&self.clauses).position(|clause| !clause.iter().any(|&bit| assignment.holds(bit)));
                self.assignment = assignment;
                broken.map_or(Ok(Verdict::Satisfiable), |index| {
                    Err(Failure::Wrong(
                        self.command.blame(&format!("gave a wrong model: it breaks clause {}", index + 1)),
                    )
                    .into())
                })
            }
        }
    }
}

impl Solver for External {
    fn declare(&mut self, variables: u64) {
        self.variables = variables;
    }

    fn add(&mut self, run: &[Bit]) {
        self.clauses.extend(run);
    }

    fn solve(&mut self, assumption: Option<Bit>, _patience: Option<u64>) -> Result<Verdict, Halt> {
        let lasting = self.clauses.len();
        self.clauses.extend(assumption.into_iter().flat_map(|bit| [bit, Bit::END]));
        let verdict = self.ask().and_then(|reply| self.judge(reply));
        self.clauses.truncate(lasting);
        verdict
    }

    fn assignment(&mut self, _variables: u64) -> Assignment {
        std::mem::take(&mut self.assignment)
    }

    fn conflicts(&self) -> Option<u64> {
        None
    }
}
