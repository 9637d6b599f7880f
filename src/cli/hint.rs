//! `gordian hint`

use std::path::Path;

use super::options::InstanceArgs;
use super::session::{Refusal, Session};
use crate::puzzle::Source;
use crate::report::{self, Error, answers};

const EXAMPLES: &str = "\
Examples:
  gordian hint queens size=8 placed='[[1,4],[2,7],[3,1]]'
  gordian hint queens size=6 --answer '2 . . . . .'";

/// Name one value that is forced and not yet filled in, and the fewest clues that force it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    instance: InstanceArgs,
    /// The work so far, with a dot for each open value. `-` reads it from standard input
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    answer: Option<String>,
}

impl Args {
    pub fn run(&self, session: Session) -> Refusal {
        let load = || {
            let batch = self.instance.load()?;
            let claims = match self.answer.as_deref() {
                None => vec![Vec::new(); batch.instances.len()],
                Some("-") => answers::for_each_of(batch.instances.len(), &Source::open(Path::new("-"))?)?,
                Some(text) => answers::for_each_of(batch.instances.len(), &Source::new("--answer", text))?,
            };
            Ok(batch.paired_with(claims))
        };
        session.each(load, |run, (named, claims)| match &claims[..] {
            [] | [_] => report::hint(&run.start(named)?, claims.first()),
            _ => Err(Error::usage("--answer holds several answers, and a hint is for one")),
        })
    }
}
