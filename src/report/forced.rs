//! Showing what all solutions agree on.

use itertools::Itertools;
use serde_json::{Value as Json, json};
use unicode_width::UnicodeWidthStr;

use super::{Error, Exit, Job, Summary, Verdict};
use crate::engine::{Engine, Forced};
use crate::puzzle::{Detail, Puzzle, counted};
use crate::search::Value;

/// Shows a solution with a blank wherever another solution differs.
pub(crate) fn forced(job: &Job, engine: &Engine) -> Result<Summary, Error> {
    let (witnesses, is_spelled) = match engine.forced(&*job.puzzle, &job.control)? {
        Forced::Impossible => return Ok(Summary::new(Verdict::Impossible)),
        Forced::Unknown => return Ok(Summary::unsettled()),
        Forced::Unique(only) => (vec![only], false),
        Forced::Multiple { witnesses, is_spelled } => (witnesses, is_spelled),
    };
    let written = witnesses.iter().map(|answer| written(&*job.puzzle, answer, is_spelled));
    let common = written.reduce(common_part).unwrap_or_default();
    let (settled, open) = tally(&common);
    let summary = match &witnesses[..] {
        [_] => Summary::new(Verdict::Unique),
        _ => Summary::new(Verdict::Multiple).saying(format!("{} forced, and {open} open", counted(settled, "value"))),
    };
    let summary = Summary { exit: Exit::Yes, ..summary };
    job.run.settle(&summary, || {
        let mut text = String::new();
        match &witnesses[..] {
            [only] => job.puzzle.write_text(only, Detail::Full, &mut text),
            _ => write_fields(&common, &mut text),
        }
        job.run.audience.line(text.trim_end());
        job.run.audience.record(json!({ "forced": common }));
    });
    Ok(summary)
}

/// A solution as JSON. Text whose letters are cells becomes a list of them, so that each can be left open.
fn written(puzzle: &dyn Puzzle, answer: &[Value], is_spelled: bool) -> Json {
    fn spell_out(json: &mut Json) {
        match json {
            Json::String(text) => *json = text.chars().map(String::from).collect(),
            Json::Array(items) => items.iter_mut().for_each(spell_out),
            Json::Object(fields) => fields.values_mut().for_each(spell_out),
            Json::Null | Json::Bool(_) | Json::Number(_) => {}
        }
    }
    let mut bytes = Vec::new();
    let written = puzzle.write_json(answer, &mut bytes).and_then(|()| serde_json::from_slice(&bytes));
    let mut json = written.expect("a solution is written as JSON");
    if is_spelled {
        spell_out(&mut json);
    }
    json
}

fn common_part(first: Json, second: Json) -> Json {
    match (first, second) {
        (Json::Array(first), Json::Array(second)) if first.len() == second.len() => {
            first.into_iter().zip(second).map(|(first, second)| common_part(first, second)).collect()
        }
        (Json::Object(first), Json::Object(mut second)) => {
            let mut fields = serde_json::Map::new();
            for (name, value) in first {
                let other = second.get_mut(&name).map(Json::take).unwrap_or_default();
                fields.insert(name, common_part(value, other));
            }
            fields.into()
        }
        (first, second) if first == second => first,
        _ => Json::Null,
    }
}

/// The values that are there, and those that are open.
fn tally(json: &Json) -> (usize, usize) {
    let add = |sum: (usize, usize), (settled, open)| (sum.0 + settled, sum.1 + open);
    match json {
        Json::Array(items) => items.iter().map(tally).fold((0, 0), add),
        Json::Object(fields) => fields.values().map(tally).fold((0, 0), add),
        Json::Null => (0, 1),
        Json::Bool(_) | Json::Number(_) | Json::String(_) => (1, 0),
    }
}

/// Writes `name = value` lines, and a list of lists as a table. A dot is an open value.
fn write_fields(json: &Json, out: &mut String) {
    for (name, value) in json.as_object().into_iter().flatten() {
        let rows: Option<Vec<_>> = value.as_array().and_then(|rows| rows.iter().map(Json::as_array).collect());
        match rows.filter(|rows| !rows.is_empty()) {
            _ if value.is_object() => write_fields(value, out),
            None => *out += &format!("{name} = {}\n", inline(value)),
            Some(rows) => {
                let width = rows.iter().copied().flatten().map(|cell| inline(cell).width()).max().unwrap_or_default();
                let padded = |cell| format!("{:>width$}", inline(cell));
                let lines = rows.iter().map(|row| format!("  {}\n", row.iter().map(padded).format(" ")));
                *out += &format!("{name} =\n{}", lines.format(""));
            }
        }
    }
}

fn inline(json: &Json) -> String {
    match json {
        Json::Null => ".".into(),
        Json::String(text) => text.escape_debug().to_string(),
        Json::Array(items) => format!("[{}]", items.iter().map(inline).format(", ")),
        Json::Bool(_) | Json::Number(_) | Json::Object(_) => json.to_string(),
    }
}
