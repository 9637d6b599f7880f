//! From a syntax tree to a model. The [`Expander`] writes out names and loops as a circuit, and finds every fault in
//! the query on the way.

mod algebra;
mod arithmetic;
mod choice;
mod compare;
mod expander;
mod gather;
mod globals;
mod index;
mod symbol;
mod unknowns;

use std::ops::Range;

pub use self::algebra::Algebra;
use self::expander::Expander;
use self::symbol::Presence;
pub use self::symbol::{Item, Sort, Symbol};
use self::unknowns::Unknowns;
use super::Output;
use super::builtin::Collector;
use super::datum::{Datum, Tried};
use super::meter::Cell;
use super::syntax::{Clause, Connective, Kind, Node, Span, Tree};
use crate::lower::Lowering;
use crate::model::{Expr, IntVar, Lit, Model, Sense};
use crate::puzzle::InputError;
use crate::search::Failure;

/// A query that is free of faults, ready to become a model.
pub struct Compiled {
    pub algebra: Algebra,
    /// Those that rule something out.
    pub conditions: Vec<Condition>,
    pub objective: Option<(Sense, Expr)>,
    /// Each of [`Tree::labelled`].
    pub labelled: Vec<Item>,
    /// The numbers that solutions are ordered by, if they are.
    pub order: Vec<Expr>,
    /// The wires of `exists` lines.
    pub witness: Vec<IntVar>,
    /// Whether an answer cannot be checked without values for those.
    pub needs_witness: bool,
    /// Each unknown of a `from` line, with where its cells lie in an answer.
    pub arrays: Vec<(Range<usize>, Item)>,
}

/// What a clause demands of a solution, or if cells are traced, what one turn of its outer loops does.
pub struct Condition {
    /// That of the clause.
    pub span: Span,
    pub holds: Lit,
    pub is_implied: bool,
    /// The cells of params that it read, if they are traced.
    pub reads: Vec<Cell>,
}

impl Compiled {
    /// `settings` has, for the slot of each param that is set from outside, its value.
    pub fn new(tree: &Tree, settings: &[Option<Output>]) -> Result<Self, InputError> {
        Self::within(Algebra::new(false), tree, settings, None)
    }

    /// The same wires for the unknowns, with conditions that are taken apart and know which data they read.
    pub fn traced(tree: &Tree, settings: &[Option<Output>]) -> Result<Self, InputError> {
        Self::within(Algebra::new(true), tree, settings, None)
    }

    /// Adds the query to a circuit. If `answer` is given, those sums stand for the unknowns of `from` lines.
    pub fn within(
        algebra: Algebra,
        tree: &Tree,
        settings: &[Option<Output>],
        answer: Option<Vec<Expr>>,
    ) -> Result<Self, InputError> {
        Expander::new(tree, algebra).compile(settings, Unknowns::standing_for(answer)).map_err(|error| *error)
    }

    /// The wires of `from` lines, in the order of an answer.
    pub fn answer(&self) -> &[IntVar] {
        self.algebra.circuit.wires().answer_vars()
    }

    /// The literals of the conditions that are not implied.
    pub fn rule(&self) -> impl Iterator<Item = Lit> {
        self.conditions.iter().filter(|condition| !condition.is_implied).map(|condition| condition.holds)
    }

    /// The model of the whole query.
    pub fn model(&self) -> Result<Model, Failure> {
        self.algebra.model(self.conditions.iter().map(|condition| condition.holds), self.objective.as_ref())
    }
}

impl Algebra {
    /// The model of some conditions under construction, with the wires of the `wanted` sums.
    pub fn lower<'a>(
        &self,
        conditions: impl IntoIterator<Item = Lit>,
        wanted: impl IntoIterator<Item = &'a Expr>,
    ) -> Result<Lowering<'_>, Failure> {
        let wires = wanted.into_iter().flat_map(Expr::terms).map(|&(_, wire)| wire);
        self.circuit.lower(conditions.into_iter().chain(self.definitions.iter().copied()), wires)
    }

    pub fn model(
        &self,
        conditions: impl IntoIterator<Item = Lit>,
        objective: Option<&(Sense, Expr)>,
    ) -> Result<Model, Failure> {
        let lowering = self.lower(conditions, objective.map(|(_, sum)| sum))?;
        let objective = objective.map(|(sense, sum)| (*sense, lowering.sum(sum)));
        let mut model = lowering.into_model();
        if let Some((sense, sum)) = objective {
            model.optimize(sense, sum);
        }
        Ok(model)
    }
}

