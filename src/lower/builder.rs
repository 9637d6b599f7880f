//! A model under construction, in which equal sums and comparisons share one variable and no domain is ever empty.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::comparison::{Normalized, as_flag, decided, linear, normalize, role_over, span};
use super::gate::vars_of;
use super::tabulate::{Table, Tabulator};
use crate::model::{self, Domain, Expr, IntVar, Linear, Lit, Model, Shifted, Test, Value, eq};

/// The most values that are listed one by one in order to leave some out.
const MAX_LISTED: u64 = 4096;

#[derive(Default)]
pub struct Builder {
    pub model: Model,
    pub tabulator: Tabulator,
    /// See [`Circuit::prefer_propagators`](super::Circuit::prefer_propagators).
    pub prefers_propagators: bool,
    variables: FxHashMap<Expr, IntVar>,
    reified: FxHashMap<Linear, Lit>,
    flags: FxHashMap<Lit, IntVar>,
    /// The quotient and remainder of each dividend and divisor.
    pub divisions: FxHashMap<[Expr; 2], [IntVar; 2]>,
}

impl Builder {
    /// A new variable, which the caller will tie to these others.
    pub fn function_of(&mut self, inputs: impl IntoIterator<Item = IntVar>, domain: impl Into<Domain>) -> IntVar {
        self.model.var(role_over(&self.model, inputs), domain)
    }

    /// The same sum, simplified and with fixed variables as constants.
    pub fn settled(&self, sum: &Expr) -> Expr {
        if sum.terms().len() <= 1
            && sum.terms().iter().all(|&(factor, var)| factor != 0 && self.model.domain(var).size() != 1)
        {
            return sum.clone();
        }
        let settle = |&(coefficient, var): &(Value, IntVar)| match self.model.domain(var) {
            domain if domain.size() == 1 => Expr::from(domain.min()) * coefficient,
            _ => coefficient * var,
        };
        (sum.terms().iter().map(settle).sum::<Expr>() + sum.constant()).simplified()
    }

    /// A variable that equals a simplified sum.
    pub fn variable(&mut self, sum: &Expr) -> IntVar {
        if let Some(var) = as_variable(sum).or_else(|| self.variables.get(sum).copied()) {
            return var;
        }
        let (low, high) = span(&self.model, sum);
        let var = match *sum.terms() {
            [(factor, base)] if self.model.domain(base).size() <= MAX_LISTED => {
                let values = self.model.domain(base).values().map(|value| factor * value + sum.constant());
                self.function_of([base], values.collect::<Domain>())
            }
            _ => self.function_of(vars_of(sum), low..=high),
        };
        if low < high {
            self.model.require(eq(var, sum.clone()));
        }
        self.variables.insert(sum.clone(), var);
        var
    }

    /// A simplified sum as an item of an all-different constraint.
    pub fn shifted(&mut self, sum: &Expr) -> Shifted {
        self.variable(&(sum.clone() - sum.constant())).shifted(sum.constant())
    }

    pub fn known(&mut self, holds: bool) -> Lit {
        self.variable(&0.into()).is(Value::from(!holds))
    }

    /// A comparison in its normal form, which is a literal if its sum already has a variable.
    pub fn normalize(&self, comparison: &Linear) -> Normalized {
        let simple = normalize(&self.model, &Linear { sum: self.settled(&comparison.sum), ..comparison.clone() });
        let Normalized::Sum(sum, test, value) = &simple else { return simple };
        let named = [1, -1].into_iter().find_map(|sign| Some(sign * *self.variables.get(&(sum.clone() * sign))?));
        named.map(|named| normalize(&self.model, &linear(named, *test, *value))).unwrap_or(simple)
    }

    /// A literal that holds exactly when the comparison does.
    pub fn literal(&mut self, comparison: &Linear) -> Lit {
        self.literal_of(self.normalize(comparison))
    }

    pub fn literal_of(&mut self, comparison: Normalized) -> Lit {
        match comparison {
            Normalized::Known(holds) => self.known(holds),
            Normalized::Lit(lit) => lit,
            Normalized::Sum(sum, Test::IsNot, value) => !self.reify(linear(sum, Test::Is, value)),
            Normalized::Sum(sum, Test::Above, value) => !self.reify(linear(sum, Test::AtMost, value)),
            Normalized::Sum(sum, test, value) => self.reify(linear(sum, test, value)),
        }
    }

