//! `gordian list`

use clap::ValueEnum;
use itertools::Itertools;
use serde_json::{Value as Json, json};

use super::options::BackendName;
use crate::encode::Encoding;
use crate::puzzle::{Entry, InputError};
use crate::puzzles::{self, FAMILIES};
use crate::report::Named;
use crate::search::Scope;

/// Names, each with what it means.
type Glossary = Vec<(String, String)>;

pub(super) fn json() -> Json {
    let object = |glossary: Glossary| glossary.into_iter().collect::<Json>();
    let family = |family: &'static Entry| json!({"name": family.name, "summary": family.summary, "example": example(family), "fields": object(fields(family)), "methods": object(summaries(family))});
    let families: Json = FAMILIES.iter().map(family).collect();
    json!({"families": families, "backends": object(backends()), "encodings": encodings().into_iter().collect::<Json>()})
}

pub(super) fn text() -> String {
    let table = |glossary: Glossary| glossary.iter().map(|(name, meaning)| format!("  {name:13} {meaning}\n")).join("");
    let family = |family: &'static Entry| {
        let methods =
            summaries(family).iter().map(|(name, summary)| format!("  --method {name}: {summary}\n")).join("");
        format!("{}: {}\n{}{methods}  $ {}\n\n", family.name, family.summary, table(fields(family)), example(family))
    };
    let encodings = table(encodings().into_iter().map(|(kind, names)| (kind, names.join(", "))).collect());
    format!(
        "{}Back ends (--backend)\n{}\nEncodings (--encoding)\n{encodings}",
        FAMILIES.iter().map(family).join(""),
        table(backends())
    )
}

/// The query that a genre is.
pub(super) fn query(name: &str) -> Result<&'static str, InputError> {
    puzzles::family(name).and_then(|family| family.query).ok_or_else(|| {
        let genres = FAMILIES.iter().filter(|family| family.query.is_some()).map(|family| family.name);
        let error = InputError::new(format!("there is no genre called `{name}`"));
        error.help(format!("the genres are {}", genres.clone().join(", "))).suggest(name, genres)
    })
}

fn example(family: &Entry) -> String {
    format!("gordian solve {} {}", family.name, family.example)
}

fn fields(family: &Entry) -> Glossary {
    let schema = (family.schema)();
    let fields = schema.get("properties").and_then(Json::as_object).into_iter().flatten();
    fields
        .map(|(name, field)| (name.clone(), field["description"].as_str().unwrap_or_default().replace('\n', " ")))
        .collect()
}

/// The family's own methods, which its example shows as well as any instance.
pub(super) fn methods(family: &'static Entry) -> Vec<Scope> {
    let puzzle = Named::example(family).and_then(|named| family.build(named.instance));
    puzzle
        .iter()
        .flat_map(|puzzle| puzzle.methods())
        .map(|method| method.scope())
        .unique_by(|scope| scope.name)
        .collect()
}

fn summaries(family: &'static Entry) -> Glossary {
    let tasks = |method: Scope| method.tasks.iter().map(|task| task.name()).join(", ");
    methods(family)
        .into_iter()
        .map(|method| (method.name.into(), format!("{} ({})", method.summary, tasks(method))))
        .collect()
}

fn backends() -> Glossary {
    let linked =
        BackendName::value_variants().iter().filter(|&&name| cfg!(feature = "cadical") || name != BackendName::Cadical);
    let values = linked.filter_map(ValueEnum::to_possible_value);
    values
        .map(|value| (value.get_name().into(), value.get_help().map(ToString::to_string).unwrap_or_default()))
        .collect()
}

/// Each kind of encoding with its choices.
fn encodings() -> Vec<(String, Vec<String>)> {
    let spelled = Encoding::variants().into_iter().join(",");
    let choices = spelled.split(',').filter_map(|choice| choice.split_once('=')).unique().collect_vec();
    let of_kind = |kind| choices.iter().filter(|choice| choice.0 == kind).map(|choice| choice.1.to_string()).collect();
    choices.iter().map(|choice| choice.0).unique().map(|kind| (kind.into(), of_kind(kind))).collect()
}
