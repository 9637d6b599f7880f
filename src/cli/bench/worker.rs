//! The process that makes one run. It writes its messages to standard output, a JSON line each.

use std::fmt;
use std::io::{self, Read};
use std::time::Instant;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::machine;
use super::report::Report;
use crate::cli::options::{InstanceArgs, SolverOptions};
use crate::cli::session::{Refusal, Session};
use crate::cli::terminal::Style;
use crate::puzzle::Solutions;
use crate::report::{self, Error, Run, Summary, Verdict};
use crate::search::{Sense, memory};

/// The name of the hidden command.
pub(in crate::cli) const COMMAND: &str = "bench-worker";

/// What is timed.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum, Serialize)]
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
            memory::limit(megabytes).map_err(|error| Error::usage(format!("cannot limit memory: {error}")))?;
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
        let reading = began.elapsed().as_secs_f64();
        let summary = match self.task {
            Task::Solve => engine
                .solve(&*job.puzzle, &job.control)
                .map(|outcome| Summary::of_outcome(outcome, &*job.puzzle))
                .map_err(Error::from),
            Task::Count => report::count(&job, &engine, Solutions::All, None),
        };
        let mut measured = Report::of(
            report::Report::new(summary.clone().ok(), summary.err(), job.control.monitor(), began.elapsed()),
            reading,
        );
        measured.peak_bytes = machine::peak_bytes();
        send(Message::Finished(measured.into()));
        Ok(Summary::new(Verdict::Written))
    }
}
