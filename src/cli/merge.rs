//! `gordian merge`

use std::path::PathBuf;

use itertools::Itertools;

use super::session::{Refusal, Session};
use crate::puzzle::Source;
use crate::report;

const EXAMPLES: &str = "\
Example:
  for i in 1 2 3 4; do gordian count queens size=14 --shard $i/4 --json > $i.json; done
  gordian merge 1.json 2.json 3.json 4.json";

/// Combine the --json results of all the shards of one search
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Files that each hold the results of one or more shards, or - for standard input
    #[arg(value_name = "RESULT", required = true)]
    results: Vec<PathBuf>,
    /// Draw the answer (of a list, the first) in this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

impl Args {
    pub fn run(&self, session: Session) -> Refusal {
        session.options.refuse("merge", &["--seed"])?;
        session.once(self.results.clone(), |run| {
            let results: Vec<_> = self.results.iter().map(|path| Source::open(path)).try_collect()?;
            report::merge(run, &results, self.svg.as_deref())
        })
    }
}
