//! New part-filled boards that have exactly one solution.

use itertools::Itertools;

use super::Queens;
use super::board::{Board, Cell};
use crate::engine::{Engine, Status};
use crate::model::Pair;
use crate::puzzle::{InputError, Instance, Puzzle};
use crate::search::{Control, Failure, Shard};

/// Solves the instance, and then gives away just enough of that solution.
pub(super) fn generate(mut instance: Instance, control: &Control) -> Result<Option<Instance>, InputError> {
    let (fields, places) = instance.clone().into_typed::<Queens>()?;
    let board = fields.board(&places)?;
    let (engine, control) = (Engine::auto(), &control.with_shard(Shard::WHOLE));
    let refused = |failure: Failure| InputError::new(failure.to_string());
    // Seed 0 would give the formula's staircase, which anyone could guess. One thread makes the run repeat.
    let found = engine.solve(&board, &control.with_threads(1).with_seed(control.seed().wrapping_add(1)));
    let found = found.map_err(refused)?;
    if found.status == Status::Impossible {
        let error = places.error("size", "this board has no solution to make a puzzle from");
        return Err(error.help(board.why_impossible(control).unwrap_or("ask for a larger board".into())));
    }
    let Some(solution) = found.answer else { return Ok(None) };
    let with_givens = |pairs: &[Pair]| -> Box<dyn Puzzle> {
        Box::new(Board { placed: pairs.iter().copied().map(Cell::of_pair).sorted().collect(), ..board.clone() })
    };
    let Some(pairs) = engine.needed_givens(&solution, control, with_givens).map_err(refused)? else { return Ok(None) };
    instance.set("placed", pairs.into_iter().map(|pair| Cell::of_pair(pair).numbers()).collect::<serde_json::Value>());
    Ok(Some(instance))
}
