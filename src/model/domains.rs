//! Cutting domains down before a solver is built, since every value left costs variables or bits.

use super::{Domain, IntVar, Model, Value, Wide};

/// A domain for each variable of a model. None is ever empty: one that would be keeps a single value.
pub(crate) struct Domains {
    pub all: Vec<Domain>,
    /// A domain with no more values than this is left alone.
    spared: u64,
    /// Whether some domain has lost a value since this was last cleared.
    pub changed: bool,
    /// Whether some domain would be empty, so that there is no solution.
    pub is_wiped_out: bool,
}

impl Domains {
    pub fn new(model: &Model, spared: u64) -> Self {
        let domains = model.vars().map(|var| model.domain(var));
        let filled = |domain: &Domain| if domain.is_empty() { (0..=0).into() } else { domain.clone() };
        let is_wiped_out = domains.clone().any(Domain::is_empty);
        Self { all: domains.map(filled).collect(), spared, changed: false, is_wiped_out }
    }

    /// The least and greatest value of `factor * var`.
    pub fn span(&self, factor: Wide, var: IntVar) -> (Wide, Wide) {
        self.all[var.index()].span(factor)
    }

    pub fn keep(&mut self, var: IntVar, allowed: &Domain) {
        let domain = &mut self.all[var.index()];
        if domain.size() > self.spared {
            let kept = domain.intersection(allowed);
            self.is_wiped_out |= kept.is_empty();
            let kept = if kept.is_empty() { (domain.min()..=domain.min()).into() } else { kept };
            self.changed |= kept.size() < domain.size();
            *domain = kept;
        }
    }

    pub fn cut(&mut self, var: IntVar, low: Wide, high: Wide) {
        let (min, max) = self.span(1, var);
        if low > min || high < max {
            self.keep(var, &(low.clamp(min, max + 1) as Value..=high.clamp(min - 1, max) as Value).into());
        }
    }

    /// Keeps a variable between the least and the greatest end of some spans.
    pub fn cover(&mut self, var: IntVar, spans: Vec<(Wide, Wide)>) {
        if let Some((low, high)) = spans.into_iter().reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))) {
            self.cut(var, low, high);
        }
    }
}
