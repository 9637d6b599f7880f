//! Small random models, and their solutions by brute force.

use std::collections::BTreeMap;

use fastrand::Rng;
use itertools::Itertools;

use crate::model::{
    AllDifferent, AtMostOne, Constraint, Domain, Element, Expr, IntVar, Lit, Model, Product, Role, Sense, Table, Value,
    eq, le, ne,
};

/// The most assignments that brute force tries.
const MOST_ASSIGNMENTS: u64 = 3000;

/// A model that may use every kind of domain, literal and constraint. `scale` is the size of its coefficients.
pub fn model(seed: u64, scale: Value) -> Model {
    let mut maker = Maker { rng: Rng::with_seed(seed), model: Model::new(), planted: Vec::new(), scale };
    maker.variables();
    for _ in 0..maker.rng.usize(1..=5) {
        maker.condition();
    }
    let sense = if maker.rng.bool() { Sense::Minimize } else { Sense::Maximize };
    let scored = maker.model.answer_vars().to_vec();
    let sum = maker.sum(&scored) + maker.rng.i64(-5..=5);
    maker.model.optimize(sense, sum);
    maker.model
}

/// Each answer with its objective.
pub fn brute_force(model: &Model) -> BTreeMap<Vec<Value>, Value> {
    let assignments = model.vars().map(|var| model.domain(var).values()).multi_cartesian_product();
    let scored = |values: Vec<Value>| (model.answer_in(&values), model.objective().unwrap().sum.value(&values));
    assignments.filter(|values| model.accepts(values)).map(scored).collect()
}

struct Maker {
    rng: Rng,
    model: Model,
    /// An assignment that most conditions are made to allow, or few models would have a solution.
    planted: Vec<Value>,
    scale: Value,
}

impl Maker {
    fn variables(&mut self) {
        let (mut assignments, mostly_boolean) = (1, self.rng.u8(..4) == 0);
        for _ in 0..self.rng.usize(1..=if mostly_boolean { 9 } else { 5 }) {
            let domain = if mostly_boolean && self.rng.u8(..6) > 0 { (0..=1).into() } else { self.domain() };
            assignments *= domain.size().max(1);
            if assignments > MOST_ASSIGNMENTS {
                break;
            }
            self.planted.push(self.rng.choice(domain.values().collect_vec()).unwrap_or(0));
            self.model.var(if self.rng.u8(..3) == 0 { Role::Hidden } else { Role::Answer }, domain);
        }
    }

    fn domain(&mut self) -> Domain {
        let low = self.rng.i64(-4..=2);
        match self.rng.u8(..100) {
            0 => (low..low).into(),
            1..4 => (low..=low + self.rng.i64(8..80)).into(),
            4..20 => (0..=1).into(),
            20..45 => (0..self.rng.usize(2..7)).map(|_| self.rng.i64(-6..=9)).collect(),
            _ => (low..=low + self.rng.i64(0..7)).into(),
        }
    }

    fn var(&mut self) -> IntVar {
        IntVar::from_index(self.rng.usize(..self.planted.len()))
    }

    fn several<T>(&mut self, most: usize, make: impl Fn(&mut Self) -> T) -> Vec<T> {
        (0..self.rng.usize(..=most)).map(|_| make(self)).collect()
    }

    fn value_of(&mut self, var: IntVar) -> Value {
        let domain = self.model.domain(var);
        self.rng.i64(domain.min() - 1..=domain.max() + 1)
    }

    fn lit(&mut self) -> Lit {
        let var = self.var();
        let test = [IntVar::is, IntVar::is, IntVar::is_not, IntVar::at_most, IntVar::at_least][self.rng.usize(..5)];
        test(var, self.value_of(var))
    }

    fn sum(&mut self, vars: &[IntVar]) -> Expr {
        let is_count = self.rng.u8(..3) == 0;
        let mut factor = || match is_count {
            true => [1, 1, -1][self.rng.usize(..3)],
            false => self.rng.i64(-4..=4) * self.scale + self.rng.i64(-1..=1),
        };
        vars.iter().map(|&var| factor() * var).sum()
    }

    fn linear(&mut self) -> Constraint {
        let vars = self.several(self.planted.len() + 1, Self::var);
        let sum = self.sum(&vars);
        let bound = sum.value(&self.planted) + [0, 0, 1, -1][self.rng.usize(..4)];
        let linear = [eq, ne, le, le][self.rng.usize(..4)](sum, bound);
        if self.rng.u8(..3) == 0 { linear.when(self.lit()).into() } else { linear.into() }
    }

    fn constraint(&mut self) -> Constraint {
        match self.rng.u8(..10) {
            0 => AtMostOne(self.several(9, Self::lit)).into(),
            1 => AllDifferent(self.several(4, |maker| maker.var().shifted(maker.rng.i64(-2..=2) / 2))).into(),
            2 => {
                let vars = [self.several(2, Self::var), vec![self.var()]].concat();
                let rows = self.several(30, |maker| vars.iter().map(|&var| maker.value_of(var)).collect_vec());
                Table { rows: rows.concat(), vars }.into()
            }
            3 => Element { index: self.var(), options: self.several(4, Self::var), result: self.var() }.into(),
            4 => Product { left: self.var(), right: self.var(), result: self.var() }.into(),
            _ => self.linear(),
        }
    }

    fn condition(&mut self) {
        let is_free = self.rng.u8(..12) == 0;
        if self.rng.u8(..5) == 0 {
            let clause = self.several(3, Self::lit);
            if is_free || clause.iter().any(|lit| lit.holds(&self.planted)) {
                self.model.clause(clause);
            }
            return;
        }
        loop {
            let constraint = self.constraint();
            if is_free || constraint.holds(&self.planted) {
                return self.model.require(constraint);
            }
        }
    }
}
