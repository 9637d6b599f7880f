//! The [`Run`]: one instance's clock, output and standing, which another thread can close at any moment.
//!
//! Reading, compiling, checking and drawing look at no control. So a run always knows what it would report if its work
//! never returned, and whoever watches it can [walk away](Run::abandon) once a limit has passed.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use super::draft::Draft;
use super::{Destination, Error, Exit, Job, Named, Report, Summary};
use crate::puzzle::{Detail, Puzzle};
use crate::search::{Control, Flow, Value, lock};

/// Takes the output of one run, from any of its threads. What comes after [`Audience::close`] must be dropped.
pub(crate) trait Audience: Send + Sync {
    /// Takes a checked solution, and says whether anyone still reads.
    fn solution(&self, puzzle: &dyn Puzzle, answer: &[Value], detail: Detail) -> Flow;

    /// Takes part of an export or a new instance.
    fn document(&self, _bytes: &[u8]) -> Flow {
        Flow::Continue(())
    }

    /// Takes a line for people, which tells nothing that the summary's fields do not.
    fn line(&self, _line: &str) {}

    /// Takes a line for programs, which is neither a solution nor the summary.
    fn record(&self, _record: serde_json::Value) {}

    /// Takes a note as soon as it is known. The report has them all again.
    fn note(&self, _note: &str) {}

    /// Takes the report, with the puzzle if it was built.
    fn close(&self, report: Report, _puzzle: Option<&dyn Puzzle>) -> Exit {
        report.exit()
    }
}

/// A time limit as the user gave it, where `None` lifts a family's default.
#[derive(Clone, Copy)]
pub(crate) struct TimeLimit(pub Option<Duration>);

/// What to report if the work never returns.
enum Standing {
    Nothing,
    /// The summary of a search that was stopped now. Its answer is still to be shown.
    Searching(Box<dyn Fn() -> Summary + Send>),
    /// The result is known and shown, and what is left to do only adds to it.
    Settled(Summary),
}

/// The work on one instance.
pub(crate) struct Run {
    pub audience: Box<dyn Audience>,
    number: Option<usize>,
    inputs: Arc<[PathBuf]>,
    began: Instant,
    /// With the user's time limit.
    own_control: Control,
    has_own_limit: bool,
    /// With the family's limit too, while that applies.
    control: Mutex<Control>,
    puzzle: OnceLock<Arc<dyn Puzzle>>,
    standing: Mutex<Standing>,
    /// The best objective so far, or whatever else tells how the work goes.
    status: Mutex<String>,
    drafts: Mutex<Vec<Draft>>,
    owes_picture: AtomicBool,
    is_closed: AtomicBool,
}

impl Run {
    /// A run whose time counts from `began`.
    pub fn new(audience: impl Audience + 'static, control: &Control, limit: Option<TimeLimit>, began: Instant) -> Self {
        let own_control = within(&control.child().with_own_monitor(), limit.and_then(|limit| limit.0), began);
        Self {
            audience: Box::new(audience),
            number: None,
            inputs: Arc::default(),
            began,
            control: own_control.clone().into(),
            own_control,
            has_own_limit: limit.is_some(),
            puzzle: OnceLock::new(),
            standing: Standing::Nothing.into(),
            status: Mutex::default(),
            drafts: Mutex::default(),
            owes_picture: false.into(),
            is_closed: false.into(),
        }
    }

    /// Gives it its number, if it is one of several, and the files that it must not overwrite.
    pub fn of_batch(self, number: Option<usize>, inputs: Arc<[PathBuf]>) -> Self {
        Self { number, inputs, ..self }
    }

    /// The limits in force.
    pub fn control(&self) -> Control {
        lock(&self.control).clone()
    }

    pub fn elapsed(&self) -> Duration {
        self.began.elapsed()
    }

