//! The tables for people. Column widths are fixed at the start, so that each row can be printed when it is known.

use itertools::Itertools;

use super::contenders::Contender;
use super::report::{Report, Status};
use super::results::{Times, Trial, median};
use super::setup::Setup;

const FIGURES: [&str; 9] =
    ["variables", "clauses", "encoding", "solving", "conflicts", "nodes", "memory", "median", "spread"];
const TOTALS: [&str; 3] = ["finished", "median", "PAR-2"];
const FIGURE_WIDTH: usize = 9;
const RESULT_WIDTH: usize = 14;
/// A longer name pushes its own row out of line, and no other.
const WIDEST_NAME: usize = 60;
/// A longer count is shown by its number of digits.
const MOST_DIGITS: usize = RESULT_WIDTH;

pub(super) struct Table {
    instance_width: usize,
    solver_width: usize,
}

impl Table {
    pub fn new<'a>(instances: impl Iterator<Item = &'a str>, contenders: &[Contender]) -> Self {
        let width = |text: &str| text.chars().count().min(WIDEST_NAME);
        Self {
            // A file of several instances adds a number.
            instance_width: instances.map(|name| width(name) + " #1".len()).fold(width("instance"), usize::max),
            solver_width: contenders.iter().map(|name| width(&name.to_string())).fold(width("solver"), usize::max),
        }
    }

    pub fn header(&self) -> String {
        self.line("instance", "solver", "result", &FIGURES.map(String::from))
    }

    /// Each figure is the median over the runs that have it.
    pub fn row(&self, trial: &Trial, setup: &Setup) -> String {
        let figure = |of: fn(&Report) -> Option<f64>| median(trial.runs.iter().filter_map(of));
        let number = |of: fn(&Report) -> Option<u64>| median(trial.runs.iter().filter_map(of).map(|n| n as f64));
        let whole = |of| number(of).map_or("-".into(), |number| format!("{number:.0}"));
        let times = Times::of(&trial.runs, setup);
        let figures = [
            whole(|run| run.variables),
            whole(|run| run.clauses),
            time(figure(|run| run.encoding_seconds)),
            time(figure(|run| run.solving_seconds)),
            whole(|run| run.conflicts),
            whole(|run| run.nodes),
            number(|run| run.peak_bytes).map_or("-".into(), |bytes| format!("{:.0} MB", bytes / 1e6)),
            time(times.median),
            time(times.spread),
        ];
        self.line(&trial.instance, &trial.contender.to_string(), &results(&trial.runs), &figures)
    }

    pub fn totals(&self, totals: &[(&Contender, Times)]) -> String {
        let line = |solver: &str, figures: &[String]| {
            format!("{:1$}{2}", printable(solver), self.solver_width, columns(figures))
        };
        let rows = totals.iter().map(|(contender, times)| {
            line(
                &contender.to_string(),
                &[format!("{}/{}", times.finished, times.runs), time(times.median), time(times.par2)],
            )
        });
        [line("solver", &TOTALS.map(String::from))].into_iter().chain(rows).join("\n")
    }

    fn line(&self, instance: &str, solver: &str, result: &str, figures: &[String]) -> String {
        let (Self { instance_width, solver_width }, [instance, solver]) = (self, [instance, solver].map(printable));
        format!("{instance:instance_width$} {solver:solver_width$}  {result:RESULT_WIDTH$}{}", columns(figures))
    }
}

fn columns(figures: &[String]) -> String {
    figures.iter().map(|figure| format!(" {figure:>FIGURE_WIDTH$}")).join("")
}

fn printable(name: &str) -> String {
    name.replace(char::is_control, " ")
}

/// What the runs found, or how many finished if they did not all end alike.
fn results(runs: &[Report]) -> String {
    let result = |run: &Report| match (run.status, &run.count, run.objective) {
        (Status::Solved, Some(count), _) if count.len() > MOST_DIGITS => format!("{} digits", count.len()),
        (Status::Solved, Some(count), _) => count.clone(),
        (status, _, Some(score)) => format!("{status} {score}"),
        (status, ..) => status.to_string(),
    };
    let finished = runs.iter().filter(|run| run.status.is_finished()).count();
    runs.iter().map(result).all_equal_value().unwrap_or_else(|_| format!("{finished}/{} finished", runs.len()))
}

fn time(seconds: Option<f64>) -> String {
    match seconds {
        None => "-".into(),
        Some(seconds) if seconds < 0.1 => format!("{:.2} ms", seconds * 1e3),
        Some(seconds) if seconds < 1.0 => format!("{:.0} ms", seconds * 1e3),
        Some(seconds) => format!("{seconds:.2} s"),
    }
}
