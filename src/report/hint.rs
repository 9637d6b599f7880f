//! Helping with work that is not finished: whether it still can be, and what to fill in next.

use itertools::Itertools;
use serde_json::json;

use super::{Error, Job, Summary, Verdict};
use crate::engine::{Engine, Hint, Progress};
use crate::puzzle::{Claim, Work, counted};

/// Names one value that is forced and not filled in, and what forces it.
pub(crate) fn hint(job: &Job, claim: Option<&Claim>) -> Result<Summary, Error> {
    let work = claim.map(|claim| job.puzzle.read_work(claim)).transpose()?.unwrap_or_default();
    Ok(sum_up(Engine::auto().hint(&*job.puzzle, &work, &job.control)?, |hint| match hint {
        Some(hint) => of_hint(&hint),
        None => Summary::new(Verdict::None).saying("no value that is still open is forced"),
    }))
}

/// Says whether work with blanks in it can still be finished.
pub(super) fn check_work(job: &Job, work: &Work) -> Result<Summary, Error> {
    let filled = counted(work.filled.len(), "value");
    let progress = match Engine::auto().finish(&*job.puzzle, work, &job.control)? {
        Progress::Impossible => return Ok(invalid("the puzzle has no solution".into()).with("complete", false)),
        progress => progress,
    };
    let valid = |_| Summary::new(Verdict::Valid).saying(format!("so far, with {filled} filled in; it can be finished"));
    Ok(sum_up(progress, valid).with("complete", false))
}

fn sum_up<T>(progress: Progress<T>, of_possible: impl FnOnce(T) -> Summary) -> Summary {
    match progress {
        Progress::Possible(found) => of_possible(found),
        Progress::Impossible => Summary::new(Verdict::Impossible),
        Progress::Unknown => Summary::unsettled(),
        Progress::Wrong(cells) => {
            let together = if cells.len() > 1 { " together" } else { "" };
            invalid(format!("no solution has {}{together}", listed(&cells))).with("wrong", cells)
        }
    }
}

fn invalid(fault: String) -> Summary {
    Summary::new(Verdict::Invalid).saying(&fault).with("fault", fault)
}

fn of_hint(Hint { cell, value, clues, filled, is_smallest }: &Hint) -> Summary {
    let reason = match (&clues[..], &filled[..]) {
        ([], []) => "by the rule alone".into(),
        (clues, []) => format!("from {}", listed(clues)),
        ([], filled) => format!("from your {}", listed(filled)),
        (clues, filled) => format!("from {}, with your {}", listed(clues), listed(filled)),
    };
    let caveat = if *is_smallest { "" } else { " (fewer might do)" };
    let hint = json!({"cell": cell.name, "value": cell.json(*value), "clues": clues, "filled": filled, "smallest": is_smallest});
    Summary::new(Verdict::Hint).saying(format!("{}, {reason}{caveat}", cell.saying(*value))).with("hint", hint)
}

fn listed(names: &[String]) -> String {
    match names {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.iter().format(", ")),
        _ => names.concat(),
    }
}
