//! Finding one solution or the best, or listing many.

use std::num::NonZero;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use super::shard::{Stamp, Task};
use super::{Error, Job, Summary, Verdict};
use crate::engine::{Counted, Engine, Outcome, Sample, Status};
use crate::puzzle::{Detail, InputError, Puzzle, Solutions};
use crate::search::{Ending, Flow, Tally, Value, lock};

/// What `solve` is asked for. By default that is one solution, or the best.
#[derive(Clone, Copy, Default)]
pub(crate) struct Solve {
    /// Each solution, or each improvement where there is an objective.
    pub each: bool,
    /// The most to show, of each.
    pub most: Option<NonZero<u64>>,
    /// Each optimal solution.
    pub optima: bool,
    /// One solution, drawn by the seed.
    pub random: bool,
    pub which: Solutions,
}

impl Solve {
    pub fn run(self, job: &Job, engine: &Engine, stamp: Option<Stamp>) -> Result<Summary, Error> {
        let has_objective = job.puzzle.sense().is_some();
        let lists = self.optima || (self.each && !has_objective);
        job.allow(self.which)?;
        if self.optima && !has_objective {
            let error = InputError::new("--all-optimal lists the optima, and this instance has no objective");
            Err(error.help("-a lists all solutions").into())
        } else if lists {
            self.list(job, engine, stamp)
        } else if self.which == Solutions::UpToSymmetry {
            let error = InputError::new("--up-to-symmetry thins out a list of solutions, and none is asked for");
            Err(error.help(if has_objective { "add --all-optimal" } else { "add -a or -n" }).into())
        } else if self.random {
            draw(job, engine)
        } else {
            self.best(job, engine, stamp)
        }
    }

    fn best(self, job: &Job, engine: &Engine, stamp: Option<Stamp>) -> Result<Summary, Error> {
        let (puzzle, shown, latest) = (&*job.puzzle, AtomicU64::new(0), Arc::<Mutex<Option<Vec<Value>>>>::default());
        let is_whole = stamp.is_none();
        let sum_up = move |outcome, puzzle: &dyn Puzzle| match &stamp {
            Some(stamp) => stamp.of_outcome(outcome),
            None => Summary::of_outcome(outcome, puzzle),
        };
        job.run.fall_back_on({
            let (puzzle, latest, sum_up) = (job.puzzle.clone(), latest.clone(), sum_up.clone());
            move || {
                let summary = sum_up(unproved(lock(&latest).take(), &*puzzle), &*puzzle);
                if self.each { summary.picturing(None) } else { summary }
            }
        });
        let outcome = engine.improve(puzzle, &job.control, &|answer| {
            // Without an objective the search returns with its first answer, which then needs no copy.
            if let Some(score) = puzzle.score(answer) {
                *lock(&latest) = Some(answer.to_vec());
                job.run.say(puzzle.describe_score(score, None));
            }
            if self.each { self.take_turn(&shown, || job.show(answer, Detail::Brief)) } else { Flow::Continue(()) }
        })?;
        let summary = sum_up(outcome, puzzle);
        Ok(match summary.verdict {
            Verdict::Impossible if is_whole => explain(job.present(summary), job),
            Verdict::Solved | Verdict::Optimal if self.each => {
                summary.saying(format!("improvements: {}", shown.into_inner()))
            }
            _ if self.each => summary,
            _ => job.present(summary),
        })
    }

    fn list(self, job: &Job, engine: &Engine, stamp: Option<Stamp>) -> Result<Summary, Error> {
        let (shown, first, puzzle) = (Arc::new(AtomicU64::new(0)), OnceLock::new(), job.puzzle.clone());
        let sum_up = move |mut counted: Counted| {
            // Other threads may have found a few more than were wanted.
            if let Some(most) = self.most {
                counted.tally.count = counted.tally.count.min(most.get().into());
            }
            match &stamp {
                Some(stamp) => stamp.summary(Task::List, &counted),
                None => Summary::of_list(&counted, &*puzzle),
            }
        };
        job.run.fall_back_on({
            let (shown, sum_up) = (shown.clone(), sum_up.clone());
            move || sum_up(stopped_at(shown.load(Relaxed)))
        });
        let enumerate = if self.most.is_some() { Engine::enumerate_few } else { Engine::enumerate };
        let counted = enumerate(engine, &*job.puzzle, self.which, &job.control, &|answer| {
            self.take_turn(&shown, || {
                first.get_or_init(|| answer.to_vec());
                job.show(answer, Detail::Brief)
            })
        })?;
        Ok(sum_up(counted).picturing(first.into_inner()))
    }

    /// Runs `show` unless enough have been shown already, and stops the search with the last.
    fn take_turn(self, shown: &AtomicU64, show: impl FnOnce() -> Flow) -> Flow {
        let (turn, most) = (shown.fetch_add(1, Relaxed) + 1, self.most.map_or(u64::MAX, NonZero::get));
        if turn <= most {
            show()?;
        }
        if turn < most { Flow::Continue(()) } else { Flow::Break(()) }
    }
}

fn draw(job: &Job, engine: &Engine) -> Result<Summary, Error> {
    let sample = engine.sample(&*job.puzzle, &job.control, |outcome| {
        let (puzzle, outcome) = (job.puzzle.clone(), outcome.clone());
        job.run.fall_back_on(move || drawn(Sample { outcome: outcome.clone(), is_uniform: false }, &*puzzle));
    })?;
    let summary = job.present(drawn(sample, &*job.puzzle));
    Ok(if summary.verdict == Verdict::Impossible { explain(summary, job) } else { summary })
}

fn drawn(Sample { outcome, is_uniform }: Sample, puzzle: &dyn Puzzle) -> Summary {
    let summary = Summary::of_outcome(outcome, puzzle);
    let how = if is_uniform { "drawn uniformly" } else { "not drawn uniformly, since the solutions were not counted" };
    if summary.answer.is_some() { summary.saying(how).with("uniform", is_uniform) } else { summary }
}

/// The outcome of a search that was stopped, with this checked answer in hand or none.
pub(super) fn unproved(answer: Option<Vec<Value>>, puzzle: &dyn Puzzle) -> Outcome {
    let status = if answer.is_some() { Status::Solved } else { Status::Unknown };
    Outcome { status, objective: answer.as_ref().and_then(|answer| puzzle.score(answer)), answer, bound: None }
}

/// A list or count that was stopped after this many solutions.
pub(super) fn stopped_at(count: u64) -> Counted {
    Counted { tally: Tally { count: count.into(), ending: Ending::Stopped }, objective: None }
}

fn explain(summary: Summary, job: &Job) -> Summary {
    match job.puzzle.why_impossible(&job.control.with_own_monitor()) {
        Some(reason) => summary.saying(&reason).with("reason", reason),
        None => summary,
    }
}
