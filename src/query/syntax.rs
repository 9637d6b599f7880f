//! The syntax tree, in which every name is resolved.

use std::cmp::Ordering;
use std::ops::Range;
use std::sync::Arc;

use super::builtin::{Builtin, Collector};
use crate::puzzle::{InputError, Source};
use crate::search::{Sense, Value};

/// Bytes of the query's text.
pub type Span = Range<usize>;

/// One declaration of a name.
pub type Slot = usize;

/// A whole query. It holds no value of a param that is set from outside, so it serves for any data.
#[derive(Debug)]
pub struct Tree {
    pub source: Source,
    /// The name in each slot.
    pub names: Vec<String>,
    pub clauses: Vec<Clause>,
    pub functions: Vec<Function>,
    pub objective: Option<(Sense, Argument)>,
    /// What `select` lists, or else every unknown of a `from` line.
    pub shown: Vec<Shown>,
    /// The unknowns that are not shown by their names. An answer to be checked may still give them.
    pub unshown: Vec<Shown>,
    /// What `draw` lists.
    pub layers: Vec<Call>,
    /// What `read` and `link` list.
    pub reads: Vec<Call>,
    pub links: Vec<Call>,
    /// What `symmetry` lists.
    pub symmetries: Vec<Call>,
    /// If solutions come in an order, the numbers that rise along it. Ties go as nested loops would have them.
    pub order: Option<Vec<Argument>>,
    /// Where the text after the word `generate` starts. It is a query of its own.
    pub setter: Option<usize>,
    /// Whether some part of it can only be C#.
    pub is_csharp: bool,
    /// What is asked for that only a command can do.
    pub notes: Vec<String>,
}

/// The most that an expression names, directly or through `let`s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    #[default]
    Constants,
    /// Unknowns of `from` lines.
    Answer,
    /// Unknowns of `exists` lines.
    Witness,
}

#[derive(Debug)]
pub enum Clause {
    Param { slot: Slot, default: Option<Argument>, span: Span },
    From(Declaration),
    Let(Pattern, Argument),
    Where { condition: Argument, is_implied: bool, span: Span },
}

/// A `from` or `exists` line.
#[derive(Debug)]
pub struct Declaration {
    pub unknowns: Vec<Unknown>,
    pub domain: Node,
    pub is_existential: bool,
    /// Whether the values come from C#, which would take a repeated one twice.
    pub is_sequence: bool,
    /// That of the indices and the values.
    pub reach: Reach,
    pub span: Span,
}

#[derive(Debug)]
pub struct Unknown {
    pub slot: Slot,
    /// If it is an array, what each index runs through, and the name by which later ranges know the index.
    pub indices: Vec<(Option<Slot>, Node)>,
    pub span: Span,
}

/// What a value is bound to.
#[derive(Debug)]
pub enum Pattern {
    Name(Slot),
    Tuple(Vec<Pattern>, Span),
}

#[derive(Debug)]
pub struct Function {
    pub parameters: Vec<Pattern>,
    pub body: Node,
    /// If it calls itself, the slots that a call must put back. Otherwise empty.
    pub saved: Range<Slot>,
}

/// An expression that stands directly in a clause.
#[derive(Debug)]
pub struct Argument {
    pub node: Node,
    pub reach: Reach,
}

#[derive(Debug)]
pub struct Shown {
    pub label: String,
    pub value: Argument,
}

/// A word with arguments, to which its clause gives a meaning.
#[derive(Debug)]
pub struct Call {
    /// In lower case.
    pub name: String,
    pub arguments: Vec<Argument>,
    pub span: Span,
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
    Text(Arc<str>),
    Name(Slot),
    Index(Box<Node>, Vec<Subscript>),
    /// Terms, of which those marked `true` are subtracted.
    Terms(Vec<(bool, Node)>),
    Factors(Box<Node>, Vec<(Factor, Node)>),
    /// The first and the last value.
    Range(Box<[Node; 2]>),
    /// The first value and the number of values.
    Run(Box<[Node; 2]>),
    Compare(Comparison, Box<[Node; 2]>),
    In(Box<[Node; 2]>),
    Not(Box<Node>),
    Connect(Connective, Vec<Node>),
    If(Box<[Node; 3]>),
    Gather(Collector, Box<Items>),
    Apply(Builtin, Vec<Node>),
    /// One of [`Tree::functions`].
    Call(usize, Vec<Node>),
}

