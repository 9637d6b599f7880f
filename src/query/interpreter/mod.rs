//! The checker: it runs the syntax tree on one answer, and knows nothing of circuits or models.
//!
//! It takes only queries that the compiler has accepted, so their sorts fit.

mod compare;
mod evaluate;
mod explain;
mod gather;
mod globals;

use std::slice::Iter;
use std::sync::{Arc, OnceLock};

use itertools::Itertools;

use self::evaluate::{Datum, Evaluator, Member, number};
use super::Output;
use super::limits::MAX_STEPS;
use super::lists::keys_of;
use super::meter::Meter;
use super::quote::{cite, excerpt};
use super::syntax::{Argument, Clause, Declaration, Reach, Tree, Unknown};
use crate::puzzle::Fault;
use crate::search::Value;

/// Steps are counted otherwise here than in the compiler. These suffice for whatever that accepts.
const STEPS: u64 = 16 * MAX_STEPS;

pub struct Interpreter {
    pub tree: Arc<Tree>,
    /// For the slot of each param that is set from outside, its value.
    pub settings: Vec<Option<Output>>,
    /// The slots, with those that are the same for every answer worked out.
    constants: OnceLock<Vec<Member>>,
}

/// Values for the unknowns, each array row by row. Truth values are 0 and 1, and what is neither that nor a number
/// is given by its place, from 1, among the values of its line.
#[derive(Clone, Copy)]
pub struct Assignment<'a> {
    pub answer: &'a [Value],
    /// For the `exists` lines. Without it, the clauses that name them are left out.
    pub witness: Option<&'a [Value]>,
}

/// A run through the clauses.
pub struct Run<'a> {
    evaluator: Evaluator<'a>,
    /// Where the value of each unknown lies among those of its line, if the query has an order.
    ranks: Vec<Value>,
}

/// The values that a line allows.
enum Allowed {
    Between(Value, Value),
    /// Numbers or truth values, by the value that an assignment has for them and then by their place.
    Among(Vec<(Value, usize, Datum)>),
}

impl Interpreter {
    pub fn new(tree: Arc<Tree>, settings: Vec<Option<Output>>) -> Self {
        Self { tree, settings, constants: OnceLock::new() }
    }

    /// Whether the values are a solution.
    pub fn check(&self, values: Assignment) -> Result<(), Fault> {
        // Only a second run traces the cells, so that accepting an answer stays quick.
        if self.accepts(values) { Ok(()) } else { self.run(values, true, true).map(drop) }
    }

    pub fn accepts(&self, values: Assignment) -> bool {
        self.run(values, true, false).is_ok()
    }

    /// The names with their values, whether or not the conditions hold. It fails on values outside their ranges.
    pub fn assign(&self, values: Assignment) -> Result<Run<'_>, Fault> {
        self.run(values, false, false)
    }

    /// The names that depend on no unknown.
    pub fn constants(&self) -> Run<'_> {
        let work_out = || {
            let mut evaluator = self.evaluator(vec![Datum::Undefined.into(); self.tree.names.len()]);
            self.tree
                .clauses
                .iter()
                .for_each(|clause| self.define(clause, |reach| reach == Reach::Constants, &mut evaluator));
            evaluator.slots
        };
        Run { evaluator: self.evaluator(self.constants.get_or_init(work_out).clone()), ranks: Vec::new() }
    }

    fn evaluator(&self, slots: Vec<Member>) -> Evaluator<'_> {
        Evaluator { tree: &self.tree, slots, meter: Meter::new(STEPS, false), depth: 0 }
    }

    /// Gives a param or the names of a `let` their values, if it is one that is due.
    fn define(&self, clause: &Clause, is_due: impl Fn(Reach) -> bool, evaluator: &mut Evaluator) {
        match clause {
            Clause::Param { slot, default, .. }
                if is_due(default.as_ref().map_or(Reach::Constants, |value| value.reach)) =>
            {
                let value = self.settings[*slot].as_ref().map(Datum::of);
                let value = value.or_else(|| default.as_ref().map(|default| evaluator.evaluate(&default.node)));
                evaluator.slots[*slot] = value.unwrap_or_default().into();
            }
            Clause::Let(pattern, value) if is_due(value.reach) => {
                let member = evaluator.member(&value.node);
                evaluator.bind(pattern, member);
            }
            _ => {}
        }
    }

    fn run(&self, values: Assignment, checks: bool, is_tracing: bool) -> Result<Run<'_>, Fault> {
        let (mut run, tree) = (self.constants(), &*self.tree);
        run.evaluator.meter.is_tracing = is_tracing;
        let (mut answer, mut witness) = (values.answer.iter(), values.witness.map(<[_]>::iter));
        let is_known = |reach| reach != Reach::Witness || values.witness.is_some();
        for clause in &tree.clauses {
            match (clause, &mut witness) {
                (Clause::From(line), Some(witness)) if line.is_existential => run.declare(line, witness)?,
                (Clause::From(line), _) if line.is_existential => {}
                (Clause::From(line), _) if !is_known(line.reach) => return Ok(run),
                (Clause::From(line), _) => run.declare(line, &mut answer)?,
                (Clause::Where { condition, is_implied: false, .. }, _) if checks && is_known(condition.reach) => {
                    if !run.evaluator.truth(&condition.node) {
                        return Err(if is_tracing {
                            run.evaluator.explain(&condition.node)
                        } else {
                            Fault(String::new())
                        });
                    }
                }
                _ => self.define(clause, |reach| reach != Reach::Constants && is_known(reach), &mut run.evaluator),
            }
        }
        if answer.len() > 0 {
            return Err(Fault(format!(
                "the query has {} unknowns, not {}",
                values.answer.len() - answer.len(),
                values.answer.len()
            )));
        }
        for Argument { node, .. } in tree.results().filter(|value| checks && is_known(value.reach)) {
            let value = run.evaluator.evaluate(node);
            if !run.evaluator.is_defined(&value) {
                return Err(Fault(cite(
                    &tree.source,
                    &node.span,
                    &format!("`{}` is undefined", excerpt(&tree.source, &node.span)),
                )));
            }
        }
        if run.evaluator.meter.is_spent() { Err(Fault("the query is too long to check".into())) } else { Ok(run) }
    }
}

