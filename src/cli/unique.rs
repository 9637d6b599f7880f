//! `gordian unique`

use std::path::PathBuf;

use super::options::{InstanceArgs, SolverOptions};
use super::session::{Refusal, Session};
use crate::report;

/// Say whether there is exactly one solution. If there are more, show two and where they differ
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gordian unique queens size=8 placed='[[1,4],[2,7],[3,1]]'")]
pub(super) struct Args {
    #[command(flatten)]
    instance: InstanceArgs,
    #[command(flatten)]
    solver: SolverOptions,
    /// Draw the first solution in this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

impl Args {
    pub fn run(&self, session: Session) -> Refusal {
        let engine = self.solver.engine()?;
        session.each(
            || self.instance.load(),
            |run, named| {
                let job = run.start(named)?;
                job.drawing(self.svg.as_deref(), || report::unique(&job, &engine))
            },
        )
    }
}
