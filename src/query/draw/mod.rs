//! The `draw` clause: layers that make one picture of a grid, for the terminal and as SVG.

mod layer;
mod picture;
mod reading;
mod terminal;
mod vector;

use serde_json::{Map, Value as Json};

use self::layer::{Kind, Layer};
use self::picture::{Picture, Role};
use self::reading::Print;
use super::syntax::{Argument, Call, Reach, Tree};
use super::{Output, Program};
use crate::puzzle::{Claim, InputError, Source, counted};
use crate::search::Value;

/// What each layer of the query is.
fn kinds(tree: &Tree) -> Result<Vec<Kind>, InputError> {
    let kind = |call: &Call| {
        let &(name, kind) = call.among(&tree.source, &Kind::ALL, |kind| kind.0)?;
        if call.arguments.len() < kind.arity() || call.arguments.len() > kind.arity() && !kind.has_filter() {
            return Err(tree
                .source
                .error(call.span.clone(), format!("`{name}` takes {}", counted(kind.arity(), "argument"))));
        }
        Ok(kind)
    };
    tree.layers.iter().map(kind).collect()
}

impl Program {
    /// The picture of an answer. Without one, or with values that are none, it is the puzzle as it is printed.
    pub(super) fn picture(&self, answer: &[Value]) -> Result<Option<Picture>, InputError> {
        let arguments = self.tree().layers.iter().flat_map(|call| &call.arguments);
        let mut run = arguments.clone().next().and_then(|_| self.run(answer, arguments));
        self.picture_from(|argument| run.as_mut().map_or(Json::Null, |run| json(&run.output(argument))))
    }

    /// The picture of work that is shaped like a solution. It has the layers that just name a selected value.
    pub(super) fn picture_of_work(&self, work: &Json) -> Result<Option<Picture>, InputError> {
        self.picture_from(|argument| work[self.text_of(argument)].clone())
    }

    /// `value` gives the arguments that depend on unknowns.
    fn picture_from(&self, mut value: impl FnMut(&Argument) -> Json) -> Result<Option<Picture>, InputError> {
        let (tree, mut constants) = (self.tree(), None);
        let mut layers = Vec::new();
        for (call, kind) in tree.layers.iter().zip(kinds(tree)?) {
            let is_constant = |argument: &Argument| argument.reach == Reach::Constants;
            let mut arguments = Vec::new();
            for argument in &call.arguments {
                arguments.push(match is_constant(argument) {
                    true => json(&constants.get_or_insert_with(|| self.interpreter.constants()).output(argument)),
                    false => value(argument),
                });
            }
            let role = if call.arguments.iter().all(is_constant) { Role::Clue } else { Role::Answer };
            layers.push(Layer { kind, role, arguments });
        }
        Picture::of(&layers).map_err(|(layer, fault)| tree.source.error(tree.layers[layer].span.clone(), fault))
    }

    /// Values for the unknowns, whether or not they are a solution.
    fn any_values(&self) -> Vec<Value> {
        let wires = self.compiled.algebra.circuit.wires();
        self.compiled.answer().iter().map(|&wire| wires.domain(wire).min()).collect()
    }

    /// Finds the faults of the `draw` clause before there is an answer to draw.
    pub(super) fn try_layers(&self) -> Result<(), InputError> {
        let arguments = self.tree().layers.iter().flat_map(|call| &call.arguments);
        kinds(self.tree())?;
        // It would take a search to give `exists` its values.
        if self.tree().layers.is_empty() || arguments.clone().any(|argument| argument.reach == Reach::Witness) {
            return Ok(());
        }
        let (values, mut constants) = (self.any_values(), self.interpreter.constants());
        match arguments
            .filter(|value| value.reach == Reach::Constants)
            .find(|value| constants.output(value) == Output::Undefined)
        {
            Some(value) => Err(self.tree().source.error(value.node.span.clone(), "this has no value to draw")),
            None => self.picture(&values).map(drop),
        }
    }

    /// The first comment of the query, as far as a colon.
    pub(super) fn title(&self) -> &str {
        let comment = self.tree().source.text().strip_prefix('#').and_then(|text| text.split([':', '\n']).next());
        comment.map_or("A query", str::trim)
    }

    /// Whether the terminal's picture shows this selected value.
    pub(super) fn is_drawn(&self, label: &str) -> bool {
        self.legible().any(|(name, ..)| name == label)
    }

    /// The arguments that can be read off the terminal's picture: each as written, its layer, and its place there.
    fn legible(&self) -> impl Iterator<Item = (&str, Kind, usize)> {
        let layers = self.tree().layers.iter().zip(kinds(self.tree()).unwrap_or_default());
        layers.filter(|(_, kind)| matches!(kind, Kind::Text | Kind::Fill | Kind::Mark(_) | Kind::Lines(_))).flat_map(
            move |(call, kind)| (0..kind.arity()).map(move |place| (self.text_of(&call.arguments[place]), kind, place)),
        )
    }

    /// If a claim holds the printed picture, the values that it shows, in JSON, and the text below it.
    pub(super) fn read_picture(&self, claim: &Claim) -> Option<[Claim; 2]> {
        let source = Some(claim.source()).filter(|source| !source.text().is_ascii())?;
        let model = self.picture(&self.any_values()).ok()??;
        let (print, mut values) = (Print::find(&model, source.text())?, Map::new());
        for (label, kind, place) in self.legible() {
            if self.tree().labelled().any(|shown| shown.label == label && shown.value.reach != Reach::Constants) {
                values.entry(label).or_insert(print.argument(kind, place));
            }
        }
        Some([Json::from(values).to_string(), print.rest()].map(|text| Claim::new(Source::new(source.name(), text))))
    }

    fn text_of(&self, argument: &Argument) -> &str {
        &self.tree().source.text()[argument.node.span.clone()]
    }
}

/// An array that is indexed by a list is drawn in the order of that list.
fn json(value: &Output) -> Json {
    match value {
        Output::Undefined => Json::Null,
        Output::Number(number) => (*number).into(),
        Output::Truth(truth) => (*truth).into(),
        Output::Text(text) => (**text).into(),
        Output::List(_) | Output::Map(_) => value.members().into_iter().map(json).collect(),
    }
}
