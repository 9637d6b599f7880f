//! `gordian decode`

use std::path::{Path, PathBuf};

use super::exit::{Error, Exit};
use super::question::{comments_in, qualify, recorded};
use super::session::Session;
use super::summary::Summary;
use crate::encode::{Key, Reply};
use crate::puzzle::{InputError, Source};
use crate::search::{Credit, Failure};

const EXAMPLES: &str = "\
Examples:
  cadical queens.cnf | gordian decode queens.cnf
  minisat queens.cnf result; gordian decode queens.cnf < result";

/// Turn another solver's output, on standard input, into a checked answer
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The DIMACS or WCNF file that `export` wrote
    exported: PathBuf,
    /// Draw the answer in this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

impl Args {
    pub fn run(&self, session: &Session) -> Result<Exit, Error> {
        let export = Source::open(&self.exported)?;
        let (named, question) = recorded(&export)?;
        let key = Key::read(comments_in(&export)).map_err(|part| {
            export.error_on(part, "this comment is not as `export` wrote it").help("export the file again")
        })?;
        let reply = Reply::parse(Source::open(Path::new("-"))?.text(), key.variables).map_err(|fault| {
            InputError::new(format!("the solver {fault}"))
                .help("give its output, or MiniSat's result file, on standard input")
        })?;
        let job = session.start(named)?;
        job.control.monitor().credit(Credit::backend("external"));
        let (summary, answer) = match reply {
            Reply::Unknown => (Summary::unknown().saying("the solver gave up"), None),
            Reply::Unsatisfiable => {
                job.control.monitor().take_on_trust("the solver says that no answer exists");
                (qualify(Summary::new("impossible", Exit::No), question), None)
            }
            Reply::Satisfiable(assignment) => {
                let answer = key.answer(&assignment).map_err(|name| {
                    Failure::Wrong(format!("the solver gave a wrong model: it gives `{name}` no single value"))
                })?;
                let outcome = question.admit(&*job.puzzle, answer)?;
                job.show(outcome.answer.as_deref());
                (Summary::of_outcome(&outcome, &*job.puzzle), outcome.answer)
            }
        };
        let exit = job.finish(summary);
        job.draw(self.svg.as_deref(), answer.as_deref())?;
        Ok(exit)
    }
}