impl<'a> Expander<'a> {
    fn compile(mut self, settings: &[Option<Output>], mut unknowns: Unknowns) -> Tried<Compiled> {
        let (tree, mut conditions) = (self.tree, Vec::new());
        let mut needs_witness = tree.names_witness();
        for clause in &tree.clauses {
            match clause {
                Clause::Param { slot, default, span } => {
                    let value = match (&settings[*slot], default) {
                        (None, Some(default)) => self.constant(&default.node)?,
                        (setting, _) => setting.as_ref().map(Datum::of).unwrap_or_default(),
                    };
                    // A lone number is a size or a limit, and no clue.
                    let member = if value.depth() > 0 {
                        self.algebra.meter.traced(&tree.names[*slot], value)
                    } else {
                        Ok(value.into())
                    };
                    self.slots[*slot] = self.at(span, member)?;
                }
                Clause::Let(pattern, value) => {
                    self.member(&value.node).and_then(|member| self.bind(pattern, member))?
                }
                Clause::From(line) => {
                    let holds = self.declare(line, &mut unknowns)?;
                    needs_witness |= line.is_existential && holds != self.algebra.always();
                    conditions.push(Condition::new(&line.span, holds));
                }
                Clause::Where { condition, is_implied, span } => {
                    self.split(&condition.node, None, &mut |holds, reads| {
                        conditions.push(Condition { is_implied: *is_implied, reads, ..Condition::new(span, holds) });
                    })?
                }
            }
            self.algebra.meter.forget(0);
        }
        let mut result = |this: &mut Self, node: &'a Node, sort: Option<Sort>| {
            let item = if let Some(sort) = sort { this.sorted(node, sort)? } else { this.item(node)? };
            // Flattening it pays for the longest that it can be.
            let defined = this.algebra.leaves(&item).and_then(|_| this.algebra.defined(&item));
            conditions.push(Condition::new(&node.span, this.at(&node.span, defined)?));
            Tried::Ok(item)
        };
        let objective = tree
            .objective
            .as_ref()
            .map(|(sense, value)| Tried::Ok((*sense, result(&mut self, &value.node, Some(Sort::Number))?)));
        let objective = objective.transpose()?;
        let labelled = tree.labelled().map(|shown| result(&mut self, &shown.value.node, None)).collect::<Tried<_>>()?;
        let keys = tree
            .order
            .iter()
            .flatten()
            .map(|key| result(&mut self, &key.node, Some(Sort::Number)))
            .collect::<Tried<Vec<_>>>()?;
        let mut sum = |number: &Item| self.algebra.scalar(number, Sort::Number).map(|number| number.sum);
        let objective = objective.map(|(sense, number)| sum(&number).map(|sum| (sense, sum))).transpose()?;
        let order = keys.iter().chain(&unknowns.ranks).map(sum).collect::<Tried<_>>()?;
        conditions.retain(|condition| condition.holds != self.algebra.always());

        Ok(Compiled {
            algebra: self.algebra,
            conditions,
            objective,
            labelled,
            order,
            witness: unknowns.witness,
            needs_witness,
            arrays: unknowns.arrays,
        })
    }

    fn constant(&mut self, node: &'a Node) -> Tried<Item> {
        let value = self.item(node)?;
        let checked = match self.algebra.is_constant(&value) {
            Ok(false) => Err(InputError::new("a param cannot depend on an unknown").help("use `let`").into()),
            checked => checked.map(|_| value),
        };
        self.at(&node.span, checked)
    }

    /// Hands over a condition with the cells that it read. If those are traced, it goes in its smallest parts.
    fn split(&mut self, node: &'a Node, presence: Presence, take: &mut dyn FnMut(Lit, Vec<Cell>)) -> Tried<()> {
        let mark = self.algebra.meter.mark();
        match &node.kind {
            Kind::Gather(Collector::All, items) if self.algebra.meter.is_tracing && !items.loops.is_empty() => {
                self.turns(&items.loops, presence, true, &mut |this, presence| {
                    this.split(&items.values[0], presence, take)
                })?;
            }
            // A part may be faulty where another is false, so the whole is tried first.
            Kind::Connect(Connective::And, parts) if self.algebra.meter.is_tracing && self.item(node)?.is_open() => {
                self.algebra.meter.forget(mark);
                parts.iter().try_for_each(|part| self.split(part, presence, take))?;
            }
            _ => {
                let holds = if self.algebra.meter.is_tracing { self.all_hold(node)? } else { self.holds(node)? };
                take(!self.algebra.given(presence, !holds), self.algebra.meter.cells_read(0));
            }
        }
        self.algebra.meter.forget(mark);
        Ok(())
    }

    /// Whether a condition holds, or all of a list of them.
    fn all_hold(&mut self, node: &'a Node) -> Tried<Lit> {
        let (leaves, mut faults) = (self.item(node).and_then(|item| self.algebra.leaves(&item))?, Vec::new());
        for (presence, leaf) in leaves {
            let holds = self.algebra.holds(&leaf.datum)?;
            faults.push(self.algebra.given(presence, !holds));
        }
        Ok(!self.algebra.circuit.any(faults))
    }
}

impl Condition {
    fn new(span: &Span, holds: Lit) -> Self {
        Self { span: span.clone(), holds, is_implied: false, reads: Vec::new() }
    }
}
