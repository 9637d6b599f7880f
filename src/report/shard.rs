//! The record that a shard leaves for `merge`.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::{Named, Summary, Verdict};
use crate::engine::{Counted, Engine, Outcome, Status};
use crate::puzzle::Solutions;
use crate::search::{Ending, Shard, Tally};

/// The version of the record's layout. Every earlier one must stay readable.
pub(super) const FORMAT: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Task {
    Solve,
    List,
    Count,
}

/// What the shards of one search have in common.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Search {
    pub format: u32,
    /// Another version may cut the work differently.
    pub version: String,
    pub task: Task,
    pub up_to_symmetry: bool,
    /// `auto` may cut the work in the family's own way, while all named back ends cut the model alike.
    pub auto: bool,
    pub instance: Json,
}

/// A shard's identity, taken before the instance is used up.
#[derive(Clone)]
pub(crate) struct Stamp {
    shard: Shard,
    which: Solutions,
    auto: bool,
    instance: Arc<Json>,
}

impl Stamp {
    pub fn new(shard: Shard, named: &Named, engine: &Engine, which: Solutions) -> Self {
        Self { shard, which, auto: engine.is_auto(), instance: named.to_json().into() }
    }

    /// A shard's summary, which gives no verdict.
    pub(super) fn summary(&self, task: Task, counted: &Counted) -> Summary {
        let (shard, found) = (self.shard, counted.tally.count.to_string());
        let summary = match counted.tally.ending {
            Ending::Exhausted => Summary::new(Verdict::Partial).saying(format!("shard {shard} is finished")),
            _ => Summary::new(Verdict::Unknown).saying(format!("shard {shard} was stopped")),
        };
        let words = if task == Task::Solve { format!("found: {found}") } else { format!("its solutions: {found}") };
        let (version, up_to_symmetry) = (env!("CARGO_PKG_VERSION").into(), self.which == Solutions::UpToSymmetry);
        let instance = Json::clone(&self.instance);
        summary
            .saying(words)
            .saying("run every shard with --json, then `gordian merge`")
            .with("shard", shard.to_string())
            .with("found", found)
            .with("objective", counted.objective)
            .with("search", json!(Search { format: FORMAT, version, task, up_to_symmetry, auto: self.auto, instance }))
    }

    /// The summary of a shard that looked for one solution or the best.
    pub(super) fn of_outcome(&self, Outcome { status, answer, objective, bound }: Outcome) -> Summary {
        let is_unproved = status == Status::Unknown || (status == Status::Solved && objective.is_some());
        let ending = if is_unproved { Ending::Stopped } else { Ending::Exhausted };
        let tally = Tally { count: u8::from(answer.is_some()).into(), ending };
        self.summary(Task::Solve, &Counted { tally, objective }).with("bound", bound).picturing(answer)
    }
}
