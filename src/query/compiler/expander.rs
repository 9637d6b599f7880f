//! Writing out the syntax tree, and putting each fault at its place.

use std::sync::Arc;

use itertools::Itertools;
use smallvec::SmallVec;

use super::algebra::Algebra;
use super::arithmetic::{Total, exact};
use super::symbol::{Item, Sort, Symbol};
use crate::model::{Lit, Value};
use crate::puzzle::InputError;
use crate::query::builtin::{Builtin, Collector};
use crate::query::datum::{Datum, Member, Tried, fail};
use crate::query::limits::{MAX_CALL_DEPTH, MAX_NESTING};
use crate::query::lists;
use crate::query::syntax::{Comparison, Connective, Factor, Kind, Node, Pattern, Span, Tree};

pub struct Expander<'a> {
    pub tree: &'a Tree,
    pub algebra: Algebra,
    /// What each name stands for, from its declaration on.
    pub slots: Vec<Member<Symbol>>,
    /// The outermost loop now running, which is to blame if the query grows too large.
    pub outer_loop: Option<&'a Span>,
    depth: usize,
}

impl<'a> Expander<'a> {
    pub fn new(tree: &'a Tree, algebra: Algebra) -> Self {
        Self { tree, algebra, slots: vec![Datum::Undefined.into(); tree.names.len()], outer_loop: None, depth: 0 }
    }

    /// Gives an error this place, unless it has one.
    #[inline]
    pub fn at<T>(&self, span: &Span, result: Tried<T>) -> Tried<T> {
        result.map_err(|error| self.locate(span, error))
    }

    #[cold]
    fn locate(&self, span: &Span, mut error: Box<InputError>) -> Box<InputError> {
        if !error.has_place() {
            let span = self.outer_loop.filter(|_| self.algebra.meter.is_spent()).unwrap_or(span);
            *error = error.at(&self.tree.source, span.clone());
        }
        error
    }

    #[inline]
    pub fn item(&mut self, node: &'a Node) -> Tried<Item> {
        if let Kind::Name(slot) = node.kind {
            return Ok(self.algebra.meter.read(&self.slots[slot]).clone());
        }
        self.depth += 1;
        let item = self.expand(node);
        self.depth -= 1;
        self.at(&node.span, item)
    }

    /// An item, with the cell that it comes from.
    #[inline]
    pub fn member(&mut self, node: &'a Node) -> Tried<Member<Symbol>> {
        let mark = self.algebra.meter.mark();
        self.item(node).map(|item| self.algebra.meter.member(mark, item))
    }

    #[inline]
    pub fn sorted(&mut self, node: &'a Node, sort: Sort) -> Tried<Item> {
        let item = self.item(node)?;
        self.at(&node.span, item.expect(sort)).map(|()| item)
    }

    pub fn holds(&mut self, node: &'a Node) -> Tried<Lit> {
        self.sorted(node, Sort::Truth).and_then(|truth| self.algebra.holds(&truth))
    }

    fn expand(&mut self, node: &'a Node) -> Tried<Item> {
        self.algebra.spend(2)?;
        match &node.kind {
            Kind::Number(number) => exact(number.abs()).map(|()| Datum::Number(*number)),
            Kind::Truth(truth) => Ok(Datum::Truth(*truth)),
            Kind::Text(text) => Ok(Datum::Text(text.clone())),
            Kind::Name(_) => self.item(node),
            Kind::Index(list, subscripts) => self.index(list, subscripts),
            Kind::Terms(terms) => self.terms(terms),
            Kind::Factors(first, rest) => self.factors(first, rest),
            Kind::Range(ends) => self.range(ends, false),
            Kind::Run(ends) => self.range(ends, true),
            Kind::Compare(comparison, sides) => self.compare(Some(*comparison), sides),
            Kind::In(sides) => self.compare(None, sides),
            Kind::Not(operand) => self.item(operand).and_then(|item| self.not(&item, &operand.span)),
            Kind::Connect(Connective::Xor, parts) => self.xor(parts),
            Kind::Connect(connective, parts) => self.connect(parts, *connective == Connective::Or),
            Kind::If(parts) => self.branch(parts),
            Kind::Gather(collector, items) => self.gather(*collector, items, &node.span).and_then(shallow),
            Kind::Apply(builtin, arguments) => self.apply(*builtin, arguments).and_then(shallow),
            Kind::Call(function, arguments) => self.call(*function, arguments),
        }
    }

    /// Gives the names of a pattern their values.
    #[inline]
    pub fn bind(&mut self, pattern: &Pattern, member: Member<Symbol>) -> Tried<()> {
        match pattern {
            Pattern::Name(slot) => self.slots[*slot] = member,
            Pattern::Tuple(parts, span) => self.unpack(parts, &member).map_err(|error| self.locate(span, error))?,
        }
        Ok(())
    }

