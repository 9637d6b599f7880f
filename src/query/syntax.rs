//! The syntax tree, which is all that the compiler and the interpreter have in common.

use std::ops::Range;

use crate::search::{Sense, Value};

/// Bytes of the query's text.
pub type Span = Range<usize>;

/// One declaration of a name. The parser has resolved every use to its slot.
pub type Slot = usize;

#[derive(Debug, Default)]
pub struct Query {
    /// The name in each slot.
    pub names: Vec<String>,
    pub clauses: Vec<Clause>,
    pub objective: Option<(Sense, Node)>,
    /// What `select` lists, or else every unknown.
    pub shown: Vec<Shown>,
    /// The unknowns that are not shown by their names. An answer to be checked may still give them.
    pub hidden: Vec<Shown>,
}

#[derive(Debug)]
pub enum Clause {
    Param(Slot, Node),
    From { unknowns: Vec<Unknown>, domain: Node, span: Span },
    Let(Slot, Node),
    Where { condition: Node, span: Span },
}

/// One name of a `from` line, with the range of each index if it is an array.
#[derive(Debug)]
pub struct Unknown {
    pub slot: Slot,
    pub indices: Vec<Node>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Shown {
    pub label: String,
    pub value: Node,
}

#[derive(Debug)]
pub struct Node {
    pub kind: Kind,
    pub span: Span,
}

/// A run of operators of one strength is one node, so only brackets make the tree deep.
#[derive(Debug)]
pub enum Kind {
    Number(Value),
    Truth(bool),
    Name(Slot),
    /// A `param` that has no value yet.
    Missing,
    Index(Box<Node>, Vec<Node>),
    Negate(Box<Node>),
    Abs(Box<Node>),
    Len(Box<Node>),
    /// Terms, of which those marked `true` are subtracted.
    Terms(Vec<(bool, Node)>),
    Factors(Box<Node>, Vec<(Factor, Node)>),
    /// The first and the last value.
    Range(Box<[Node; 2]>),
    /// The first value and the number of values.
    Run(Box<[Node; 2]>),
    Compare(Comparison, Box<[Node; 2]>),
    Not(Box<Node>),
    And(Vec<Node>),
    Or(Vec<Node>),
    If(Box<[Node; 3]>),
    Gather(Collector, Box<Items>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Factor {
    Times,
    Over,
    Modulo,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

/// What is made of some items. All but `List` take a list among the items as its members.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collector {
    List,
    Set,
    Sum,
    Min,
    Max,
    All,
    Any,
    Count,
    Distinct,
}

/// Values, taken once for each turn of the loops.
#[derive(Debug)]
pub struct Items {
    pub values: Vec<Node>,
    pub loops: Vec<Loop>,
}

#[derive(Debug)]
pub enum Loop {
    /// Each of the names runs through the list, the last one fastest.
    For(Vec<Slot>, Node),
    If(Node),
}

impl Query {
    /// All that an answer to be checked may give: first what is shown, then what is hidden.
    pub fn labelled(&self) -> impl Iterator<Item = &Shown> {
        self.shown.iter().chain(&self.hidden)
    }

    /// The unknowns, in the order of an answer.
    pub fn unknowns(&self) -> impl Iterator<Item = &Unknown> {
        self.clauses.iter().flat_map(|clause| match clause {
            Clause::From { unknowns, .. } => &unknowns[..],
            _ => &[],
        })
    }
}