impl Run<'_> {
    pub fn output(&mut self, value: &Argument) -> Output {
        let datum = self.evaluator.evaluate(&value.node);
        datum.constant("", &mut self.evaluator.meter).unwrap_or(Output::Undefined)
    }

    /// What the query's order compares.
    pub fn rank(mut self) -> Vec<Value> {
        let keys = self.evaluator.tree.order.iter().flatten().map(|key| self.evaluator.number(&key.node).unwrap_or(0));
        keys.chain(self.ranks).collect()
    }

    /// Takes values for the unknowns of a line.
    fn declare(&mut self, line: &Declaration, values: &mut Iter<Value>) -> Result<(), Fault> {
        let allowed = (!line.varies()).then(|| self.allowed(line));
        for unknown in &line.unknowns {
            let array = self.array(line, unknown, 0, allowed.as_ref(), values)?;
            let traced = self.evaluator.meter.traced(&self.evaluator.tree.names[unknown.slot], array);
            self.evaluator.slots[unknown.slot] = traced.map_err(|error| Fault(error.message().into()))?;
        }
        Ok(())
    }

    fn array(
        &mut self,
        line: &Declaration,
        unknown: &Unknown,
        level: usize,
        allowed: Option<&Allowed>,
        values: &mut Iter<Value>,
    ) -> Result<Datum, Fault> {
        let Some((name, node)) = unknown.indices.get(level) else {
            let value =
                *values.next().ok_or_else(|| Fault("the query has more unknowns than there are values".into()))?;
            let own = allowed.is_none().then(|| self.allowed(line));
            return allowed.or(own.as_ref()).and_then(|allowed| self.admit(line, allowed, value)).ok_or_else(|| {
                let tree = self.evaluator.tree;
                let (name, domain) = (&tree.names[unknown.slot], excerpt(&tree.source, &line.domain.span));
                let verb = if unknown.indices.is_empty() { "is" } else { "holds" };
                Fault(cite(&tree.source, &unknown.span, &format!("{name} {verb} {value}, which is not in `{domain}`")))
            });
        };
        let range = self.evaluator.evaluate(node);
        let (keys, length) =
            keys_of(&range, &mut self.evaluator.meter).map_err(|error| Fault(error.message().into()))?;
        let mut members = Vec::with_capacity(values.len().min(length as usize));
        for place in 0..length as usize {
            if let Some(slot) = name {
                self.evaluator.slots[*slot] = Datum::of(&keys.nth(place)).into();
            }
            members.push(Member::from(self.array(line, unknown, level + 1, allowed, values)?));
        }
        Ok(Datum::keyed(keys, members))
    }

    fn allowed(&mut self, line: &Declaration) -> Allowed {
        let written = self.evaluator.evaluate(&line.domain);
        if let Datum::Range(first, last) = written {
            return Allowed::Between(first, last);
        }
        let choices =
            written.choices(&mut self.evaluator.meter).unwrap_or_default().into_iter().map(|member| member.datum);
        let choices =
            choices.filter(|choice| !matches!(choice, Datum::Undefined)).unique_by(Datum::output).collect_vec();
        let are_numbers = choices.iter().all(|choice| number(choice).is_some());
        let are_truths = choices.iter().all(|choice| matches!(choice, Datum::Truth(_)));
        let spelled = choices.into_iter().enumerate().map(|(place, choice)| match choice {
            Datum::Number(number) if are_numbers => (number, place, choice),
            Datum::Truth(truth) if are_truths => (truth.into(), place, choice),
            _ => (place as Value + 1, place, choice),
        });
        Allowed::Among(spelled.sorted_by_key(|&(value, ..)| value).collect())
    }

    fn admit(&mut self, line: &Declaration, allowed: &Allowed, value: Value) -> Option<Datum> {
        let (rank, datum) = match allowed {
            Allowed::Between(first, last) => {
                (*first..=*last).contains(&value).then_some((value, Datum::Number(value)))?
            }
            Allowed::Among(all) => {
                let (_, place, datum) = &all[all.binary_search_by_key(&value, |&(value, ..)| value).ok()?];
                (if number(datum) == Some(value) { *place as Value + 1 } else { value }, datum.clone())
            }
        };
        if self.evaluator.tree.order.is_some() && !line.is_existential {
            self.ranks.push(rank);
        }
        Some(datum)
    }
}
