//! Turning another solver's output into a checked answer.

use std::path::Path;

use super::question::{comments_in, qualify, recorded};
use super::{Error, Run, Summary, Verdict};
use crate::encode::{Key, Reply};
use crate::puzzle::{InputError, Source};
use crate::search::{Credit, Failure};

/// Reads a solver's reply to a file that [`export`](super::export) wrote, and draws the answer if a path is given.
pub(crate) fn decode(run: &Run, export: &Source, reply: &Source, picture: Option<&Path>) -> Result<Summary, Error> {
    let (named, question) = recorded(export)?;
    let key = Key::read(comments_in(export)).map_err(|part| {
        export.error_on(part, "this comment is not as `export` wrote it").help("export the file again")
    })?;
    let reply = Reply::parse(reply.text(), key.variables).map_err(|fault| {
        InputError::new(format!("the solver {fault}"))
            .help("give its output, or MiniSat's result file, on standard input")
    })?;
    let job = run.start(named)?.without_default_limit();
    job.control.monitor().credit(Credit::backend("external"));
    job.drawing(picture, || match reply {
        Reply::Unknown => Ok(Summary::new(Verdict::Unknown).saying("the solver gave up")),
        Reply::Unsatisfiable => {
            job.control.monitor().take_on_trust("the solver says that no answer exists");
            Ok(qualify(Summary::new(Verdict::Impossible), question))
        }
        Reply::Satisfiable(assignment) => {
            let answer = key.answer(&assignment).map_err(|name| {
                Failure::Wrong(format!("the solver gave a wrong model: it gives `{name}` no single value"))
            })?;
            Ok(job.present(Summary::of_outcome(question.admit(&*job.puzzle, answer)?, &*job.puzzle)))
        }
    })
}
