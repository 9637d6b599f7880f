//! The model: a variable for each bead's colour, and no reading of the ring comes before the one written.

use super::necklaces::Necklaces;
use crate::model::{Expr, IntVar, Model, eq};
use crate::puzzles::necklace::{MAX_MODEL_SIZE, too_large};
use crate::search::{Failure, Value};

/// The literals that [`no_later`] writes for each bead and colour.
const LITERALS_PER_COLOR: usize = 12;

pub(super) fn model(necklaces: &Necklaces) -> Result<Model, Failure> {
    necklaces.need_letters()?;
    let readings = necklaces.length * if necklaces.flip { 2 } else { 1 };
    if readings.saturating_mul(necklaces.length * necklaces.colors * LITERALS_PER_COLOR) > MAX_MODEL_SIZE {
        return Err(too_large("a necklace this long"));
    }
    let mut model = Model::new();
    let beads: Vec<_> =
        (1..=necklaces.length).map(|place| model.int(format!("bead{place}"), 0..necklaces.colors as Value)).collect();
    for cut in 0..necklaces.length {
        let reading = beads[cut..].iter().chain(&beads[..cut]).copied();
        no_later(&mut model, &beads, reading.clone());
        if necklaces.flip {
            no_later(&mut model, &beads, reading.rev());
        }
    }
    for (color, &amount) in (0..).zip(necklaces.content.iter().flatten()) {
        let of_color: Expr = beads.iter().map(|bead| model.indicator(bead.is(color))).sum();
        model.require(eq(of_color, amount as Value));
    }
    Ok(model)
}

/// Requires that `beads` comes no later than `reading` in dictionary order.
fn no_later(model: &mut Model, beads: &[IntVar], reading: impl Iterator<Item = IntVar>) {
    let mut tied = model.derived(1..=1).is(1);
    for (&own, other) in beads.iter().zip(reading).filter(|(own, other)| *own != other) {
        let still_tied = model.derived(0..=1).is(1);
        model.clause([!still_tied, tied]);
        for color in 0..=model.domain(own).max() {
            model.clause([!tied, own.is_not(color), other.at_least(color)]);
            model.clause([!tied, own.is_not(color), other.is_not(color), still_tied]);
            model.clause([!still_tied, own.is_not(color), other.is(color)]);
        }
        tied = still_tied;
    }
}
