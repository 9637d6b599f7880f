//! A mobile as nested items, which every form is read into, and how they become a list of bars.

use std::borrow::Cow;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::limits;
use super::tree::{Arm, Bar, Part, Weight};
use crate::model::Value;
use crate::puzzle::{InputError, Places, Step};

/// The bars, the weights and the names of a [`Tree`](super::tree::Tree).
type Flat = (Vec<Bar>, Vec<Weight>, Vec<String>);

/// What hangs at one place on a bar: a weight or another bar.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "MobileItem")]
pub struct Item {
    /// The distance from the pivot, negative to the left.
    pub(super) at: Value,
    /// The name of an unknown weight, or a number that is given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) weight: Option<Label>,
    /// What hangs from the bar that hangs here.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) bar: Option<Vec<Item>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(untagged, expecting = "a weight is a name in quotes or a whole number")]
#[schemars(inline)]
pub enum Label {
    Given(Value),
    Name(String),
    /// An unknown that a text form gives no name.
    #[serde(skip)]
    Unnamed,
}

impl Item {
    /// An unknown weight at this distance from the pivot, negative to the left.
    pub fn unknown(at: Value, name: impl Into<String>) -> Self {
        Self::weight(at, Label::Name(name.into()))
    }

    /// A weight that is given.
    pub fn given(at: Value, weight: Value) -> Self {
        Self::weight(at, Label::Given(weight))
    }

    pub(super) fn weight(at: Value, label: Label) -> Self {
        Self { at, weight: Some(label), bar: None }
    }

    /// Another bar, and what hangs from it.
    pub fn bar(at: Value, items: Vec<Self>) -> Self {
        Self { at, weight: None, bar: Some(items) }
    }
}

/// Checks the items of a top bar and all beneath them, and numbers the bars and the unknowns.
pub fn flatten(top: &[Item], places: &Places) -> Result<Flat, InputError> {
    let mut builder = Builder { places, path: vec!["bar".into()], bars: Vec::new(), labels: Vec::new() };
    builder.add_bar(top)?;
    Ok(builder.finish())
}

/// Walks the items from left to right. Until `finish`, an unknown is numbered by its place in `labels`.
struct Builder<'a> {
    places: &'a Places,
    path: Vec<Step>,
    bars: Vec<Bar>,
    labels: Vec<&'a Label>,
}

impl<'a> Builder<'a> {
    fn error(&self, message: impl Into<String>) -> InputError {
        self.places.error_within(&self.path, message)
    }

    fn inside<T>(&mut self, step: impl Into<Step>, read: impl FnOnce(&mut Self) -> T) -> T {
        self.path.push(step.into());
        let result = read(self);
        self.path.pop();
        result
    }

    fn add_bar(&mut self, items: &'a [Item]) -> Result<Part, InputError> {
        if items.is_empty() {
            return Err(self
                .error("this bar has nothing on it")
                .help(r#"list what hangs, as in {"at": -1, "weight": "A"}"#));
        }
        let first = self.labels.len();
        let in_order = items.iter().enumerate().sorted_by_key(|(_, item)| item.at);
        let arms = in_order.map(|(index, item)| self.inside(index, |this| this.add_item(item))).try_collect()?;
        self.bars.push(Bar { arms, beneath: first..self.labels.len() });
        Ok(Part::Bar(self.bars.len() - 1))
    }

    fn add_item(&mut self, item: &'a Item) -> Result<Arm, InputError> {
        let at = self.inside("at", |this| limits::distance(item.at).map_err(|message| this.error(message)))?;
        let holds = match (&item.weight, &item.bar) {
            (Some(label), None) => self.inside("weight", |this| this.add_weight(label))?,
            (None, Some(items)) => self.inside("bar", |this| this.add_bar(items))?,
            (None, None) => return Err(self.error("nothing hangs here").help("add a `weight` or a `bar`")),
            (Some(_), Some(_)) => {
                return Err(self.error("this item is both a weight and a bar").help("make two items of it"));
            }
        };
        Ok(Arm { at, holds })
    }

    fn add_weight(&mut self, label: &'a Label) -> Result<Part, InputError> {
        limits::weights(self.labels.len() + 1).map_err(|message| self.error(message))?;
        let weight = match label {
            Label::Given(value) => Weight::Given(limits::weight(*value).map_err(|message| self.error(message))?),
            Label::Name(name) if name.trim().is_empty() => {
                return Err(self.error("this weight has no name").help(r#"name it, as in "A", or give its number"#));
            }
            Label::Name(name) if name.trim().parse::<Value>().is_ok() => {
                return Err(self
                    .error("a number in quotes could be a name or a given weight")
                    .help("drop the quotes to give the weight, or put a letter in the name"));
            }
            Label::Name(_) | Label::Unnamed => Weight::Unknown(self.labels.len()),
        };
        self.labels.push(label);
        Ok(Part::Weight(weight))
    }

    /// Each weight's name, if it is unknown. Those that have none get the free ones of `w1`, `w2`, ….
    fn names(&self) -> Vec<Option<Cow<'a, str>>> {
        let written = |label: &&'a Label| if let Label::Name(name) = label { Some(name.as_str()) } else { None };
        let taken: FxHashSet<_> = self.labels.iter().filter_map(written).collect();
        let mut free = (1..).map(|number| format!("w{number}")).filter(|name| !taken.contains(name.as_str()));
        let name = |label: &&'a Label| match label {
            Label::Unnamed => free.next().map(Cow::from),
            _ => written(label).map(Cow::from),
        };
        self.labels.iter().map(name).collect()
    }

    /// Numbers the unknowns in the order of their names.
    fn finish(mut self) -> Flat {
        let written = self.names();
        let names: Vec<_> = written.iter().flatten().sorted_by_key(|name| natural_order(name)).dedup().collect();
        let positions: FxHashMap<_, _> = names.iter().copied().zip(0..).collect();
        let weight = |(label, name): (&&Label, &Option<_>)| match (label, name) {
            (Label::Given(value), _) => Some(Weight::Given(*value)),
            (_, name) => name.as_ref().map(|name| Weight::Unknown(positions[name])),
        };
        let weights: Vec<_> = self.labels.iter().zip(&written).filter_map(weight).collect();
        for arm in self.bars.iter_mut().flat_map(|bar| &mut bar.arms) {
            if let Part::Weight(Weight::Unknown(place)) = arm.holds {
                arm.holds = Part::Weight(weights[place]);
            }
        }
        (self.bars, weights, names.into_iter().map(|name| name.to_string()).collect())
    }
}

/// A key that puts `w2` before `w10`.
fn natural_order(name: &str) -> (&str, usize, &str) {
    (name.trim_end_matches(|c: char| c.is_ascii_digit()), name.len(), name)
}
