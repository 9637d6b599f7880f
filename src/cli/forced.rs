//! `gordian forced`

use super::options::InstanceArgs;
use super::session::{Refusal, Session};
use crate::engine::Engine;
use crate::report;

/// Show what all solutions agree on, with a dot wherever they differ
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gordian forced queens size=8 placed='[[1,4],[2,7]]'")]
pub(super) struct Args {
    #[command(flatten)]
    instance: InstanceArgs,
}

impl Args {
    pub fn run(&self, session: Session) -> Refusal {
        session.each(|| self.instance.load(), |run, named| report::forced(&run.start(named)?, &Engine::auto()))
    }
}
