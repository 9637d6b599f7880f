//! Finding a puzzle that has every clue and only one solution.

use fastrand::Rng;
use itertools::Itertools;

use super::{Params, Rule, Trouble};
use crate::engine::{Oracle, Reply};
use crate::model::Halt;
use crate::puzzle::{InputError, Puzzle};
use crate::query::Program;
use crate::query::datum::Datum;
use crate::search::{Control, Value};

/// The solutions of a draft that are looked at, to see where it is ambiguous.
const SAMPLES: usize = 8;
/// The cells that are drawn again reach one further after this many tries that were no better.
const TRIES_PER_RADIUS: usize = 12;
/// After this many of those, the setter is taken to have no puzzle with one solution.
const MOST_TRIES: usize = 5000;
/// One try in this many is kept though it is a little worse, which gets the search out of corners.
const UPHILL_ONE_IN: u32 = 8;

/// A row and a column, from 0.
type Position = (usize, usize);

/// Draws a random solution of the setter, and draws it again near where its puzzle is ambiguous, until that is nowhere.
///
/// `params_of` turns a solution of the setter into its puzzle. The solution is returned.
pub(super) fn unique_draft(
    rule: &Rule,
    setter: &Program,
    params_of: impl Fn(&[Value]) -> Result<Params, InputError>,
    control: &Control,
) -> Result<Vec<Value>, Trouble> {
    let (model, positions, mut random) = (setter.model()?, positions(setter), Rng::with_seed(control.seed()));
    let mut oracle = Oracle::new(&model, control)?;
    oracle.shuffle();
    if oracle.ask(&[])? != Reply::Yes {
        return Err(InputError::new("there is no such puzzle of this size").into());
    }
    let mut draft = oracle.checked_answer(setter)?;
    let (mut doubts, mut tries) = (ambiguities(&rule.program(params_of(&draft)?)?, control)?, 0);
    while let Some(&(row, column)) = random.choice(&doubts) {
        tries += 1;
        if tries > MOST_TRIES {
            return Err(InputError::new("found no puzzle of this size that has only one solution").into());
        }
        let radius = 1 + random.usize(..=tries / TRIES_PER_RADIUS);
        let is_far = |&at: &usize| positions[at].0.abs_diff(row).max(positions[at].1.abs_diff(column)) > radius;
        let kept = (0..draft.len()).filter(is_far).map(|at| model.has((at, draft[at]))).collect_vec();
        oracle.shuffle();
        if oracle.ask(&kept)? != Reply::Yes || oracle.answer() == draft {
            continue;
        }
        let other = oracle.checked_answer(setter)?;
        let others = ambiguities(&rule.program(params_of(&other)?)?, control)?;
        if others.len() < doubts.len() {
            tries = 0;
        }
        if others.len() <= doubts.len() || (others.len() <= doubts.len() + 4 && random.u32(..UPHILL_ONE_IN) == 0) {
            (draft, doubts) = (other, others);
        }
    }
    Ok(draft)
}

/// Where some of a puzzle's solutions differ. That is nowhere only if it has exactly one.
fn ambiguities(puzzle: &Program, control: &Control) -> Result<Vec<Position>, Trouble> {
    let model = puzzle.model()?;
    let mut oracle = Oracle::new(&model, control)?;
    if oracle.ask(&[])? != Reply::Yes {
        return Err(InputError::new("a new puzzle has no solution")
            .help("its clues cannot make this `symmetry`, or the query's `generate` part is at fault")
            .into());
    }
    let first = oracle.answer();
    let mut agreed = (0..first.len()).collect_vec();
    for _ in 0..SAMPLES {
        oracle.require(&agreed.iter().map(|&at| !model.has((at, first[at]))).collect_vec());
        oracle.shuffle();
        if oracle.ask(&[])? != Reply::Yes {
            break;
        }
        agreed.retain(|&at| oracle.holds(model.has((at, first[at]))));
    }
    let differing = positions(puzzle).into_iter().enumerate().filter(|(at, _)| agreed.binary_search(at).is_err());
    if control.stopped() { Err(Halt::Stopped.into()) } else { Ok(differing.map(|(_, position)| position).collect()) }
}

/// Where each value of an answer stands in its array.
fn positions(program: &Program) -> Vec<Position> {
    let mut positions = vec![(0, 0); program.compiled.answer().len()];
    for (cells, array) in &program.compiled.arrays {
        let Datum::List(rows) = array else { continue };
        let columns =
            rows.data().next().and_then(|row| if let Datum::List(row) = row { Some(row.members.len()) } else { None });
        let per_row = (cells.len() / rows.members.len().max(1)).max(1);
        let per_cell = (per_row / columns.unwrap_or(1).max(1)).max(1);
        cells.clone().enumerate().for_each(|(index, at)| positions[at] = (index / per_row, index % per_row / per_cell));
    }
    positions
}
