//! Tasks that share a resource.

mod count;
mod decompose;
pub(crate) mod propagate;

use itertools::Itertools;

use crate::model::{Domain, Domains, Expr, IntVar, Interval, Invalid, Model, Sums, Unit, Value, Wide, interval};

/// At no time do the tasks that are running demand more than the capacity. No demand or capacity may be negative.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cumulative {
    /// When each task runs, and its demand.
    pub tasks: Vec<(Interval, IntVar)>,
    /// How much there is of the resource.
    pub capacity: IntVar,
}

impl Cumulative {
    /// The variables that must not be negative.
    pub(crate) fn amounts(&self) -> impl Iterator<Item = IntVar> {
        self.tasks.iter().flat_map(|&(interval, demand)| [interval.length, demand]).chain([self.capacity])
    }
}

impl Unit for Cumulative {
    fn holds(&self, assignment: &[Value]) -> bool {
        let load = |time: Value| -> Value {
            let running = self.tasks.iter().filter(|(interval, _)| interval.range(assignment).contains(&time));
            running.map(|(_, demand)| assignment[demand.index()]).sum()
        };
        self.amounts().all(|var| assignment[var.index()] >= 0)
            && self.tasks.iter().all(|task| load(assignment[task.0.start.index()]) <= assignment[self.capacity.index()])
    }

    fn vars(&self) -> Vec<IntVar> {
        self.tasks.iter().map(|task| task.0.start).chain(self.amounts()).collect()
    }

    fn validate(&self, model: &Model) -> Result<(), Invalid> {
        let load: Expr = self.tasks.iter().map(|&(_, demand)| demand).sum();
        Invalid::Overflow.unless(model.bounds(&(load - self.capacity)).is_some())?;
        interval::validate(&self.tasks.iter().map(|task| task.0).collect_vec(), model)
    }

    fn narrow(&self, domains: &mut Domains) {
        self.amounts().for_each(|var| domains.cut(var, 0, Wide::MAX));
    }

    fn makes_holes(&self, _: &[Domain]) -> bool {
        false
    }

    fn as_sums(&self) -> Option<Sums<'_>> {
        None
    }
}
