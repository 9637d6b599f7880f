//! The choice of an encoding for each integer, from how the model uses it.

use super::int::Layout;
use super::{Encoding, IntEncoding, Size, amo};
use crate::model::constraints::all_different::is_dense;
use crate::model::decompose::Use;
use crate::model::{AllDifferent, Constraint, Domain, IntVar, Model};

/// By default, a range of more values than this is written in binary.
const MOST_UNARY: u64 = 1024;
/// The threshold falls until the ranges that are under it have about this many values in all.
const UNARY_BUDGET: u64 = 1_000_000;
/// It falls no lower than this.
const LEAST_UNARY: u64 = 16;

#[derive(Clone, Copy, Default)]
struct Uses {
    /// Something asks whether it has one value.
    value: bool,
    /// Something asks whether it is above a value.
    bound: bool,
    /// Every one of its values is asked about, so binary digits would save nothing.
    each_value: bool,
}

pub(super) struct Plan {
    encoding: Encoding,
    /// Empty when no variable has more than two values.
    uses: Vec<Uses>,
    most_unary: u64,
}

impl Plan {
    pub fn new(model: &Model, domains: &[Domain], encoding: Encoding) -> Self {
        let mut plan = Self { encoding, uses: Vec::new(), most_unary: MOST_UNARY };
        if encoding.int.is_none() && domains.iter().any(|domain| domain.size() > 2) {
            plan.uses.resize(domains.len(), Uses::default());
            model.clauses().flatten().for_each(|&lit| plan.note(lit.var, Use::of(lit)));
            for constraint in model.constraints() {
                constraint.unit().uses(domains, &mut |var, asked| plan.note(var, asked));
            }
            let objective = model.objective().into_iter().flat_map(|objective| objective.sum.terms());
            objective.for_each(|&(_, var)| plan.uses[var.index()].bound = true);
            let values_under = |most| domains.iter().map(Domain::size).filter(|&size| size <= most).sum::<u64>();
            while plan.most_unary > LEAST_UNARY && values_under(plan.most_unary) > UNARY_BUDGET {
                plan.most_unary /= 2;
            }
        }
        plan
    }

    fn note(&mut self, var: IntVar, asked: Use) {
        let uses = &mut self.uses[var.index()];
        match asked {
            Use::Value => uses.value = true,
            Use::EachValue => (uses.value, uses.each_value) = (true, true),
            Use::Bound => uses.bound = true,
        }
    }

    /// The encoding of a variable of the model, or of a helper that a decomposition adds.
    pub fn int(&self, var: Option<IntVar>, domain: &Domain) -> IntEncoding {
        if domain.size() <= 2 {
            return IntEncoding::Log;
        }
        let uses = var.and_then(|var| self.uses.get(var.index())).copied().unwrap_or_default();
        self.encoding.int.unwrap_or(if domain.size() > self.most_unary && domain.is_range() && !uses.each_value {
            IntEncoding::Log
        } else if uses.value && !uses.bound {
            IntEncoding::Direct
        } else {
            IntEncoding::Order
        })
    }

    /// A size that the formula will at least reach, from its integers and all-different constraints.
    pub fn least_size(&self, model: &Model, domains: &[Domain]) -> Size {
        let mut least = Size::default();
        for (var, domain) in model.vars().zip(domains) {
            let size = Layout::size(self.int(Some(var), domain), self.encoding.amo, domain.size());
            least.variables = least.variables.saturating_add(size.variables);
            least.clauses = least.clauses.saturating_add(size.clauses);
        }
        for constraint in model.constraints() {
            if let Constraint::AllDifferent(AllDifferent(items)) = constraint {
                let open = items.iter().map(|item| (&domains[item.var.index()], item.offset));
                let open = open.filter(|(domain, _)| domain.size() > 1);
                let low = open.clone().map(|(domain, offset)| domain.min() + offset).min().unwrap_or(0);
                let high = open.clone().map(|(domain, offset)| domain.max() + offset).max().unwrap_or(0);
                // The clauses are fewest when the literals are spread evenly over the values.
                let values = high.abs_diff(low) + 1;
                let each = open.map(|(domain, _)| domain.size()).fold(0, u64::saturating_add) / values;
                if is_dense(items.iter().map(|item| domains[item.var.index()].size())) {
                    let clauses = amo::least_clauses(self.encoding.amo, each).saturating_mul(values);
                    least.clauses = least.clauses.saturating_add(clauses);
                }
            }
        }
        least
    }
}
