//! A query with its data, as a puzzle.

use std::sync::atomic::Ordering;

use super::compiler::Compiled;
use super::interpreter::{Assignment, Interpreter, Run};
use super::quote::listed;
use super::symmetry::Declared;
use super::syntax::{Argument, Reach, Tree};
use super::{Output, Query, claim, conflict, output};
use crate::model::{Model, Symmetries, eq};
use crate::puzzle::{Claim, Clues, Detail, Fault, InputError, Judgement, Order, Preview, Puzzle, Work, Worksheet};
use crate::search::{Control, Failure, Sense, Value};

/// A query whose params have values, and which is free of faults.
pub struct Program {
    pub(super) compiled: Compiled,
    pub(super) interpreter: Interpreter,
    pub(super) declared: Vec<Declared>,
}

impl Program {
    /// `settings` is what [`params::read`](super::params::read) gives.
    pub(super) fn new(query: &Query, settings: Vec<Option<Output>>) -> Result<Self, InputError> {
        let compiled = Compiled::new(&query.tree, &settings)?;
        let mut program =
            Self { compiled, interpreter: Interpreter::new(query.tree.clone(), settings), declared: Vec::new() };
        if !query.has_drawn.load(Ordering::Relaxed) {
            program.try_layers()?;
            query.has_drawn.store(true, Ordering::Relaxed);
        }
        program.declare_symmetries().map(|()| program)
    }

    pub(super) fn tree(&self) -> &Tree {
        &self.interpreter.tree
    }

    /// The query compiled again, so that each condition knows the data that it read.
    pub(super) fn traced(&self) -> Result<Compiled, InputError> {
        Compiled::traced(self.tree(), &self.interpreter.settings)
    }

    /// The values of the names for an answer, as far as some expressions need them.
    pub(super) fn run<'a>(&self, answer: &[Value], needed: impl IntoIterator<Item = &'a Argument>) -> Option<Run<'_>> {
        let lines = self.tree().declarations().filter(|line| !line.is_existential).map(|line| line.reach);
        let needs_witness =
            needed.into_iter().map(|value| value.reach).chain(lines).any(|reach| reach == Reach::Witness);
        let witness = needs_witness.then(|| self.witness(answer, &self.compiled.algebra, &[])).flatten();
        self.interpreter.assign(Assignment { answer, witness: witness.as_deref() }).ok()
    }

    /// The value of an expression. It is `None` if that takes an answer and there is none, or one out of range.
    pub(super) fn evaluate(&self, value: &Argument, answer: Option<&[Value]>) -> Option<Output> {
        let mut run =
            if value.reach == Reach::Constants { self.interpreter.constants() } else { self.run(answer?, [value])? };
        Some(run.output(value))
    }

    /// Each selected value after its label.
    pub(super) fn shown(&self, answer: &[Value]) -> impl Iterator<Item = (&str, Output)> {
        let shown = &self.tree().shown;
        let mut run = self.run(answer, shown.iter().map(|shown| &shown.value));
        shown.iter().map(move |shown| {
            (shown.label.as_str(), run.as_mut().map_or(Output::Undefined, |run| run.output(&shown.value)))
        })
    }
}

impl Puzzle for Program {
    fn model(&self) -> Result<Model, Failure> {
        self.compiled.model()
    }

    fn check(&self, answer: &[Value]) -> Result<(), Fault> {
        let witness = self.compiled.needs_witness.then(|| self.witness(answer, &self.compiled.algebra, &[]));
        self.interpreter.check(Assignment { answer, witness: witness.as_ref().and_then(Option::as_deref) })?;
        if witness == Some(None) {
            let unknowns =
                self.tree().declarations().filter(|line| line.is_existential).flat_map(|line| &line.unknowns);
            let names = Vec::from_iter(unknowns.map(|unknown| format!("`{}`", self.tree().names[unknown.slot])));
            return Err(Fault(format!("no values of {} meet the conditions on them", listed(&names))));
        }
        Ok(())
    }

    fn read_answer(&self, claim: &Claim) -> Result<Vec<Value>, InputError> {
        Ok(self.judge(claim, &Control::default())?.answer)
    }

