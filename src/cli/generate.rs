//! `gordian generate`

use super::options::InstanceArgs;
use super::session::{Refusal, Session};
use super::terminal::Style;
use crate::report;

/// Print a new instance that has exactly one solution, as JSON. -r chooses which
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gordian generate mobile size=12 -r 7 > mobile.json\n  gordian generate queens size=10"
)]
pub(super) struct Args {
    #[command(flatten)]
    instance: InstanceArgs,
}

impl Args {
    pub fn run(&self, mut session: Session) -> Refusal {
        session.style = Style::Document;
        session.each(|| self.instance.load(), report::generate)
    }
}
