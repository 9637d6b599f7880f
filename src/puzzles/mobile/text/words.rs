//! How messages speak of weights, bars and rules.

use std::borrow::Cow;

use itertools::Itertools;

use crate::model::Value;
use crate::puzzles::mobile::tree::{Arm, Part, Tree, Weight};

/// A longer list is cut short.
const LISTED: usize = 8;

/// Whether a name may have this character and still be written without quotes.
pub fn is_plain(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// A name as text output has it: in JSON's quotes unless it is one plain word.
pub fn quoted(name: &str) -> Cow<'_, str> {
    if name.chars().all(is_plain) { name.into() } else { serde_json::Value::from(name).to_string().into() }
}

/// The items with commas between them, and only the ends of a long list.
pub fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    let mut items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    if items.len() > LISTED {
        items.splice(LISTED - 2..items.len() - 1, ["…".into()]);
    }
    items.join(", ")
}

impl Tree {
    /// A weight's name, or its number if it is given.
    pub fn label(&self, weight: Weight) -> Cow<'_, str> {
        match weight {
            Weight::Unknown(position) => quoted(&self.names[position]),
            Weight::Given(value) => value.to_string().into(),
        }
    }

    /// A bar, told by the weights beneath it.
    pub fn bar_name(&self, bar: usize) -> String {
        if bar == self.top() {
            return "the top bar".into();
        }
        format!("the bar over {}", listed(self.beneath(bar).iter().map(|&weight| self.label(weight))))
    }

    /// What the unknowns may be, as in `1..13`.
    pub fn choices(&self) -> String {
        if self.allowed.is_range() {
            format!("{}..{}", self.allowed.min(), self.allowed.max())
        } else {
            listed(self.allowed.values())
        }
    }

    /// The rule for the unknowns, as in `weights 1..13, each once`.
    pub fn rule(&self) -> String {
        let givens = self.givens().filter(|&given| self.allowed.contains(given)).unique().count();
        let repeats = match self.distinct {
            true if self.allowed.size() == (self.names.len() + givens) as u64 => "each once",
            true => "each at most once",
            false => "repeats allowed",
        };
        format!("weights {}, {repeats}", self.choices())
    }

    /// The condition for a bar to balance, as in `3(A + B) + 2J = K`.
    pub fn equation(&self, bar: usize) -> String {
        let side = |sign: Value| {
            let terms = self.bars[bar].arms.iter().filter(|arm| arm.at.signum() == sign);
            let sum = terms.map(|arm| self.term(arm)).join(" + ");
            if sum.is_empty() { "0".into() } else { sum }
        };
        format!("{} = {}", side(-1), side(1))
    }

    fn term(&self, arm: &Arm) -> String {
        let load = match arm.holds {
            Part::Weight(weight) => self.label(weight).into_owned(),
            Part::Bar(bar) => format!("({})", self.beneath(bar).iter().map(|&weight| self.label(weight)).join(" + ")),
        };
        match arm.at.abs() {
            1 => load,
            distance if load.starts_with(|c: char| c.is_ascii_digit()) => format!("{distance}×{load}"),
            distance => format!("{distance}{load}"),
        }
    }
}
