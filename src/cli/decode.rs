//! `gordian decode`

use std::path::{Path, PathBuf};

use super::session::{Refusal, Session};
use crate::puzzle::Source;
use crate::report::{self, naming::Batch};

const EXAMPLES: &str = "\
Examples:
  cadical queens.cnf | gordian decode queens.cnf
  minisat queens.cnf result; gordian decode queens.cnf < result
  highs queens.lp --solution_file result; gordian decode queens.lp < result";

/// Turn another solver's output, on standard input, into a checked answer
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The DIMACS, WCNF or LP file that `export` wrote
    exported: PathBuf,
    /// Draw the answer in this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

impl Args {
    pub fn run(&self, session: Session) -> Refusal {
        session.options.refuse("decode", &["--seed"])?;
        let load = || {
            let sources = (Source::open(&self.exported)?, Source::open(Path::new("-"))?);
            Ok(Batch::single(sources, vec![self.exported.clone()]))
        };
        session.each(load, |run, (export, reply)| report::decode(run, &export, &reply, self.svg.as_deref()))
    }
}
