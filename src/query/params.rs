//! Values for a query's `param`s that come from outside its text.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde_json::Value as Json;

use super::limits::{MAX_VALUE, TOO_LARGE};
use super::syntax::{Clause, Collector, Items, Kind, Node, Query, Span};
use crate::puzzle::{InputError, Places, Source, Step};

/// Puts each setting in place of its `param`'s default, and sees that every `param` has a value.
pub fn apply(
    query: &mut Query,
    settings: &BTreeMap<String, Json>,
    places: &Places,
    source: &Source,
) -> Result<(), InputError> {
    let params = query.clauses.iter_mut().filter_map(|clause| match clause {
        Clause::Param(slot, value) => Some((query.names[*slot].as_str(), value)),
        _ => None,
    });
    let mut params: BTreeMap<_, _> = params.collect();
    for (name, setting) in settings {
        let Some(default) = params.get_mut(name.as_str()) else {
            let help = match params.keys().join(", ") {
                names if names.is_empty() => format!("to be set, it must be declared with `param {name} = …`"),
                names => format!("its params are {names}"),
            };
            let error = places.error(name, format!("this query has no param `{name}`")).help(help);
            return Err(error.suggest(name, params.into_keys().chain(["text"])));
        };
        let value = literal(setting, &default.span, &mut vec![name.as_str().into()], places)?;
        if let (Some(wanted), Some(given)) = (sort_of(default), sort_of(&value))
            && wanted != given
        {
            return Err(places.error(name, format!("`{name}` is {wanted} in this query, not {given}")));
        }
        **default = value;
    }
    match params.iter().find(|(_, value)| matches!(value.kind, Kind::Missing)) {
        Some((name, value)) => Err(source
            .error(value.span.clone(), format!("`{name}` has no value"))
            .help(format!("set it with the argument {name}=…, or give it a default with `param {name} = …`"))),
        None => Ok(()),
    }
}

fn literal(setting: &Json, span: &Span, path: &mut Vec<Step>, places: &Places) -> Result<Node, InputError> {
    let kind = match setting {
        Json::Bool(truth) => Kind::Truth(*truth),
        Json::Number(number) if !number.is_f64() => {
            let exact = number.as_i64().filter(|value| (-MAX_VALUE..=MAX_VALUE).contains(value));
            Kind::Number(exact.ok_or_else(|| places.error_within(path, TOO_LARGE))?)
        }
        Json::Array(members) => {
            let mut values = Vec::with_capacity(members.len());
            for (index, member) in members.iter().enumerate() {
                path.push(index.into());
                values.push(literal(member, span, path, places)?);
                path.pop();
            }
            Kind::Gather(Collector::List, Box::new(Items { values, loops: Vec::new() }))
        }
        _ => {
            let error = places.error_within(path, "a param is a whole number, true or false, or a list of such");
            return Err(error.help("write it like 12, [3, 1, 4] or [[1, 2], [3, 4]]"));
        }
    };
    Ok(Node { kind, span: span.clone() })
}

/// What sort of value it is, where a glance tells.
fn sort_of(value: &Node) -> Option<&'static str> {
    match value.kind {
        Kind::Number(_) | Kind::Negate(_) | Kind::Terms(_) | Kind::Factors(..) => Some("a number"),
        Kind::Truth(_) => Some("true or false"),
        Kind::Range(_) | Kind::Gather(Collector::List | Collector::Set, _) => Some("a list"),
        _ => None,
    }
}
