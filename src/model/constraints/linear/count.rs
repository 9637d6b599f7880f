//! For the counter, a sum keeps its slack: how far the unread terms may rise above their least.

use num_integer::Integer;

use super::{Linear, Relation};
use crate::model::counting::{Coding, Countable, Reader, Reading, State, bits_for};
use crate::model::{AllDifferent, Domain, IntVar, Lit, Value, Wide};

/// Up to this many values, `x != y` keeps a bit for each, which lets the counter see that they are interchangeable.
const FEW_VALUES: Value = 32;
/// No slack is this large.
const NEVER: State = 1 << 64;

impl Countable for Linear {
    fn reader(&self, reading: &Reading) -> Option<Box<dyn Reader>> {
        if let (&[(1, a), (-1, b)], Relation::NotEqual, None) = (self.sum.terms(), self.relation, self.guard)
            && self.sum.constant() == 0
            && reading.domain(a).max().max(reading.domain(b).max())
                - reading.domain(a).min().min(reading.domain(b).min())
                < FEW_VALUES
        {
            return AllDifferent(vec![a.into(), b.into()]).reader(reading);
        }
        Some(Box::new(Slack::new(self, reading)))
    }

    /// The largest coefficients go first, since few sums can be made of them.
    fn ties(&self, _: &[Domain]) -> Option<Vec<Vec<IntVar>>> {
        let mut terms = self.sum.terms().to_vec();
        terms.sort_by_key(|&(factor, _)| -factor.abs());
        Some(vec![terms.into_iter().map(|(_, var)| var).chain(self.guard.map(|guard| guard.var)).collect()])
    }

    fn is_entailed(&self, domains: &[Domain]) -> bool {
        let spans = self.sum.terms().iter().map(|&(factor, var)| domains[var.index()].span(factor.into()));
        let constant = Wide::from(self.sum.constant());
        let (least, most) = spans.fold((constant, constant), |sum, span| (sum.0 + span.0, sum.1 + span.1));
        let compares = match self.relation {
            Relation::Equal => least == 0 && most == 0,
            Relation::NotEqual => least > 0 || most < 0,
            Relation::AtMost => most <= 0,
        };
        compares || self.guard.is_some_and(|guard| (!guard).is_certain(&domains[guard.var.index()]))
    }
}

struct Slack {
    terms: Vec<Term>,
    relation: Relation,
    guard: Option<(usize, Lit)>,
    start: Option<State>,
    /// The state in which it holds whatever follows, above any slack. The next is that in which only the guard can
    /// help.
    settled: State,
    bits: u32,
}

#[derive(Clone, Copy, Default)]
struct Term {
    factor: Value,
    /// The value at which the term is least.
    base: Value,
    /// How far the later terms can rise, and a number that divides all their rises.
    later: Value,
    stride: Value,
    breadth: f64,
}

impl Slack {
    fn new(linear: &Linear, reading: &Reading) -> Self {
        let (mut terms, mut slack) = (vec![Term::default(); reading.len()], -linear.sum.constant());
        for &(factor, var) in linear.sum.terms() {
            let base = if factor > 0 { reading.domain(var).min() } else { reading.domain(var).max() };
            slack -= factor * base;
            if let Some(place) = reading.place(var) {
                terms[place] = Term { factor, base, ..Term::default() };
            }
        }
        let rise = |term: &Term, var| term.factor.abs() * (reading.domain(var).max() - reading.domain(var).min());
        let (mut later, mut stride) = (0, 0);
        for (term, &var) in terms.iter_mut().zip(reading.vars()).rev() {
            (term.later, term.stride) = (later, stride);
            (later, stride) = (later + rise(term, var), stride.gcd(&term.factor));
        }
        let (mut earlier_stride, mut combinations) = (0, 0.0);
        for (term, &var) in terms.iter_mut().zip(reading.vars()) {
            earlier_stride = term.factor.gcd(&earlier_stride);
            combinations += (reading.domain(var).size() as f64).log2();
            let spread = slack.min(term.later) - (slack - (later - term.later)).max(0);
            term.breadth =
                ((spread.max(0) / earlier_stride.max(term.stride).max(1) + 1) as f64).log2().min(combinations);
        }
        let guard = linear.guard.and_then(|guard| Some((reading.place(guard.var)?, guard)));
        let is_waived = linear.guard.is_some_and(|guard| reading.truth(guard) == Some(false));
        let may_settle = guard.is_some() || is_waived || linear.relation == Relation::NotEqual;
        let most = slack.clamp(0, later) as State;
        let (settled, bits) = if may_settle { (most + 1, bits_for(most + 2)) } else { (NEVER, bits_for(most)) };
        let mut reader = Self { terms, relation: linear.relation, guard, start: None, settled, bits };
        let start = reader.state(slack, later, stride).or(guard.map(|_| settled + 1));
        reader.start = if is_waived { Some(settled) } else { start };
        reader
    }

    /// The state for a slack, or `None` if the comparison must fail.
    #[inline]
    fn state(&self, slack: Value, later: Value, stride: Value) -> Option<State> {
        let is_reachable = || (0..=later).contains(&slack) && (stride <= 1 || slack % stride == 0);
        match self.relation {
            Relation::AtMost => (slack >= 0).then_some(slack.min(later) as State),
            Relation::Equal => is_reachable().then_some(slack as State),
            Relation::NotEqual if !is_reachable() => Some(self.settled),
            Relation::NotEqual => (later > 0).then_some(slack as State),
        }
    }
}

impl Reader for Slack {
    fn start(&self) -> Option<State> {
        self.start
    }

    fn bits(&self) -> u32 {
        self.bits
    }

    fn read(&self, place: usize, state: State, value: Value) -> Option<State> {
        let Term { factor, base, later, stride, .. } = self.terms[place];
        let next = || self.state(state as Value - factor * (value - base), later, stride);
        match self.guard {
            _ if state == self.settled => Some(state),
            None => next(),
            Some((at, guard)) if at == place && !guard.admits(value) => Some(self.settled),
            Some((at, _)) => (state < self.settled).then(next).flatten().or((at > place).then_some(self.settled + 1)),
        }
    }

    fn range(&self, place: usize, state: State) -> (Value, Value) {
        let (Term { factor, base, later, .. }, slack) = (self.terms[place], state as Value);
        let is_binding = state < self.settled && self.guard.is_none_or(|(at, _)| at < place) && factor != 0;
        let least = match self.relation {
            Relation::Equal if is_binding => Integer::div_ceil(&(slack - later).max(0), &factor.abs()),
            Relation::AtMost if is_binding => 0,
            _ => return (Value::MIN, Value::MAX),
        };
        let most = slack / factor.abs();
        if factor > 0 { (base + least, base + most) } else { (base - most, base - least) }
    }

    fn breadth(&self, place: usize) -> f64 {
        self.terms[place].breadth + if self.guard.is_some() { 1.0 } else { 0.0 }
    }

    fn part(&self, place: usize) -> Option<(Coding, Value)> {
        (self.settled == NEVER).then_some((Coding::Slack(self.relation), self.terms[place].factor))
    }
}