    fn unpack(&mut self, parts: &[Pattern], whole: &Member<Symbol>) -> Tried<()> {
        let list = whole.datum.members(&mut self.algebra.meter)?;
        if list.members.len() != parts.len() {
            return fail(format!("this unpacks {} values, and is given {}", parts.len(), list.members.len()));
        }
        for (part, member) in parts.iter().zip(&list.members) {
            self.bind(part, Member { datum: member.datum.clone(), origin: member.origin.or(whole.origin) })?;
        }
        self.algebra.spend(parts.len() as u64)
    }

    fn call(&mut self, function: usize, arguments: &'a [Node]) -> Tried<Item> {
        if self.depth > MAX_CALL_DEPTH {
            let error = InputError::new(format!("calls are nested deeper than the limit of {MAX_CALL_DEPTH} levels"));
            return Err(error.help("a function that calls itself must stop on a constant condition").into());
        }
        let function = &self.tree.functions[function];
        let arguments: SmallVec<[_; 4]> = arguments.iter().map(|argument| self.member(argument)).try_collect()?;
        let saved = self.slots[function.saved.clone()].to_vec();
        self.algebra.spend((arguments.len() + saved.len()) as u64)?;
        let bound = function.parameters.iter().zip(arguments).try_for_each(|(name, value)| self.bind(name, value));
        let result = bound.and_then(|()| self.item(&function.body));
        self.slots[function.saved.clone()].clone_from_slice(&saved);
        result
    }

    fn apply(&mut self, builtin: Builtin, arguments: &'a [Node]) -> Tried<Item> {
        let arguments: SmallVec<[_; 4]> = arguments.iter().map(|argument| self.item(argument)).try_collect()?;
        let (algebra, first) = (&mut self.algebra, &arguments[0]);
        if !matches!(builtin, Builtin::Shape(_) | Builtin::Len) {
            arguments.iter().for_each(|argument| algebra.meter.read_all(argument));
        }
        match builtin {
            Builtin::Abs => algebra.abs(first),
            Builtin::Pow => algebra.pow(first, &arguments[1]),
            Builtin::Len => algebra.len(first),
            Builtin::Int => algebra.int(first),
            Builtin::Place => match algebra.place(first, &arguments[1])? {
                Datum::Undefined => fail("the value is not in the list"),
                place => Ok(place),
            },
            Builtin::Areas => algebra.areas(first),
            Builtin::Global(global) => algebra.global(global, &arguments).map(Item::from),
            Builtin::Shape(shape) => lists::apply(shape, &arguments, &mut algebra.meter),
        }
    }

    fn terms(&mut self, terms: &'a [(bool, Node)]) -> Tried<Item> {
        let first = self.item(&terms[0].1)?;
        let is_text = matches!(Sort::of(&first), Some(Sort::Text | Sort::Prose));
        if (first.is_list() || is_text) && terms.iter().all(|(is_subtracted, _)| !is_subtracted) {
            return self.concatenate(first, &terms[1..], &terms[0].1);
        }
        let mut total = Total::default();
        self.at(&terms[0].1.span, first.expect(Sort::Number))?;
        self.algebra.add(&mut total, false, &first)?;
        for (is_subtracted, term) in &terms[1..] {
            let term = self.sorted(term, Sort::Number)?;
            self.algebra.add(&mut total, *is_subtracted, &term)?;
        }
        self.algebra.finish(total)
    }

    /// `+` on lists or on texts.
    fn concatenate(&mut self, first: Item, rest: &'a [(bool, Node)], start: &Node) -> Tried<Item> {
        let mut parts = vec![first];
        for (_, node) in rest {
            let part = self.item(node)?;
            let is_text = matches!(Sort::of(&part), Some(Sort::Text | Sort::Prose));
            if parts[0].is_list() && Sort::of(&part) == Some(Sort::Number) {
                self.at(&start.span, parts[0].expect(Sort::Number))?;
            } else if !parts[0].is_list() && !is_text {
                let error = part.mismatch("text to add to text").help("`text(…)` makes text, and `int(…)` a number");
                return self.at(&node.span, Err(error.into()));
            }
            parts.push(part);
        }
        if parts[0].is_list() {
            return lists::concatenated(&parts, &mut self.algebra.meter);
        }
        self.algebra.collect(Collector::Text, parts.into_iter().map(|part| (None, part.into())).collect())
    }

    fn factors(&mut self, first: &'a Node, rest: &'a [(Factor, Node)]) -> Tried<Item> {
        let mut left = self.sorted(first, Sort::Number)?;
        for (factor, node) in rest {
            let right = self.sorted(node, Sort::Number)?;
            if *factor != Factor::Times && matches!(right, Datum::Number(0)) {
                return self
                    .at(&node.span, Err(InputError::new("this divisor is 0").help("skip that case with `if`").into()));
            }
            let result = self.algebra.spend(1).and_then(|()| self.algebra.factor(*factor, &left, &right));
            left = self.at(&(first.span.start..node.span.end), result)?;
        }
        Ok(left)
    }