    fn reify(&mut self, comparison: Linear) -> Lit {
        *self.reified.entry(comparison).or_insert_with_key(|comparison| self.model.reify(comparison.clone()))
    }

    /// 1 when all the literals hold, and otherwise 0.
    pub fn flag(&mut self, mut lits: Vec<Lit>) -> Expr {
        lits.retain(|&lit| decided(&self.model, lit) != Some(true));
        match lits[..] {
            [] => 1.into(),
            _ if lits.iter().any(|&lit| decided(&self.model, lit).is_some()) => 0.into(),
            [lit] => as_flag(&self.model, lit)
                .unwrap_or_else(|| (*self.flags.entry(lit).or_insert_with(|| self.model.indicator(lit))).into()),
            _ => {
                let flag = self.function_of(lits.iter().map(|lit| lit.var), 0..=1);
                lits.iter().for_each(|&lit| self.model.clause([flag.is(0), lit]));
                self.model.clause(lits.iter().map(|&lit| !lit).chain([flag.is(1)]));
                flag.into()
            }
        }
    }

    pub fn require(&mut self, comparison: &Linear) {
        self.require_any([comparison.clone()]);
    }

    pub fn require_if(&mut self, condition: Lit, comparison: Linear) {
        self.require_any([!linear(condition.var.into(), condition.test, condition.value), comparison]);
    }

    /// Requires at least one of the comparisons, with as few new variables as can be.
    pub fn require_any(&mut self, comparisons: impl IntoIterator<Item = Linear>) {
        let comparisons: SmallVec<[_; 4]> =
            comparisons.into_iter().map(|comparison| self.normalize(&comparison)).collect();
        self.require_any_of(comparisons);
    }

    pub fn require_any_of(&mut self, comparisons: impl IntoIterator<Item = Normalized>) {
        let (mut lits, mut sums) = (SmallVec::<[_; 4]>::new(), Vec::new());
        for comparison in comparisons {
            match comparison {
                Normalized::Known(true) => return,
                Normalized::Known(false) => {}
                Normalized::Lit(lit) => lits.push(lit),
                Normalized::Sum(sum, test, value) => sums.push(linear(sum, test, value)),
            }
        }
        match (&lits[..], &sums[..]) {
            (&[lit], []) => self.assume(lit),
            ([], [comparison]) => self.model.require(comparison.clone()),
            (&[lit], [comparison]) => self.model.require(comparison.clone().when(!lit)),
            _ => {
                lits.extend(sums.iter().map(|comparison| self.literal(comparison)));
                self.model.clause(lits);
            }
        }
    }

    /// Makes an undecided literal true, in the domain where that is cheap.
    fn assume(&mut self, lit: Lit) {
        let domain = self.model.domain(lit.var);
        let kept: Domain = match lit.test {
            Test::Is => (lit.value..=lit.value).into(),
            Test::AtMost if domain.is_range() => (domain.min()..=lit.value).into(),
            Test::Above if domain.is_range() => (lit.value + 1..=domain.max()).into(),
            _ if domain.size() <= MAX_LISTED => domain.values().filter(|&value| lit.admits(value)).collect(),
            _ => return self.model.clause([lit]),
        };
        self.model.restrict(lit.var, kept);
    }

    pub fn restrict(&mut self, var: IntVar, domain: Domain) {
        let kept = self.model.domain(var).intersection(&domain);
        if kept.is_empty() { self.model.clause([]) } else { self.model.restrict(var, kept) }
    }

    /// Requires a table, less the rows that the domains rule out, and removes the values that no row has.
    pub fn table(&mut self, Table { vars, rows }: Table) {
        let is_possible =
            |row: &&[Value]| vars.iter().zip(*row).all(|(&var, &value)| self.model.domain(var).contains(value));
        let rows = rows.chunks(vars.len()).filter(is_possible).flatten().copied().collect_vec();
        for (column, &var) in vars.iter().enumerate() {
            self.restrict(var, rows.iter().skip(column).step_by(vars.len()).copied().collect());
        }
        let combinations = vars.iter().map(|&var| self.model.domain(var).size()).fold(1, u64::saturating_mul);
        if !rows.is_empty() && ((rows.len() / vars.len()) as u64) < combinations {
            self.model.require(model::Table { vars, rows });
        }
    }
}

pub fn as_variable(sum: &Expr) -> Option<IntVar> {
    if let (&[(1, var)], 0) = (sum.terms(), sum.constant()) { Some(var) } else { None }
}
