//! The rule as clauses. Each answer variable is the colour of one cell.

use super::grid::Grid;
use crate::model::{Expr, IntVar, Model};
use crate::search::{Failure, Sense, Value};

/// The most clauses in a model, which then takes about 400 MB.
const MAX_CLAUSES: u64 = 5_000_000;

/// The grids in which no shape has four equal corners.
pub(super) fn forbidding(grid: &Grid) -> Result<Model, Failure> {
    let (mut model, cells) = cells(grid, 1)?;
    for corners in grid.shapes() {
        for color in 0..grid.colors as Value {
            model.clause(corners.map(|corner| cells[corner].is_not(color)));
        }
    }
    Ok(model)
}

/// All grids, with the number of shapes that have four equal corners as the objective.
pub(super) fn counting(grid: &Grid) -> Result<Model, Failure> {
    let (mut model, cells) = cells(grid, 4)?;
    let mut faults = Vec::new();
    for corners in grid.shapes() {
        let corners = corners.map(|corner| cells[corner]);
        let fault = model.derived(0..=1);
        for color in 0..grid.colors as Value {
            model.clause(corners.iter().map(|corner| corner.is_not(color)).chain([fault.is(1)]));
            for other in &corners[1..] {
                model.clause([fault.is(0), corners[0].is_not(color), other.is(color)]);
            }
        }
        faults.push(fault);
    }
    model.optimize(Sense::Minimize, faults.into_iter().sum::<Expr>());
    Ok(model)
}

/// The cells of a model that will have `clauses_each` for each shape and colour.
fn cells(grid: &Grid, clauses_each: u64) -> Result<(Model, Vec<IntVar>), Failure> {
    let clauses = grid.shape_count() * grid.colors as u64 * clauses_each;
    if clauses > MAX_CLAUSES {
        let limit = format!("this grid's model has {clauses} clauses, and the limit is {MAX_CLAUSES}");
        return Err(Failure::Refused(limit));
    }
    let mut model = Model::new();
    for (cell, given) in grid.given.iter().enumerate() {
        let colors = given.map_or(0..=grid.colors as Value - 1, |color| color.into()..=color.into());
        model.int(format!("r{}c{}", cell / grid.cols + 1, cell % grid.cols + 1), colors);
    }
    let cells = model.answer_vars().to_vec();
    Ok((model, cells))
}
