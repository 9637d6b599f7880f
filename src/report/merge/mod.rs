//! Combining the shards of one search.

mod parts;

use std::path::Path;

use num_bigint::BigUint;
use num_traits::Zero;

use self::parts::Part;
use super::shard::Task;
use super::solve::unproved;
use super::{Error, Job, Named, Run, Summary};
use crate::engine::{Counted, Outcome, Status};
use crate::puzzle::{Claim, Detail, Source};
use crate::search::{Failure, Sense, Tally, Value};

/// Gives the verdict that the shards' results add up to, and draws its answer if a path is given.
pub(crate) fn merge(run: &Run, results: &[Source], picture: Option<&Path>) -> Result<Summary, Error> {
    let (search, parts) = parts::read_all(results)?;
    if search.task == Task::Count && picture.is_some() {
        return Err(Error::usage("cannot draw: these shards hold a count, and no answer"));
    }
    let job = run.start(Named::stored(&results[0], &search.instance.to_string())?)?.without_default_limit();
    let tally = Tally::exact(parts.iter().map(|part| &part.found).sum::<BigUint>());
    let counted = Counted { tally, objective: parts[0].objective };
    let has_witness = search.task == Task::Solve && job.puzzle.sense().is_none() && !counted.tally.count.is_zero();
    if let Some(part) = parts.iter().find(|part| part.is_unverified && !has_witness) {
        job.control.monitor().take_on_trust(&format!("shard {} rests on an outside solver's word", part.shard));
    }
    job.drawing(picture, || {
        let summary = match search.task {
            Task::Count => Summary::of_count(&counted, &*job.puzzle),
            Task::Solve => job.present(Summary::of_outcome(best(&job, &parts)?, &*job.puzzle)),
            Task::List => {
                let mut first = None;
                for answer in parts.iter().flat_map(|part| checked_answers(&job, part)) {
                    let answer = answer?;
                    _ = job.show(&answer, Detail::Brief);
                    first.get_or_insert(answer);
                }
                Summary::of_list(&counted, &*job.puzzle).picturing(first)
            }
        };
        Ok(summary.with("shards", parts.len()))
    })
}

/// The best of the shards' answers, which is optimal unless a shard that was stopped may hold a better one.
fn best(job: &Job, parts: &[Part]) -> Result<Outcome, Error> {
    let (puzzle, sense) = (&*job.puzzle, job.puzzle.sense().unwrap_or(Sense::Minimize));
    let answers = parts.iter().flat_map(|part| checked_answers(job, part)).collect::<Result<Vec<_>, _>>()?;
    let found = unproved(answers.into_iter().min_by_key(|answer| puzzle.score(answer).map(|s| sense.cost(s))), puzzle);
    let Some(score) = found.objective else {
        return Ok(if found.answer.is_some() { found } else { Outcome { status: Status::Impossible, ..found } });
    };
    // A stopped shard with no bound may hold anything, and `None` is less than any cost.
    let open = parts.iter().filter(|part| !part.is_finished).map(|part| part.bound.map(|bound| sense.cost(bound)));
    let bound = open.fold(Some(sense.cost(score)), Option::min).map(|cost| sense.cost(cost));
    Ok(Outcome { status: if bound == Some(score) { Status::Optimal } else { Status::Solved }, bound, ..found })
}

/// The files may have come from anywhere, so their answers face the checker again.
fn checked_answers<'a>(job: &'a Job, part: &'a Part) -> impl Iterator<Item = Result<Vec<Value>, Error>> + 'a {
    let wrong = |fault: String| Failure::Wrong(format!("an answer in {} {fault}", part.file)).into();
    part.solutions.iter().map(move |&solution| {
        let judgement = job.puzzle.judge(&Claim::new(Source::new(part.file, solution)), &job.control)?;
        judgement.verdict.ok_or(Error::Stopped)?.map_err(|fault| wrong(format!("fails the checker: {fault}")))?;
        match (job.puzzle.sense(), job.puzzle.score(&judgement.answer), part.bound) {
            (Some(sense), Some(score), Some(bound)) if sense.cost(score) < sense.cost(bound) => {
                Err(wrong(format!("beats the bound of {bound} that its shard claims")))
            }
            _ => Ok(judgement.answer),
        }
    })
}
