//! Judging the values that someone gives. Where they leave unknowns open, a search looks for the rest.

use std::sync::Mutex;
use std::time::Duration;

use itertools::Itertools;

use super::Program;
use super::claim::Given;
use crate::backend::Backend;
use crate::engine::Auto;
use crate::model::{Model, Symmetries};
use crate::puzzle::{Fault, InputError, Judgement};
use crate::search::{Control, Ending, Failure, Flow, Incumbent, Value, first_answer};

/// The time spent on bettering the objective of a solution that shows the given values.
const TIME_TO_IMPROVE: Duration = Duration::from_secs(1);

pub fn judge(program: &Program, given: &Given, control: &Control) -> Result<Judgement, InputError> {
    let answer = whole_answer(program, given);
    let invalid = |fault| Ok(Judgement { answer: Vec::new(), verdict: Some(Err(Fault(fault))) });
    for ((item, size), values) in program.query().labelled().zip(program.compiled.sizes()).zip(given) {
        if let Some(length) = values.as_ref().map(Vec::len).filter(|&length| length != size) {
            let noun = if length == 1 { "value" } else { "values" };
            return invalid(format!("`{}` is given {length} {noun}, but has {size}", item.label));
        }
    }
    let missing = program.query().shown.iter().zip(given).find(|(_, values)| values.is_none());
    if let (None, Some((shown, _))) = (&answer, missing) {
        return invalid(format!("no value is given for `{}`", shown.label));
    }
    let answer = match answer {
        Some(answer) => answer,
        None => match search(program, given, control).map_err(|failure| InputError::new(failure.to_string()))? {
            (Some(answer), _) => answer,
            (None, Ending::Exhausted) => return invalid("no solution shows these values".into()),
            (None, _) => return Ok(Judgement { answer: Vec::new(), verdict: None }),
        },
    };
    let verdict = program.interpreter.check(&answer).and_then(|()| shows(program, &answer, given));
    Ok(Judgement { answer, verdict: Some(verdict) })
}

/// The answer, if every unknown is given by its name.
fn whole_answer(program: &Program, given: &Given) -> Option<Vec<Value>> {
    let mut answer = vec![None; program.compiled.answer_length()];
    for (item, values) in program.query().labelled().zip(given) {
        if let (Some(cells), Some(values)) = (program.interpreter.cells_named_by(&item.value), values) {
            // Of two labels for one unknown the hidden one comes last and wins, since `shows` compares the other.
            cells.zip(values).for_each(|(cell, &value)| answer[cell] = Some(value));
        }
    }
    answer.into_iter().collect()
}

fn shows(program: &Program, answer: &[Value], given: &Given) -> Result<(), Fault> {
    for ((label, actual), claimed) in program.shown(answer).zip(given) {
        if let Some(claimed) = claimed.as_ref().filter(|&claimed| *claimed != actual.numbers()) {
            return Err(Fault(format!("`{label}` comes to {actual}, not {}", claimed.iter().format(", "))));
        }
    }
    Ok(())
}

fn search(program: &Program, given: &Given, control: &Control) -> Result<(Option<Vec<Value>>, Ending), Failure> {
    let model = program.compiled.model_given(given)?;
    model.validate()?;
    let solver = Auto::new(Symmetries::default());
    let (answer, ending) = first_answer(|sink| solver.solve(&model, control, sink))?;
    Ok((answer.map(|answer| improved(program, &solver, &model, answer, control)).transpose()?, ending))
}

/// The best solution that a short search finds, so that the objective reported is seldom an arbitrary one.
fn improved(
    program: &Program,
    solver: &Auto,
    model: &Model,
    answer: Vec<Value>,
    control: &Control,
) -> Result<Vec<Value>, Failure> {
    let (Some(objective), Some(score)) = (model.objective(), program.interpreter.score(&answer)) else {
        return Ok(answer);
    };
    let (control, best) = (control.child().within(TIME_TO_IMPROVE), Mutex::new(Vec::new()));
    let keep = |better: &[Value], _| {
        *best.lock().expect("nothing panics while it holds the lock") = better.to_vec();
        Flow::Continue(())
    };
    let incumbent = Incumbent::new(objective.sense, &control, &keep);
    _ = incumbent.offer(&answer, score);
    solver.optimize(model, &control, &incumbent)?;
    Ok(best.into_inner().expect("nothing panics while it holds the lock"))
}