    fn write_text(&self, answer: &[Value], detail: Detail, out: &mut String) {
        let Ok(Some(picture)) = self.picture(answer) else { return output::write(self.shown(answer), detail, out) };
        picture.write(out);
        if !self.tree().shown.iter().all(|shown| self.is_drawn(&shown.label)) {
            output::write(self.shown(answer).filter(|(label, _)| !self.is_drawn(label)), detail, out);
        }
    }

    /// Values that are no answer, such as none at all, give the puzzle as it is printed.
    fn draw(&self, answer: &[Value]) -> Option<svg::Document> {
        Some(self.picture(answer).ok()??.to_svg(self.title()))
    }

    fn preview(&self, work: &serde_json::Value) -> Option<Preview> {
        Some(Preview { picture: self.picture_of_work(work).ok()??.to_svg(self.title()), faults: Vec::new() })
    }

    fn drawable(&self, answer: Option<&[Value]>) -> Result<(), String> {
        match answer.map(|answer| self.picture(answer)) {
            _ if self.tree().layers.is_empty() => Err("this query has no picture: add a `draw` clause".into()),
            Some(Err(error)) => Err(error.message().into()),
            Some(Ok(None)) => Err("no layer of the `draw` clause gives its grid a size".into()),
            Some(Ok(Some(_))) | None => Ok(()),
        }
    }

    fn write_json(&self, answer: &[Value], out: &mut Vec<u8>) -> serde_json::Result<()> {
        serde::Serializer::collect_map(&mut serde_json::Serializer::new(out), self.shown(answer))
    }

    fn judge(&self, claim: &Claim, control: &Control) -> Result<Judgement, InputError> {
        self.judge_given(&claim::read(claim, self)?, control)
    }

    fn worksheet(&self, clues: Clues) -> Result<Worksheet, Failure> {
        Ok(self.sheet(clues)?.0)
    }

    fn read_work(&self, claim: &Claim) -> Result<Work, InputError> {
        self.work_in(claim)
    }

    fn notes(&self) -> Vec<String> {
        self.tree().notes.clone()
    }

    fn why_impossible(&self, control: &Control) -> Option<String> {
        conflict::explain(self, control)
    }

    fn position_name(&self, position: usize) -> String {
        let wire = self.compiled.answer().get(position);
        wire.and_then(|&wire| self.compiled.algebra.circuit.wires().name(wire)).unwrap_or_default().into()
    }

    fn on_lookalikes(&self) -> Option<&'static str> {
        Some("which `select` does not show; declare with `exists` what should not tell solutions apart")
    }

    fn symmetries(&self) -> Symmetries {
        self.proved_symmetries()
    }

    fn knows_symmetries(&self) -> bool {
        !self.declared.is_empty()
    }

    fn prove_symmetries(&self, control: &Control) -> Result<bool, Failure> {
        self.prove(control).map_err(|error| Failure::Refused(error.to_string().trim_start_matches("error: ").into()))
    }

    fn order(&self) -> Option<&dyn Order> {
        self.tree().order.as_ref().map(|_| self as &dyn Order)
    }

    fn sense(&self) -> Option<Sense> {
        self.tree().objective.as_ref().map(|&(sense, _)| sense)
    }

    fn score(&self, answer: &[Value]) -> Option<Value> {
        self.evaluate(&self.tree().objective.as_ref()?.1, Some(answer))?.number()
    }
}

impl Order for Program {
    fn rank(&self, answer: &[Value]) -> Vec<Value> {
        self.run(answer, []).map(Run::rank).unwrap_or_default()
    }

    fn model_tied(&self, ties: &[Value]) -> Result<Model, Failure> {
        let (mut algebra, keys) = (self.compiled.algebra.clone(), &self.compiled.order);
        let tied = keys.iter().zip(ties).map(|(key, &tie)| algebra.circuit.compare(&eq(key.clone(), tie)));
        let conditions = Vec::from_iter(self.compiled.conditions.iter().map(|condition| condition.holds).chain(tied));
        algebra.model(conditions, Some(&(Sense::Minimize, keys.get(ties.len()).cloned().unwrap_or_default())))
    }
}
