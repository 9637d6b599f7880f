//! A FlatZinc file as it is written: variables, constraints on them, and what to show.

use std::ops::Range;

use smallvec::SmallVec;

use super::predicate::Op;
use crate::model::{Domain, Sense, Value, ValueChoice, VarChoice};
use crate::puzzle::Source;

/// An index into [`Program::variables`].
pub type Var = usize;

/// A constant or a variable. False is 0, and true is 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Term {
    Int(Value),
    /// An index into [`Program::sets`].
    Set(usize),
    Var(Var),
}

impl Term {
    pub const TRUE: Self = Self::Int(1);

    pub fn var(self) -> Option<Var> {
        if let Self::Var(var) = self { Some(var) } else { None }
    }

    pub fn int(self) -> Option<Value> {
        if let Self::Int(value) = self { Some(value) } else { None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Bool,
    Int,
    Set,
}

/// The value of a variable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Datum {
    Int(Value),
    Set(Domain),
}

#[derive(Debug)]
pub struct Variable {
    /// Where its name is in the source.
    pub name: Range<usize>,
    pub kind: Kind,
    /// Its values, or those that a set may hold, if the file bounds them.
    pub domain: Option<Domain>,
}

/// `result = op(arguments)`. A relation's result is its truth, so one that must hold has [`Term::TRUE`].
#[derive(Debug)]
pub struct Constraint {
    pub op: Op,
    /// Indices into [`Program::lists`].
    pub arguments: Range<usize>,
    pub result: Term,
    /// Whether a true result implies the relation, and a false one says nothing.
    pub is_half_reified: bool,
    /// The variable in its `defines_var` annotation.
    pub defines: Option<Var>,
    /// Where it starts in the source.
    pub place: usize,
}

/// A variable or an array that a solution shows.
#[derive(Debug)]
pub struct Output {
    pub name: Range<usize>,
    pub kind: Kind,
    /// Indices into [`Program::terms`].
    pub terms: Range<usize>,
    /// The first and last index in each dimension. A single variable has none.
    pub dimensions: Vec<[Value; 2]>,
}

/// An `int_search` or `bool_search` annotation.
#[derive(Debug)]
pub struct Search {
    pub terms: Range<usize>,
    pub pick: VarChoice,
    pub value: ValueChoice,
}

#[derive(Debug)]
pub struct Program {
    pub source: Source,
    pub variables: Vec<Variable>,
    pub constraints: Vec<Constraint>,
    pub sets: Vec<Domain>,
    /// All arrays and arguments end to end, since there may be millions.
    pub terms: Vec<Term>,
    /// The terms of each argument. One that is no array has one term.
    pub lists: Vec<Range<usize>>,
    pub outputs: Vec<Output>,
    pub objective: Option<(Sense, Term)>,
    pub searches: Vec<Search>,
    /// The size of the largest number in the file.
    pub largest_number: Value,
}

pub type Arguments<'a> = SmallVec<[&'a [Term]; 4]>;

impl Program {
    pub fn arguments(&self, constraint: &Constraint) -> Arguments<'_> {
        self.lists[constraint.arguments.clone()].iter().map(|list| &self.terms[list.clone()]).collect()
    }

    /// The variables that a constraint names, with any repeats.
    pub fn vars_of(&self, constraint: &Constraint) -> impl Iterator<Item = Var> + use<'_> {
        let terms = self.arguments(constraint).into_iter().flatten().copied();
        terms.chain([constraint.result]).filter_map(Term::var)
    }

    pub fn text(&self, span: &Range<usize>) -> &str {
        &self.source.text()[span.clone()]
    }

    pub fn name(&self, var: Var) -> &str {
        self.text(&self.variables[var].name)
    }

    /// A constant number counts as an integer, even where it stands for a truth value.
    pub fn kind(&self, term: Term) -> Kind {
        match term {
            Term::Int(_) => Kind::Int,
            Term::Set(_) => Kind::Set,
            Term::Var(var) => self.variables[var].kind,
        }
    }

    /// The variables of the outputs, with any repeats.
    pub fn shown(&self) -> impl Iterator<Item = Var> {
        self.outputs.iter().flat_map(|output| &self.terms[output.terms.clone()]).filter_map(|term| term.var())
    }

    /// A constraint's line and its start, for a message.
    pub fn quote(&self, constraint: &Constraint) -> String {
        let (before, text) = self.source.text().split_at(constraint.place);
        let end = text.find([';', '\n']).unwrap_or(text.len());
        let call = text[..end].split("::").next().unwrap_or_default().trim_end();
        format!("`{call:.80}` on line {}", before.matches('\n').count() + 1)
    }
}
