//! Solutions as FlatZinc's `x = 3;` lines, and as JSON.

use std::fmt::Write;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde_json::{Map, Value as Json, json};

use super::lexer::Lexer;
use super::parser::MAX_SET;
use crate::model::{Domain, Value};
use crate::puzzle::{Claim, InputError};
use crate::puzzles::flatzinc::check::State;
use crate::puzzles::flatzinc::plan::Plan;
use crate::puzzles::flatzinc::program::{Datum, Kind, Output, Program, Term};

/// Values that someone gives for terms.
pub type Given = Vec<(Term, Datum)>;

pub fn write_text(program: &Program, state: &State, out: &mut String) {
    for output in &program.outputs {
        let values =
            program.terms[output.terms.clone()].iter().format_with(", ", |&term, show| match state.datum(term) {
                Datum::Int(value) if output.kind == Kind::Bool => show(&(value == 1)),
                Datum::Int(value) => show(&value),
                Datum::Set(set) => show(&format_args!("{{{}}}", set.values().format(", "))),
            });
        let (name, ranges) = (program.text(&output.name), output.dimensions.iter());
        let ranges = ranges.format_with("", |[first, last], show| show(&format_args!("{first}..{last}, ")));
        _ = match output.dimensions.len() {
            0 => writeln!(out, "{name} = {values};"),
            rank => writeln!(out, "{name} = array{rank}d({ranges}[{values}]);"),
        };
    }
    if program.outputs.is_empty() {
        out.push('\n');
    }
}

/// As MiniZinc writes it: arrays are nested, and a set is `{"set": [1, 2]}`. The objective is there too.
pub fn to_json(program: &Program, state: &State) -> Map<String, Json> {
    let mut object = Map::new();
    for output in &program.outputs {
        let values = program.terms[output.terms.clone()].iter().map(|&term| match state.datum(term) {
            Datum::Int(value) if output.kind == Kind::Bool => json!(value == 1),
            Datum::Int(value) => json!(value),
            Datum::Set(set) => json!({"set": set.values().collect_vec()}),
        });
        let mut values = values.collect_vec();
        for &[first, last] in output.dimensions.iter().rev() {
            values = values.chunks((last - first + 1).max(1) as usize).map(Json::from).collect();
        }
        object.insert(program.text(&output.name).into(), values.pop().unwrap_or(json!([])));
    }
    if let Some((_, term @ Term::Var(var))) = program.objective {
        object.entry(program.name(var)).or_insert(state.int(term).into());
    }
    object
}

/// Reads values for every output, and perhaps for the objective.
pub fn read(program: &Program, claim: &Claim) -> Result<Given, InputError> {
    let source = claim.source();
    let whole = |message: String| source.error_on(source.text().trim(), message);
    let mut values = FxHashMap::default();
    if let Some(object) = claim.json::<Map<String, Json>>()? {
        for (name, value) in object {
            let mut data = Vec::new();
            flatten(&value, &mut data)
                .ok_or_else(|| whole(format!("`{name}` must hold numbers, truth values or sets")))?;
            values.insert(name, data);
        }
    } else {
        let mut lexer = Lexer::new(source);
        while !lexer.token.is_empty() {
            let name = lexer.name()?;
            lexer.expect("=")?;
            if values.insert(name.to_owned(), read_value(&mut lexer)?).is_some() {
                return Err(source.error_on(name, format!("`{name}` is given twice")));
            }
            _ = lexer.skip(";") || lexer.skip(",");
        }
    }
    let mut given = Given::new();
    let mut pair = |name: &str, terms: &[Term], data: Vec<Datum>| {
        let fits = |(&term, datum)| matches!(datum, &Datum::Set(_)) == (program.kind(term) == Kind::Set);
        if terms.len() != data.len() || !terms.iter().zip(&data).all(fits) {
            return Err(whole(format!("the value of `{name}` is not of its type and size")));
        }
        given.extend(terms.iter().copied().zip(data));
        Ok(())
    };
    for Output { name, terms, .. } in &program.outputs {
        let name = program.text(name);
        let data = values.remove(name).ok_or_else(|| whole(format!("there is no value for `{name}`")))?;
        pair(name, &program.terms[terms.clone()], data)?;
    }
    if let Some((_, term @ Term::Var(var))) = program.objective
        && let Some(data) = values.remove(program.name(var)).or_else(|| values.remove("_objective"))
    {
        pair(program.name(var), &[term], data)?;
    }
    values.keys().min().map_or(Ok(given), |name| Err(whole(format!("`{name}` is no output of this model"))))
}

fn flatten(value: &Json, data: &mut Vec<Datum>) -> Option<()> {
    match value {
        Json::Array(items) => return items.iter().try_for_each(|item| flatten(item, data)),
        Json::Object(set) => {
            data.push(Datum::Set(set.get("set")?.as_array()?.iter().map(Json::as_i64).collect::<Option<_>>()?))
        }
        other => data.push(Datum::Int(other.as_i64().or(other.as_bool().map(i64::from))?)),
    }
    Some(())
}

/// Reads one value, or an array as `[1, 2]`, `[| 1 | 2 |]` or `array1d(1..2, [1, 2])`.
fn read_value(lexer: &mut Lexer) -> Result<Vec<Datum>, InputError> {
    let is_wrapped = lexer.token.starts_with("array");
    if is_wrapped {
        lexer.take();
        lexer.expect("(")?;
        while lexer.token != "[" {
            lexer.set()?;
            lexer.expect(",")?;
        }
    }
    if !lexer.skip("[") {
        return Ok(vec![read_datum(lexer)?]);
    }
    let mut data = Vec::new();
    while !lexer.skip("]") {
        if !lexer.skip("|") {
            data.push(read_datum(lexer)?);
            lexer.skip(",");
        }
    }
    if is_wrapped {
        lexer.expect(")")?;
    }
    Ok(data)
}

fn read_datum(lexer: &mut Lexer) -> Result<Datum, InputError> {
    match lexer.token {
        "{" => lexer.set().map(Datum::Set),
        "true" | "false" => Ok(Datum::Int((lexer.take() == "true").into())),
        _ => {
            let first = lexer.number()?;
            if !lexer.skip("..") {
                return Ok(Datum::Int(first));
            }
            let (place, set) = (lexer.token, Domain::from(first..=lexer.number()?));
            if set.size() > MAX_SET {
                return Err(lexer.source.error_on(place, format!("this set is past the limit of {MAX_SET} values")));
            }
            Ok(Datum::Set(set))
        }
    }
}

/// The row of all the free variables, if each is given a value that a row can hold.
pub fn row_of(program: &Program, plan: &Plan, given: &Given) -> Option<Vec<Value>> {
    let values: FxHashMap<_, _> = given.iter().filter_map(|(term, datum)| Some((term.var()?, datum))).collect();
    let mut row = Vec::with_capacity(program.variables.len());
    for (var, domain) in &plan.free {
        match values.get(var)? {
            Datum::Int(value) => row.push(*value),
            Datum::Set(set) => row.extend(domain.values().map(|value| Value::from(set.contains(value)))),
        }
    }
    Some(row)
}
