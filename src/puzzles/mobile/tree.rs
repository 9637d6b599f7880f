//! A mobile as its bars and weights, and what the unknown weights may be.

use std::ops::Range;

use crate::model::{Domain, Value};

/// One instance. An answer is the value of each unknown, in the order of `names`.
#[derive(Clone, Debug)]
pub struct Tree {
    /// Each bar comes after those that hang from it, so the top bar is last.
    pub bars: Vec<Bar>,
    /// Every weight, from left to right. An unknown may hang in several places.
    pub weights: Vec<Weight>,
    pub names: Vec<String>,
    /// What an unknown may be.
    pub allowed: Domain,
    /// Whether each unknown must differ from every other weight.
    pub distinct: bool,
    /// The sum of all the weights, if it is stated.
    pub total: Option<Value>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bar {
    /// From left to right, and never empty.
    pub arms: Vec<Arm>,
    /// Which of the mobile's weights are beneath this bar.
    pub beneath: Range<usize>,
}

/// What hangs at a distance from the pivot, negative to the left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arm {
    pub at: Value,
    pub holds: Part,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Weight(Weight),
    /// An index into the mobile's bars.
    Bar(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weight {
    /// A position in the answer.
    Unknown(usize),
    Given(Value),
}

impl Weight {
    pub fn value(self, answer: &[Value]) -> Value {
        match self {
            Self::Unknown(position) => answer[position],
            Self::Given(value) => value,
        }
    }

    pub fn unknown(self) -> Option<usize> {
        if let Self::Unknown(position) = self { Some(position) } else { None }
    }

    pub fn given(self) -> Option<Value> {
        if let Self::Given(value) = self { Some(value) } else { None }
    }
}

impl Tree {
    /// The index of the top bar.
    pub fn top(&self) -> usize {
        self.bars.len() - 1
    }

    /// The weights beneath a bar, from left to right.
    pub fn beneath(&self, bar: usize) -> &[Weight] {
        &self.weights[self.bars[bar].beneath.clone()]
    }

    /// The given weights, from left to right.
    pub fn givens(&self) -> impl Iterator<Item = Value> {
        self.weights.iter().filter_map(|weight| weight.given())
    }
}
