//! Tests that span the parser, the compiler and the interpreter.

mod agreement;
mod csharp;
mod errors;
mod globals;
mod meaning;
mod models;
mod random;

use std::sync::Mutex;

use super::{Program, Query};
use crate::backend::{Backend, Backtrack};
use crate::model::Model;
use crate::puzzle::{Detail, InputError, Puzzle};
use crate::search::{Control, Failure, Flow, Value};

fn try_program(text: &str) -> Result<Program, InputError> {
    Query::parse(text)?.program()
}

fn program(text: &str) -> Program {
    try_program(text).unwrap_or_else(|error| panic!("{error}"))
}

fn control() -> Control {
    Control::default().with_threads(1)
}

/// Every answer of a model, in order and with any repeats.
fn answers(backend: &dyn Backend, model: &Model) -> Result<Vec<Vec<Value>>, Failure> {
    model.validate()?;
    let found = Mutex::new(Vec::new());
    backend.enumerate(model, &control(), &|answer| {
        found.lock().unwrap().push(answer.to_vec());
        Flow::Continue(())
    })?;
    let mut found = found.into_inner().unwrap();
    found.sort();
    Ok(found)
}

/// What each solution shows, once it has passed the checker, with ` | ` between solutions.
fn solutions(text: &str) -> String {
    let (program, mut shown) = (program(text), String::new());
    for answer in answers(&Backtrack, &program.model().unwrap()).unwrap() {
        assert_eq!(program.check(&answer), Ok(()), "{text}");
        program.write_text(&answer, Detail::Brief, &mut shown);
    }
    shown.trim_end().replace('\n', " | ")
}
