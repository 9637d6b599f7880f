//! `--bound` and `--break-symmetry`, and the comments in which an export records what it asks.

use serde_json::Value as Json;

use super::{Error, Job, Named, Summary};
use crate::engine::Question;
use crate::model::MAX_MAGNITUDE;
use crate::puzzle::{InputError, Source};

/// Refuses a question that cannot be put to this puzzle, and drops a part of it that changes nothing.
pub(super) fn allow(question: Question, job: &Job) -> Result<Question, Error> {
    if question.bound.is_some() && job.puzzle.sense().is_none() {
        return Err(Error::usage("--bound limits the objective, and this instance has none"));
    }
    if !question.breaks_symmetry {
        return Ok(question);
    }
    job.need_symmetries("--break-symmetry")?;
    job.puzzle.prove_symmetries(&job.control)?;
    let breaks_symmetry = !job.puzzle.symmetries().is_trivial();
    if !breaks_symmetry && job.puzzle.leaders().is_some() {
        return Err(Error::usage(format!(
            "--break-symmetry cannot be used: no clauses state the symmetries of {}",
            job.family.name
        )));
    } else if !breaks_symmetry {
        job.note("this instance has no symmetry to break");
    }
    Ok(Question { breaks_symmetry, ..question })
}

/// Adds to the verdict "impossible" what exactly is impossible.
pub(super) fn qualify(summary: Summary, question: Question) -> Summary {
    match question.bound {
        Some(bound) => summary.saying(format!("no objective of {bound} or better")).with("asked_bound", bound),
        None => summary,
    }
}

/// The first comments of an export.
pub(super) fn comments(instance: &Json, question: Question) -> Vec<String> {
    let mut comments = vec![format!("gordian {}", env!("CARGO_PKG_VERSION")), format!("instance {instance}")];
    comments.extend(question.bound.map(|bound| format!("bound {bound}")));
    comments.extend(question.breaks_symmetry.then(|| "symmetry broken".into()));
    comments
}

/// Each comment of a DIMACS or WCNF file, as its first word and the rest.
pub(super) fn comments_in(export: &Source) -> impl Iterator<Item = (&str, &str)> {
    let comments =
        export.text().lines().filter_map(|line| line.trim().strip_prefix('c')?.strip_prefix(char::is_whitespace));
    comments
        .filter_map(|comment| comment.trim_start().split_once(char::is_whitespace))
        .map(|(word, rest)| (word, rest.trim_start()))
}

/// Reads back what [`comments`] wrote.
pub(super) fn recorded(export: &Source) -> Result<(Named, Question), InputError> {
    let (mut named, mut question) = (None, Question::default());
    for (word, rest) in comments_in(export).take_while(|&(word, _)| word != "variables") {
        match word {
            "instance" => named = Some(Named::stored(export, rest)?),
            "bound" => {
                let bound = rest.parse().ok().filter(|bound| (-MAX_MAGNITUDE..=MAX_MAGNITUDE).contains(bound));
                question.bound = Some(bound.ok_or_else(|| export.error_on(rest, "a bound is a whole number"))?);
            }
            "symmetry" => question.breaks_symmetry = true,
            _ => {}
        }
    }
    let error = || InputError::new(format!("{} has no `c instance` comment", export.name()));
    Ok((named.ok_or_else(|| error().help("name a DIMACS, WCNF or LP file that `gordian export` wrote"))?, question))
}
