//! Running every method and encoding on one puzzle, and comparing all that they find.

use std::time::{Duration, Instant};

use itertools::Itertools;

use super::{Engine, Finding};
use crate::backend::{Backtrack, Counter, Ilp, Learn, Sat, SatSolver};
use crate::encode::Encoding;
use crate::puzzle::{Puzzle, Solutions};
use crate::search::{Control, Ending, Failure, for_each_part};

/// A method that may never end gets this long, and what it has found by then must not be contradicted.
const OPEN_ENDED_TURN: Duration = Duration::from_millis(200);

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
    /// The run of each contender that takes such a puzzle.
    pub runs: Vec<Run>,
    /// The labels of those that a limit stopped, or kept from starting.
    pub unfinished: Vec<String>,
}

/// One contender's part in a cross-check.
#[derive(Debug)]
pub struct Run {
    /// The method, or the back end and its encoding.
    pub label: String,
    /// What it found.
    pub result: Result<Finding, Failure>,
    /// How long it took.
    pub time: Duration,
}

/// `auto`, each of the puzzle's methods alone, every back end, and each SAT solver on each encoding, with their labels.
pub fn contenders(puzzle: &dyn Puzzle) -> Vec<(String, Engine)> {
    let own = puzzle.methods().into_iter().map(|method| method.scope().name).unique().map(Engine::only);
    let plain = [Engine::auto()].into_iter().chain(own).chain([
        Engine::using(Backtrack),
        Engine::using(Counter),
        Engine::using(Learn),
    ]);
    let mut all: Vec<_> = plain.map(|engine| (engine.name().to_string(), engine)).collect();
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
        let is_open_ended =
            puzzle.methods().iter().any(|method| method.scope().name == engine.name() && !method.scope().is_complete);
        let own = if is_open_ended { own.within(OPEN_ENDED_TURN) } else { own };
        let start = Instant::now();
        let result = Finding::of(engine, puzzle, which, &own.with_own_monitor())
            .map(|finding| Finding { was_stopped: finding.was_stopped && !is_open_ended, ..finding });
        runs.push((index, Run { label: label.clone(), result, time: start.elapsed() }));
        Ending::Exhausted
    });
    let mut runs: Vec<_> = parts.into_iter().flatten().collect();
    runs.sort_by_key(|&(index, _)| index);
    let mut runs: Vec<_> = runs.into_iter().map(|(_, run)| run).collect();
    let agreement = compare(&runs, contenders.len())?;
    let is_done = |run: &Run| !run.result.as_ref().is_ok_and(|finding| finding.was_stopped);
    let labels = contenders.iter().map(|(label, _)| label.clone());
    let unfinished = labels.filter(|label| !runs.iter().any(|run| run.label == *label && is_done(run))).collect();
    runs.retain(|run| !matches!(run.result, Err(Failure::Declined)));
    Ok(Comparison { agreement, runs, unfinished })
}

fn compare(runs: &[Run], expected: usize) -> Result<Agreement, Failure> {
    let mut findings = Vec::new();
    let mut refusal = None;
    for run in runs {
        match &run.result {
            Ok(finding) => findings.push((&run.label, finding)),
            Err(Failure::Declined) => {}
            Err(refused @ Failure::Refused(_)) => refusal = Some(refused),
            Err(failure) => return Ok(Agreement::Disagree(format!("{}: {failure}", run.label))),
        }
    }
    for (first, reference) in &findings {
        for (label, finding) in &findings {
            if let Some(how) = reference.contradiction(finding) {
                return Ok(Agreement::Disagree(format!("{first} and {label}: {how}")));
            }
        }
    }
    match refusal {
        _ if runs.len() < expected || findings.iter().any(|(_, finding)| finding.was_stopped) => Ok(Agreement::Unknown),
        Some(refusal) if findings.iter().filter(|(_, finding)| finding.complete).count() < 2 => Err(refusal.clone()),
        _ => Ok(Agreement::Agree),
    }
}
