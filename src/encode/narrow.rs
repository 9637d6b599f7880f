//! Cutting domains down before encoding, since every value left costs variables.

use super::Wide;
use super::comparison::span;
use crate::model::{Constraint, Domain, Expr, IntVar, Linear, Lit, Model, Relation, Test, Value};

/// Passes over the linear constraints. Bounds can go on creeping for as long as the domains are wide.
const ROUNDS: usize = 8;

/// A domain for each variable that keeps all the model's solutions. None is empty, even where the model's is.
pub(super) fn narrowed(model: &Model) -> Vec<Domain> {
    let filled = |domain: &Domain| if domain.is_empty() { (0..=0).into() } else { domain.clone() };
    let mut domains = Domains { all: model.vars().map(|var| filled(model.domain(var))).collect(), changed: false };
    if domains.all.iter().all(|domain| domain.size() <= 2) {
        return domains.all;
    }
    for clause in model.clauses() {
        match *clause {
            [Lit { var, test: Test::Is, value }] => domains.cut(var, value.into(), value.into()),
            [Lit { var, test: Test::AtMost, value }] => domains.cut(var, Wide::MIN, value.into()),
            [Lit { var, test: Test::Above, value }] => domains.cut(var, Wide::from(value) + 1, Wide::MAX),
            _ => {}
        }
    }
    for constraint in model.constraints() {
        if let Constraint::Table { vars, rows } = constraint {
            for (column, &var) in vars.iter().enumerate() {
                domains.keep(var, &rows.iter().copied().skip(column).step_by(vars.len()).collect());
            }
        }
    }
    for _ in 0..ROUNDS {
        domains.changed = false;
        model.constraints().iter().for_each(|constraint| domains.bound_by(constraint));
        if !domains.changed {
            break;
        }
    }
    domains.all
}

struct Domains {
    all: Vec<Domain>,
    changed: bool,
}

impl Domains {
    fn keep(&mut self, var: IntVar, allowed: &Domain) {
        let domain = &mut self.all[var.index()];
        // A Boolean keeps its variable, so that a formula passes through with its numbering.
        if domain.size() > 2 {
            let kept = domain.intersection(allowed);
            // With no value left there is no solution. The clauses will show that, so any one value may stay.
            *domain = if kept.is_empty() { (domain.min()..=domain.min()).into() } else { kept };
            self.changed = true;
        }
    }

    fn cut(&mut self, var: IntVar, low: Wide, high: Wide) {
        let (min, max) = span(1, &self.all[var.index()]);
        if low > min || high < max {
            self.keep(var, &(low.clamp(min, max + 1) as Value..=high.clamp(min - 1, max) as Value).into());
        }
    }

    fn bound_by(&mut self, constraint: &Constraint) {
        match *constraint {
            Constraint::Linear(Linear { ref sum, relation: Relation::AtMost, guard: None }) => {
                self.at_most_zero(sum, 1)
            }
            Constraint::Linear(Linear { ref sum, relation: Relation::Equal, guard: None }) => {
                self.at_most_zero(sum, 1);
                self.at_most_zero(sum, -1);
            }
            Constraint::Element { index, ref options, result } => {
                self.cut(index, 0, options.len() as Wide - 1);
                self.cover(result, options.iter().map(|option| span(1, &self.all[option.index()])).collect());
            }
            Constraint::Product { left, right, result } => {
                let (min, max) = span(1, &self.all[left.index()]);
                self.cover(result, [min, max].map(|factor| span(factor, &self.all[right.index()])).into());
            }
            _ => {}
        }
    }

    /// Keeps a variable between the least and the greatest end of some spans.
    fn cover(&mut self, var: IntVar, spans: Vec<(Wide, Wide)>) {
        if let Some((low, high)) = spans.into_iter().reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))) {
            self.cut(var, low, high);
        }
    }

    fn at_most_zero(&mut self, sum: &Expr, sign: Wide) {
        let terms = sum.terms().iter().map(|&(factor, var)| (sign * Wide::from(factor), var));
        let least: Wide = terms.clone().map(|(factor, var)| span(factor, &self.all[var.index()]).0).sum();
        let slack = -least - sign * Wide::from(sum.constant());
        for (factor, var) in terms.filter(|&(factor, _)| factor != 0) {
            let ((min, max), reach) = (span(1, &self.all[var.index()]), slack.div_euclid(factor.abs()));
            if factor > 0 { self.cut(var, min, min + reach) } else { self.cut(var, max - reach, max) }
        }
    }
}
