//! New part-filled grids that have exactly one solution.

use itertools::Itertools;

use super::grid::{Color, Grid};
use super::{Squares, SquaresPuzzle, text};
use crate::engine::{Engine, Status};
use crate::model::Pair;
use crate::puzzle::{InputError, Instance, Puzzle};
use crate::search::{Control, Failure, Shard};

/// Solves the instance, and then gives away just enough of that solution.
pub(super) fn generate(mut instance: Instance, control: &Control) -> Result<Option<Instance>, InputError> {
    let (fields, places) = instance.clone().into_typed::<Squares>()?;
    let puzzle = fields.checked(&places)?;
    if puzzle.minimize {
        return Err(places.error("minimize", "a generated grid has no objective").help("leave out `minimize`"));
    }
    let (engine, control) = (Engine::auto(), &control.with_shard(Shard::WHOLE));
    let refused = |failure: Failure| InputError::new(failure.to_string());
    // One thread makes the solution depend on the seed alone.
    let found = engine.solve(&puzzle, &control.with_threads(1)).map_err(refused)?;
    if found.status == Status::Impossible {
        let error = places.error("size", "this grid has no solution to make a puzzle from");
        return Err(error.help("ask for a smaller grid or more colours"));
    }
    let Some(solution) = found.answer else { return Ok(None) };
    let with_givens = |pairs: &[Pair]| -> Box<dyn Puzzle> {
        Box::new(SquaresPuzzle { grid: giving(&puzzle.grid, pairs), minimize: false })
    };
    let Some(pairs) = engine.needed_givens(&solution, control, with_givens).map_err(refused)? else { return Ok(None) };
    let grid = giving(&puzzle.grid, &pairs);
    instance.set("given", grid.given.chunks(grid.cols).map(text::spell).collect_vec());
    Ok(Some(instance))
}

fn giving(grid: &Grid, pairs: &[Pair]) -> Grid {
    let mut grid = grid.blank();
    for &(cell, color) in pairs {
        grid.given[cell] = Some(color as Color);
    }
    grid
}
