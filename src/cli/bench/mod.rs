//! `gordian bench`

mod agreement;
mod campaign;
pub(super) mod cases;
mod contenders;
mod isolation;
mod machine;
mod plot;
mod report;
mod results;
mod setup;
mod sheet;
mod table;
pub(super) mod worker;

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use serde_json::Value as Json;

use self::campaign::{Campaign, Findings};
use self::cases::Cases;
use self::contenders::{Contender, ContenderOptions};
use self::plot::Plot;
use self::report::Status;
use self::results::{Times, Trial, record};
use self::setup::Setup;
use self::sheet::Sheet;
use self::table::Table;
use self::worker::Task;
use super::session::{Refusal, Session};
use crate::report::naming::Words;
use crate::report::{Destination, Error, Exit, Run, Summary, Verdict};

const DEFAULT_LIMIT: Duration = Duration::from_secs(10);
const MOST_SEEDS: i64 = 10_000;

const EXAMPLES: &str = "\
A whole number may be swept: size=8..40, size=8..40:4 or size=8,16,32. -t limits each run [default: 10s].

Examples:
  gordian bench queens size=8..20:4 -t 1s --svg scaling.svg
  gordian bench queens size=30 --encoding int=direct,amo=all --seeds 5
  gordian bench formulas/ --backend cadical --solver kissat --csv runs.csv --svg cactus.svg";

/// Time files, folders or a sweep across back ends, encodings and seeds
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// [FAMILY] [FILE | FOLDER ...] [key=value | key=FIRST..LAST ...]
    #[arg(value_name = "INSTANCES", required = true, value_hint = clap::ValueHint::AnyPath)]
    words: Vec<OsString>,
    #[command(flatten)]
    contenders: ContenderOptions,
    /// What to time
    #[arg(long, value_enum, default_value_t = Task::Solve)]
    task: Task,
    /// Make each run with this many seeds, counting up from -r
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=MOST_SEEDS))]
    seeds: u32,
    /// End a run that asks for more than this many megabytes
    #[arg(long, value_name = "MB", value_parser = clap::value_parser!(u32).range(32..))]
    memory: Option<u32>,
    /// Add a row to this file as each run ends
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Draw a plot in this file: time against the field if one is swept, and otherwise a cactus plot
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Draw a cactus plot even of a sweep
    #[arg(long, requires = "svg")]
    cactus: bool,
}

impl Args {
    pub fn run(&self, mut session: Session) -> Refusal {
        session.options.refuse("bench", &["--stats"])?;
        // The limit is that of each run, and a run that must stop has a grace of its own.
        let limit = session.options.time_limit.take().map_or(Some(DEFAULT_LIMIT), |limit| limit.0);
        session.grace += isolation::GRACE;
        session.once(Vec::new(), |run| self.measure(&session, run, limit))
    }

    fn measure(&self, session: &Session, run: &Run, limit: Option<Duration>) -> Result<Summary, Error> {
        let scratch = tempfile::Builder::new().prefix("gordian-").tempdir();
        let scratch = scratch.map_err(|error| Error::usage(format!("cannot make a temporary folder: {error}")))?;
        let words = Words::sort(&self.words)?;
        let (contenders, cases) =
            (self.contenders.contenders(words.family, self.task)?, Cases::new(words, scratch.path())?);
        let (control, out) = (run.control(), &*session.out);
        let setup = Setup {
            task: self.task,
            limit,
            memory: self.memory,
            threads: control.threads(),
            seeds: (0..self.seeds).map(|step| control.seed().wrapping_add(step.into())).collect(),
            machine: machine::description(),
        };
        let table = (!session.options.json).then(|| Table::new(cases.all.iter().map(|case| &*case.label), &contenders));
        let check =
            |path: &Option<PathBuf>| path.as_ref().map(|path| Destination::new(path, None, &cases.inputs)).transpose();
        let (csv, svg) = (check(&self.csv)?, check(&self.svg)?);
        if csv.as_ref().zip(svg.as_ref()).is_some_and(|(csv, svg)| csv.clashes_with(svg)) {
            return Err(Error::usage("--csv and --svg name the same file"));
        }
        let mut campaign = Campaign {
            setup: &setup,
            contenders: &contenders,
            scratch: scratch.path(),
            run,
            out,
            table: table.as_ref(),
            sheet: csv.map(|destination| Sheet::new(run, destination)),
            findings: Findings::default(),
        };
        control.monitor().begin(cases.all.len() as u64);
        for case in &cases.all {
            campaign.run(case)?;
            control.monitor().advance(1);
        }
        let findings = campaign.findings;
        if findings.trials.is_empty() && findings.has_bad_input {
            return Err(Error::usage("no instance could be read"));
        }
        campaign.sheet.as_mut().map(Sheet::save).transpose()?;
        if let Some(table) = &table {
            out.line(format_args!("\n{}\n", table.totals(&Times::totals(&contenders, &findings.trials, &setup))));
        }
        if let Some(destination) = svg {
            let plot = match &cases.axis {
                Some(field) if !self.cactus => Plot::scaling(field, &contenders, &findings.trials, &setup),
                _ => Plot::cactus(&contenders, &findings.trials, &setup),
            };
            run.write_file(&destination, format!("{}\n", plot.draw()).as_bytes())?;
        }
        let summary = with_figures(verdict(&findings, control.stopped()), &contenders, &findings.trials, &setup);
        Ok(Summary {
            exit: summary.exit.max(if findings.has_bad_input { Exit::BadInput } else { Exit::Yes }),
            ..summary
        })
    }
}

/// A run that times out or crashes is a result like any other, so long as some run could be made.
fn verdict(findings: &Findings, was_stopped: bool) -> Summary {
    let statuses: Vec<_> = findings.trials.iter().flat_map(|trial| &trial.runs).map(|run| run.status).collect();
    let finished = statuses.iter().filter(|status| status.is_finished()).count();
    let summary = match findings.faults.first() {
        Some(fault) => Summary::new(Verdict::Disagree).saying(fault).with("faults", &*findings.faults),
        None if was_stopped => Summary::new(Verdict::Unknown).saying("stopped before the last run"),
        None if statuses.iter().all(|&status| status == Status::Refused) => {
            Summary { exit: Exit::BadInput, ..Summary::new(Verdict::Unknown) }
        }
        None if finished == 0 => Summary { exit: Exit::Yes, ..Summary::new(Verdict::Unknown) },
        None => Summary::new(Verdict::Agree),
    };
    summary
        .saying(format!("{finished} of {} runs finished", statuses.len()))
        .with("runs", statuses.len())
        .with("finished", finished)
}

fn with_figures(summary: Summary, contenders: &[Contender], trials: &[Trial], setup: &Setup) -> Summary {
    let each = trials.iter().map(|trial| record(Some(&trial.instance), trial.contender, Times::of(&trial.runs, setup)));
    let totals =
        Times::totals(contenders, trials, setup).into_iter().map(|(contender, times)| record(None, contender, times));
    let summary = summary.with("instances", each.collect::<Json>()).with("solvers", totals.collect::<Json>());
    setup.fields().into_iter().fold(summary, |summary, (name, value)| summary.with(&name, value))
}
