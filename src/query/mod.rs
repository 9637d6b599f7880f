//! Queries: unknowns and conditions on them, written in a small language of which LINQ is a dialect.
//!
//! An answer is the value of every unknown in the order declared, an array's row by row. The parser makes a
//! syntax tree. The compiler turns that into a model, and the interpreter checks answers against it.

mod claim;
mod compiler;
mod conflict;
mod fields;
mod interpreter;
mod lexer;
mod limits;
mod params;
mod parser;
mod quote;
mod syntax;
#[cfg(test)]
mod tests;
mod text;
mod witness;

pub(crate) use fields::Fields;

use self::compiler::Compiled;
use self::interpreter::{Interpreter, Output};
use self::syntax::Query;
use crate::model::Model;
use crate::puzzle::{Claim, Detail, Fault, InputError, Judgement, Puzzle, Source};
use crate::search::{Control, Failure, Sense, Value};

/// A query that is free of faults.
struct Program {
    compiled: Compiled,
    interpreter: Interpreter,
}

impl Program {
    fn new(source: Source, query: Query) -> Result<Self, InputError> {
        let compiled = Compiled::new(&source, &query)?;
        Ok(Self { compiled, interpreter: Interpreter::new(source, query) })
    }

    fn source(&self) -> &Source {
        self.interpreter.source()
    }

    fn query(&self) -> &Query {
        self.interpreter.query()
    }

    /// Each selected value after its label.
    fn shown<'a>(&'a self, answer: &'a [Value]) -> impl Iterator<Item = (&'a str, Output)> {
        self.query().shown.iter().map(|shown| shown.label.as_str()).zip(self.interpreter.show(answer))
    }
}

impl Puzzle for Program {
    fn model(&self) -> Result<Model, Failure> {
        self.compiled.model()
    }

    fn check(&self, answer: &[Value]) -> Result<(), Fault> {
        self.interpreter.check(answer)
    }

    fn read_answer(&self, claim: &Claim) -> Result<Vec<Value>, InputError> {
        Ok(self.judge(claim, &Control::default())?.answer)
    }

    fn write_text(&self, answer: &[Value], detail: Detail, out: &mut String) {
        text::write(self.shown(answer), detail, out);
    }

    fn write_json(&self, answer: &[Value], out: &mut Vec<u8>) -> serde_json::Result<()> {
        serde::Serializer::collect_map(&mut serde_json::Serializer::new(out), self.shown(answer))
    }

    fn judge(&self, claim: &Claim, control: &Control) -> Result<Judgement, InputError> {
        witness::judge(self, &claim::read(claim, self.query(), &self.compiled.sizes())?, control)
    }

    fn why_impossible(&self, control: &Control) -> Option<String> {
        conflict::explain(self.source(), &self.compiled, control)
    }

    fn position_name(&self, position: usize) -> String {
        self.compiled.name_at(position).unwrap_or_default().into()
    }

    fn sense(&self) -> Option<Sense> {
        self.query().objective.as_ref().map(|&(sense, _)| sense)
    }

    fn score(&self, answer: &[Value]) -> Option<Value> {
        self.interpreter.score(answer)
    }
}
