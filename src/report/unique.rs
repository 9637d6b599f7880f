//! Deciding whether there is exactly one solution.

use itertools::Itertools;

use super::answers::SEPARATOR;
use super::{Error, Job, Summary, Verdict};
use crate::engine::{Engine, Uniqueness};
use crate::puzzle::{Detail, Puzzle};
use crate::search::Value;

const MOST_PLACES_NAMED: usize = 12;

/// Shows the only solution, or two and where they differ.
pub(crate) fn unique(job: &Job, engine: &Engine) -> Result<Summary, Error> {
    let (summary, first, second) = match engine.unique(&*job.puzzle, &job.control)? {
        Uniqueness::Impossible => (Summary::new(Verdict::Impossible), None, None),
        Uniqueness::Unique(only) => (Summary::new(Verdict::Unique), Some(only), None),
        Uniqueness::Multiple(first, second) => (multiple(&*job.puzzle, &first, &second), Some(first), Some(second)),
        Uniqueness::Unknown(found) => (Summary::unsettled(), found, None),
    };
    let summary = summary.picturing(first);
    job.run.settle(&summary, || {
        for (index, answer) in summary.answer.iter().chain(&second).enumerate() {
            if index > 0 {
                job.run.audience.line(SEPARATOR);
            }
            _ = job.show(answer, Detail::Full);
        }
    });
    Ok(summary)
}

fn multiple(puzzle: &dyn Puzzle, first: &[Value], second: &[Value]) -> Summary {
    let differing = (0..first.len().max(second.len())).filter(|&position| first.get(position) != second.get(position));
    let places = differing.map(|position| puzzle.position_name(position)).collect_vec();
    let mut words = format!("these two differ in {}", places.iter().take(MOST_PLACES_NAMED).format(", "));
    if places.len() > MOST_PLACES_NAMED {
        words += &format!(" and {} more", places.len() - MOST_PLACES_NAMED);
    }
    let shown = |answer| {
        let mut text = String::new();
        puzzle.write_text(answer, Detail::Full, &mut text);
        text
    };
    if let Some(advice) = puzzle.on_lookalikes().filter(|_| shown(first) == shown(second)) {
        words += &format!(", {advice}");
    }
    Summary::new(Verdict::Multiple).saying(words).with("differ", places)
}
