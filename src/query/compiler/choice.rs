//! One of several items, where unknowns decide which.

use itertools::Itertools;

use super::algebra::Algebra;
use super::arithmetic::exact;
use super::symbol::{Item, Scalar, Sort, Symbol};
use crate::lower::Circuit;
use crate::model::{Expr, Lit, Value, eq};
use crate::query::datum::{Datum, Tried, fail};

enum Selector {
    /// The first of two options if this holds.
    If(Lit),
    /// The option at this place from 0, which is always in range. The result is undefined unless the literal holds.
    At(Expr, Lit),
}

impl Selector {
    fn number(&self, circuit: &mut Circuit, options: Vec<Expr>) -> Expr {
        match self {
            Self::If(condition) => circuit.choose(*condition, options[0].clone(), options[1].clone()),
            Self::At(place, _) => {
                let first = options[0].constant();
                let counts_up = options.iter().zip(first..).all(|(option, value): (_, Value)| *option == value.into());
                if counts_up { place.clone() + first } else { circuit.element(place.clone(), options) }
            }
        }
    }

    fn truth(&self, circuit: &mut Circuit, options: Vec<Lit>) -> Lit {
        match self {
            Self::If(condition) => circuit.choose_truth(*condition, options[0], options[1]),
            Self::At(_, is_valid) if options.iter().all_equal() => circuit.both(*is_valid, options[0]),
            Self::At(_, is_valid) => {
                let flags = options.into_iter().map(|option| circuit.flag(option)).collect();
                let flag = self.number(circuit, flags);
                let holds = circuit.compare(&eq(flag, 1));
                circuit.both(*is_valid, holds)
            }
        }
    }
}

impl Algebra {
    pub fn choose(&mut self, condition: Lit, options: [Item; 2]) -> Tried<Item> {
        self.select(&Selector::If(condition), &options)
    }

    /// The option at a place from 0, which must be in range even where the result is not valid.
    pub fn pick(&mut self, place: Expr, is_valid: Lit, options: &[Item]) -> Tried<Item> {
        if options.is_empty() {
            return Ok(Scalar { defined: !self.always(), ..self.number(0) }.into());
        }
        self.select(&Selector::At(place, is_valid), options)
    }

    fn select(&mut self, selector: &Selector, options: &[Item]) -> Tried<Item> {
        self.spend(options.len() as u64)?;
        if options.iter().any(Item::is_sequence) {
            return self.select_list(selector, options);
        }
        let is_plain_truth = |option: &Item| matches!(option, Datum::Truth(_) | Datum::Open(Symbol::Truth(_)));
        if matches!(selector, Selector::If(_)) && options.iter().all(is_plain_truth) {
            let lits = options.iter().map(|option| self.holds(option)).try_collect()?;
            return Ok(selector.truth(&mut self.circuit, lits).into());
        }
        let (sort, scalars) = self.alike(options.iter())?;
        let (sums, defined) = scalars.into_iter().map(|scalar| (scalar.sum, scalar.defined)).unzip();
        let defined = selector.truth(&mut self.circuit, defined);
        let sum = if sort == Sort::Prose { Expr::default() } else { selector.number(&mut self.circuit, sums) };
        exact(self.reach(&sum))?;
        Ok(Scalar { sort, sum, defined }.into())
    }

    /// Chooses member by member.
    fn select_list(&mut self, selector: &Selector, options: &[Item]) -> Tried<Item> {
        let lists = options.iter().map(|option| match option.is_list() {
            true => option.members(&mut self.meter),
            false => Err(option.mismatch("lists of one length to choose from").into()),
        });
        let lists: Vec<_> = lists.try_collect()?;
        if !lists.iter().map(|list| (&list.keys, list.members.len())).all_equal() {
            return fail("an unknown can choose only among lists that have the same indices");
        }
        let members = (0..lists[0].members.len()).map(|place| {
            self.select(selector, &lists.iter().map(|list| list.members[place].datum.clone()).collect_vec())
        });
        Ok(Datum::keyed(lists[0].keys.clone(), members.collect::<Tried<Vec<_>>>()?))
    }
}
