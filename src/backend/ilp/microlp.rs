//! microlp, run a slice at a time because it cannot be cancelled.

use std::time::Duration;

use good_lp::{Expression, ProblemVariables, SolverModel, Variable, variable};
use microlp::{Error, ResumeOptions, SolveOptions, SolveOutcome, TerminationReason};

use super::solver::{Progress, Question};
use crate::encode::Affine;
use crate::model::Value;
use crate::search::Control;

/// The time between looks at the control.
const TIME_SLICE: Duration = Duration::from_millis(100);
/// Small enough that no trusted coefficient turns it into half a unit.
const INTEGRALITY_TOLERANCE: f64 = 1e-7;

pub(super) struct Microlp {
    paused: Option<SolveOutcome>,
    control: Control,
}

impl Microlp {
    pub fn new(control: Control) -> Self {
        Self { paused: None, control }
    }

    /// Begins to look for the point of least cost, and takes up to this many branches.
    pub fn start(&mut self, question: &Question, nodes: u64) -> Result<Progress, Error> {
        let mut variables = ProblemVariables::new();
        let bounded =
            question.columns.iter().map(|range| variable().min(*range.start() as f64).max(*range.end() as f64));
        let handles: Vec<Variable> = bounded.map(|column| variables.add(column.integer())).collect();
        let terms = |sum: &Affine| {
            let mut terms = Expression::with_capacity(sum.terms.len());
            sum.terms.iter().for_each(|&(factor, column)| terms.add_mul(factor as f64, handles[column]));
            terms
        };
        let problem =
            variables.minimise(terms(&question.cost)).using(good_lp::microlp).with_all(question.rows().map(|row| {
                let (left, right) = (terms(&row.sum), -row.sum.constant as f64);
                if row.is_equation { left.eq(right) } else { left.leq(right) }
            }));
        let mut options = SolveOptions::default();
        (options.time_limit, options.node_limit) = (Some(TIME_SLICE), Some(nodes));
        options.int_tol = INTEGRALITY_TOLERANCE;
        self.finish_slice(problem.as_inner().solve_with(options), [0, 0], nodes)
    }

    /// Takes up to this many more branches.
    pub fn resume(&mut self, nodes: u64) -> Result<Progress, Error> {
        let outcome = self.paused.take().expect("only an unfinished search is resumed");
        let before = [outcome.stats().nodes_solved, outcome.stats().lp_iterations];
        self.finish_slice(resumed(outcome, nodes), before, nodes)
    }

    /// A slice is measured in branches and not in time, so that it ends at the same place in every run.
    fn finish_slice(
        &mut self,
        mut outcome: Result<SolveOutcome, Error>,
        [branches, pivots]: [u64; 2],
        nodes: u64,
    ) -> Result<Progress, Error> {
        let taken = |outcome: &SolveOutcome| outcome.stats().nodes_solved - branches;
        let outcome = loop {
            outcome = match outcome {
                Err(Error::Infeasible) => return Ok(Progress { is_final: true, ..Progress::default() }),
                Ok(paused)
                    if paused.termination_reason() == TerminationReason::TimeLimit && !self.control.stopped() =>
                {
                    let left = nodes.saturating_sub(taken(&paused));
                    resumed(paused, left)
                }
                outcome => break outcome?,
            };
        };
        let progress = Progress {
            point: outcome.solution().map(|found| found.iter().map(|(_, value)| value.round() as Value).collect()),
            bound: outcome.stats().best_bound.filter(|bound| bound.is_finite()),
            is_final: outcome.is_optimal(),
            nodes: taken(&outcome),
            pivots: outcome.stats().lp_iterations - pivots,
        };
        self.paused = Some(outcome);
        Ok(progress)
    }
}

fn resumed(outcome: SolveOutcome, nodes: u64) -> Result<SolveOutcome, Error> {
    let mut options = ResumeOptions::default();
    (options.time_limit, options.node_limit) = (Some(TIME_SLICE), Some(nodes));
    outcome.resume_with(options)
}
