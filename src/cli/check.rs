//! `gordian check`

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use super::options::InstanceArgs;
use super::session::{Refusal, Session};
use crate::puzzle::{InputError, Source};
use crate::report::{self, answers};

const EXAMPLES: &str = "\
Examples:
  gordian check queens --answer '4 2 7 3 6 8 5 1'
  gordian check hanging rule='A or B' --answer ABab
  gordian solve puzzle.json | gordian check puzzle.json";

/// Judge an answer by the puzzle's rule alone, and name what is wrong
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    instance: InstanceArgs,
    /// The answer, as typed or as `solve` prints it [default: standard input]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    answer: Option<String>,
    /// Draw the answer in this file, with its faults marked
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

impl Args {
    pub fn run(&self, session: Session) -> Refusal {
        let load = || {
            let batch = self.instance.load()?;
            let claims = answers::for_each_of(batch.instances.len(), &self.answer_text(&session)?)?;
            Ok(batch.paired_with(claims))
        };
        session.each(load, |run, (named, claims)| {
            let job = run.start(named.inferring_from(&claims)?)?.without_default_limit();
            job.drawing(self.svg.as_deref(), || report::check(&job, &claims))
        })
    }

    fn answer_text(&self, session: &Session) -> Result<Source, InputError> {
        match &self.answer {
            Some(text) => Ok(Source::new("--answer", text)),
            None if self.instance.reads_standard_input() => Ok(Source::new("--answer", "")),
            None => {
                if io::stdin().is_terminal() {
                    session.out.remark("Type the answer, then Ctrl-D on a line of its own.");
                }
                Source::open(Path::new("-"))
            }
        }
    }
}
