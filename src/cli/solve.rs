//! `gordian solve`

use std::num::NonZero;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::competition;
use super::exit::{Error, Exit};
use super::naming::InstanceArgs;
use super::options::{SolverOptions, SymmetryOption};
use super::proof::ProofOptions;
use super::session::{Job, Session};
use super::shard::{ShardOption, Stamp, Task};
use super::summary::Summary;
use crate::engine::{Counted, Engine, Status};
use crate::puzzle::Detail;
use crate::search::{Ending, Flow, Tally, Value};

const EXAMPLES: &str = "\
Examples:
  gordian solve puzzle.json
  gordian solve queens size=6 -a
  gordian solve squares size=14 --svg grid.svg
  gordian solve hanging rule='3 of 5' -t 30s --json";

/// Find one solution, or the best one where there is an objective
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    instance: InstanceArgs,
    /// List all solutions. With an objective: each improvement as it is found
    #[arg(short = 'a', long)]
    all: bool,
    /// Like -a, but stop after K
    #[arg(short = 'n', long, value_name = "K", conflicts_with = "shard")]
    first: Option<NonZero<u64>>,
    /// List all optimal solutions
    #[arg(long)]
    all_optimal: bool,
    #[command(flatten)]
    symmetry: SymmetryOption,
    #[command(flatten)]
    solver: SolverOptions,
    #[command(flatten)]
    shard: ShardOption,
    /// Draw the answer (of a list, the first) in this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// For cnf: print as the SAT competition asks, and exit with 10 or 20
    #[arg(long, conflicts_with_all = ["all", "first", "all_optimal", "shard", "json", "svg"])]
    competition: bool,
    #[command(flatten)]
    proof: ProofOptions,
}

/// How a search ended, and the answer to draw.
type Solved = (Summary, Option<Vec<Value>>);

impl Args {
    pub fn run(&self, session: &Session) -> Result<Exit, Error> {
        let engine = self.solver.engine()?;
        session.each(self.shard.load(&self.instance)?, |mut named| {
            if self.competition {
                competition::prepare(&mut named)?;
            }
            let stamp = self.shard.stamp(&named, &engine, self.symmetry.solutions());
            let job = self.shard.narrow(self.proof.prepare(session.start(named)?));
            if self.competition {
                return competition::solve(&job, || match self.proof.decide(&self.solver, &job)? {
                    Some((outcome, _)) => Ok(outcome),
                    None => Ok(engine.solve(&*job.puzzle, &job.control)?),
                });
            }
            let lists = self.all_optimal || (self.shows_each() && job.puzzle.sense().is_none());
            let (summary, answer) = match self.proof.decide(&self.solver, &job)? {
                Some((outcome, summary)) => {
                    job.show(outcome.answer.as_deref());
                    (summary, outcome.answer)
                }
                None if lists => self.list(&engine, &job, stamp)?,
                None => self.best(&engine, &job, stamp)?,
            };
            let exit = job.finish(summary);
            job.draw(self.svg.as_deref(), answer.as_deref())?;
            Ok(exit)
        })
    }

    fn shows_each(&self) -> bool {
        self.all || self.first.is_some()
    }

    fn best(&self, engine: &Engine, job: &Job, stamp: Option<Stamp>) -> Result<Solved, Error> {
        let (puzzle, out) = (&*job.puzzle, job.out());
        let (shown, most) = (AtomicU64::new(0), self.first);
        let shows_each = self.shows_each();
        let outcome = engine.improve(puzzle, &job.control, &|answer| {
            out.progress()
                .say(|| puzzle.score(answer).map(|score| puzzle.describe_score(score, None)).unwrap_or_default());
            if !shows_each {
                return Flow::Continue(());
            }
            take_turn(&shown, most, || out.solution(puzzle, answer, Detail::Brief))
        })?;
        let mut summary = Summary::of_outcome(&outcome, puzzle);
        match &outcome.answer {
            Some(_) if shows_each => summary = summary.saying(format!("improvements: {}", shown.into_inner())),
            Some(answer) => _ = out.solution(puzzle, answer, Detail::Full),
            None if outcome.status == Status::Impossible && stamp.is_none() => summary = explain(summary, job),
            None => {}
        }
        if let Some(stamp) = stamp {
            let unproved =
                outcome.status == Status::Unknown || (outcome.status == Status::Solved && outcome.objective.is_some());
            let ending = if unproved { Ending::Stopped } else { Ending::Exhausted };
            let tally = Tally { count: u8::from(outcome.answer.is_some()).into(), ending };
            summary = stamp.summary(Task::Solve, &Counted { tally, objective: outcome.objective });
        }
        Ok((summary, outcome.answer))
    }

    fn list(&self, engine: &Engine, job: &Job, stamp: Option<Stamp>) -> Result<Solved, Error> {
        let (puzzle, out) = (&*job.puzzle, job.out());
        let (shown, most, first) = (AtomicU64::new(0), self.first, OnceLock::new());
        let enumerate = if most.is_some() { Engine::enumerate_few } else { Engine::enumerate };
        let mut counted = enumerate(engine, puzzle, self.symmetry.solutions(), &job.control, &|answer| {
            take_turn(&shown, most, || {
                first.get_or_init(|| answer.to_vec());
                out.solution(puzzle, answer, Detail::Brief)
            })
        })?;
        // Other threads may have found a few more than were wanted.
        if let Some(most) = most {
            counted.tally.count = counted.tally.count.min(most.get().into());
        }
        let summary =
            stamp.map_or_else(|| Summary::of_list(&counted, puzzle), |stamp| stamp.summary(Task::List, &counted));
        Ok((summary, first.into_inner()))
    }
}

/// Runs `show` unless `most` have been shown already, and stops the search with the last.
fn take_turn(shown: &AtomicU64, most: Option<NonZero<u64>>, show: impl FnOnce() -> Flow) -> Flow {
    let (turn, most) = (shown.fetch_add(1, Relaxed) + 1, most.map_or(u64::MAX, NonZero::get));
    if turn <= most {
        show()?;
    }
    if turn < most { Flow::Continue(()) } else { Flow::Break(()) }
}

fn explain(summary: Summary, job: &Job) -> Summary {
    match job.puzzle.why_impossible(&job.control.with_own_monitor()) {
        Some(reason) => summary.saying(&reason).with("reason", reason),
        None => summary,
    }
}
