//! Values for a query's `param`s that come from outside its text.

use itertools::Itertools;
use serde_json::Value as Json;

use super::Output;
use super::builtin::Collector;
use super::limits::{MAX_VALUE, TOO_LARGE};
use super::syntax::{Clause, Kind, Node, Tree};
use crate::puzzle::{InputError, Places, Step};

/// For each slot, the value that its param is set to. It sees that every `param` has a value.
pub fn read<'a>(
    tree: &Tree,
    settings: impl IntoIterator<Item = (&'a String, &'a Json)>,
    places: &Places,
) -> Result<Vec<Option<Output>>, InputError> {
    let params = || {
        tree.clauses.iter().filter_map(|clause| match clause {
            Clause::Param { slot, default, span } => Some((tree.names[*slot].as_str(), *slot, default, span)),
            _ => None,
        })
    };
    let mut values = vec![None; tree.names.len()];
    for (name, setting) in settings {
        let Some((_, slot, default, _)) = params().find(|param| param.0 == name) else {
            let names = params().map(|param| param.0).sorted().collect_vec();
            let help = match names[..] {
                [] => format!("to be set, it must be declared with `param {name} = …`"),
                _ => format!("its params are {}", names.join(", ")),
            };
            let error = places.error(name, format!("this query has no param `{name}`")).help(help);
            return Err(error.suggest(name, names.into_iter().chain(["text"])));
        };
        let value = value(setting, &mut vec![name.as_str().into()], places)?;
        values[slot] = Some(match (default.as_ref().and_then(|default| sort_written(&default.node)), sort(&value)) {
            // The command line cannot tell a word of digits from a number.
            (Some(TEXT), NUMBER) => Output::Text(value.to_string().into()),
            (Some(wanted), given) if wanted != given => {
                return Err(places.error(name, format!("`{name}` is {wanted} in this query, not {given}")));
            }
            _ => value,
        });
    }
    match params().find(|(_, slot, default, _)| default.is_none() && values[*slot].is_none()) {
        Some((name, _, _, span)) => Err(tree
            .source
            .error(span.clone(), format!("`{name}` has no value"))
            .help(format!("set it with the argument {name}=…, or give it a default with `param {name} = …`"))),
        None => Ok(values),
    }
}

fn value(setting: &Json, path: &mut Vec<Step>, places: &Places) -> Result<Output, InputError> {
    let mut within = |step: Step, inner: &Json| {
        path.push(step);
        value(inner, path, places).inspect(|_| _ = path.pop())
    };
    Ok(match setting {
        Json::Bool(truth) => Output::Truth(*truth),
        Json::String(text) => Output::Text(text.as_str().into()),
        Json::Number(number) if !number.is_f64() => {
            let exact = number.as_i64().filter(|value| (-MAX_VALUE..=MAX_VALUE).contains(value));
            Output::Number(exact.ok_or_else(|| places.error_within(path, TOO_LARGE))?)
        }
        Json::Array(members) => {
            Output::List(members.iter().enumerate().map(|(index, member)| within(index.into(), member)).try_collect()?)
        }
        Json::Object(members) => {
            let entry = |(key, member): (&String, _)| {
                Ok((Output::Text(key.as_str().into()), within(key.as_str().into(), member)?))
            };
            Output::Map(members.iter().map(entry).collect::<Result<_, InputError>>()?)
        }
        _ => {
            let error = places.error_within(path, "a param is a whole number, true or false, text, or a list of such");
            return Err(error.help("write it like 12, [3, 1, 4] or [[1, 2], [3, 4]]"));
        }
    })
}

const NUMBER: &str = "a number";
const TRUTH: &str = "true or false";
const TEXT: &str = "text";
const LIST: &str = "a list";

fn sort(value: &Output) -> &'static str {
    match value {
        Output::Number(_) | Output::Undefined => NUMBER,
        Output::Truth(_) => TRUTH,
        Output::Text(_) => TEXT,
        Output::List(_) | Output::Map(_) => LIST,
    }
}

/// What sort of value it is, where a glance tells.
fn sort_written(value: &Node) -> Option<&'static str> {
    match &value.kind {
        Kind::Number(_) | Kind::Factors(..) => Some(NUMBER),
        Kind::Terms(terms) => terms.iter().find_map(|(_, term)| sort_written(term)),
        Kind::Truth(_) => Some(TRUTH),
        Kind::Text(_) => Some(TEXT),
        Kind::Range(_) | Kind::Gather(Collector::List | Collector::Tuple, _) => Some(LIST),
        _ => None,
    }
}
