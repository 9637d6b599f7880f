//! Turning another solver's output into a checked answer.

use std::path::Path;

use itertools::Itertools;

use super::question::{comments_in, qualify, recorded};
use super::{Error, Run, Summary, Verdict};
use crate::encode::{Key, Point, Reply, lp};
use crate::puzzle::{InputError, Source};
use crate::search::{Credit, Failure, Value};

/// Reads a solver's reply to a file that [`export`](super::export) wrote, and draws the answer if a path is given.
pub(crate) fn decode(run: &Run, export: &Source, reply: &Source, picture: Option<&Path>) -> Result<Summary, Error> {
    let of_lp = lp::comments(export.text());
    let as_dimacs = Source::new(export.name(), of_lp.iter().map(|comment| format!("c {comment}\n")).join(""));
    let (named, question) = recorded(if of_lp.is_empty() { export } else { &as_dimacs })?;
    let reply = if of_lp.is_empty() { read_assignment(export, reply)? } else { read_point(&of_lp, reply)? };
    let job = run.start(named)?.without_default_limit();
    job.control.monitor().credit(Credit::backend("external"));
    job.drawing(picture, || match reply {
        Reply::Unknown => Ok(Summary::new(Verdict::Unknown).saying("the solver gave up")),
        Reply::Unsatisfiable => {
            job.control.monitor().take_on_trust("the solver says that no answer exists");
            Ok(qualify(Summary::new(Verdict::Impossible), question))
        }
        Reply::Satisfiable(answer) => {
            Ok(job.present(Summary::of_outcome(question.admit(&*job.puzzle, answer?)?, &*job.puzzle)))
        }
    })
}

/// The solver's verdict, with its answer or what is wrong with that.
type Decoded = Reply<Result<Vec<Value>, Failure>>;

fn read_assignment(export: &Source, reply: &Source) -> Result<Decoded, InputError> {
    let key = Key::read(comments_in(export)).map_err(|part| {
        export.error_on(part, "this comment is not as `export` wrote it").help("export the file again")
    })?;
    let reply = Reply::parse(reply.text(), key.variables).map_err(|fault| {
        InputError::new(format!("the solver {fault}"))
            .help("give its output, or MiniSat's result file, on standard input")
    })?;
    let wrong = |name| Failure::Wrong(format!("the solver gave a wrong model: it gives `{name}` no single value"));
    Ok(reply.map(|assignment| key.answer(&assignment).map_err(wrong)))
}

fn read_point(comments: &[String], reply: &Source) -> Result<Decoded, InputError> {
    let reply = Point::parse(reply.text()).map_err(|fault| {
        InputError::new(format!("the solver {fault}")).help("give its solution file on standard input")
    })?;
    let columns = comments.iter().filter_map(|comment| comment.strip_prefix("answer ")?.split(' ').next());
    Ok(reply.map(|point| Ok(columns.map(|column| point.value(column)).collect())))
}
