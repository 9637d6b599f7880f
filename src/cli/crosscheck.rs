//! `gordian crosscheck`

use super::options::{InstanceArgs, SymmetryOption};
use super::session::{Refusal, Session};
use crate::report;

/// Run every method, back end and encoding, and compare their verdicts, optima and whole solution sets
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gordian crosscheck queens size=6")]
pub(super) struct Args {
    #[command(flatten)]
    instance: InstanceArgs,
    #[command(flatten)]
    symmetry: SymmetryOption,
}

impl Args {
    pub fn run(&self, session: Session) -> Refusal {
        session.each(
            || self.instance.load(),
            |run, named| report::crosscheck(&run.start(named)?, self.symmetry.solutions()),
        )
    }
}
