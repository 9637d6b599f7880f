//! Making a run in a process of its own, so that a crash or a hang costs only that run.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

use super::contenders::Contender;
use super::report::{Report, Status};
use super::setup::Setup;
use super::worker::{self, Message};
use crate::backend::Process;
use crate::cli::scheduler::SHORT_OF_MEMORY;
use crate::report::Exit;
use crate::search::{Control, Sense};

/// How long a run has to report once it is told to stop, before it is killed.
pub(super) const GRACE: Duration = Duration::from_secs(1);

/// One run to make.
pub(super) struct Order<'a> {
    pub words: &'a [OsString],
    /// Which of the file's instances, from 0.
    pub index: usize,
    pub contender: &'a Contender,
    pub seed: u64,
}

/// What came back.
pub(super) struct Delivery {
    /// How many instances the file holds, if it was read.
    pub instances: Option<usize>,
    pub sense: Option<Sense>,
    /// The error is the worker's message about bad input.
    pub report: Result<Report, String>,
}

impl Order<'_> {
    /// Makes the run. Its files, and those of any outside solver, go in `scratch`.
    pub fn carry_out(&self, setup: &Setup, scratch: &Path, control: &Control) -> io::Result<Delivery> {
        let folder = tempfile::tempdir_in(scratch)?;
        let [stdout, stderr] = ["stdout", "stderr"].map(|name| folder.path().join(name));
        let (stdin, leash) = io::pipe()?;
        let mut command = self.command(setup)?;
        command.env("TMPDIR", folder.path()).stdin(stdin).stdout(File::create(&stdout)?).stderr(File::create(&stderr)?);
        let began = Instant::now();
        let mut process = Process::start(command)?;
        // The worker keeps to the limit by a clock that starts a little later than this one.
        let patience =
            setup.limit.map_or_else(|| control.clone(), |limit| control.within(limit.saturating_add(GRACE / 2)));
        let mut exit = process.wait(&patience)?;
        drop(leash);
        if exit.is_none() {
            exit = process.wait(&Control::default().within(GRACE))?;
        }
        let read = |path| fs::read(path).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        let complaints = read(stderr)?;
        let report = unreported(exit, complaints.trim(), began.elapsed());
        let mut delivery = Delivery { instances: None, sense: None, report };
        for message in read(stdout)?.lines().filter_map(|line| serde_json::from_str(line).ok()) {
            match message {
                Message::Instances(instances) => delivery.instances = Some(instances),
                Message::Objective { maximize } => {
                    delivery.sense = Some(if maximize { Sense::Maximize } else { Sense::Minimize })
                }
                Message::Finished(report) => delivery.report = Ok(*report),
            }
        }
        if let Ok(report) = &mut delivery.report
            && report.status == Status::Timeout
            && complaints.contains(SHORT_OF_MEMORY)
        {
            (report.status, report.note) = (Status::Crashed, Some(SHORT_OF_MEMORY.into()));
        }
        if let Ok(report) = &mut delivery.report
            && report.status.is_finished()
            && setup.limit_seconds().is_some_and(|limit| report.seconds > limit)
        {
            report.note = Some(format!("{} after the limit", report.status));
            report.status = Status::Timeout;
        }
        Ok(delivery)
    }

    fn command(&self, setup: &Setup) -> io::Result<Command> {
        let limit = setup.limit.map_or("none".into(), |limit| humantime::format_duration(limit).to_string());
        let mut command = Command::new(std::env::current_exe()?);
        command.arg(worker::COMMAND).args(self.contender.options());
        command.args([
            format!("--index={}", self.index),
            format!("--task={}", setup.task),
            format!("--seed={}", self.seed),
        ]);
        command.args([format!("--time-limit={limit}"), format!("--threads={}", setup.threads)]);
        command.args(setup.memory.map(|megabytes| format!("--memory={megabytes}"))).arg("--").args(self.words);
        Ok(command)
    }
}

/// What can be said of a run that sends no report.
fn unreported(exit: Option<ExitStatus>, complaints: &str, time: Duration) -> Result<Report, String> {
    let (status, note) = match exit {
        None => (Status::Timeout, "it did not stop at the limit, and was killed".into()),
        Some(exit) if exit.code() == Some(Exit::BadInput as i32) => return Err(complaints.into()),
        Some(exit) if exit.code() == Some(Exit::OutOfTime as i32) => (Status::Timeout, "it was slow to stop".into()),
        Some(exit) => {
            let last_words = complaints.lines().rfind(|line| !line.starts_with("note: ")).unwrap_or("no message");
            (Status::Crashed, format!("{exit}: {}", last_words.trim()))
        }
    };
    Ok(Report { status, note: Some(note), seconds: time.as_micros() as f64 / 1e6, ..Report::default() })
}
