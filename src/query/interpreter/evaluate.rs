//! The value of an expression for one answer. Whatever has no value is undefined, so nothing here fails.

use std::convert::Infallible;
use std::sync::Arc;

use itertools::Itertools;
use smallvec::SmallVec;

use super::globals;
use crate::query::builtin::Builtin;
use crate::query::datum::{self, List};
use crate::query::limits::MAX_CALL_DEPTH;
use crate::query::lists;
use crate::query::meter::Meter;
use crate::query::syntax::{Connective, Factor, Kind, Node, Pattern, Subscript, Tree};
use crate::search::Value;

pub type Datum = datum::Datum<Infallible>;
pub type Member = datum::Member<Infallible>;

/// One run through a query.
pub struct Evaluator<'a> {
    pub tree: &'a Tree,
    pub slots: Vec<Member>,
    pub meter: Meter,
    pub depth: usize,
}

impl Evaluator<'_> {
    /// Most operands are numbers and names, which then cost no call.
    #[inline]
    pub fn evaluate(&mut self, node: &Node) -> Datum {
        match node.kind {
            Kind::Number(number) => Datum::Number(number),
            Kind::Name(slot) => self.meter.read(&self.slots[slot]).clone(),
            _ => {
                self.depth += 1;
                let datum = self.compute(node);
                self.depth -= 1;
                datum.unwrap_or_default()
            }
        }
    }

    pub fn member(&mut self, node: &Node) -> Member {
        let (mark, datum) = (self.meter.mark(), self.evaluate(node));
        self.meter.member(mark, datum)
    }

    pub fn truth(&mut self, node: &Node) -> bool {
        is_true(&self.evaluate(node))
    }

    #[inline]
    pub fn number(&mut self, node: &Node) -> Option<Value> {
        number(&self.evaluate(node))
    }

    pub fn members(&mut self, list: &Datum) -> Option<Arc<List<Infallible>>> {
        list.members(&mut self.meter).ok()
    }

    fn compute(&mut self, node: &Node) -> Option<Datum> {
        Some(match &node.kind {
            Kind::Number(_) | Kind::Name(_) => self.evaluate(node),
            Kind::Truth(truth) => Datum::Truth(*truth),
            Kind::Text(text) => Datum::Text(text.clone()),
            Kind::Index(list, subscripts) => {
                let list = self.evaluate(list);
                let keys: SmallVec<[_; 3]> =
                    subscripts.iter().map(|subscript| self.evaluate(&subscript.node)).collect();
                self.follow(&list, &keys, subscripts)?
            }
            Kind::Terms(terms) => self.terms(terms)?,
            Kind::Factors(first, rest) => {
                Datum::Number(rest.iter().try_fold(self.number(first)?, |left, (factor, right)| {
                    let right = self.number(right)?;
                    match factor {
                        Factor::Times => left.checked_mul(right),
                        Factor::Over => left.checked_div(right),
                        Factor::Modulo => left.checked_rem(right),
                    }
                })?)
            }
            Kind::Range(ends) => Datum::Range(self.number(&ends[0])?, self.number(&ends[1])?),
            Kind::Run(ends) => {
                let (first, count) = (self.number(&ends[0])?, self.number(&ends[1])?);
                Datum::Range(first, first.checked_add(count)?.checked_sub(1)?)
            }
            Kind::Compare(comparison, sides) => {
                let (left, right) = (self.evaluate(&sides[0]), self.evaluate(&sides[1]));
                Datum::Truth(self.compare(*comparison, &left, &right))
            }
            Kind::In(sides) => {
                let (wanted, list) = (self.evaluate(&sides[0]), self.evaluate(&sides[1]));
                Datum::Truth(self.contains(&list, &wanted).unwrap_or(false))
            }
            Kind::Not(operand) => {
                let operand = self.evaluate(operand);
                self.each_leaf(&operand, &|leaf| Some(Datum::Truth(!is_true(leaf))))?
            }
            Kind::Connect(connective, parts) => Datum::Truth(match connective {
                Connective::And => parts.iter().all(|part| self.truth(part)),
                Connective::Or => parts.iter().any(|part| self.truth(part)),
                Connective::Xor => parts.iter().fold(false, |is_odd, part| is_odd != self.truth(part)),
            }),
            Kind::If(parts) => {
                let taken = if self.truth(&parts[0]) { &parts[1] } else { &parts[2] };
                self.evaluate(taken)
            }
            Kind::Gather(collector, items) => self.gather(*collector, items)?,
            Kind::Apply(builtin, arguments) => self.apply(*builtin, arguments)?,
            Kind::Call(function, arguments) => {
                let (tree, saved) = (self.tree, self.enter(*function, arguments)?);
                let result = self.evaluate(&tree.functions[*function].body);
                self.slots[tree.functions[*function].saved.clone()].clone_from_slice(&saved);
                result
            }
        })
    }

    /// Binds a function's parameters, and gives the slots to be put back after the call.
    pub fn enter(&mut self, function: usize, arguments: &[Node]) -> Option<Vec<Member>> {
        let function = Some(&self.tree.functions[function]).filter(|_| self.depth <= MAX_CALL_DEPTH)?;
        let arguments: SmallVec<[_; 4]> = arguments.iter().map(|argument| self.member(argument)).collect();
        let saved = self.slots[function.saved.clone()].to_vec();
        self.meter.spend(1 + saved.len() as u64).ok()?;
        function.parameters.iter().zip(arguments).for_each(|(parameter, value)| self.bind(parameter, value));
        Some(saved)
    }

    pub fn bind(&mut self, pattern: &Pattern, whole: Member) {
        match pattern {
            Pattern::Name(slot) => self.slots[*slot] = whole,
            Pattern::Tuple(parts, _) => {
                let list = self.members(&whole.datum);
                for (place, part) in parts.iter().enumerate() {
                    let member = list.as_ref().and_then(|list| list.members.get(place).cloned());
                    self.bind(part, member.unwrap_or_else(|| Datum::Undefined.into()));
                }
            }
        }
    }

    fn follow(&mut self, found: &Datum, keys: &[Datum], subscripts: &[Subscript]) -> Option<Datum> {
        let spelled;
        let list = match (found, keys.first()) {
            (_, None) => return Some(found.clone()),
            (_, Some(&Datum::Range(first, last))) => {
                let (mut slice, together) =
                    (lists::slice(found, first, last, &mut self.meter).ok()?, Subscript::together(subscripts));
                if together > 1 {
                    let inner = |row: &Datum| {
                        Ok(self.follow(row, &keys[1..together], &subscripts[1..together]).unwrap_or_default())
                    };
                    slice = slice.members(&mut Meter::new(u64::MAX, false)).ok()?.map(inner).ok()?;
                }
                return self.follow(&slice, &keys[together..], &subscripts[together..]);
            }
            (Datum::List(list), _) => list,
            _ => {
                spelled = self.members(found)?;
                &spelled
            }
        };
        let Some(place) = list.place(&keys[0]) else {
            // A row that is not there has the length of the others, and only undefined values.
            let blank = self.each_leaf(list.data().next()?, &|_| None)?;
            return self.follow(&blank, &keys[1..], &subscripts[1..]);
        };
        let member = self.meter.read(&list.members[place]);
        self.follow(member, &keys[1..], &subscripts[1..])
    }

    /// The same shape with a function applied to all in it.
    fn each_leaf(&mut self, datum: &Datum, function: &dyn Fn(&Datum) -> Option<Datum>) -> Option<Datum> {
        if !datum.is_list() {
            return function(datum);
        }
        let list = self.members(datum)?;
        self.meter.spend(list.members.len() as u64).ok()?;
        list.map(|member| Ok(self.each_leaf(member, function).unwrap_or_default())).ok()
    }

    fn terms(&mut self, terms: &[(bool, Node)]) -> Option<Datum> {
        let (first, rest) = (self.evaluate(&terms[0].1), &terms[1..]);
        if let Datum::Number(first) = first {
            let add = |total: Value, (is_subtracted, term): &(bool, Node)| {
                if *is_subtracted {
                    total.checked_sub(self.number(term)?)
                } else {
                    total.checked_add(self.number(term)?)
                }
            };
            return rest.iter().try_fold(first, add).map(Datum::Number);
        }
        let parts = [first].into_iter().chain(rest.iter().map(|(_, term)| self.evaluate(term))).collect_vec();
        if parts[0].is_list() { lists::concatenated(&parts, &mut self.meter).ok() } else { self.text(parts.iter()) }
    }

    pub fn text<'a>(&mut self, parts: impl Iterator<Item = &'a Datum>) -> Option<Datum> {
        let mut text = String::new();
        for part in parts {
            self.meter.spend(1 + part.size()).ok().filter(|()| !matches!(part, Datum::Undefined))?;
            text += &part.output()?.to_string();
        }
        Some(Datum::Text(text.into()))
    }

    fn apply(&mut self, builtin: Builtin, arguments: &[Node]) -> Option<Datum> {
        let arguments: SmallVec<[_; 4]> = arguments.iter().map(|argument| self.evaluate(argument)).collect();
        let first = &arguments[0];
        Some(match builtin {
            Builtin::Abs => Datum::Number(number(first)?.checked_abs()?),
            Builtin::Pow => Datum::Number(number(first)?.checked_pow(number(&arguments[1])?.try_into().ok()?)?),
            Builtin::Len if let Datum::Range(..) = first => Datum::Number(first.size().try_into().ok()?),
            Builtin::Len => Datum::Number(self.members(first)?.members.len() as Value),
            Builtin::Int => self.each_leaf(first, &|leaf| match leaf {
                Datum::Truth(truth) => Some(Datum::Number(Value::from(*truth))),
                Datum::Text(text) => lists::number_in(text).map(Datum::Number),
                _ => Some(leaf.clone()),
            })?,
            Builtin::Place => {
                let list = self.members(first)?;
                Datum::Number(self.position(&list.members, &arguments[1])? as Value + 1)
            }
            Builtin::Areas => globals::areas(first, &mut self.meter)?,
            Builtin::Global(global) => Datum::Truth(globals::check(global, &arguments, &mut self.meter).is_ok()),
            Builtin::Shape(shape) => lists::apply(shape, &arguments, &mut self.meter).ok()?,
        })
    }
}

pub fn is_true(datum: &Datum) -> bool {
    matches!(datum, Datum::Truth(true))
}

pub fn number(datum: &Datum) -> Option<Value> {
    if let Datum::Number(number) = *datum { Some(number) } else { None }
}
