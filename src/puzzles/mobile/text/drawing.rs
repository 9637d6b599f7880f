//! Finds the drawings in a text, and reads each into items.

use itertools::Itertools;
use num_integer::Integer;
use petgraph::graph::NodeIndex;

use super::graph::Hanging;
use super::sketch::{Sketch, Slot};
use super::strokes::{Kind, leads_down, pieces, starts_drawing};
use super::{Written, between, number, past_margin};
use crate::model::Value;
use crate::puzzle::{InputError, Source};
use crate::puzzles::mobile::item::{Item, Label};
use crate::puzzles::mobile::limits;

/// The largest drawing, since each of its strokes becomes a node of the graph.
const MAX_BYTES: usize = 10_000_000;
/// The tab widths to try. The rare ones count only if no common one makes sense of the drawing.
const TAB_WIDTHS: [&[usize]; 2] = [&[8, 4], &[2, 3]];

/// Reads every drawing. One ends at a blank line that no string or bar is left hanging over.
pub fn read(source: &Source) -> Result<Vec<Written<'_>>, InputError> {
    let too_large = |line| source.error_on(line, "this drawing is larger than the limit of 10 MB");
    let mut drawings = Vec::<Vec<&str>>::new();
    let (mut inside, mut hangs_on) = (false, false);
    for line in source.text().lines() {
        if past_margin(line).is_empty() {
            inside &= hangs_on;
            continue;
        }
        // Cutting a line into pieces takes memory, so a huge one is judged by its start.
        if !inside && starts_drawing(&line[..line.floor_char_boundary(MAX_BYTES)]) {
            inside = true;
            drawings.push(Vec::new());
        }
        if let Some(lines) = drawings.last_mut().filter(|_| inside) {
            lines.push(line);
            if between(source, lines[0], line).len() > MAX_BYTES {
                return Err(too_large(lines[0]));
            }
            hangs_on = leads_down(line);
        }
    }
    drawings.iter().map(|lines| with_any_tabs(source, lines)).collect()
}

/// The one reading of a drawing, whatever the width of its tabs.
fn with_any_tabs<'a>(source: &'a Source, lines: &[&'a str]) -> Result<Written<'a>, InputError> {
    let Some(tab) = lines.iter().find_map(|line| line.trim_end().matches('\t').next()) else {
        return with_tabs(source, lines, 1);
    };
    let mend = "replace the tabs by spaces in an editor that shows the drawing as it should be";
    for widths in TAB_WIDTHS {
        let mut readings = widths.iter().filter_map(|&width| Some((width, with_tabs(source, lines, width).ok()?)));
        let Some((width, first)) = readings.next() else { continue };
        let Some((other, _)) = readings.find(|(_, reading)| reading.items != first.items) else { return Ok(first) };
        let message = format!("this drawing is one mobile if a tab is {width} columns, and another if it is {other}");
        return Err(source.error_on(tab, message).help(mend));
    }
    let usual = with_tabs(source, lines, TAB_WIDTHS[0][0]);
    usual.map_err(|error| error.help(format!("tabs may have shifted the drawing: {mend}")))
}

fn with_tabs<'a>(source: &'a Source, lines: &[&'a str], tab: usize) -> Result<Written<'a>, InputError> {
    let hanging = Hanging::new(source, lines.iter().map(|line| pieces(line, tab)))?;
    let top = end_of_string(&hanging, NodeIndex::new(0));
    if hanging.graph[top].kind == Kind::Label {
        return Err(hanging
            .error(top, "this weight hangs from no bar")
            .help("a mobile has at least one, as in +--+--+"));
    }
    let mut walk = Walk { hanging: &hanging, lines, unit: unit(&hanging), slots: Vec::new() };
    let items = walk.bar(top, 1)?;
    let text = between(source, lines[0], lines[lines.len() - 1]);
    Ok(Written { text, items, sketch: Some(Sketch::new(lines, tab, walk.slots)) })
}

/// The bar or label that a string leads down to.
fn end_of_string(hanging: &Hanging, mut node: NodeIndex) -> NodeIndex {
    while let (Kind::String, Some(lower)) = (&hanging.graph[node].kind, hanging.graph.neighbors(node).next()) {
        node = lower;
    }
    node
}

/// The columns from a bar's pivot to each piece that hangs from it.
fn arms(hanging: &Hanging, bar: NodeIndex) -> impl Iterator<Item = (Value, NodeIndex)> {
    let pivot = hanging.hook(bar).unwrap_or_default() as Value;
    hanging.below(bar).into_iter().map(move |(column, lower)| (column as Value - pivot, lower))
}

/// The most columns that every distance is a multiple of.
fn unit(hanging: &Hanging) -> Value {
    let all = hanging.graph.node_indices().flat_map(|node| arms(hanging, node));
    all.fold(0, |unit: Value, (columns, _)| unit.gcd(&columns)).max(1)
}

/// Goes through the tree from left to right.
struct Walk<'a> {
    hanging: &'a Hanging<'a>,
    lines: &'a [&'a str],
    unit: Value,
    slots: Vec<Slot>,
}

impl Walk<'_> {
    fn bar(&mut self, bar: NodeIndex, depth: usize) -> Result<Vec<Item>, InputError> {
        let hanging = self.hanging;
        limits::depth(depth).map_err(|message| hanging.error(bar, message))?;
        let item = |(columns, lower): (Value, _)| {
            let at = limits::distance(columns / self.unit).map_err(|message| hanging.error(lower, message))?;
            let node = end_of_string(hanging, lower);
            Ok(match hanging.graph[node].kind {
                Kind::Label => Item::weight(at, self.label(node)?),
                _ => Item::bar(at, self.bar(node, depth + 1)?),
            })
        };
        arms(hanging, bar).map(item).try_collect()
    }

    fn label(&mut self, node: NodeIndex) -> Result<Label, InputError> {
        let (hanging, piece) = (self.hanging, &self.hanging.graph[node]);
        self.slots.push(Slot {
            row: self.lines.partition_point(|line| line.as_ptr() <= piece.text.as_ptr()) - 1,
            columns: piece.columns.clone(),
            hook: hanging.hook(node).unwrap_or_default(),
        });
        limits::weights(self.slots.len()).map_err(|message| hanging.error(node, message))?;
        let bracketed = piece.text.strip_prefix(['(', '[']).and_then(|inside| inside.strip_suffix([')', ']']));
        let word = bracketed.unwrap_or(piece.text).trim();
        if word.chars().all(|c| c == '?') {
            Ok(Label::Unnamed)
        } else if word.starts_with(char::is_alphabetic) {
            Ok(Label::Name(word.into()))
        } else if word.bytes().all(|byte| byte.is_ascii_digit()) {
            number(hanging.source, word, limits::weight).map(Label::Given)
        } else {
            let help = "a weight is a whole number, a name that starts with a letter, or ? for an unknown with no name";
            Err(hanging.error(node, "cannot read this weight").help(help))
        }
    }
}
