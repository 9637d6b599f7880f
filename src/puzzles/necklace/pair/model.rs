//! The rule as constraints: for each place of `b`, a clause lists the shifts that bring the right character there.

use super::Pair;
use crate::model::Model;
use crate::puzzles::necklace::alphabet::moved;
use crate::puzzles::necklace::{MAX_MODEL_SIZE, too_large};
use crate::search::{Failure, Value};

pub(super) fn model(pair: &Pair) -> Result<Model, Failure> {
    let length = pair.a.len();
    let mut model = Model::new();
    let shift = model.int("shift", pair.shifts());
    let flipped = model.int("flipped", 0..=pair.moves.flip.into());
    let caesar = model.int("caesar", 0..pair.moves.distances().end.into());
    if length != pair.b.len() {
        model.clause([]);
        return Ok(model);
    }
    if length.saturating_mul(length * pair.moves.all().count()) > MAX_MODEL_SIZE {
        return Err(too_large("strings this long"));
    }
    for (backwards, distance) in pair.moves.all() {
        let character = |place| moved(pair.a[if backwards { length - 1 - place } else { place }], distance);
        for (place, &wanted) in pair.b.iter().enumerate() {
            let shifts = (0..length).filter(|shift| character((place + shift) % length) == wanted);
            let otherwise = [flipped.is_not(backwards.into()), caesar.is_not(distance.into())];
            model.clause(shifts.map(|value| shift.is(value as Value)).chain(otherwise));
        }
    }
    Ok(model)
}
