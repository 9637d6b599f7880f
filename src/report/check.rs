//! Judging answers by the rule alone.

use super::hint::check_work;
use super::{Error, Job, Summary, Verdict};
use crate::puzzle::{Claim, Judgement};

/// Judges each claim up to the first that is not valid. One that has blanks is valid if it can be finished.
pub(crate) fn check(job: &Job, claims: &[Claim]) -> Result<Summary, Error> {
    let first = claims.first().ok_or_else(|| Error::usage("the input holds no answer to check"))?;
    let unfinished = |claim| job.puzzle.read_work(claim).ok().filter(|work| work.has_blanks);
    match (claims.iter().find_map(unfinished), claims) {
        (None, _) => {}
        (Some(work), [_]) => return check_work(job, &work),
        (Some(_), _) => return Err(Error::usage("an answer that has blanks must be checked by itself")),
    }
    let (mut judgement, mut judged) = (job.puzzle.judge(first, &job.control)?, 1);
    while judgement.verdict == Some(Ok(())) && judged < claims.len() {
        judgement = job.puzzle.judge(&claims[judged], &job.control)?;
        judged += 1;
    }
    let Judgement { answer, verdict } = judgement;
    let (several, valid) = (claims.len() > 1, Summary::new(Verdict::Valid));
    let summary = match verdict {
        None => Summary::unsettled(),
        Some(Ok(())) if several => valid.saying(format!("all {judged} answers")).with("answers", judged),
        Some(Ok(())) => match job.puzzle.score(&answer) {
            Some(score) => valid.saying(job.puzzle.describe_score(score, None)).with("objective", score),
            None => valid,
        },
        Some(Err(fault)) => {
            let fault = if several { format!("answer {judged}: {fault}") } else { fault.0 };
            Summary::new(Verdict::Invalid).saying(&fault).with("fault", fault)
        }
    };
    let summary = summary.picturing(Some(answer.clone()));
    job.run.settle(&summary, || {});
    let remarks = if several { Vec::new() } else { job.puzzle.remarks(&answer) };
    remarks.iter().for_each(|remark| job.run.audience.line(remark));
    Ok(summary.with("remarks", (!remarks.is_empty()).then_some(remarks)))
}
