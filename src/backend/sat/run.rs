//! One solver at work on one model.

use std::time::Instant;

use super::solver::{Solver, Verdict};
use crate::backend::worker::Worker;
use crate::encode::{Assignment, Bit, Cnf, Encoder, Encoding, Halt, Size, clauses_in};
use crate::model::{IntVar, Model, Value};
use crate::search::{Control, Ending, Failure, Sink, Stat};

/// Literals handed over between looks at the control.
const BATCH: usize = 1 << 16;

pub(super) struct Run<'a> {
    pub encoder: Encoder<'a>,
    model: &'a Model,
    solver: Worker<Box<dyn Solver>>,
    control: &'a Control,
    /// How much of the encoder's formula the solver has.
    loaded: Size,
    /// The variables up to the last that an answer or the objective is read from.
    wanted: u64,
    /// Their values in the last solution.
    assignment: Assignment,
}

impl<'a> Run<'a> {
    /// Encodes the model, and then starts the solver that suits a formula of that size.
    pub fn new(
        model: &'a Model,
        encoding: Encoding,
        control: &'a Control,
        start: impl FnOnce(Size) -> Result<Worker<Box<dyn Solver>>, Halt>,
    ) -> Result<Self, Halt> {
        let started = Instant::now();
        let encoder = Encoder::new(model, encoding, Cnf::new(Size::MOST_SOLVED, control))?;
        let scored = model.objective().into_iter().flat_map(|objective| objective.sum.terms()).map(|&(_, var)| var);
        let last_read = model.answer_vars().last().copied().into_iter().chain(scored).max();
        let wanted = last_read.map_or(0, |var| encoder.layout(var).last_variable());
        let (solver, assignment) = (start(encoder.cnf.size())?, Assignment::default());
        let mut run = Self { encoder, model, solver, control, loaded: Size::default(), wanted, assignment };
        run.load()?;
        control.monitor().add(Stat::EncodingMicros, started.elapsed().as_micros() as u64);
        Ok(run)
    }

    /// Hands the solver what the encoder has added.
    fn load(&mut self) -> Result<(), Halt> {
        let (size, clauses, control) = (self.encoder.cnf.size(), self.encoder.cnf.take(), self.control.clone());
        if size != self.loaded {
            control.monitor().add(Stat::Variables, size.variables - self.loaded.variables);
            control.monitor().add(Stat::Clauses, size.clauses - self.loaded.clauses);
            self.loaded = size;
            self.solver.call(self.control, move |solver| feed(&mut **solver, size.variables, &clauses, &control))?;
        }
        Ok(())
    }

    pub fn solve(&mut self, assumption: Bit, patience: Option<u64>) -> Result<Verdict, Halt> {
        self.load()?;
        if self.control.stopped() {
            return Err(Halt::Stopped);
        }
        if assumption == Bit::FALSE {
            return Ok(Verdict::Unsatisfiable);
        }
        let (control, wanted) = (self.control.clone(), self.wanted);
        let (verdict, assignment) = self.solver.call(self.control, move |solver| {
            let before = solver.conflicts();
            let verdict = solver.solve((assumption != Bit::TRUE).then_some(assumption), patience);
            if let Some((before, after)) = before.zip(solver.conflicts()) {
                control.monitor().add(Stat::Conflicts, after - before);
            }
            verdict.map(|verdict| (verdict, (verdict == Verdict::Satisfiable).then(|| solver.assignment(wanted))))
        })?;
        self.assignment = assignment.unwrap_or_default();
        Ok(verdict)
    }

    /// The value in the last solution of a variable of the answer or the objective.
    pub fn value(&self, var: IntVar) -> Result<Value, Failure> {
        let value = self.encoder.layout(var).value(&self.assignment);
        value.ok_or_else(|| Failure::Wrong("the solver's assignment gives a variable no single value".into()))
    }

    /// The answer in the last solution.
    pub fn answer(&self) -> Result<Vec<Value>, Failure> {
        self.model.answer_vars().iter().map(|&var| self.value(var)).collect()
    }

    pub fn next_answer(&mut self) -> Result<Option<Vec<Value>>, Halt> {
        let found = self.solve(Bit::TRUE, None)? == Verdict::Satisfiable;
        Ok(found.then(|| self.answer()).transpose()?)
    }

    /// Lists answers that differ at the `tied` positions.
    pub fn list(&mut self, tied: &[usize], sink: Sink) -> Result<Ending, Halt> {
        // Each answer takes a unit of effort, since a list may be endless without a single conflict.
        for _ in 0..self.control.effort().unwrap_or(u64::MAX) {
            let Some(answer) = self.next_answer()? else { return Ok(Ending::Exhausted) };
            if sink(&answer).is_break() {
                return Ok(Ending::Enough);
            }
            let values = tied.iter().map(|&position| (self.model.answer_vars()[position], answer[position]));
            let clause = self.encoder.blocking_clause(values);
            self.solver.call(self.control, move |solver| {
                solver.add(&clause);
                Ok(())
            })?;
        }
        Ok(Ending::Stopped)
    }
}

fn feed(solver: &mut dyn Solver, variables: u64, mut clauses: &[Bit], control: &Control) -> Result<(), Halt> {
    solver.declare(variables);
    while !clauses.is_empty() {
        if control.stopped() {
            return Err(Halt::Stopped);
        }
        let past_batch = clauses.iter().skip(BATCH).position(|&bit| bit == Bit::END);
        let (batch, rest) = clauses.split_at(past_batch.map_or(clauses.len(), |more| BATCH + more + 1));
        match control.seed() {
            0 => solver.add(batch),
            seed => solver.add(&shuffled(batch, seed)),
        }
        clauses = rest;
    }
    Ok(())
}

/// varisat has no seed, and CaDiCaL's changes little before its first restarts. The order of the clauses sways both.
fn shuffled(run: &[Bit], seed: u64) -> Vec<Bit> {
    let mut clauses: Vec<_> = clauses_in(run).collect();
    fastrand::Rng::with_seed(seed).shuffle(&mut clauses);
    clauses.into_iter().flat_map(|clause| clause.iter().copied().chain([Bit::END])).collect()
}
