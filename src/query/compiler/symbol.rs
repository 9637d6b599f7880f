//! What stands for a value that depends on unknowns.

use std::sync::Arc;

use crate::model::{Expr, Lit};
use crate::query::datum::{Datum, List, Member, Open, Tried};

/// What an expression stands for while a query is written out. It is a constant only if no unknown went into it:
/// `x - x` is 0 but no constant, so dividing by it is undefined and no error.
pub type Item = Datum<Symbol>;

#[derive(Clone)]
pub enum Symbol {
    /// A truth value that is always defined.
    Truth(Lit),
    Scalar(Arc<Scalar>),
    /// The first and the last value.
    Range(Arc<[Scalar; 2]>),
    /// A list whose members are each there only under a condition.
    Filtered(Arc<(List<Symbol>, Vec<Presence>)>),
}

/// When a member is there, or `None` if no unknown has a say in that.
pub type Presence = Option<Lit>;

pub type Entry = (Presence, Member<Symbol>);

#[derive(Clone)]
pub struct Scalar {
    pub sort: Sort,
    /// A simplified sum of wires. It has some harmless value where the scalar is undefined.
    pub sum: Expr,
    pub defined: Lit,
}

/// What a scalar's sum means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Number,
    /// 1 for true and 0 for false.
    Truth,
    /// The code of a text.
    Text,
    /// The code of a constant of any sort.
    Mixed,
    /// Nothing. It is one of too many texts to list, so it can only be shown.
    Prose,
}

impl Sort {
    /// `None` for a list, and for a gap among options.
    pub fn of(item: &Item) -> Option<Self> {
        match item {
            Datum::Number(_) => Some(Self::Number),
            Datum::Truth(_) | Datum::Open(Symbol::Truth(_)) => Some(Self::Truth),
            Datum::Text(_) => Some(Self::Text),
            Datum::Open(Symbol::Scalar(scalar)) => Some(scalar.sort),
            _ => None,
        }
    }

    /// The sort that has the values of both.
    pub fn join(self, other: Self) -> Self {
        match (self, other) {
            _ if self == other => self,
            (Self::Prose, _) | (_, Self::Prose) => Self::Prose,
            _ => Self::Mixed,
        }
    }
}

impl From<Scalar> for Item {
    fn from(scalar: Scalar) -> Self {
        Self::Open(Symbol::Scalar(Arc::new(scalar)))
    }
}

impl From<Lit> for Item {
    fn from(holds: Lit) -> Self {
        Self::Open(Symbol::Truth(holds))
    }
}

impl Open for Symbol {
    fn sort(&self) -> &'static str {
        match self {
            Self::Truth(_) => "a truth value",
            Self::Scalar(scalar) => match scalar.sort {
                Sort::Number => "a number",
                Sort::Truth => "a truth value",
                Sort::Text => "text that depends on an unknown",
                Sort::Mixed => "a value whose sort depends on an unknown",
                Sort::Prose => "text that is put together from unknowns, which can only be shown",
            },
            Self::Range(_) => "a range whose ends depend on an unknown",
            Self::Filtered(_) => "a list whose length depends on an unknown",
        }
    }

    fn inner(&self) -> Option<&List<Self>> {
        if let Self::Filtered(filtered) = self { Some(&filtered.0) } else { None }
    }
}

impl Item {
    pub(super) fn is_open(&self) -> bool {
        matches!(self, Self::Open(_))
    }

    /// Whether it is a list, of a known length or not.
    pub(in crate::query) fn is_sequence(&self) -> bool {
        self.is_list() || matches!(self, Self::Open(Symbol::Range(_) | Symbol::Filtered(_)))
    }

    /// Refuses any other sort, with a hint at what may have been meant.
    #[inline]
    pub(super) fn expect(&self, wanted: Sort) -> Tried<()> {
        let found = Sort::of(self);
        if found == Some(wanted) {
            return Ok(());
        }
        let error = self.mismatch(if wanted == Sort::Number { "a number" } else { "a truth value" });
        Err(Box::new(error.help(match (wanted, found) {
            (Sort::Number, Some(Sort::Truth)) => {
                "`int(…)` is 0 or 1, and `count(…)` is the number of conditions that hold"
            }
            (Sort::Number, None) => "take one member with `[…]`, or all of them with `sum(…)` or a `for`",
            (Sort::Number, _) => "`is_number(…)` tells numbers from text, and `int(…)` reads text as a number",
            (_, None) => "`all(…)` and `any(…)` take a list of conditions",
            _ => "compare it with something, as in `x != 0`",
        })))
    }
}
