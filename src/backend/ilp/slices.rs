//! microlp, run a slice at a time because it cannot be cancelled.

use std::ops::RangeInclusive;
use std::time::Duration;

use good_lp::{Expression, ProblemVariables, SolverModel, Variable, variable};
use microlp::{ResumeOptions, SolveOptions, SolveOutcome, TerminationReason};

use crate::encode::{Affine, Row};
use crate::model::Value;
use crate::search::Control;

/// The time between looks at the control.
const TIME_SLICE: Duration = Duration::from_millis(100);
/// Small enough that no trusted coefficient turns it into half a unit.
const INTEGRALITY_TOLERANCE: f64 = 1e-7;

/// The bounds of every column.
pub(super) type Columns = Vec<RangeInclusive<Value>>;

/// What microlp has at the end of a slice.
pub(super) struct Progress {
    /// Its best point, rounded.
    pub point: Option<Vec<Value>>,
    /// Its bound on the cost, without the cost's constant.
    pub bound: Option<f64>,
    pub is_optimal: bool,
    /// The branches taken in this slice.
    pub nodes: u64,
}

pub(super) struct Slices {
    paused: Option<SolveOutcome>,
    control: Control,
}

impl Slices {
    pub fn new(control: Control) -> Self {
        Self { paused: None, control }
    }

    /// Begins to look for the point of least cost, and takes up to this many branches.
    pub fn start<'a>(
        &mut self,
        columns: &Columns,
        rows: impl Iterator<Item = &'a Row>,
        cost: &Affine,
        nodes: u64,
    ) -> Result<Progress, microlp::Error> {
        let mut variables = ProblemVariables::new();
        let bounded = columns.iter().map(|range| variable().min(*range.start() as f64).max(*range.end() as f64));
        let handles: Vec<Variable> = bounded.map(|column| variables.add(column.integer())).collect();
        let terms = |sum: &Affine| {
            let mut terms = Expression::with_capacity(sum.terms.len());
            sum.terms.iter().for_each(|&(factor, column)| terms.add_mul(factor as f64, handles[column]));
            terms
        };
        let problem = variables.minimise(terms(cost)).using(good_lp::microlp).with_all(rows.map(|row| {
            let (left, right) = (terms(&row.sum), -row.sum.constant as f64);
            if row.is_equation { left.eq(right) } else { left.leq(right) }
        }));
        let mut options = SolveOptions::default();
        (options.time_limit, options.node_limit) = (Some(TIME_SLICE), Some(nodes));
        options.int_tol = INTEGRALITY_TOLERANCE;
        self.finish_slice(problem.as_inner().solve_with(options)?, 0, nodes)
    }

    /// Takes up to this many more branches.
    pub fn resume(&mut self, nodes: u64) -> Result<Progress, microlp::Error> {
        let outcome = self.paused.take().expect("only an unfinished search is resumed");
        let before = outcome.stats().nodes_solved;
        self.finish_slice(resumed(outcome, nodes)?, before, nodes)
    }

    /// A slice is measured in branches and not in time, so that it ends at the same place in every run.
    fn finish_slice(&mut self, mut outcome: SolveOutcome, before: u64, nodes: u64) -> Result<Progress, microlp::Error> {
        let taken = |outcome: &SolveOutcome| outcome.stats().nodes_solved - before;
        while outcome.termination_reason() == TerminationReason::TimeLimit && !self.control.stopped() {
            let left = nodes.saturating_sub(taken(&outcome));
            outcome = resumed(outcome, left)?;
        }
        let progress = Progress {
            point: outcome.solution().map(|found| found.iter().map(|(_, value)| value.round() as Value).collect()),
            bound: outcome.stats().best_bound.filter(|bound| bound.is_finite()),
            is_optimal: outcome.is_optimal(),
            nodes: taken(&outcome),
        };
        self.paused = Some(outcome);
        Ok(progress)
    }
}

fn resumed(outcome: SolveOutcome, nodes: u64) -> Result<SolveOutcome, microlp::Error> {
    let mut options = ResumeOptions::default();
    (options.time_limit, options.node_limit) = (Some(TIME_SLICE), Some(nodes));
    outcome.resume_with(options)
}
