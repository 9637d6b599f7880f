//! Making every run of a benchmark, and writing each down as it ends.

use std::path::Path;

use rustc_hash::FxHashSet;
use serde_json::{Value as Json, json};

use super::agreement::disagreement;
use super::cases::Case;
use super::contenders::Contender;
use super::isolation::Order;
use super::report::{Report, Status};
use super::results::{Trial, run_record};
use super::setup::Setup;
use super::sheet::Sheet;
use super::table::Table;
use crate::cli::printer::Printer;
use crate::report::{Error, Run};
use crate::search::Sense;

pub(super) struct Campaign<'a> {
    pub setup: &'a Setup,
    pub contenders: &'a [Contender],
    pub scratch: &'a Path,
    pub run: &'a Run,
    pub out: &'a Printer,
    /// Absent under `--json`.
    pub table: Option<&'a Table>,
    pub sheet: Option<Sheet<'a>>,
    pub findings: Findings<'a>,
}

/// All that a benchmark has found so far.
#[derive(Default)]
pub(super) struct Findings<'a> {
    pub trials: Vec<Trial<'a>>,
    /// Wrong answers and contradictions.
    pub faults: Vec<String>,
    pub has_bad_input: bool,
    /// What has gone to standard error, since a sweep would say the same at each step.
    said: FxHashSet<String>,
}

/// What the runs have told of a case. Only they read it.
struct Known {
    instances: usize,
    sense: Option<Sense>,
}

impl<'a> Campaign<'a> {
    /// Runs every contender on each instance of a case.
    pub fn run(&mut self, case: &Case) -> Result<(), Error> {
        let (mut known, mut index) = (Known { instances: 1, sense: None }, 0);
        while index < known.instances && !self.run.control().stopped() {
            let first = self.findings.trials.len();
            for contender in self.contenders {
                self.try_out(case, index, contender, &mut known)?;
            }
            let trials = &self.findings.trials[first..];
            let runs = trials.iter().flat_map(|trial| trial.runs.iter().map(|run| (trial.contender.to_string(), run)));
            if let Some(how) = disagreement(runs, known.sense.take()) {
                self.fault(format!("{}: {how}", trials[0].instance));
            }
            index += 1;
        }
        Ok(())
    }

    /// Runs one contender on one instance with each seed.
    fn try_out(&mut self, case: &Case, index: usize, contender: &'a Contender, known: &mut Known) -> Result<(), Error> {
        let mut trial = Trial { instance: case.label.clone(), position: case.position, contender, runs: Vec::new() };
        for &seed in self.setup.seeds.iter().take_while(|_| !self.run.control().stopped()) {
            self.run.say(format!("{}: {contender}", case.label));
            let delivery = Order { words: &case.words, index, contender, seed }
                .carry_out(self.setup, self.scratch, &self.run.control())
                .map_err(|error| Error::usage(format!("cannot make a run: {error}")))?;
            known.instances = delivery.instances.unwrap_or(known.instances);
            known.sense = delivery.sense.or(known.sense);
            if known.instances > 1 {
                trial.instance = format!("{} #{}", case.label, index + 1);
            }
            match delivery.report {
                // A run that Ctrl-C cut short measures nothing.
                _ if self.run.control().stopped() => {}
                Ok(report) => {
                    self.write_down(&trial, seed, &report)?;
                    trial.runs.push(report);
                }
                Err(message) => {
                    self.findings.has_bad_input = true;
                    self.say_once(message);
                    break;
                }
            }
        }
        if !trial.runs.is_empty() {
            if let Some(table) = self.table {
                if self.findings.trials.is_empty() {
                    self.out.line(format_args!("{}\n\n{}", self.setup, table.header()));
                }
                self.out.line(table.row(&trial, self.setup));
            }
            self.findings.trials.push(trial);
        }
        Ok(())
    }

    fn write_down(&mut self, trial: &Trial, seed: u64, report: &Report) -> Result<(), Error> {
        let mut record = run_record(trial, seed, report, self.setup);
        if self.table.is_none() {
            let known = record.clone().into_iter().filter(|(_, value)| !value.is_null());
            self.out.line(json!({ "run": known.collect::<Json>() }));
        }
        if let Some(sheet) = &mut self.sheet {
            record.extend(self.setup.fields());
            sheet.add(&record)?;
        }
        match (report.status, &report.note) {
            (Status::Wrong, Some(note)) => self.fault(format!("{}: {}: {note}", trial.instance, trial.contender)),
            (_, Some(note)) => self.run.control().monitor().note(format!("{}: {note}", trial.contender.name())),
            (_, None) => {}
        }
        Ok(())
    }

    fn fault(&mut self, fault: String) {
        self.say_once(format!("error: {fault}"));
        self.findings.faults.push(fault);
    }

    fn say_once(&mut self, message: String) {
        if !self.findings.said.contains(&message) {
            self.out.remark(&message);
            self.findings.said.insert(message);
        }
    }
}
