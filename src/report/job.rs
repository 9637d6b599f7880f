//! The [`Job`]: a built puzzle, as a task sees it.

use std::path::Path;
use std::sync::Arc;

use super::{Error, Run, Summary};
use crate::puzzle::{Detail, Entry, InputError, Puzzle, Solutions};
use crate::search::{Control, Flow, Shard, Value};

/// A puzzle, with its limits and the run that reports on it.
pub(crate) struct Job<'a> {
    pub family: &'static Entry,
    pub puzzle: Arc<dyn Puzzle>,
    pub control: Control,
    pub run: &'a Run,
}

impl Job<'_> {
    /// Lifts the family's own time limit, which is meant for an open-ended search. The user's stays.
    pub fn without_default_limit(self) -> Self {
        self.run.lift_default_limit();
        Self { control: self.run.control(), ..self }
    }

    /// Narrows the search to a shard, if one is named.
    pub fn within(self, shard: Option<Shard>) -> Self {
        Self { control: self.control.with_shard(shard.unwrap_or(Shard::WHOLE)), ..self }
    }

    pub(super) fn note(&self, note: impl Into<String>) {
        self.control.monitor().note(note);
    }

    /// Shows a checked solution, and says whether anyone still reads.
    pub(super) fn show(&self, answer: &[Value], detail: Detail) -> Flow {
        self.run.audience.solution(&*self.puzzle, answer, detail)
    }

    /// Shows the summary's answer, if it has one, and makes the summary stand.
    pub(super) fn present(&self, summary: Summary) -> Summary {
        self.run.settle(&summary, || _ = summary.answer.as_ref().map(|answer| self.show(answer, Detail::Full)));
        summary
    }

    /// Refuses an option that needs symmetries, unless the family knows its own.
    pub(super) fn need_symmetries(&self, option: &str) -> Result<(), Error> {
        if self.puzzle.knows_symmetries() {
            return Ok(());
        }
        let error =
            InputError::new(format!("{option} cannot be used: no symmetries of {} are known", self.family.name));
        Err(error.help("leave it out, or rule out the copies in the instance itself").into())
    }

    pub(super) fn allow(&self, which: Solutions) -> Result<(), Error> {
        if which == Solutions::UpToSymmetry { self.need_symmetries("--up-to-symmetry") } else { Ok(()) }
    }

    /// The picture of an answer, or why there is none.
    pub fn picture(&self, answer: &[Value]) -> Result<svg::Document, Error> {
        self.puzzle.draw(answer).ok_or_else(|| {
            let reason = self.puzzle.drawable(Some(answer)).err();
            cannot_draw(reason.as_deref().unwrap_or("the answer does not fit the instance"))
        })
    }

    /// Runs a task and draws its answer in a file, if one is named. What can be refused is refused first.
    pub fn drawing(
        &self,
        path: Option<&Path>,
        task: impl FnOnce() -> Result<Summary, Error>,
    ) -> Result<Summary, Error> {
        let Some(path) = path else { return task() };
        self.puzzle.drawable(None).map_err(|reason| cannot_draw(&reason))?;
        let destination = self.run.destination(path)?;
        self.run.owe_picture();
        let summary = task()?;
        self.run.settle(&summary, || {});
        self.run.lift_default_limit();
        match &summary.answer {
            Some(answer) => self.run.write_file(&destination, format!("{}\n", self.picture(answer)?).as_bytes())?,
            None => self.note(format!("there is no answer to draw in {destination}")),
        }
        Ok(summary)
    }
}

fn cannot_draw(reason: &str) -> Error {
    Error::usage(format!("cannot draw: {reason}"))
}
