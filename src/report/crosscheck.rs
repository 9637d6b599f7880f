//! Comparing what every method finds.

use serde_json::{Value as Json, json};

use super::{Error, Job, Summary, Verdict};
use crate::engine::{self, Agreement, Run, contenders};
use crate::puzzle::{Solutions, counted};
use crate::search::Failure;

/// Has every contender solve, list and count, and says whether they agree.
pub(crate) fn crosscheck(job: &Job, which: Solutions) -> Result<Summary, Error> {
    job.allow(which)?;
    let comparison = engine::crosscheck(&*job.puzzle, &contenders(&*job.puzzle), which, &job.control)?;
    let width = comparison.runs.iter().map(|run| run.label.len()).max().unwrap_or_default();
    for run in &comparison.runs {
        job.run.audience.line(&format!("{:width$}  {:8.3} s  {}", run.label, run.time.as_secs_f64(), in_words(run)));
    }
    let agreed = comparison.runs.iter().find_map(|run| run.result.as_ref().ok().filter(|finding| finding.complete));
    let summary = match comparison.agreement {
        Agreement::Agree => Summary::new(Verdict::Agree)
            .with("count", agreed.map(|finding| finding.count.to_string()))
            .with("objective", agreed.and_then(|finding| finding.objective)),
        Agreement::Disagree(how) => Summary::new(Verdict::Disagree).saying(&how).with("fault", how),
        Agreement::Unknown => {
            let unfinished = &comparison.unfinished;
            let words = format!("nothing was contradicted, but these did not finish: {}", unfinished.join("; "));
            Summary::new(Verdict::Unknown).saying(words).with("unfinished", &unfinished[..])
        }
    };
    Ok(summary.with("runs", comparison.runs.iter().map(as_json).collect::<Json>()))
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