    fn range(&mut self, [first, second]: &'a [Node; 2], is_count: bool) -> Tried<Item> {
        let (first, mut last) = (self.sorted(first, Sort::Number)?, self.sorted(second, Sort::Number)?);
        if is_count {
            if let Datum::Number(count @ Value::MIN..0) = last {
                let error = InputError::new(format!("the count of `Enumerable.Range` is {count}, for which C# throws"));
                return self
                    .at(&second.span, Err(error.help("its second value is how many there are, not the last").into()));
            }
            let mut total = Total::default();
            [&first, &last, &Datum::Number(-1)]
                .into_iter()
                .try_for_each(|term| self.algebra.add(&mut total, false, term))?;
            last = self.algebra.finish(total)?;
        }
        if let (Datum::Number(first), Datum::Number(last)) = (&first, &last) {
            return Ok(Datum::Range(*first, *last));
        }
        let ends = [self.algebra.scalar(&first, Sort::Number)?, self.algebra.scalar(&last, Sort::Number)?];
        Ok(Datum::Open(Symbol::Range(Arc::new(ends))))
    }

    /// A comparison, or else `in`.
    fn compare(&mut self, comparison: Option<Comparison>, [left, right]: &'a [Node; 2]) -> Tried<Item> {
        let (first, second) = (self.item(left)?, self.item(right)?);
        self.algebra.meter.read_all(&first);
        self.algebra.meter.read_all(&second);
        let Some(comparison) = comparison else { return self.algebra.contains(&second, &first) };
        let result = self.algebra.compare(comparison, &first, &second);
        // Where one side is a number, the other is to blame.
        self.at(if Sort::of(&second) == Some(Sort::Number) { &left.span } else { &right.span }, result)
    }

    fn not(&mut self, item: &Item, span: &Span) -> Tried<Item> {
        self.algebra.spend(1)?;
        match item {
            Datum::Truth(truth) => Ok(Datum::Truth(!truth)),
            Datum::List(list) => list.map(|member| self.not(member, span)),
            _ => self.algebra.holds(item).map(|holds| Item::from(!holds)).map_err(|error| self.locate(span, error)),
        }
    }

    /// One of the conditions that a connective joins.
    fn part(&mut self, parts: &'a [Node], place: usize) -> Tried<Item> {
        let item = self.item(&parts[place])?;
        let sign = || self.tree.source.text().get(parts[0].span.end..parts[1].span.start).unwrap_or_default().trim();
        let checked = item.expect(Sort::Truth).map_err(|error| match sign() {
            "^" => error.help("`^` is `xor`, and has no bitwise meaning here; a power is `pow(x, 2)`").into(),
            "&" | "|" => error.help("C#'s bitwise `&` and `|` have no meaning here; the last bit is `x % 2`").into(),
            _ => error,
        });
        self.at(&parts[place].span, checked).map(|()| item)
    }

    /// `or`, or else `and`. A constant that settles it makes the other parts of no account, even their faults.
    fn connect(&mut self, parts: &'a [Node], is_or: bool) -> Tried<Item> {
        let (mut lits, mut fault) = (Vec::new(), None);
        for place in 0..parts.len() {
            match self.part(parts, place) {
                Ok(Datum::Truth(truth)) if truth == is_or => {
                    return self.algebra.spend(0).map(|()| Datum::Truth(truth));
                }
                Ok(Datum::Truth(_)) => {}
                Ok(open) => lits.push(self.algebra.holds(&open)?),
                Err(error) if self.algebra.meter.is_spent() || self.depth > MAX_CALL_DEPTH => return Err(error),
                Err(error) => fault = fault.or(Some(error)),
            }
        }
        match fault {
            Some(error) => Err(error),
            None if lits.is_empty() => Ok(Datum::Truth(!is_or)),
            None => Ok(if is_or { self.algebra.circuit.any(lits) } else { self.algebra.circuit.all(lits) }.into()),
        }
    }

    fn xor(&mut self, parts: &'a [Node]) -> Tried<Item> {
        let parts: Vec<_> = (0..parts.len()).map(|place| self.part(parts, place)).try_collect()?;
        let mut is_odd = !self.algebra.always();
        for part in &parts {
            let holds = self.algebra.holds(part)?;
            is_odd = self.algebra.circuit.choose_truth(is_odd, !holds, holds);
        }
        self.algebra.verdict(is_odd, &parts)
    }

    fn branch(&mut self, [condition, then, otherwise]: &'a [Node; 3]) -> Tried<Item> {
        match self.sorted(condition, Sort::Truth)? {
            Datum::Truth(truth) => self.item(if truth { then } else { otherwise }),
            open => {
                let (condition, options) = (self.algebra.holds(&open)?, [self.item(then)?, self.item(otherwise)?]);
                self.algebra.choose(condition, options)
            }
        }
    }
}

/// Every walk of a list recurses as deep as it is.
fn shallow(item: Item) -> Tried<Item> {
    if item.depth() <= MAX_NESTING {
        Ok(item)
    } else {
        fail(format!("this list is nested deeper than the limit of {MAX_NESTING} levels"))
    }
}
