//! The floating-point solver of a program, whose word is checked or, where it cannot be, taken only for small numbers.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::microlp::Microlp;
use crate::backend::SolverCommand;
use crate::backend::worker::Worker;
use crate::encode::{Affine, Halt, Point, Reply, Row, Wide, lp};
use crate::model::Value;
use crate::search::{Control, Failure};

/// With more entries than this, microlp may overrun its time limit by a noticeable time.
const MOST_PROMPT_ENTRIES: u64 = 5000;
/// The greatest coefficient with which "infeasible" is believed.
const MAX_TRUSTED_COEFFICIENT: Wide = 1_000_000;
/// The greatest value of a row with which it is.
const MAX_TRUSTED_SUM: Wide = 10_000_000_000;

/// The rows within some bounds, perhaps with a cost and one more row that limits it.
#[derive(Clone)]
pub(super) struct Question {
    pub columns: Vec<RangeInclusive<Value>>,
    pub rows: Arc<Vec<Row>>,
    pub cost: Affine,
    pub cutoff: Option<Row>,
}

/// What a solver has at the end of a turn.
#[derive(Default)]
pub(super) struct Progress {
    /// Its best point, rounded.
    pub point: Option<Vec<Value>>,
    /// Its bound on the cost, without the cost's constant.
    pub bound: Option<f64>,
    /// Whether it has no more to say on the question. With no point, it says that there is none.
    pub is_final: bool,
    /// The branches and the simplex pivots of this turn.
    pub nodes: u64,
    pub pivots: u64,
}

pub(super) enum Solver<'a> {
    Microlp(Box<Worker<Microlp>>),
    External(&'a SolverCommand),
}

impl<'a> Solver<'a> {
    pub fn new(command: Option<&'a SolverCommand>, entries: u64, control: &Control) -> Result<Self, Halt> {
        let microlp = Microlp::new(control.clone());
        match command {
            Some(command) => Ok(Self::External(command)),
            None => Worker::new(entries > MOST_PROMPT_ENTRIES, || Ok(microlp)).map(Box::new).map(Self::Microlp),
        }
    }

    /// Works on a question for up to so many branches, from the start if it is new. All that comes back can be relied on.
    pub fn take_turn(
        &mut self,
        question: &Arc<Question>,
        is_new: bool,
        nodes: u64,
        control: &Control,
    ) -> Result<Progress, Halt> {
        let (progress, fault) = match self {
            Self::Microlp(worker) => {
                let question = question.clone();
                let turn = move |solver: &mut Microlp| {
                    Ok(if is_new { solver.start(&question, nodes) } else { solver.resume(nodes) })
                };
                let progress =
                    worker.call(control, turn)?.map_err(|error| Failure::Broken(format!("microlp failed: {error}")));
                (progress, refusal())
            }
            Self::External(command) => {
                (Ok(ask(command, question, control)?), Failure::Wrong(command.blame("gave a point that breaks a row")))
            }
        };
        let (is_trusted, has_small_cost) =
            (question.rows().all(|row| question.is_small(&row.sum)), question.is_small(&question.cost));
        let progress = progress.and_then(|progress| match &progress.point {
            Some(point) if !question.accepts(point) => Err(fault),
            None if progress.is_final && !is_trusted => Err(refusal()),
            _ => Ok(Progress { bound: progress.bound.filter(|_| is_trusted && has_small_cost), ..progress }),
        });
        Ok(progress.map_err(|failure| if is_trusted { failure } else { refusal() })?)
    }
}

fn ask(command: &SolverCommand, question: &Question, control: &Control) -> Result<Progress, Halt> {
    let finished =
        command.run(control, |file| Ok(lp::write_rows(&question.columns, question.rows(), &question.cost, file)?))?;
    let point = match Point::parse(&finished.reply) {
        Ok(Reply::Satisfiable(point)) => {
            Some((0..question.columns.len()).map(|column| point.value(&lp::name_of(column))).collect())
        }
        Ok(Reply::Unsatisfiable) if finished.status.success() => {
            control.monitor().take_on_trust(&command.blame("says that no other answer exists"));
            None
        }
        Ok(Reply::Unknown) => {
            control.monitor().note(command.blame("gave up"));
            return Err(Halt::Stopped);
        }
        Err(fault) if finished.status.success() => return Err(finished.failure(command, &fault).into()),
        _ => return Err(finished.failure(command, &format!("crashed ({})", finished.status)).into()),
    };
    Ok(Progress { point, is_final: true, ..Progress::default() })
}

impl Question {
    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.rows.iter().chain(&self.cutoff)
    }

    fn accepts(&self, point: &[Value]) -> bool {
        self.columns.iter().zip(point).all(|(range, value)| range.contains(value))
            && self.rows().all(|row| row.holds(point))
    }

    fn is_small(&self, sum: &Affine) -> bool {
        let term_is_small = |&(factor, column): &(Wide, usize)| {
            let ends = [self.columns[column].start(), self.columns[column].end()];
            factor.abs() <= MAX_TRUSTED_COEFFICIENT
                && ends.iter().all(|&&end| (factor * Wide::from(end)).abs() <= MAX_TRUSTED_SUM)
        };
        let (least, most) = sum.span(&self.columns);
        sum.terms.iter().all(term_is_small) && least.abs().max(most.abs()) <= MAX_TRUSTED_SUM
    }
}

fn refusal() -> Failure {
    let limits = "coefficients up to 10^6 and sums up to 10^10";
    Failure::Refused(format!("ilp works in floating point, and is trusted only with {limits}; use another back end"))
}
