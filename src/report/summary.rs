//! What a task established, for people and as JSON.

use num_traits::Zero;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json, json};

use super::{Error, Exit};
use crate::engine::{Counted, Outcome, Status};
use crate::puzzle::{self, Puzzle};
use crate::search::{Ending, Value};

/// The first word of a summary, and its `status` in JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Verdict {
    Solved,
    Optimal,
    Impossible,
    /// Nothing was settled before a limit or a signal.
    Unknown,
    Unique,
    Multiple,
    Valid,
    Invalid,
    /// There is a next step to take.
    Hint,
    /// There is none.
    None,
    Agree,
    Disagree,
    /// One shard is finished.
    Partial,
    /// An export or a new instance is complete.
    Written,
    /// The input is bad, or past a limit.
    Refused,
    /// A solver crashed or was wrong.
    Failed,
}

impl Verdict {
    fn exit(self) -> Exit {
        match self {
            Self::Solved
            | Self::Optimal
            | Self::Unique
            | Self::Valid
            | Self::Hint
            | Self::Agree
            | Self::Partial
            | Self::Written => Exit::Yes,
            Self::Impossible | Self::Multiple | Self::Invalid | Self::None => Exit::No,
            Self::Refused => Exit::BadInput,
            Self::Unknown => Exit::OutOfTime,
            Self::Disagree | Self::Failed => Exit::SolverWrong,
        }
    }
}

/// A verdict, with the facts that go with it.
#[derive(Clone)]
pub(crate) struct Summary {
    pub verdict: Verdict,
    pub exit: Exit,
    /// The line for people.
    pub text: String,
    /// The same, for programs.
    pub fields: Map<String, Json>,
    /// The answer that a picture would show.
    pub answer: Option<Vec<Value>>,
}

impl Summary {
    pub fn new(verdict: Verdict) -> Self {
        let status = json!(verdict);
        let text = status.as_str().unwrap_or_default().into();
        Self { verdict, exit: verdict.exit(), text, fields: Map::from_iter([("status".into(), status)]), answer: None }
    }

    /// A limit or a signal came first.
    pub fn unsettled() -> Self {
        Self::new(Verdict::Unknown).saying("stopped before it was settled")
    }

    /// Adds words after the status in the text form.
    pub fn saying(mut self, words: impl AsRef<str>) -> Self {
        self.text += if self.text.contains(':') { "; " } else { ": " };
        self.text += words.as_ref();
        self
    }

    /// Adds a field to the JSON form, unless it is null.
    pub fn with(mut self, name: &str, value: impl Into<Json>) -> Self {
        self.fields.extend(Some((name.into(), value.into())).filter(|(_, value)| !value.is_null()));
        self
    }

    /// Names the answer that a picture would show.
    pub fn picturing(self, answer: Option<Vec<Value>>) -> Self {
        Self { answer, ..self }
    }

    /// The end of a search for one solution or the best.
    pub fn of_outcome(outcome: Outcome, puzzle: &dyn Puzzle) -> Self {
        let summary = match outcome.status {
            Status::Solved => Self::new(Verdict::Solved),
            Status::Optimal => Self::new(Verdict::Optimal),
            Status::Impossible => Self::new(Verdict::Impossible),
            Status::Unknown => Self::new(Verdict::Unknown).saying("stopped before an answer was found"),
        };
        let summary = summary.with("objective", outcome.objective).with("bound", outcome.bound);
        match outcome.objective {
            Some(score) => summary.saying(puzzle.describe_score(score, outcome.bound.filter(|&bound| bound != score))),
            None => summary,
        }
        .picturing(outcome.answer)
    }

    /// The end of a list of solutions.
    pub fn of_list(counted: &Counted, puzzle: &dyn Puzzle) -> Self {
        let count = counted.tally.count.to_string();
        let solutions = puzzle::counted(&count, "solution");
        let found = || Self::new(if counted.objective.is_some() { Verdict::Optimal } else { Verdict::Solved });
        let summary = match counted.tally.ending {
            Ending::Exhausted if counted.tally.count.is_zero() => Self::new(Verdict::Impossible).with("count", count),
            Ending::Exhausted => found().saying(solutions).with("count", count),
            Ending::Enough => found().saying(format!("the first {solutions}")).with("at_least", count),
            Ending::Stopped => {
                Self::new(Verdict::Unknown).saying(format!("stopped at {solutions}")).with("at_least", count)
            }
        };
        match counted.objective {
            Some(score) => {
                summary.saying(puzzle.describe_score(score, None)).with("objective", score).with("bound", score)
            }
            None => summary,
        }
    }

    /// The end of a count. A finished one is just the number, and a success even if that is 0.
    pub fn of_count(counted: &Counted, puzzle: &dyn Puzzle) -> Self {
        let summary = Self::of_list(counted, puzzle);
        match summary.fields.get("count") {
            Some(Json::String(count)) => Self { exit: Exit::Yes, text: count.clone(), ..summary },
            _ => summary,
        }
    }

    /// What stands in for the result that an error prevented.
    pub(super) fn of_error(error: &Error) -> Self {
        let verdict = match error.exit() {
            Exit::OutOfTime => Verdict::Unknown,
            Exit::SolverWrong => Verdict::Failed,
            _ => Verdict::Refused,
        };
        Self::new(verdict).saying(error.located().message().replace('\n', " "))
    }

    /// Marks a verdict that rests on another program's word. A bare count stays bare, for the sake of scripts.
    pub(super) fn unverified(self) -> Self {
        let is_bare_count = self.fields.get("count").is_some_and(|count| *count == self.text);
        if is_bare_count { self } else { self.saying("unverified") }.with("verified", false)
    }
}
