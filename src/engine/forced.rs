//! Finding what all solutions agree on: the backbone (Janota, Lynce and Marques-Silva, 2015).

use itertools::Itertools;

use super::gate::admit;
use super::oracle::{Oracle, Reply};
use super::{Engine, Uniqueness};
use crate::backend::Counter;
use crate::model::{Halt, Lit, Model};
use crate::puzzle::{Clues, Puzzle, Worksheet};
use crate::search::{Control, Failure, Value};

/// About 15 ms of the counter's work.
const COUNTING_EFFORT: u64 = 1 << 10;

/// The result of [`Engine::forced`]. With an objective, it is about the optimal solutions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Forced {
    /// It is proved that there is no solution.
    Impossible,
    /// It is proved that there is no solution but this.
    Unique(Vec<Value>),
    /// There are several.
    Multiple {
        /// Solutions such that whatever they all show, every solution does.
        witnesses: Vec<Vec<Value>>,
        /// See [`Worksheet::is_spelled`].
        is_spelled: bool,
    },
    /// The search stopped.
    Unknown,
}

impl Engine {
    /// Finds enough solutions to show every value that is not forced.
    pub fn forced(&self, puzzle: &dyn Puzzle, control: &Control) -> Result<Forced, Failure> {
        // A family's own methods settle uniqueness far sooner than its model would.
        let mut witnesses = match self.unique(puzzle, control)? {
            Uniqueness::Impossible => return Ok(Forced::Impossible),
            Uniqueness::Unique(only) => return Ok(Forced::Unique(only)),
            Uniqueness::Unknown(_) => return Ok(Forced::Unknown),
            Uniqueness::Multiple(..) if puzzle.is_truncated() => return Ok(Forced::Unknown),
            Uniqueness::Multiple(first, second) => vec![first, second],
        };
        let optimal = puzzle.score(&witnesses[0]).map(|score| super::optimum::at_score(puzzle, score));
        let puzzle = optimal.as_deref().unwrap_or(puzzle);
        let sheet = puzzle.worksheet(Clues::Fixed)?;
        match add_witnesses(puzzle, &sheet, &mut witnesses, control) {
            Ok(()) => Ok(Forced::Multiple { witnesses, is_spelled: sheet.is_spelled }),
            Err(halt) => halt.ending().map(|_| Forced::Unknown),
        }
    }
}

fn add_witnesses(
    puzzle: &dyn Puzzle,
    sheet: &Worksheet,
    witnesses: &mut Vec<Vec<Value>>,
    control: &Control,
) -> Result<(), Halt> {
    for image in puzzle.symmetries().images(&witnesses[0].clone()) {
        admit(puzzle, &image)?;
        witnesses.push(image);
    }
    let (model, first) = (&sheet.model, &witnesses[0]);
    let mut varies = vec![false; model.vars().len()];
    for (position, var) in model.answer_vars().iter().enumerate() {
        varies[var.index()] = witnesses.iter().any(|witness| witness[position] != first[position]);
    }
    let mut oracle = Oracle::new(model, control)?;
    let is_first = first.iter().copied().enumerate().map(|pair| model.has(pair)).collect_vec();
    if oracle.ask(&is_first)? != Reply::Yes {
        return Err(Failure::Wrong("two methods disagree: the model rules out a solution".into()).into());
    }
    let open = sheet.cells.iter().filter(|cell| !varies[cell.var.index()]);
    let mut open = open.map(|cell| cell.var.is(oracle.value(cell.var))).collect_vec();
    by_counting(puzzle, model, &mut oracle, &mut open, witnesses, control)?;
    control.monitor().begin(open.len() as u64);
    while let Some(candidate) = open.pop() {
        let before = open.len();
        // A solution that differs in many cells saves a question for each.
        oracle.shuffle();
        if oracle.ask(&[!candidate])? == Reply::Yes {
            open.retain(|&lit| oracle.holds(lit));
            witnesses.push(oracle.checked_answer(puzzle)?);
        } else {
            oracle.require(&[candidate]);
        }
        control.monitor().advance((1 + before - open.len()) as u64);
    }
    Ok(())
}

/// Where the counter soon finishes, it proves all the forced values at once, and its draws show most of the others.
fn by_counting(
    puzzle: &dyn Puzzle,
    model: &Model,
    oracle: &mut Oracle,
    open: &mut Vec<Lit>,
    witnesses: &mut Vec<Vec<Value>>,
    control: &Control,
) -> Result<(), Halt> {
    let control = &control.with_own_monitor().with_effort(COUNTING_EFFORT);
    let Ok(supports) = Counter::supports(model, control) else { return Ok(()) };
    for forced in open.extract_if(.., |lit| lit.is_certain(&supports[lit.var.index()])) {
        oracle.require(&[forced]);
    }
    let (mut random, mut before) = (fastrand::Rng::with_seed(control.seed()), usize::MAX);
    while (1..before).contains(&open.len())
        && let Ok(answer) = Counter::draw(model, &mut random, control)
        && oracle.ask(&answer.into_iter().enumerate().map(|pair| model.has(pair)).collect_vec())? == Reply::Yes
    {
        before = open.len();
        open.retain(|&lit| oracle.holds(lit));
        witnesses.push(oracle.checked_answer(puzzle)?);
    }
    Ok(())
}
