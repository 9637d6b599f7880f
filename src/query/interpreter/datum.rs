//! Values, and the memory that names and lists live in.

use serde::Serialize;

use crate::query::syntax::Slot;
use crate::search::Value;

/// The value of an expression. It owns nothing, so it is free to copy.
#[derive(Clone, Copy, Debug, Default)]
pub enum Datum {
    #[default]
    Undefined,
    Number(Value),
    Truth(bool),
    /// The first and the last value.
    Range(Value, Value),
    /// Members that a [`Memory`] has stored.
    List {
        start: usize,
        length: usize,
    },
    /// The part of the answer from `start` on, whose first index is that of the `axis`-th [`Axis`].
    Cells {
        start: usize,
        axis: usize,
    },
}

/// One index of an array of unknowns. The next axis is the array's next index, unless this one is its last.
#[derive(Clone, Copy, Debug)]
pub struct Axis {
    pub first: Value,
    pub length: usize,
    pub stride: usize,
    pub is_last: bool,
}

/// What a name stands for.
#[derive(Clone, Copy, Debug)]
pub enum Binding {
    Known(Datum),
    /// The unknown at this position of the answer.
    Cell(usize),
    /// A `let` that depends on the answer, as it is with every unknown undefined. A list already has its length.
    Provisional(Datum),
}

/// What is the same for every answer.
#[derive(Default)]
pub struct Constants {
    pub bindings: Vec<Binding>,
    pub members: Vec<Datum>,
    pub axes: Vec<Axis>,
}

/// The values of names and lists for one answer.
pub struct Memory<'a> {
    constants: &'a Constants,
    answer: &'a [Value],
    pub bindings: Vec<Binding>,
    /// The members of the lists made so far, numbered on from the constant ones.
    pub members: Vec<Datum>,
    /// Whether something was read that has no value yet. With an empty answer, this tells what is not constant.
    pub has_missed: bool,
}

/// A selected value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum Output {
    Undefined,
    Number(Value),
    Truth(bool),
    List(Vec<Output>),
}

impl Datum {
    pub fn of(number: Option<Value>) -> Self {
        number.map_or(Self::Undefined, Self::Number)
    }

    /// Its value if it has one and is no list, with truth values as 0 and 1.
    pub fn number(self) -> Option<Value> {
        match self {
            Self::Number(number) => Some(number),
            Self::Truth(truth) => Some(truth.into()),
            _ => None,
        }
    }
}

impl<'a> Memory<'a> {
    pub fn new(constants: &'a Constants, bindings: Vec<Binding>, answer: &'a [Value]) -> Self {
        Self { constants, answer, bindings, members: Vec::new(), has_missed: false }
    }

    #[inline]
    pub fn named(&mut self, slot: Slot) -> Datum {
        match self.bindings[slot] {
            Binding::Known(datum) => datum,
            Binding::Cell(position) => self.cell(position),
            Binding::Provisional(datum) => self.miss(datum),
        }
    }

    #[inline]
    fn cell(&mut self, position: usize) -> Datum {
        self.answer.get(position).map_or_else(|| self.miss(Datum::Undefined), |&value| Datum::Number(value))
    }

    fn miss(&mut self, stand_in: Datum) -> Datum {
        self.has_missed = true;
        stand_in
    }

    pub fn store(&mut self, members: &[Datum]) -> Datum {
        let start = self.constants.members.len() + self.members.len();
        self.members.extend(members);
        Datum::List { start, length: members.len() }
    }

    /// The number of members, or `None` if it is no list.
    #[inline]
    pub fn length(&self, list: Datum) -> Option<usize> {
        match list {
            Datum::Range(first, last) => Some(last.saturating_sub(first).saturating_add(1).max(0) as usize),
            Datum::List { length, .. } => Some(length),
            Datum::Cells { axis, .. } => Some(self.constants.axes[axis].length),
            Datum::Undefined | Datum::Number(_) | Datum::Truth(_) => None,
        }
    }

    /// The member that has `place` others before it.
    #[inline]
    pub fn member(&mut self, list: Datum, place: usize) -> Datum {
        match list {
            Datum::Range(first, _) => Datum::Number(first + place as Value),
            Datum::List { start, .. } => match (start + place).checked_sub(self.constants.members.len()) {
                Some(own) => self.members[own],
                None => self.constants.members[start + place],
            },
            Datum::Cells { start, axis } => match self.constants.axes[axis] {
                Axis { is_last: true, .. } => self.cell(start + place),
                Axis { stride, .. } => Datum::Cells { start: start + place * stride, axis: axis + 1 },
            },
            Datum::Undefined | Datum::Number(_) | Datum::Truth(_) => Datum::Undefined,
        }
    }

    /// The member at an index, unless that is out of range.
    #[inline]
    pub fn at(&mut self, list: Datum, index: Value) -> Option<Datum> {
        let first = if let Datum::Cells { axis, .. } = list { self.constants.axes[axis].first } else { 1 };
        let place = usize::try_from(index.checked_sub(first)?).ok()?;
        (place < self.length(list)?).then(|| self.member(list, place))
    }

    /// Visits all that is no list, however deep in lists it lies.
    pub fn for_each_leaf(&mut self, datum: Datum, visit: &mut impl FnMut(Datum)) {
        let Some(length) = self.length(datum) else { return visit(datum) };
        for place in 0..length {
            match self.member(datum, place) {
                leaf @ Datum::Number(_) => visit(leaf),
                member => self.for_each_leaf(member, visit),
            }
        }
    }

    pub fn output(&mut self, datum: Datum) -> Output {
        match (datum, self.length(datum)) {
            (Datum::Number(number), _) => Output::Number(number),
            (Datum::Truth(truth), _) => Output::Truth(truth),
            (_, None) => Output::Undefined,
            (_, Some(length)) => {
                let output = |place| {
                    let member = self.member(datum, place);
                    self.output(member)
                };
                Output::List((0..length).map(output).collect())
            }
        }
    }
}
