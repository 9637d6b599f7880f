//! `gordian crosscheck`

use serde_json::{Value as Json, json};

use super::exit::{Error, Exit};
use super::naming::InstanceArgs;
use super::options::SymmetryOption;
use super::session::Session;
use super::summary::Summary;
use crate::engine::{Agreement, Run, contenders, crosscheck};
use crate::puzzle::counted;
use crate::search::Failure;

/// Run every method, back end and encoding, and compare their verdicts, optima and whole solution sets
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gordian crosscheck queens size=6")]
pub(super) struct Args {
    #[command(flatten)]
    instance: InstanceArgs,
    #[command(flatten)]
    symmetry: SymmetryOption,
}

impl Args {
    pub fn run(&self, session: &Session) -> Result<Exit, Error> {
        session.each(self.instance.load()?, |named| {
            let job = session.start(named)?;
            let comparison =
                crosscheck(&*job.puzzle, &contenders(&*job.puzzle), self.symmetry.solutions(), &job.control)?;
            if !job.out().is_json() {
                let width = comparison.runs.iter().map(|run| run.label.len()).max().unwrap_or_default();
                for run in &comparison.runs {
                    job.out().line(format_args!(
                        "{:width$}  {:8.3} s  {}",
                        run.label,
                        run.time.as_secs_f64(),
                        in_words(run)
                    ));
                }
            }
            let agreed =
                comparison.runs.iter().find_map(|run| run.result.as_ref().ok().filter(|finding| finding.complete));
            let summary = match comparison.agreement {
                Agreement::Agree => Summary::new("agree", Exit::Yes)
                    .with("count", agreed.map(|finding| finding.count.to_string()))
                    .with("objective", agreed.and_then(|finding| finding.objective)),
                Agreement::Disagree(how) => Summary::new("disagree", Exit::SolverWrong).saying(&how).with("fault", how),
                Agreement::Unknown => Summary::unknown().saying("nothing was contradicted, but not every run finished"),
            };
            Ok(job.finish(summary.with("runs", comparison.runs.iter().map(as_json).collect::<Json>())))
        })
    }
}

fn in_words(run: &Run) -> String {
    match &run.result {
        Ok(finding) => {
            let stopped = if finding.complete {
                ""
            } else if finding.was_stopped {
                "stopped at "
            } else {
                "at least "
            };
            let optimum = finding.objective.map(|score| format!(", objective {score}")).unwrap_or_default();
            format!("{stopped}{}{optimum}", counted(&finding.count, "solution"))
        }
        Err(Failure::Refused(reason)) => format!("refused: {reason}"),
        Err(failure) => format!("failed: {failure}"),
    }
}

fn as_json(run: &Run) -> Json {
    let mut json = json!({"solver": run.label, "seconds": run.time.as_secs_f64()});
    match &run.result {
        Ok(finding) => {
            json[if finding.complete { "count" } else { "at_least" }] = finding.count.to_string().into();
            if let Some(score) = finding.objective {
                json["objective"] = score.into();
            }
        }
        Err(Failure::Refused(reason)) => json["refused"] = reason.as_str().into(),
        Err(failure) => json["failed"] = failure.to_string().into(),
    }
    json
}
