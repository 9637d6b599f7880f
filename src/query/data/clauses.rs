//! What a query says of its data: its params, and its `read` and `link` clauses.

use itertools::Itertools;
use serde_json::Value as Json;

use super::alphabet::{Alphabet, Choice};
use super::layout::{Grid, Layout};
use super::link::{Code, Link};
use super::{Inputs, Param, Shape};
use crate::puzzle::{InputError, counted};
use crate::query::builtin::Collector;
use crate::query::syntax::{Call, Clause, Connective, Kind, Node, Tree};

/// The parts of a `read` clause, each with the number of its params.
const PARTS: [(&str, usize); 6] =
    [("grid", 1), ("pairs", 2), ("square", 1), ("labels", 1), ("number", 1), ("margins", 2)];

impl Inputs {
    pub(in crate::query) fn declared(tree: &Tree) -> Result<Self, InputError> {
        let (layout, link) = (layout(tree)?, link(tree)?);
        let params = tree.clauses.iter().filter_map(|clause| match clause {
            Clause::Param { slot, default, .. } => Some((&tree.names[*slot], default)),
            _ => None,
        });
        let params = params.map(|(name, default)| {
            let shape = match default {
                _ if layout.as_ref().is_some_and(|layout| layout.grid_of(name).is_some()) => Shape::Table,
                Some(default) => shape_of(&default.node),
                None if is_indexed_twice(tree.source.text(), name) => Shape::Table,
                None => Shape::Unknown,
            };
            Param { name: name.clone(), shape, has_default: default.is_some() }
        });
        Ok(Self { params: params.collect(), layout, link })
    }
}

fn layout(tree: &Tree) -> Result<Option<Layout>, InputError> {
    let mut layout = Layout::default();
    for call in &tree.reads {
        let &(part, count) = call.among(&tree.source, &PARTS, |part| part.0)?;
        let has_values = matches!(part, "grid" | "pairs");
        let params = params(tree, call, count, has_values)?;
        match part {
            "number" => layout.numbers.extend(params),
            _ if layout.margins.is_some() || part == "margins" && !layout.grids.is_empty() => {
                return Err(tree.source.error(call.span.clone(), "a file has either grids or one pair of margins"));
            }
            "margins" => layout.margins = params.try_into().ok(),
            "square" => layout.grids.push(Grid { params, alphabet: Alphabet::Square }),
            "labels" => layout.grids.push(Grid { params, alphabet: Alphabet::Labels }),
            _ => {
                let choices = call.arguments[count..].iter().map(|value| choice(tree, &value.node)).try_collect()?;
                layout.grids.push(Grid { params, alphabet: Alphabet::Listed(choices) });
            }
        }
    }
    match tree.reads.first() {
        Some(call) if layout.grids.is_empty() && layout.margins.is_none() => {
            Err(tree.source.error(call.span.clone(), "a number stands on the size line of a grid, and no grid is read"))
        }
        first => Ok(first.map(|_| layout)),
    }
}

fn link(tree: &Tree) -> Result<Option<Link>, InputError> {
    let Some((named, codes)) = tree.links.split_first() else { return Ok(None) };
    let names = named.arguments.iter().map(|name| Some(literal(&name.node)?.as_str()?.to_owned()));
    let names = names.collect::<Option<Vec<_>>>().filter(|names| named.name == "named" && !names.is_empty());
    let names = names.ok_or_else(|| {
        let error = tree.source.error(named.span.clone(), "a `link` starts with the names that addresses use");
        error.help(r#"write it like `link named("nurikabe"), hex(clues)`"#)
    })?;
    let codes = codes.iter().map(|call| {
        let &(_, code, count) = call.among(&tree.source, &Code::ALL, |code| code.0)?;
        Ok((code, params(tree, call, count, false)?))
    });
    Ok(Some(Link { names, codes: codes.collect::<Result<_, InputError>>()? }))
}

/// The names of the params with which a call's arguments start.
fn params(tree: &Tree, call: &Call, count: usize, has_values: bool) -> Result<Vec<String>, InputError> {
    if call.arguments.len() < count || (call.arguments.len() > count) != has_values {
        let values = if has_values { ", and then what a cell may hold" } else { "" };
        return Err(tree
            .source
            .error(call.span.clone(), format!("`{}` takes {}{values}", call.name, counted(count, "param"))));
    }
    let is_param =
        |named| tree.clauses.iter().any(|clause| matches!(clause, Clause::Param { slot, .. } if *slot == named));
    let name = |node: &Node| match node.kind {
        Kind::Name(slot) if is_param(slot) => Ok(tree.names[slot].clone()),
        _ => Err(tree.source.error(node.span.clone(), "expected the name of a param")),
    };
    call.arguments[..count].iter().map(|argument| name(&argument.node)).collect()
}

fn choice(tree: &Tree, node: &Node) -> Result<Choice, InputError> {
    let number = |end: &Node| literal(end)?.as_i64();
    let choice = match &node.kind {
        Kind::Range(ends) => number(&ends[0]).zip(number(&ends[1])).map(|(first, last)| Choice::Range(first..=last)),
        Kind::Connect(Connective::Or, spellings) => {
            spellings.iter().map(literal).collect::<Option<_>>().map(Choice::Single)
        }
        _ => literal(node).map(|value| Choice::Single(vec![value])),
    };
    choice.ok_or_else(|| {
        let error = tree.source.error(node.span.clone(), "this must be known before the file is read");
        error.help(r#"write a number, a text, a range such as 0..4, or spellings of one value such as "x" or "X""#)
    })
}

fn literal(node: &Node) -> Option<Json> {
    match &node.kind {
        Kind::Number(number) => Some((*number).into()),
        Kind::Text(text) => Some((**text).into()),
        Kind::Terms(terms) if let [(true, Node { kind: Kind::Number(number), .. })] = &terms[..] => {
            Some((-number).into())
        }
        _ => None,
    }
}

/// The shape of a default, where a glance tells.
fn shape_of(node: &Node) -> Shape {
    match &node.kind {
        Kind::Truth(_) => Shape::Single,
        Kind::Range(_) | Kind::Run(_) => Shape::List,
        Kind::Gather(Collector::List | Collector::Tuple | Collector::Set, items) => {
            match items.values.first().map(shape_of) {
                Some(Shape::Single) => Shape::List,
                Some(Shape::List) => Shape::Table,
                _ => Shape::Unknown,
            }
        }
        _ if literal(node).is_some() => Shape::Single,
        _ => Shape::Unknown,
    }
}

/// Whether the text has `name[a, b]` or `name[a][b]`.
fn is_indexed_twice(text: &str, name: &str) -> bool {
    text.match_indices(&format!("{name}[")).any(|(at, start)| {
        let (inside, after) = text[at + start.len()..].split_once(']').unwrap_or_default();
        let is_whole = !text[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_');
        is_whole && !inside.contains(['[', '(']) && (inside.contains(',') || after.starts_with('['))
    })
}
