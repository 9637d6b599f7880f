//! The last line of each result, for people and as JSON.

use std::time::Duration;

use num_traits::Zero;
use serde_json::{Map, Value as Json};

use super::exit::Exit;
use super::printer::Printer;
use crate::engine::{Counted, Outcome, Status};
use crate::puzzle::{self, Puzzle};
use crate::search::{Ending, Monitor, Stat};

/// A verdict, with the facts that go with it.
pub(super) struct Summary {
    exit: Exit,
    text: String,
    fields: Map<String, Json>,
}

impl Summary {
    pub fn new(status: &str, exit: Exit) -> Self {
        Self { exit, text: status.into(), fields: Map::from_iter([("status".into(), status.into())]) }
    }

    /// Nothing was settled before the time limit or Ctrl-C.
    pub fn unknown() -> Self {
        Self::new("unknown", Exit::OutOfTime)
    }

    /// A success whose output is a file, which must not end with a summary line.
    pub fn unspoken() -> Self {
        Self { exit: Exit::Yes, text: String::new(), fields: Map::new() }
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

    /// The end of a search for one solution or the best.
    pub fn of_outcome(outcome: &Outcome, puzzle: &dyn Puzzle) -> Self {
        let summary = match outcome.status {
            Status::Solved => Self::new("solved", Exit::Yes),
            Status::Optimal => Self::new("optimal", Exit::Yes),
            Status::Impossible => Self::new("impossible", Exit::No),
            Status::Unknown => Self::unknown().saying("stopped before an answer was found"),
        };
        let summary = summary.with("objective", outcome.objective).with("bound", outcome.bound);
        match outcome.objective {
            Some(score) => summary.saying(puzzle.describe_score(score, outcome.bound.filter(|&bound| bound != score))),
            None => summary,
        }
    }

    /// The end of a list of solutions.
    pub fn of_list(counted: &Counted, puzzle: &dyn Puzzle) -> Self {
        let count = counted.tally.count.to_string();
        let solutions = puzzle::counted(&count, "solution");
        let found = || Self::new(if counted.objective.is_some() { "optimal" } else { "solved" }, Exit::Yes);
        let summary = match counted.tally.ending {
            Ending::Exhausted if counted.tally.count.is_zero() => {
                Self::new("impossible", Exit::No).with("count", count)
            }
            Ending::Exhausted => found().saying(solutions).with("count", count),
            Ending::Enough => found().saying(format!("the first {solutions}")).with("at_least", count),
            Ending::Stopped => Self::unknown().saying(format!("stopped at {solutions}")).with("at_least", count),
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
        match (counted.tally.ending, &summary.fields.get("count")) {
            (Ending::Exhausted, Some(Json::String(count))) => Self { exit: Exit::Yes, text: count.clone(), ..summary },
            _ => summary,
        }
    }

    /// Marks a verdict that rests on another program's word. A bare count stays bare, for the sake of scripts.
    fn unverified(self) -> Self {
        let is_bare_count = self.fields.get("count").is_some_and(|count| *count == self.text);
        if is_bare_count { self } else { self.saying("unverified") }.with("verified", false)
    }

    /// Prints the line. `details` is there when statistics are wanted.
    pub fn print(mut self, out: &Printer, monitor: &Monitor, time: Duration, details: Option<Vec<String>>) -> Exit {
        if monitor.is_unverified() {
            self = self.unverified();
        }
        let (credit, is_spoken) = (monitor.credited(), !self.text.is_empty());
        let run = Self { fields: Map::new(), exit: self.exit, text: String::new() }
            .with("backend", credit.map(|credit| credit.backend))
            .with("method", credit.map(|credit| credit.method))
            .with("seconds", time.as_micros() as f64 / 1e6)
            .fields;
        let stats = || monitor.stats().into_iter().map(|(stat, amount)| figure(stat, amount));
        if out.is_json() && is_spoken {
            let mut line = self.with("stats", details.is_some().then(|| stats().collect::<Json>()));
            line = line.with("details", details.filter(|details| !details.is_empty()));
            line.fields.extend(run);
            out.line(Json::Object(line.fields));
            return line.exit;
        }
        if is_spoken {
            out.line(self.text);
        }
        if let Some(details) = details {
            details.iter().for_each(|line| out.remark(line));
            for (name, value) in run.into_iter().chain(stats()) {
                out.remark(format_args!("{name}: {}", value.as_str().map_or_else(|| value.to_string(), str::to_owned)));
            }
        }
        self.exit
    }
}

fn figure(stat: Stat, amount: u64) -> (String, Json) {
    let (name, value) = match stat {
        Stat::Variables => ("variables", amount.into()),
        Stat::Clauses => ("clauses", amount.into()),
        Stat::EncodingMicros => ("encoding_seconds", (amount as f64 / 1e6).into()),
        Stat::Conflicts => ("conflicts", amount.into()),
        Stat::Nodes => ("nodes", amount.into()),
    };
    (name.into(), value)
}
