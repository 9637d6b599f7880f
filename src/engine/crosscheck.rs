//! Running every back end and encoding on one puzzle, and comparing all that they find.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::{Engine, Status};
use crate::backend::{Backtrack, Ilp, Sat, SatSolver};
use crate::encode::Encoding;
use crate::puzzle::{Puzzle, Solutions};
use crate::search::{Control, Ending, Failure, Flow, Value, for_each_part, lock};

/// Sets are compared solution by solution while they hold this many values, and then by a 128-bit digest.
const MOST_VALUES_KEPT: usize = 2_000_000;

/// What a cross-check established.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Agreement {
    /// At least two took the puzzle, and all who did found the same.
    Agree,
    /// Who contradicts whom, and how.
    Disagree(String),
    /// Nothing was contradicted, but a run was stopped.
    Unknown,
}

/// The result of [`crosscheck`].
#[derive(Debug)]
pub struct Comparison {
    /// The verdict.
    pub agreement: Agreement,
    /// Each contender's run.
    pub runs: Vec<Run>,
}

/// One contender's part in a cross-check.
#[derive(Debug)]
pub struct Run {
    /// The back end and its encoding.
    pub label: String,
    /// What it found.
    pub result: Result<Finding, Failure>,
    /// How long it took.
    pub time: Duration,
}

/// The solutions that one contender listed.
#[derive(Debug, Default)]
pub struct Finding {
    /// How many.
    pub count: u64,
    /// Whether it says that there are no others.
    pub complete: bool,
    /// The optimum that it proved.
    pub objective: Option<Value>,
    digest: [u64; 2],
    kept: BTreeSet<Vec<Value>>,
    repeated: bool,
}

impl Finding {
    fn add(&mut self, answer: &[Value]) {
        self.count += 1;
        for (salt, sum) in self.digest.iter_mut().enumerate() {
            let mut hasher = DefaultHasher::new();
            (salt, answer).hash(&mut hasher);
            *sum = sum.wrapping_add(hasher.finish());
        }
        if self.kept.len() * answer.len() < MOST_VALUES_KEPT {
            self.repeated |= !self.kept.insert(answer.to_vec());
        }
    }

    /// How `other` contradicts this complete finding, if it does.
    fn contradiction(&self, other: &Self) -> Option<String> {
        let all_kept = self.kept.len() as u64 == self.count;
        if self.objective != other.objective && (other.complete || other.objective.is_some()) {
            Some("they prove different optima".into())
        } else if other.count > self.count || (other.complete && other.count != self.count) {
            Some(format!("they list {} and {} solutions", self.count, other.count))
        } else if (all_kept && !other.kept.is_subset(&self.kept)) || (other.complete && self.digest != other.digest) {
            Some("they list different solutions".into())
        } else {
            None
        }
    }
}

/// `auto`, every back end, and each SAT solver on each encoding, with their labels.
pub fn contenders() -> Vec<(String, Engine)> {
    let plain = [Engine::auto(), Engine::using(Backtrack)];
    let mut all: Vec<_> = plain.into_iter().map(|engine| (engine.name().to_string(), engine)).collect();
    for solver in SatSolver::linked() {
        let engine = Engine::using(Sat::new(solver.clone(), Encoding::default()));
        all.push((engine.name().into(), engine));
        for encoding in Encoding::variants().into_iter().filter(|&encoding| encoding != Encoding::default()) {
            let engine = Engine::using(Sat::new(solver.clone(), encoding));
            all.push((format!("{} {encoding}", engine.name()), engine));
        }
    }
    all.push(("ilp".into(), Engine::using(Ilp)));
    all
}

/// Has each contender solve, count and list the puzzle, and compares verdicts, optima and solution sets.
pub fn crosscheck(
    puzzle: &dyn Puzzle,
    contenders: &[(String, Engine)],
    which: Solutions,
    control: &Control,
) -> Result<Comparison, Failure> {
    let (parts, _) = for_each_part(control, contenders.len(), Vec::new, |runs, index, _| {
        let (label, engine) = &contenders[index];
        // A fair share of the time, so that one slow contender does not starve the rest.
        let turns_left = (contenders.len() - index).div_ceil(control.threads()) as u32;
        let own = control.time_left().map_or_else(|| control.clone(), |left| control.within(left / turns_left));
        let start = Instant::now();
        let result = examine(engine, puzzle, which, &own.with_own_monitor());
        runs.push((index, Run { label: label.clone(), result, time: start.elapsed() }));
        Ending::Exhausted
    });
    let mut runs: Vec<_> = parts.into_iter().flatten().collect();
    runs.sort_by_key(|&(index, _)| index);
    let runs: Vec<_> = runs.into_iter().map(|(_, run)| run).collect();
    let agreement = compare(&runs, contenders.len())?;
    Ok(Comparison { agreement, runs })
}

/// Solving, counting and listing are separate code in most solvers, so each must agree with the others.
fn examine(engine: &Engine, puzzle: &dyn Puzzle, which: Solutions, control: &Control) -> Result<Finding, Failure> {
    let status = engine.solve(puzzle, control)?.status;
    let finding = Mutex::new(Finding::default());
    let listed = engine.enumerate(puzzle, which, control, &|answer| {
        lock(&finding).add(answer);
        Flow::Continue(())
    })?;
    let counted = engine.count(puzzle, which, control)?;
    let finding = std::mem::take(&mut *lock(&finding));
    let complete = listed.tally.ending == Ending::Exhausted;
    let wrong = |fault: &str| Err(Failure::Wrong(fault.into()));
    match status {
        _ if finding.repeated => wrong("it lists a solution twice"),
        Status::Impossible if finding.count > 0 => wrong("it lists solutions and also says there are none"),
        Status::Solved | Status::Optimal if complete && finding.count == 0 => {
            wrong("it finds a solution but lists none")
        }
        _ if complete && counted.tally.ending == Ending::Exhausted && counted != listed => {
            wrong("its count is not that of its list")
        }
        _ => Ok(Finding { complete, objective: listed.objective, ..finding }),
    }
}

fn compare(runs: &[Run], expected: usize) -> Result<Agreement, Failure> {
    let mut findings = Vec::new();
    let mut refusal = None;
    for run in runs {
        match &run.result {
            Ok(finding) => findings.push((&run.label, finding)),
            Err(refused @ Failure::Refused(_)) => refusal = Some(refused),
            Err(failure) => return Ok(Agreement::Disagree(format!("{}: {failure}", run.label))),
        }
    }
    if let Some((first, reference)) = findings.iter().find(|(_, finding)| finding.complete) {
        for (label, finding) in &findings {
            if let Some(how) = reference.contradiction(finding) {
                return Ok(Agreement::Disagree(format!("{first} and {label}: {how}")));
            }
        }
    }
    match refusal {
        _ if runs.len() < expected || findings.iter().any(|(_, finding)| !finding.complete) => Ok(Agreement::Unknown),
        Some(refusal) if findings.len() < 2 => Err(refusal.clone()),
        _ => Ok(Agreement::Agree),
    }
}
