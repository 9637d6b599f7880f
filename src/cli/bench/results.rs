//! The runs of a benchmark, and the statistics over them.

use itertools::Itertools;
use serde::Serialize;
use serde_json::{Map, Value as Json, json};

use super::contenders::Contender;
use super::report::Report;
use super::setup::Setup;

/// One contender's runs on one instance, a run for each seed.
pub(super) struct Trial<'a> {
    pub instance: String,
    /// The instance's place in a sweep.
    pub position: Option<i64>,
    pub contender: &'a Contender,
    pub runs: Vec<Report>,
}

/// Times over some runs, in seconds. A run that did not finish is slower than all that did.
#[derive(Debug, PartialEq, Serialize)]
pub(super) struct Times {
    pub runs: usize,
    pub finished: usize,
    /// Known if more than half of the runs finished.
    pub median: Option<f64>,
    /// The slowest less the fastest, if there are several runs and all finished.
    pub spread: Option<f64>,
    /// The mean, with twice the limit for a run that did not finish.
    pub par2: Option<f64>,
}

impl Times {
    pub fn of<'a>(runs: impl IntoIterator<Item = &'a Report>, setup: &Setup) -> Self {
        let runs = runs.into_iter().collect_vec();
        let times = runs.iter().map(|run| run.time_to_finish());
        let spread = times.clone().minmax().into_option().filter(|_| runs.len() > 1).map(|(least, most)| most - least);
        let penalised: Option<f64> = runs.iter().map(|run| run.par2(setup.limit_seconds())).sum();
        let known = |time: Option<f64>| time.filter(|time| time.is_finite()).map(|time| (time * 1e6).round() / 1e6);
        Self {
            runs: runs.len(),
            finished: times.clone().filter(|time| time.is_finite()).count(),
            median: known(median(times)),
            spread: known(spread),
            par2: known(penalised.map(|sum| sum / runs.len() as f64)),
        }
    }

    /// Each contender's times over all instances.
    pub fn totals<'a>(contenders: &'a [Contender], trials: &[Trial], setup: &Setup) -> Vec<(&'a Contender, Self)> {
        let runs =
            |contender| trials.iter().filter(move |trial| trial.contender == contender).flat_map(|trial| &trial.runs);
        contenders.iter().map(|contender| (contender, Self::of(runs(contender), setup))).collect()
    }
}

pub(super) fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let sorted = values.sorted_by(f64::total_cmp).collect_vec();
    let lower = sorted.get(sorted.len().checked_sub(1)? / 2)?;
    Some(lower.midpoint(sorted[sorted.len() / 2]))
}

/// A contender's fields, and then those of `figures`, which must be a struct.
pub(super) fn record(instance: Option<&str>, contender: &Contender, figures: impl Serialize) -> Map<String, Json> {
    let mut fields = Map::from_iter(instance.map(|instance| ("instance".into(), instance.into())));
    fields.insert("backend".into(), json!(contender.name()));
    fields.insert("encoding".into(), json!(contender.encoding()));
    if let Json::Object(figures) = json!(figures) {
        fields.extend(figures);
    }
    fields
}

/// One run, as a line of `--json` or a row of CSV has it.
pub(super) fn run_record(trial: &Trial, seed: u64, report: &Report, setup: &Setup) -> Map<String, Json> {
    #[derive(Serialize)]
    struct Run<'a> {
        seed: u64,
        #[serde(flatten)]
        report: &'a Report,
        par2: Option<f64>,
    }
    record(Some(&trial.instance), trial.contender, Run { seed, report, par2: report.par2(setup.limit_seconds()) })
}

#[test]
fn an_unfinished_run_is_the_slowest_and_costs_twice_the_limit() {
    use super::report::Status::{Crashed, Impossible, Solved, Timeout};
    let limit = Some(std::time::Duration::from_secs(10));
    let setup =
        Setup { task: super::worker::Task::Solve, limit, memory: None, threads: 1, seeds: vec![], machine: "".into() };
    let runs = [(Solved, 4.0), (Impossible, 1.0), (Crashed, 0.1), (Timeout, 10.0)];
    let runs = runs.map(|(status, seconds)| Report { status, seconds, ..Report::default() });
    let times = |runs, finished, median, spread, par2| Times { runs, finished, median, spread, par2 };
    assert_eq!(Times::of(&runs[..0], &setup), times(0, 0, None, None, None));
    assert_eq!(Times::of(&runs[..2], &setup), times(2, 2, Some(2.5), Some(3.0), Some(2.5)));
    assert_eq!(Times::of(&runs[..3], &setup), times(3, 2, Some(4.0), None, Some(8.333333)));
    assert_eq!(Times::of(&runs, &setup), times(4, 2, None, None, Some(11.25)));
    assert_eq!(Times::of(&runs, &Setup { limit: None, ..setup }).par2, None);
}
