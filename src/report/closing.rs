//! The [`Report`] that closes a run: its summary, any error, and what the work cost.

use std::time::Duration;

use serde_json::{Map, Value as Json};

use super::{Error, Exit, Summary};
use crate::search::{Monitor, Stat};

/// All that there is to say of one instance, besides its solutions.
pub(crate) struct Report {
    /// The instance's number from 1, if its file has several.
    pub number: Option<usize>,
    /// Absent if an error came before any result.
    pub summary: Option<Summary>,
    pub error: Option<Error>,
    /// What was assumed or found odd.
    pub notes: Vec<String>,
    /// Who settled it, and in how long.
    pub credit: Map<String, Json>,
    pub stats: Map<String, Json>,
}

impl Report {
    pub fn new(summary: Option<Summary>, error: Option<Error>, monitor: &Monitor, time: Duration) -> Self {
        let mut credit = Map::new();
        if let Some(credited) = monitor.credited() {
            credit.insert("backend".into(), credited.backend.into());
            credit.insert("method".into(), credited.method.into());
        }
        credit.insert("seconds".into(), seconds(time.as_micros() as u64));
        Self {
            number: None,
            summary: summary.map(|summary| if monitor.is_unverified() { summary.unverified() } else { summary }),
            error,
            notes: monitor.notes(),
            credit,
            stats: monitor.stats().into_iter().map(|(stat, amount)| figure(stat, amount)).collect(),
        }
    }

    pub fn exit(&self) -> Exit {
        let exits = self.summary.iter().map(|summary| summary.exit).chain(self.error.iter().map(Error::exit));
        exits.fold(Exit::Yes, Exit::max)
    }

    /// The summary or what stands in for it, with the instance's number, the error and the notes among its fields.
    pub fn last_word(&self) -> Summary {
        let summary = self.summary.clone().or(self.error.as_ref().map(Summary::of_error));
        summary
            .unwrap_or_else(Summary::unsettled)
            .with("instance", self.number)
            .with("error", self.error.as_ref().map(|error| error.located().message().to_owned()))
            .with("notes", (!self.notes.is_empty()).then(|| self.notes.clone()))
    }
}

fn seconds(micros: u64) -> Json {
    (micros as f64 / 1e6).into()
}

fn figure(stat: Stat, amount: u64) -> (String, Json) {
    let (name, value) = match stat {
        Stat::Variables => ("variables", amount.into()),
        Stat::Clauses => ("clauses", amount.into()),
        Stat::EncodingMicros => ("encoding_seconds", seconds(amount)),
        Stat::Conflicts => ("conflicts", amount.into()),
        Stat::Nodes => ("nodes", amount.into()),
    };
    (name.into(), value)
}
