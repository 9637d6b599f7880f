//! The constraints that tie a variable to each kind of gate. They leave it one value for each value of the operands.

use std::iter::repeat_n;

use itertools::Itertools;

use super::builder::{Builder, as_variable};
use super::comparison::span;
use super::gate::{Gate, Op};
use crate::model::{Domain, Element, Expr, Extremum, IntVar, Product, Value, eq, ge, gt, le, lt, ne};

/// The most unused options that are put before a list so that an unknown can index it directly.
const MAX_PADDING: Value = 64;

/// The widest range of a `min` or `max` that gets a clause for each value.
const MAX_LEVELS: Value = 128;

impl Builder {
    /// The result of a gate over the model's variables. `equal` is a variable that must equal it, and may serve.
    pub fn define(&mut self, gate: &Gate, equal: Option<IntVar>) -> Expr {
        if let Some(sum) = gate.folded(&self.model) {
            return sum;
        }
        let suits_a_table = match gate.op {
            Op::All | Op::Distinct | Op::If | Op::Global(_) => false,
            Op::Min | Op::Max => gate.inputs().all_equal(),
            Op::Element => gate.sums[1..].iter().all(|option| option.terms().is_empty()),
            Op::Sum | Op::Product | Op::Quotient | Op::Remainder | Op::Abs => {
                !self.prefers_propagators || gate.inputs().all_equal()
            }
        };
        if suits_a_table && let Some(result) = self.tabulated(gate, equal) {
            return result.into();
        }
        let sums = &gate.sums;
        let result = match gate.op {
            Op::Sum => return sums[0].clone(),
            Op::All => return self.flag(gate.lits.clone()),
            Op::Distinct => {
                let pairs = sums.iter().enumerate().flat_map(|(place, a)| sums[..place].iter().map(move |b| (a, b)));
                let differ = pairs.map(|(a, b)| self.literal(&ne(a.clone(), b.clone()))).collect();
                return self.flag(differ);
            }
            Op::Quotient => return self.divide(&sums[0], &sums[1])[0].into(),
            Op::Remainder => return self.divide(&sums[0], &sums[1])[1].into(),
            _ => self.result(gate, equal),
        };
        match gate.op {
            Op::If => {
                self.require_if(gate.lits[0], eq(result, sums[0].clone()));
                self.require_if(!gate.lits[0], eq(result, sums[1].clone()));
            }
            Op::Product => self.multiply(&sums[0], &sums[1], result),
            Op::Abs => self.greatest(result.into(), &[sums[0].clone(), -sums[0].clone()]),
            Op::Min | Op::Max
                if self.prefers_propagators
                    && sums.len() > 2
                    && self.model.domain(result).size() > MAX_LEVELS as u64 =>
            {
                let items = sums.iter().map(|sum| self.variable(sum)).collect();
                self.model.require(Extremum { result, items, is_max: gate.op == Op::Max });
            }
            Op::Max => self.greatest(result.into(), sums),
            Op::Min => self.greatest(-1 * result, &sums.iter().map(|sum| -sum.clone()).collect_vec()),
            _ => self.element(&sums[0], &sums[1..], result),
        }
        result.into()
    }

    fn result(&mut self, gate: &Gate, equal: Option<IntVar>) -> IntVar {
        let (low, high) = gate.bounds(&self.model);
        let Some(var) = equal else { return self.function_of(gate.inputs(), low..=high) };
        self.restrict(var, (low..=high).into());
        var
    }

    fn tabulated(&mut self, gate: &Gate, equal: Option<IntVar>) -> Option<IntVar> {
        let mut table = self.tabulator.function(&self.model, gate)?;
        let results = table.rows.chunks(table.vars.len() + 1).map(|row| row[table.vars.len()]).collect::<Domain>();
        let result = match equal {
            _ if results.is_empty() => self.variable(&0.into()),
            Some(var) if !table.vars.contains(&var) => var,
            _ => self.function_of(gate.inputs(), results),
        };
        table.vars.push(result);
        self.table(table);
        Some(result)
    }

    fn multiply(&mut self, left: &Expr, right: &Expr, result: IntVar) {
        let (left, right) = (self.variable(left), self.variable(right));
        self.model.require(Product { left, right, result });
    }

    fn greatest(&mut self, result: Expr, options: &[Expr]) {
        for option in options {
            self.require(&ge(result.clone(), option.clone()));
        }
        let (low, high) = span(&self.model, &result);
        if high - low <= MAX_LEVELS && options.iter().all(|option| option.terms().len() <= 1) {
            // Clauses on bounds need no new variable, and lower the result's top as soon as the options' tops fall.
            for level in low..=high {
                let reaches = options.iter().map(|option| ge(option.clone(), level));
                self.require_any(reaches.chain([lt(result.clone(), level)]));
            }
        } else if let [first, second] = options {
            let first_wins = self.literal(&ge(first.clone(), second.clone()));
            self.require_if(first_wins, le(result.clone(), first.clone()));
            self.require_if(!first_wins, le(result, second.clone()));
        } else {
            self.require_any(options.iter().map(|option| le(result.clone(), option.clone())));
        }
    }

    /// The quotient and the remainder, which is smaller than the divisor and has the sign of the dividend.
    fn divide(&mut self, dividend: &Expr, divisor: &Expr) -> [IntVar; 2] {
        let operands = [dividend.clone(), divisor.clone()];
        if let Some(&results) = self.divisions.get(&operands) {
            return results;
        }
        let [quotient, remainder] =
            [Op::Quotient, Op::Remainder].map(|op| self.result(&Gate::new(op, operands.clone()), None));
        let multiple = self.define(&Gate::new(Op::Product, [quotient.into(), divisor.clone()]), None);
        self.require(&eq(dividend.clone(), multiple + remainder));
        let size = self.define(&Gate::new(Op::Abs, [divisor.clone()]), None);
        self.require(&lt(remainder, size.clone()));
        self.require(&gt(remainder, -size));
        self.require_if(remainder.at_least(1), ge(dividend.clone(), 0));
        self.require_if(remainder.at_most(-1), le(dividend.clone(), 0));
        self.divisions.insert(operands, [quotient, remainder]);
        [quotient, remainder]
    }

    fn element(&mut self, place: &Expr, options: &[Expr], result: IntVar) {
        let direct =
            as_variable(&(place.clone() - place.constant())).filter(|_| (-MAX_PADDING..=0).contains(&place.constant()));
        let (index, padding) = match direct {
            Some(index) => (index, -place.constant()),
            None => {
                (self.tabulated(&Gate::new(Op::Sum, [place.clone()]), None).unwrap_or_else(|| self.variable(place)), 0)
            }
        };
        self.restrict(index, (padding..padding + options.len() as Value).into());
        let options =
            repeat_n(&options[0], padding as usize).chain(options).map(|option| self.variable(option)).collect();
        self.model.require(Element { index, options, result });
    }
}
