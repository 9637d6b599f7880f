//! What one run found and what it cost.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::report::{self, Error};
use crate::search::{Failure, Value};

/// How a run ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Status {
    Solved,
    Optimal,
    Impossible,
    /// The limit came first, though perhaps after an answer that is not proved best.
    #[default]
    #[serde(alias = "unknown")]
    Timeout,
    /// The job is past one of the solver's limits.
    Refused,
    /// The solver died, ran out of memory or said nothing.
    #[serde(alias = "failed")]
    Crashed,
    /// The solver gave an answer that failed the checker.
    Wrong,
}

impl Status {
    pub fn is_finished(self) -> bool {
        matches!(self, Self::Solved | Self::Optimal | Self::Impossible)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

/// The result of one run. A figure that the solver does not have is `None`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Report {
    pub status: Status,
    pub objective: Option<Value>,
    pub bound: Option<Value>,
    /// In decimal, and only if it is exact.
    pub count: Option<String>,
    pub at_least: Option<String>,
    pub variables: Option<u64>,
    pub clauses: Option<u64>,
    pub conflicts: Option<u64>,
    pub nodes: Option<u64>,
    pub reading_seconds: Option<f64>,
    pub encoding_seconds: Option<f64>,
    pub solving_seconds: Option<f64>,
    pub seconds: f64,
    pub peak_bytes: Option<u64>,
    pub note: Option<String>,
}

impl Report {
    /// The figures of a task that spent `reading` of its seconds on reading. They have the names that `--json` gives them.
    pub fn of(task: report::Report, reading: f64) -> Self {
        let fields = task.last_word().fields.into_iter().chain(task.stats).chain(task.credit);
        let run: Self = serde_json::from_value(fields.collect()).expect("a summary's fields have these types");
        let status = match (&task.error, run.status, run.objective) {
            (Some(Error::Solver(Failure::Wrong(_))), ..) => Status::Wrong,
            (_, Status::Solved, Some(_)) => Status::Timeout,
            (_, status, _) => status,
        };
        let notes: Vec<_> = task.error.iter().map(Error::to_string).chain(task.notes).collect();
        let to_micros = |seconds: f64| Some((seconds.max(0.0) * 1e6).round() / 1e6);
        let solving_seconds = to_micros(run.seconds - reading - run.encoding_seconds.unwrap_or(0.0));
        let note = (!notes.is_empty()).then(|| notes.join("; "));
        Self { status, reading_seconds: to_micros(reading), solving_seconds, note, ..run }
    }

    /// The time, if the run finished, and otherwise longer than any.
    pub fn time_to_finish(&self) -> f64 {
        if self.status.is_finished() { self.seconds } else { f64::INFINITY }
    }

    /// The time, or twice the limit if the run did not finish. With no limit, such a run has no score.
    pub fn par2(&self, limit: Option<f64>) -> Option<f64> {
        if self.status.is_finished() { Some(self.seconds) } else { limit.map(|limit| 2.0 * limit) }
    }
}
