//! `--shard`, and the record that a shard leaves for `merge`.

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::exit::{Error, Exit};
use super::naming::{InstanceArgs, Named};
use super::session::Job;
use super::summary::Summary;
use crate::engine::{Counted, Engine};
use crate::puzzle::Solutions;
use crate::search::{Ending, Shard};

/// The version of the record's layout. Every earlier one must stay readable.
pub(super) const FORMAT: u32 = 1;

#[derive(clap::Args)]
pub(super) struct ShardOption {
    /// Do only part I of N. `gordian merge` combines the --json results of all N
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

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
pub(super) struct Stamp {
    shard: Shard,
    which: Solutions,
    auto: bool,
    instance: Json,
}

impl ShardOption {
    /// The instances to work on. `merge` takes the shards of one search, so a shard has just one.
    pub fn load(&self, instance: &InstanceArgs) -> Result<Vec<Named>, Error> {
        let all = instance.load()?;
        if self.shard.is_some() && all.len() > 1 {
            return Err(Error::usage(format!("--shard cuts up one instance, and this file holds {}", all.len())));
        }
        Ok(all)
    }

    pub fn stamp(&self, named: &Named, engine: &Engine, which: Solutions) -> Option<Stamp> {
        self.shard.map(|shard| Stamp { shard, which, auto: engine.is_auto(), instance: named.to_json() })
    }

    pub fn narrow<'a>(&self, mut job: Job<'a>) -> Job<'a> {
        job.control = job.control.with_shard(self.shard.unwrap_or(Shard::WHOLE));
        job
    }
}

impl Stamp {
    /// A shard's summary, which gives no verdict.
    pub fn summary(self, task: Task, counted: &Counted) -> Summary {
        let Self { shard, which, auto, instance } = self;
        let found = counted.tally.count.to_string();
        let summary = match counted.tally.ending {
            Ending::Exhausted => Summary::new("partial", Exit::Yes).saying(format!("shard {shard} is finished")),
            _ => Summary::unknown().saying(format!("shard {shard} was stopped")),
        };
        let words = if task == Task::Solve { format!("found: {found}") } else { format!("its solutions: {found}") };
        let (version, up_to_symmetry) = (env!("CARGO_PKG_VERSION").into(), which == Solutions::UpToSymmetry);
        let search = Search { format: FORMAT, version, task, up_to_symmetry, auto, instance };
        summary
            .saying(words)
            .saying("run every shard with --json, then `gordian merge`")
            .with("shard", shard.to_string())
            .with("found", found)
            .with("objective", counted.objective)
            .with("search", serde_json::json!(search))
    }
}
