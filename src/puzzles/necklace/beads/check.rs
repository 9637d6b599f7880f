//! Judging a necklace by its colours and its least rotation.

use super::necklaces::{MAX_LETTERS, Necklaces};
use super::text::letter;
use crate::puzzle::Fault;
use crate::puzzles::necklace::rotation::{least_rotation, rotated};
use crate::search::Value;

/// The longest necklace that a message spells out.
const MOST_QUOTED: usize = 60;

pub(super) fn check(necklaces: &Necklaces, beads: &[Value]) -> Result<(), Fault> {
    if beads.len() != necklaces.length {
        return Err(Fault(format!("its length is {}, not {}", beads.len(), necklaces.length)));
    }
    let colors = necklaces.colors.min(MAX_LETTERS) as Value;
    if let Some(place) = beads.iter().position(|color| !(0..colors).contains(color)) {
        return Err(Fault(format!("bead {} is not a colour from a to {}", place + 1, letter(&(colors - 1)))));
    }
    for (color, &wanted) in (0..).zip(necklaces.content.iter().flatten()) {
        let found = beads.iter().filter(|&&bead| bead == color).count();
        if found != wanted {
            return Err(Fault(format!("it has {found} of colour {}, not {wanted}", letter(&color))));
        }
    }
    none_is_less(beads, beads, "rotated,")?;
    if necklaces.flip {
        none_is_less(beads, &beads.iter().rev().copied().collect::<Vec<_>>(), "turned over,")?;
    }
    Ok(())
}

/// Finds fault if some rotation of `reading` comes before the beads as they are written.
fn none_is_less(beads: &[Value], reading: &[Value], how: &str) -> Result<(), Fault> {
    let start = least_rotation(reading).start;
    if rotated(reading, start).ge(beads) {
        return Ok(());
    }
    let least: String = rotated(reading, start).take(MOST_QUOTED).map(letter).collect();
    let more = if reading.len() > MOST_QUOTED { "…" } else { "" };
    Err(Fault(format!("{how} it reads {least}{more}, which comes first in the alphabet")))
}
