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
use std::time::{Duration, Instant};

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
use super::exit::{Error, Exit};
use super::files::write_file;
use super::session::Session;
use super::summary::Summary;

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
    /// Write a row to this file as each run ends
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
    pub fn run(&self, session: &Session) -> Result<Exit, Error> {
        let began = Instant::now();
        let scratch = tempfile::Builder::new().prefix("gordian-").tempdir();
        let scratch = scratch.map_err(|error| Error::usage(format!("cannot make a temporary folder: {error}")))?;
        let (cases, contenders) = (Cases::new(&self.words, scratch.path())?, self.contenders.contenders()?);
        let (control, out) = (session.unlimited_control(), session.out());
        let setup = Setup {
            task: self.task,
            limit: session.time_limit(Some(DEFAULT_LIMIT)),
            memory: self.memory,
            threads: control.threads(),
            seeds: (0..self.seeds).map(|step| control.seed().wrapping_add(step.into())).collect(),
            machine: machine::description(),
        };
        let table = (!out.is_json()).then(|| Table::new(cases.all.iter().map(|case| &*case.label), &contenders));
        // A path that cannot be written should show now, and not after hours of runs.
        self.draw(&cases, &contenders, &[], &setup)?;
        let mut campaign = Campaign {
            setup: &setup,
            contenders: &contenders,
            scratch: scratch.path(),
            control: &control,
            out,
            table: table.as_ref(),
            sheet: self.csv.as_deref().map(Sheet::create).transpose()?,
            findings: Findings::default(),
        };
        control.monitor().begin(cases.all.len() as u64);
        for case in &cases.all {
            campaign.run(case)?;
            control.monitor().advance(1);
        }
        out.progress().clear();
        let findings = campaign.findings;
        if findings.trials.is_empty() && findings.has_bad_input {
            return Ok(Exit::BadInput);
        }
        if let Some(table) = &table {
            out.line(format_args!("\n{}\n", table.totals(&Times::totals(&contenders, &findings.trials, &setup))));
        }
        control.monitor().notes().iter().for_each(|note| out.remark(format_args!("note: {note}")));
        let summary = with_figures(verdict(&findings, control.stopped()), &contenders, &findings.trials, &setup);
        let exit = summary.print(out, control.monitor(), began.elapsed(), None);
        self.draw(&cases, &contenders, &findings.trials, &setup)?;
        Ok(if findings.has_bad_input { exit.max(Exit::BadInput) } else { exit })
    }

    fn draw(&self, cases: &Cases, contenders: &[Contender], trials: &[Trial], setup: &Setup) -> Result<(), Error> {
        let Some(path) = &self.svg else { return Ok(()) };
        let plot = match &cases.axis {
            Some(field) if !self.cactus => Plot::scaling(field, contenders, trials, setup),
            _ => Plot::cactus(contenders, trials, setup),
        };
        write_file(path, |file| Ok(writeln!(file, "{}", plot.draw())))
    }
}

/// A run that times out or crashes is a result like any other, so long as some run could be made.
fn verdict(findings: &Findings, was_stopped: bool) -> Summary {
    let statuses: Vec<_> = findings.trials.iter().flat_map(|trial| &trial.runs).map(|run| run.status).collect();
    let finished = statuses.iter().filter(|status| status.is_finished()).count();
    let summary = match findings.faults.first() {
        Some(fault) => Summary::new("disagree", Exit::SolverWrong).saying(fault).with("faults", &*findings.faults),
        None if was_stopped => Summary::unknown().saying("stopped before the last run"),
        None if statuses.iter().all(|&status| status == Status::Refused) => Summary::new("unknown", Exit::BadInput),
        None if finished == 0 => Summary::new("unknown", Exit::Yes),
        None => Summary::new("agree", Exit::Yes),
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
