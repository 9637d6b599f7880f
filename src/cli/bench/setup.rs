//! The conditions that all runs of a benchmark share, which go with its figures wherever they are written.

use std::fmt;
use std::time::Duration;

use serde_json::{Map, Value as Json, json};

use super::worker::Task;

const VERSION: &str = if cfg!(debug_assertions) {
    concat!(env!("CARGO_PKG_VERSION"), " (debug build)")
} else {
    env!("CARGO_PKG_VERSION")
};

pub(super) struct Setup {
    pub task: Task,
    pub limit: Option<Duration>,
    /// In megabytes.
    pub memory: Option<u32>,
    pub threads: usize,
    pub seeds: Vec<u64>,
    pub machine: String,
}

impl Setup {
    pub fn limit_seconds(&self) -> Option<f64> {
        self.limit.map(|limit| limit.as_secs_f64())
    }

    pub fn fields(&self) -> Map<String, Json> {
        let fields = [
            ("task", json!(self.task)),
            ("threads", json!(self.threads)),
            ("limit_seconds", json!(self.limit_seconds())),
            ("limit_megabytes", json!(self.memory)),
            ("version", json!(VERSION)),
            ("machine", json!(self.machine)),
        ];
        fields.into_iter().map(|(name, value)| (name.into(), value)).collect()
    }
}

/// Two lines: the program and the machine, then the conditions.
impl fmt::Display for Setup {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "gordian {VERSION} on {}", self.machine)?;
        let limit = self.limit.map_or("none".into(), |limit| humantime::format_duration(limit).to_string());
        write!(f, "task: {}, time limit: {limit}, threads: {}, seeds: {}", self.task, self.threads, self.seeds.len())?;
        self.memory.map_or(Ok(()), |megabytes| write!(f, ", memory limit: {megabytes} MB"))
    }
}
