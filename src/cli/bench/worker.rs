//! The process that makes one run. It writes its messages to standard output, a JSON line each.

use std::fmt;
use std::io::{self, Read};
use std::time::Instant;

use num_traits::Zero;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::machine;
use super::report::{Report, Status};
use crate::cli::options::{InstanceArgs, SolverOptions};
use crate::cli::session::{Refusal, Session};
use crate::cli::terminal::Style;
use crate::engine::{self, Engine};
use crate::puzzle::Solutions;
use crate::report::{Error, Job, Run, Summary, Verdict};
use crate::search::{Ending, Failure, Sense, Stat};

/// The name of the hidden command.
pub(in crate::cli) const COMMAND: &str = "bench-worker";

/// What is timed.
#[derive(Clone, Copy, clap::ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Task {
    /// Find one solution, or prove the best
    Solve,
    /// Count the solutions
    Count,
}

impl fmt::Display for Task {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

/// Each is sent as soon as it is known, since the process may be killed before the next.
#[derive(Serialize, Deserialize)]
pub(super) enum Message {
    Instances(usize),
    Objective { maximize: bool },
    Finished(Box<Report>),
}

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    instance: InstanceArgs,
    /// Which of the file's instances, from 0
    #[arg(long)]
    index: usize,
    #[arg(long)]
    task: Task,
    /// In megabytes
    #[arg(long)]
    memory: Option<u32>,
    #[command(flatten)]
    solver: SolverOptions,
}

impl Args {
    pub fn run(&self, mut session: Session) -> Refusal {
        if let Some(megabytes) = self.memory {
            machine::limit_memory(megabytes).map_err(|error| Error::usage(format!("cannot limit memory: {error}")))?;
        }
        // The benchmark closes standard input to ask for an orderly end, which takes an outside solver along.
        let root = session.root.clone();
        std::thread::spawn(move || {
            _ = io::stdin().read(&mut [0]);
            root.cancel();
        });
        session.style = Style::Document;
        session.once(Vec::new(), |run| self.measure(&session, run))
    }

    fn measure(&self, session: &Session, run: &Run) -> Result<Summary, Error> {
        let send = |message: Message| {
            session.out.line(json!(message));
            _ = session.out.flush();
        };
        let (engine, began) = (self.solver.engine()?, Instant::now());
        let instances = self.instance.load()?.instances;
        send(Message::Instances(instances.len()));
        let job =
            run.start(instances.into_iter().nth(self.index).ok_or_else(|| Error::usage("the file has changed"))??)?;
        if let Some(sense) = job.puzzle.sense() {
            send(Message::Objective { maximize: sense == Sense::Maximize });
        }
        let reading = began.elapsed().as_micros() as u64;
        let report = self.task.attempt(&engine, &job).unwrap_or_else(|failure| failed(&failure));
        let total = began.elapsed().as_micros() as u64;
        send(Message::Finished(with_costs(report, &job, reading, total).into()));
        Ok(Summary::new(Verdict::Written))
    }
}

impl Task {
    /// The engine checks each answer.
    fn attempt(self, engine: &Engine, job: &Job) -> Result<Report, Failure> {
        match self {
            Self::Solve => {
                let engine::Outcome { status, objective, bound, .. } = engine.solve(&*job.puzzle, &job.control)?;
                let status = match (status, objective) {
                    (engine::Status::Solved, None) => Status::Solved,
                    (engine::Status::Optimal, _) => Status::Optimal,
                    (engine::Status::Impossible, _) => Status::Impossible,
                    _ => Status::Timeout,
                };
                Ok(Report { status, objective, bound, ..Report::default() })
            }
            Self::Count => {
                let engine::Counted { tally, objective } = engine.count(&*job.puzzle, Solutions::All, &job.control)?;
                let (count, report) =
                    (Some(tally.count.to_string()), Report { objective, bound: objective, ..Report::default() });
                Ok(match tally.ending {
                    Ending::Exhausted if tally.count.is_zero() => {
                        Report { status: Status::Impossible, count, ..report }
                    }
                    Ending::Exhausted => Report { status: Status::Solved, count, ..report },
                    _ => Report { at_least: count, ..report },
                })
            }
        }
    }
}

fn failed(failure: &Failure) -> Report {
    let status = match failure {
        Failure::Refused(_) | Failure::Declined => Status::Refused,
        Failure::Broken(_) => Status::Crashed,
        Failure::Wrong(_) => Status::Wrong,
    };
    Report { status, note: Some(failure.to_string()), ..Report::default() }
}

/// The times are in microseconds.
fn with_costs(report: Report, job: &Job, reading: u64, total: u64) -> Report {
    let stats = job.control.monitor().stats();
    let stat = |stat| stats.get(&stat).copied();
    let seconds = |micros: u64| micros as f64 / 1e6;
    let encoding = stat(Stat::EncodingMicros);
    let notes: Vec<_> = report.note.iter().cloned().chain(job.control.monitor().notes()).collect();
    Report {
        variables: stat(Stat::Variables),
        clauses: stat(Stat::Clauses),
        conflicts: stat(Stat::Conflicts),
        nodes: stat(Stat::Nodes),
        reading_seconds: Some(seconds(reading)),
        encoding_seconds: encoding.map(seconds),
        solving_seconds: Some(seconds(total.saturating_sub(reading + encoding.unwrap_or(0)))),
        seconds: seconds(total),
        peak_bytes: machine::peak_bytes(),
        note: (!notes.is_empty()).then(|| notes.join("; ")),
        ..report
    }
}
