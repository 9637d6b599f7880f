//! Whether the runs on one instance can all be right.

use itertools::Itertools;

use super::report::{Report, Status};
use crate::search::Sense;

/// The first two runs that contradict each other, and how.
pub(super) fn disagreement<'a>(
    runs: impl Iterator<Item = (String, &'a Report)>,
    sense: Option<Sense>,
) -> Option<String> {
    let runs =
        runs.unique_by(|(_, run)| (run.status, run.objective, run.bound, &run.count, &run.at_least)).collect_vec();
    runs.iter().cartesian_product(&runs).find_map(|((first, claim), (second, witness))| {
        let (claimed, found) = contradiction(claim, witness, sense)?;
        Some(format!("{first} says {claimed}, but {second} found {found}"))
    })
}

/// What `claim` says is proved, and what `witness` found in spite of it.
fn contradiction(claim: &Report, witness: &Report, sense: Option<Sense>) -> Option<(String, String)> {
    let found = witness.count.as_ref().or(witness.at_least.as_ref());
    let has_answer =
        witness.status == Status::Solved || witness.objective.is_some() || found.is_some_and(|count| count != "0");
    if claim.status == Status::Impossible && has_answer {
        return Some(("impossible".into(), "a solution".into()));
    }
    if let (Some(sense), Some(bound), Some(score)) = (sense, claim.bound, witness.objective)
        && sense.cost(score) < sense.cost(bound)
    {
        return Some((format!("that none is better than {bound}"), format!("an objective of {score}")));
    }
    let (count, found) = (claim.count.as_ref()?, found?);
    ((found.len(), found) > (count.len(), count)).then(|| (format!("that the count is {count}"), found.clone()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn agree(first: &Report, second: &Report, sense: Option<Sense>) -> bool {
        let judge =
            |runs: [&Report; 2]| disagreement(runs.into_iter().map(|run| (String::new(), run)), sense).is_none();
        assert_eq!(judge([first, second]), judge([second, first]));
        judge([first, second])
    }

    #[test]
    fn only_a_found_answer_contradicts_impossible() {
        let run = |status| Report { status, ..Report::default() };
        assert!(!agree(&run(Status::Impossible), &run(Status::Solved), None));
        assert!(!agree(&run(Status::Impossible), &Report { objective: Some(3), ..run(Status::Timeout) }, None));
        for status in [Status::Impossible, Status::Timeout, Status::Refused, Status::Crashed] {
            assert!(agree(&run(Status::Impossible), &run(status), None));
        }
    }

    #[test]
    fn an_objective_may_not_beat_a_bound() {
        let optimum = Report { status: Status::Optimal, objective: Some(5), bound: Some(5), ..Report::default() };
        let unproved = Report { objective: Some(6), ..Report::default() };
        assert!(agree(&optimum, &unproved, Some(Sense::Minimize)));
        assert!(!agree(&optimum, &unproved, Some(Sense::Maximize)));
        assert!(!agree(&optimum, &Report { bound: Some(6), ..unproved }, Some(Sense::Minimize)));
    }

    #[test]
    fn counts_compare_as_numbers() {
        let exact = |count: &str| Report { status: Status::Solved, count: Some(count.into()), ..Report::default() };
        let stopped = |count: &str| Report { at_least: Some(count.into()), ..Report::default() };
        assert!(agree(&exact("10"), &exact("10"), None) && agree(&exact("10"), &stopped("9"), None));
        assert!(!agree(&exact("10"), &exact("9"), None) && !agree(&exact("9"), &stopped("10"), None));
    }
}
