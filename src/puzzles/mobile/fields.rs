//! The JSON form, and how it becomes a [`Mobile`].

use itertools::Itertools;
use schemars::JsonSchema;
use serde::Deserialize;

use super::items::{self, Item};
use super::limits::{self, MAX_WEIGHT, MAX_WEIGHTS};
use super::tree::Mobile;
use crate::model::{Domain, Value};
use crate::puzzle::{InputError, Places};

/// Find the weights that balance every bar of a mobile.
#[derive(Debug, Default, Deserialize, JsonSchema)]
pub struct Fields {
    /// What hangs from the top bar: items with a distance `at`, and a `weight` or another `bar`.
    pub(super) bar: Option<Vec<Item>>,
    /// The mobile as text, in place of `bar`: a drawing, offsets such as (-3,-1,2(-2,-1,1)), or a UVa 839 case.
    pub(super) drawing: Option<String>,
    /// What the unknowns may be: "1..13" or a list of different values. Default: 1..N for N weights in all.
    pub(super) weights: Option<Choices>,
    /// Whether each unknown must differ from every other weight. Default: true.
    pub(super) distinct: Option<bool>,
    /// The sum of all the weights.
    pub(super) total: Option<Value>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "`weights` is a range such as \"1..13\", or a list of whole numbers such as [1, 2, 5]")]
#[schemars(inline)]
pub enum Choices {
    Range(String),
    List(Vec<Value>),
}

impl Fields {
    /// The mobile whose top bar holds these items, under the rules in these fields.
    pub(super) fn mobile(&self, top: &[Item], places: &Places) -> Result<Mobile, InputError> {
        let (bars, weights, names) = items::flatten(top, places)?;
        let allowed = match &self.weights {
            Some(choices) => choices.domain(places)?,
            None => (1..=weights.len() as Value).into(),
        };
        if self.total.is_some_and(|total| !(0..=MAX_WEIGHT * MAX_WEIGHTS as Value).contains(&total)) {
            return Err(places.error("total", "the total must be between 0 and 10^17"));
        }
        Ok(Mobile { bars, weights, names, allowed, distinct: self.distinct.unwrap_or(true), total: self.total })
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
