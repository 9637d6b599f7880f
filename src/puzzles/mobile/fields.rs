//! The fields of an instance, and their checks.

use std::ops::RangeInclusive;

use itertools::Itertools;
use schemars::JsonSchema;
use serde::Deserialize;

use super::item::{self, Item};
use super::limits::{self, MAX_WEIGHT, MAX_WEIGHTS};
use super::tree::Tree;
use super::{MobilePuzzle, generate, text};
use crate::model::{Domain, Value};
use crate::puzzle::{Family, Generator, InputError, Instance, Places, Puzzle, Source};

/// Find the weights that balance every bar of a mobile.
///
/// ```
/// use gordian::{engine::Engine, puzzle::Solutions, puzzles::{Mobile, MobileItem}, search::Control};
///
/// let items = vec![MobileItem::unknown(-2, "A"), MobileItem::unknown(1, "B")];
/// let puzzle = Mobile::new(items).weights(1..=6).build()?;
/// let counted = Engine::auto().count(&*puzzle, Solutions::All, &Control::default())?;
/// assert_eq!(counted.tally.count, 3u32.into());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
pub struct Mobile {
    /// What hangs from the top bar: items with a distance `at`, and a `weight` or another `bar`.
    bar: Option<Vec<Item>>,
    /// The mobile as text, in place of `bar`: a drawing, offsets such as (-3,-1,2(-2,-1,1)), or a UVa 839 case.
    drawing: Option<String>,
    /// What the unknowns may be: "1..13" or a list of different values. Default: 1..N for N weights in all.
    weights: Option<Choices>,
    /// Whether each unknown must differ from every other weight. Default: true.
    distinct: Option<bool>,
    /// The sum of all the weights.
    total: Option<Value>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "`weights` is a range such as \"1..13\", or a list of whole numbers such as [1, 2, 5]")]
#[schemars(inline)]
enum Choices {
    Range(String),
    List(Vec<Value>),
}

impl Family for Mobile {
    const NAME: &str = "mobile";
    const SUMMARY: &str = "Find the weights that balance every bar of a hanging mobile";
    const EXAMPLE: &str = "drawing='(-3,-1,2(-2,-1,1))'";
    const EXTENSIONS: &[&str] = &["mobile"];
    const GENERATOR: Option<Generator> = Some(generate::generate);

    fn build(self, places: &Places) -> Result<Box<dyn Puzzle>, InputError> {
        Ok(Box::new(self.checked(places)?))
    }

    fn read_text(source: &Source) -> Result<Vec<Instance>, InputError> {
        let instance = |written: text::Written| {
            let mut instance = Instance::default();
            instance.set_at("drawing", written.text, source, source.span_of(written.text));
            instance
        };
        Ok(text::read(source)?.into_iter().map(instance).collect())
    }
}

impl Mobile {
    /// The mobile whose top bar holds these items. An answer is the value of each unknown, in the order of their names.
    pub fn new(items: Vec<Item>) -> Self {
        Self { bar: Some(items), ..Self::default() }
    }

    /// The mobile in a text: a drawing, offsets such as `(-3,-1,2(-2,-1,1))`, or a UVa 839 case.
    pub fn drawn(text: impl Into<String>) -> Self {
        Self { drawing: Some(text.into()), ..Self::default() }
    }

    /// With unknowns in this range, in place of 1 to the number of weights.
    pub fn weights(self, range: RangeInclusive<Value>) -> Self {
        Self { weights: Some(Choices::Range(format!("{range:?}"))), ..self }
    }

    /// With unknowns among these values.
    pub fn weights_among(self, values: impl Into<Vec<Value>>) -> Self {
        Self { weights: Some(Choices::List(values.into())), ..self }
    }

    /// Whether each unknown must differ from every other weight, as it does unless told.
    pub fn distinct(self, distinct: bool) -> Self {
        Self { distinct: Some(distinct), ..self }
    }

    /// With this sum of all the weights.
    pub fn total(self, total: Value) -> Self {
        Self { total: Some(total), ..self }
    }

    /// Checks the options and makes the puzzle.
    pub fn build(self) -> Result<Box<dyn Puzzle>, InputError> {
        Family::build(self, &Places::default())
    }

    pub(super) fn checked(mut self, places: &Places) -> Result<MobilePuzzle, InputError> {
        let (items, sketch) = match (self.bar.take(), self.drawing.take()) {
            (Some(items), None) => (items, None),
            (None, Some(drawing)) => {
                text::read_one(&places.source_of("drawing", drawing)).map(|written| (written.items, written.sketch))?
            }
            (Some(_), Some(_)) => {
                return Err(places
                    .error("bar", "this mobile has both a `bar` and a `drawing`")
                    .help("keep one of the two"));
            }
            (None, None) => {
                let help = format!("name a file that has one, or write mobile {}", Self::EXAMPLE);
                return Err(InputError::new("a mobile needs a `bar` or a `drawing`").help(help));
            }
        };
        let assumed = self.weights.is_none() || self.distinct.is_none();
        Ok(MobilePuzzle::new(self.tree(&items, places)?, sketch, assumed))
    }

    /// The mobile whose top bar holds these items, under the rules in these fields.
    fn tree(&self, top: &[Item], places: &Places) -> Result<Tree, InputError> {
        let (bars, weights, names) = item::flatten(top, places)?;
        let allowed = match &self.weights {
            Some(choices) => choices.domain(places)?,
            None => (1..=weights.len() as Value).into(),
        };
        if self.total.is_some_and(|total| !(0..=MAX_WEIGHT * MAX_WEIGHTS as Value).contains(&total)) {
            return Err(places.error("total", "the total must be between 0 and 10^17"));
        }
        Ok(Tree { bars, weights, names, allowed, distinct: self.distinct.unwrap_or(true), total: self.total })
    }
}

impl Choices {
    fn domain(&self, places: &Places) -> Result<Domain, InputError> {
        let error = |message: String| places.error("weights", message);
        let unreadable =
            || error("cannot read these weights".into()).help("write a range, 1..13, or a list, [1, 2, 5]");
        let number = |text: &str| text.trim().parse::<Value>().map_err(|_| unreadable());
        let listed = |values: &[Value]| match values.iter().duplicates().next() {
            Some(value) => Err(error(format!("{value} is listed twice"))
                .help("list each value once; with distinct=false, several weights may share one")),
            None => Ok(values.iter().copied().collect()),
        };
        let domain: Domain = match self {
            Self::List(values) => listed(values)?,
            Self::Range(text) => match text.split_once("..") {
                Some((low, high)) => (number(low)?..=number(high.trim_start_matches('='))?).into(),
                None => listed(&text.split(',').map(number).collect::<Result<Vec<_>, _>>()?)?,
            },
        };
        if domain.is_empty() {
            return Err(error("there are no weights to choose from".into()).help("write the least first, as in 1..13"));
        }
        limits::weight(domain.min()).and(limits::weight(domain.max())).map_err(error)?;
        Ok(domain)
    }
}
