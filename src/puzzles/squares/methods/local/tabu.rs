//! Tabu search: always make the best change, but do not undo a recent one.

use fastrand::Rng;

use super::POLL_INTERVAL;
use super::fold::Fold;
use super::landscape::{Clauses, Landscape, Slot};
use crate::search::Control;

/// An abandoned colour is banned for a random number of moves, up to this and one more for every so many classes.
const TENURE: u64 = 20;
const CLASSES_PER_TENURE: u64 = 50;

/// The lowest total met in this many moves from a random start, and the slots that have it.
pub fn search(fold: &Fold, moves: u64, rng: &mut Rng, control: &Control) -> (i64, Vec<Slot>) {
    let mut landscape = fold.random_landscape(rng);
    let mut best = (landscape.total, landscape.chosen.clone());
    let (colors, floor) = (fold.colors(), fold.floor());
    let mut banned_until = vec![0; fold.classes() * colors];
    // Banning more than a third of the slots would leave a small fold no good move.
    let tenure = (TENURE + fold.classes() as u64 / CLASSES_PER_TENURE).min(banned_until.len() as u64 / 3 + 1);
    for now in 1..=moves {
        if best.0 == floor || now.is_multiple_of(POLL_INTERVAL) && control.stopped() {
            break;
        }
        // Aspiration: a ban does not hold against a new record.
        let record = (best.0 - landscape.total) as i32;
        let allowed = |slot: Slot, change| banned_until[slot as usize] < now || change < record;
        let Some((class, slot)) = best_move(&landscape, colors, allowed, rng) else { continue };
        banned_until[landscape.chosen[class] as usize] = now + rng.u64(1..=tenure);
        landscape.choose(class, slot);
        if landscape.total < best.0 {
            best.0 = landscape.total;
            best.1.copy_from_slice(&landscape.chosen);
        }
    }
    debug_assert!(best.0 >= floor);
    best
}

/// The class and slot of the least change. The scan starts at a random class, which breaks ties.
fn best_move(
    landscape: &Landscape<Fold>,
    colors: usize,
    allowed: impl Fn(Slot, i32) -> bool,
    rng: &mut Rng,
) -> Option<(usize, Slot)> {
    let classes = landscape.chosen.len();
    let (start, mut least, mut best) = (rng.usize(..classes), i32::MAX, None);
    for step in 1..colors {
        for part in [start..classes, 0..start] {
            for class in part {
                let slot = landscape.slot_ahead(class, step);
                let change = landscape.change(class, slot);
                if change < least && allowed(slot, change) {
                    (least, best) = (change, Some((class, slot)));
                }
            }
        }
    }
    best
}
