//! `gordian merge`

pub(super) mod parts;

use std::path::PathBuf;

use num_traits::Zero;

use self::parts::Part;
use super::exit::{Error, Exit};
use super::naming::Named;
use super::session::{Job, Session};
use super::shard::Task;
use super::summary::Summary;
use crate::engine::{Counted, Outcome, Status};
use crate::puzzle::{Claim, Detail, Instance, Source};
use crate::search::{Failure, Tally, Value};

const EXAMPLES: &str = "\
Example:
  for i in 1 2 3 4; do gordian count queens size=14 --shard $i/4 --json > $i.json; done
  gordian merge 1.json 2.json 3.json 4.json";

/// Combine the --json results of all the shards of one search
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Files that each hold the results of one or more shards, or - for standard input
    #[arg(value_name = "RESULT", required = true)]
    results: Vec<PathBuf>,
}

impl Args {
    pub fn run(&self, session: &Session) -> Result<Exit, Error> {
        let sources = self.results.iter().map(|path| Source::open(path)).collect::<Result<Vec<_>, _>>()?;
        let (search, parts) = parts::read_all(&sources)?;
        let stored = Source::new(format!("the instance in {}", sources[0].name()), search.instance.to_string());
        let instance = Instance::read_json(&stored)?.pop().unwrap_or_default();
        let job = session.start(Named::from_json(None, instance)?)?;
        let tally = Tally::exact(parts.iter().map(|part| &part.found).sum::<num_bigint::BigUint>());
        let counted = Counted { tally, objective: parts[0].objective };
        let has_witness = search.task == Task::Solve && job.puzzle.sense().is_none() && !counted.tally.count.is_zero();
        if let Some(part) = parts.iter().find(|part| part.is_unverified && !has_witness) {
            job.control.monitor().take_on_trust(&format!("shard {} rests on an outside solver's word", part.shard));
        }
        let summary = match search.task {
            Task::Count => Summary::of_count(&counted, &*job.puzzle),
            Task::Solve => best(&job, &parts)?,
            Task::List => {
                for answer in checked_answers(&job, &parts) {
                    _ = job.out().solution(&*job.puzzle, &answer?, Detail::Brief);
                }
                Summary::of_list(&counted, &*job.puzzle)
            }
        };
        Ok(job.finish(summary.with("shards", parts.len())))
    }
}

/// Every shard is finished, so the best of their answers is the optimum.
fn best(job: &Job, parts: &[Part]) -> Result<Summary, Error> {
    let puzzle = &*job.puzzle;
    let answers = checked_answers(job, parts).collect::<Result<Vec<_>, _>>()?;
    let answer = answers
        .into_iter()
        .min_by_key(|answer| puzzle.sense().zip(puzzle.score(answer)).map(|(sense, score)| sense.cost(score)));
    let objective = answer.as_ref().and_then(|answer| puzzle.score(answer));
    let status = match (&answer, objective) {
        (None, _) => Status::Impossible,
        (Some(_), None) => Status::Solved,
        (Some(_), Some(_)) => Status::Optimal,
    };
    if let Some(answer) = &answer {
        _ = job.out().solution(puzzle, answer, Detail::Full);
    }
    Ok(Summary::of_outcome(&Outcome { status, answer, objective, bound: objective }, puzzle))
}

/// The files may have come from anywhere, so their answers face the checker again.
fn checked_answers<'a>(job: &'a Job, parts: &'a [Part]) -> impl Iterator<Item = Result<Vec<Value>, Error>> + 'a {
    parts.iter().flat_map(move |part| {
        part.solutions.iter().map(move |&solution| {
            let judgement = job.puzzle.judge(&Claim::new(Source::new(part.file, solution)), &job.control)?;
            match judgement.verdict {
                Some(Ok(())) => Ok(judgement.answer),
                Some(Err(fault)) => {
                    Err(Failure::Wrong(format!("an answer in {} fails the checker: {fault}", part.file)).into())
                }
                None => Err(Error::usage("stopped before every answer was checked")),
            }
        })
    })
}
