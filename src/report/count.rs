//! Counting the solutions.

use super::shard::{Stamp, Task};
use super::solve::stopped_at;
use super::{Error, Job, Summary};
use crate::engine::{Counted, Engine};
use crate::puzzle::Solutions;

/// Counts the solutions, or the optimal ones where there is an objective.
pub(crate) fn count(job: &Job, engine: &Engine, which: Solutions, stamp: Option<Stamp>) -> Result<Summary, Error> {
    job.allow(which)?;
    let puzzle = job.puzzle.clone();
    let sum_up = move |counted: &Counted| match &stamp {
        Some(stamp) => stamp.summary(Task::Count, counted),
        None => Summary::of_count(counted, &*puzzle),
    };
    let stopped = sum_up(&stopped_at(0));
    job.run.fall_back_on(move || stopped.clone());
    let counted = engine.count(&*job.puzzle, which, &job.control)?;
    if let Some(score) = counted.objective {
        job.note(format!("counting the optima: {}", job.puzzle.describe_score(score, None)));
    }
    Ok(sum_up(&counted))
}
