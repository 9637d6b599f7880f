//! What an expression stands for while a query is written out.

use std::rc::Rc;

use crate::model::{Expr, Lit, Value};

#[derive(Clone)]
pub enum Item {
    Number(Number),
    Truth(Truth),
    /// The first and the last value.
    Range(Rc<[Number; 2]>),
    List(Rc<List>),
}

#[derive(Clone)]
pub struct Number {
    /// A simplified sum of wires. It has some harmless value where the number is undefined.
    pub sum: Expr,
    pub defined: Lit,
    /// Whether no unknown went into it. `x - x` is 0 but no constant, so dividing by it is undefined and no error.
    pub is_constant: bool,
}

#[derive(Clone, Copy)]
pub struct Truth {
    pub holds: Lit,
    /// Whether no unknown went into it.
    pub is_constant: bool,
}

pub struct List {
    /// The index of the first member.
    pub first: Value,
    pub members: Vec<Item>,
    /// The levels of lists, this one included.
    pub depth: usize,
    pub is_constant: bool,
}

impl Number {
    pub fn constant(&self) -> Option<Value> {
        self.is_constant.then(|| self.sum.constant())
    }
}

impl List {
    pub fn new(first: Value, members: Vec<Item>) -> Self {
        let depth = members.iter().map(|member| if let Item::List(list) = member { list.depth } else { 0 }).max();
        Self { first, depth: depth.unwrap_or(0) + 1, is_constant: members.iter().all(Item::is_constant), members }
    }

    pub fn last(&self) -> Value {
        self.first + self.members.len() as Value - 1
    }

    pub fn get(&self, index: Value) -> Option<&Item> {
        self.members.get(usize::try_from(index - self.first).ok()?)
    }
}

impl Item {
    pub fn is_constant(&self) -> bool {
        match self {
            Self::Number(number) => number.is_constant,
            Self::Truth(truth) => truth.is_constant,
            Self::Range(ends) => ends.iter().all(|end| end.is_constant),
            Self::List(list) => list.is_constant,
        }
    }

    /// What sort of value it is, for a message.
    pub fn sort(&self) -> &'static str {
        match self {
            Self::Number(_) => "a number",
            Self::Truth(_) => "a truth value",
            Self::Range(_) => "a range",
            Self::List(_) => "a list",
        }
    }

    /// The work of copying it.
    pub fn steps(&self) -> u64 {
        if let Self::Number(number) = self { 1 + number.sum.terms().len() as u64 } else { 1 }
    }
}