    /// Builds the puzzle.
    pub fn start(&self, named: Named) -> Result<Job<'_>, Error> {
        let puzzle: Arc<dyn Puzzle> = named.family.build(named.instance)?.into();
        for note in puzzle.notes() {
            self.audience.note(&note);
            self.own_control.monitor().note(note);
        }
        let default_limit = puzzle.default_time_limit().filter(|_| !self.has_own_limit);
        *lock(&self.control) = within(&self.own_control, default_limit, self.began);
        _ = self.puzzle.set(puzzle.clone());
        Ok(Job { family: named.family, puzzle, control: self.control(), run: self })
    }

    /// Lifts the family's own time limit, which is meant for an open-ended search. The user's stays.
    pub(super) fn lift_default_limit(&self) {
        *lock(&self.control) = self.own_control.clone();
    }

    /// Sets the few words that a progress bar shows.
    pub fn say(&self, status: String) {
        *lock(&self.status) = status;
    }

    pub fn status(&self) -> String {
        lock(&self.status).clone()
    }

    /// Checks a path for output. It is numbered if there are several instances, so that none overwrites another's.
    pub fn destination(&self, path: &Path) -> Result<Destination, Error> {
        Destination::new(path, self.number, &self.inputs)
    }

    /// Starts a file, which is removed unless it is kept before the run closes.
    pub(super) fn draft(&self, destination: &Destination) -> Result<Draft, Error> {
        let (draft, mut drafts) = (Draft::new(destination)?, lock(&self.drafts));
        if self.is_closed.load(Relaxed) {
            return Err(Error::Stopped);
        }
        drafts.retain(Draft::is_open);
        drafts.push(draft.clone());
        Ok(draft)
    }

    /// Writes a file whole or not at all.
    pub fn write_file(&self, destination: &Destination, bytes: &[u8]) -> Result<(), Error> {
        let mut draft = self.draft(destination)?;
        // The draft remembers a failure.
        _ = std::io::Write::write_all(&mut draft, bytes);
        draft.keep()
    }

    /// Says how to sum up the search, should it not return in time.
    pub(super) fn fall_back_on(&self, summary: impl Fn() -> Summary + Send + 'static) {
        *lock(&self.standing) = Standing::Searching(Box::new(summary));
    }

    /// Shows what is left to show of a result, and makes its summary stand whatever follows.
    pub(super) fn settle(&self, summary: &Summary, show: impl FnOnce()) {
        let mut standing = lock(&self.standing);
        if !self.is_closed.load(Relaxed) {
            show();
            *standing = Standing::Settled(summary.clone());
        }
    }

    /// Says that an answer is not enough: the run has failed unless the work returns, having drawn it.
    pub(super) fn owe_picture(&self) {
        self.owes_picture.store(true, Relaxed);
    }

    /// Reports the work's result. `None` if the run was closed already.
    pub fn close(&self, result: Result<Summary, Error>) -> Option<Exit> {
        Some(match (self.take_standing()?, result) {
            (_, Ok(summary)) => self.report(Some(summary), None),
            (Standing::Settled(summary), Err(error)) => self.report(Some(summary), Some(error)),
            (Standing::Nothing | Standing::Searching(_), Err(error)) => self.report(None, Some(error)),
        })
    }

    /// Reports what is known without waiting for the work. `None` if the run was closed already.
    pub fn abandon(&self) -> Option<Exit> {
        let summary = match self.take_standing()? {
            Standing::Nothing => Summary::unsettled(),
            Standing::Searching(sum_up) => {
                let summary = sum_up();
                if let Some((puzzle, answer)) = self.puzzle.get().zip(summary.answer.as_ref()) {
                    _ = self.audience.solution(&**puzzle, answer, Detail::Full);
                }
                summary
            }
            Standing::Settled(summary) => summary,
        };
        let is_undrawn = self.owes_picture.load(Relaxed) && summary.answer.is_some();
        Some(self.report(Some(summary), is_undrawn.then_some(Error::Stopped)))
    }

    /// Only the first caller gets it, and the run writes no file from then on.
    fn take_standing(&self) -> Option<Standing> {
        if self.is_closed.swap(true, Relaxed) {
            return None;
        }
        self.own_control.cancel();
        lock(&self.drafts).drain(..).for_each(|draft| draft.discard());
        Some(std::mem::replace(&mut lock(&self.standing), Standing::Nothing))
    }

    fn report(&self, summary: Option<Summary>, error: Option<Error>) -> Exit {
        let report = Report::new(summary, error, self.own_control.monitor(), self.elapsed());
        self.audience.close(Report { number: self.number, ..report }, self.puzzle.get().map(|puzzle| &**puzzle))
    }
}

fn within(control: &Control, limit: Option<Duration>, began: Instant) -> Control {
    limit.map_or_else(|| control.clone(), |limit| control.within(limit.saturating_sub(began.elapsed())))
}
