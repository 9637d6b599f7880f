//! `--bound` and `--break-symmetry`, and the comments in which an export records what it asks.

use serde_json::Value as Json;

use super::exit::Error;
use super::naming::Named;
use super::session::Job;
use super::summary::Summary;
use crate::engine::Question;
use crate::model::MAX_MAGNITUDE;
use crate::puzzle::{InputError, Instance, Source};
use crate::search::Value;

#[derive(clap::Args)]
#[group(id = "question")]
pub(super) struct QuestionOptions {
    /// Ask for an objective of K or better
    #[arg(long, value_name = "K", allow_negative_numbers = true, value_parser = clap::value_parser!(Value).range(-MAX_MAGNITUDE..=MAX_MAGNITUDE))]
    bound: Option<Value>,
    /// Add clauses that rule out symmetric copies of solutions
    #[arg(long)]
    break_symmetry: bool,
}

impl QuestionOptions {
    pub fn about(&self, job: &Job) -> Result<Question, Error> {
        if self.bound.is_some() && job.puzzle.sense().is_none() {
            return Err(Error::usage("--bound limits the objective, and this instance has none"));
        }
        let breaks_symmetry = self.break_symmetry && !job.puzzle.symmetries().is_trivial();
        if breaks_symmetry != self.break_symmetry {
            job.control.monitor().note("this instance has no symmetry to break");
        }
        Ok(Question { bound: self.bound, breaks_symmetry })
    }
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
            "instance" => {
                let instance =
                    Instance::read_json(&Source::new(format!("the instance in {}", export.name()), rest))?.pop();
                named = instance.map(|instance| Named::from_json(None, instance)).transpose()?;
            }
            "bound" => {
                let bound = rest.parse().ok().filter(|bound| (-MAX_MAGNITUDE..=MAX_MAGNITUDE).contains(bound));
                question.bound = Some(bound.ok_or_else(|| export.error_on(rest, "a bound is a whole number"))?);
            }
            "symmetry" => question.breaks_symmetry = true,
            _ => {}
        }
    }
    let error = || InputError::new(format!("{} has no `c instance` comment", export.name()));
    Ok((named.ok_or_else(|| error().help("name a DIMACS or WCNF file that `gordian export` wrote"))?, question))
}