#[derive(Debug)]
pub struct Subscript {
    pub node: Node,
    /// Whether a `]` follows. After a slice, `[a, b]` indexes each member and `[a][b]` the slice.
    pub closes: bool,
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Connective {
    And,
    Or,
    Xor,
}

/// Values, taken once for each turn of the loops.
#[derive(Debug)]
pub struct Items {
    pub values: Vec<Node>,
    pub loops: Vec<Loop>,
    /// Whether a list among the values stands for all that is in it.
    pub flattens: bool,
}

#[derive(Debug)]
pub enum Loop {
    For(Pattern, Arc<Node>),
    If(Node),
}

impl Tree {
    /// A tree with nothing in it yet.
    pub fn new(source: Source) -> Self {
        let (names, clauses, functions, objective, shown, unshown) = Default::default();
        let (layers, reads, links, symmetries, order, setter, is_csharp, notes) = Default::default();
        Self {
            source,
            names,
            clauses,
            functions,
            objective,
            shown,
            unshown,
            layers,
            reads,
            links,
            symmetries,
            order,
            setter,
            is_csharp,
            notes,
        }
    }

    /// All that an answer to be checked may give: first what is shown, then the other unknowns.
    pub fn labelled(&self) -> impl Iterator<Item = &Shown> {
        self.shown.iter().chain(&self.unshown)
    }

    /// What a solution must define: the objective, what is shown and what it is ordered by.
    pub fn results(&self) -> impl Iterator<Item = &Argument> {
        let shown = self.shown.iter().map(|shown| &shown.value);
        self.objective.iter().map(|(_, value)| value).chain(shown).chain(self.order.iter().flatten())
    }

    pub fn declarations(&self) -> impl Iterator<Item = &Declaration> {
        self.clauses.iter().filter_map(|clause| if let Clause::From(line) = clause { Some(line) } else { None })
    }

    /// Whether the rule, without what is implied, names an unknown of an `exists` line.
    pub fn names_witness(&self) -> bool {
        let of_clauses = self.clauses.iter().filter_map(|clause| match clause {
            Clause::From(line) if !line.is_existential => Some(line.reach),
            Clause::Where { condition, is_implied: false, .. } => Some(condition.reach),
            _ => None,
        });
        of_clauses.chain(self.results().map(|value| value.reach)).any(|reach| reach == Reach::Witness)
    }
}

impl Declaration {
    /// Whether its values may differ from index to index.
    pub fn varies(&self) -> bool {
        self.unknowns.iter().flat_map(|unknown| &unknown.indices).any(|(name, _)| name.is_some())
    }
}

impl Comparison {
    /// Whether it holds of two values that are in this order.
    pub fn accepts(self, order: Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::Unequal => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::AtLeast => order.is_ge(),
        }
    }
}

impl Call {
    /// The one of `choices` that has its name.
    pub fn among<'a, T>(&self, source: &Source, choices: &'a [T], name: fn(&T) -> &str) -> Result<&'a T, InputError> {
        choices.iter().find(|choice| name(choice) == self.name).ok_or_else(|| {
            let error = source.error(self.span.clone(), format!("this clause has no `{}`", self.name));
            let names = Vec::from_iter(choices.iter().map(name));
            error.help(format!("it has {}", names.join(", "))).suggest(&self.name, names)
        })
    }
}

impl Subscript {
    /// How many of the subscripts lie in the first one's brackets.
    pub fn together(subscripts: &[Self]) -> usize {
        subscripts.iter().position(|subscript| subscript.closes).map_or(subscripts.len(), |last| last + 1)
    }
}
