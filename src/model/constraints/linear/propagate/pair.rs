//! An equation that has two open variables left, where each value of one has at most one partner in the other.

use super::explain::UNPAIRED;
use crate::model::propagation::{Engine, Narrowed, Status};
use crate::model::{IntVar, Value};

/// Makes `y == x + offset` domain-consistent, by shifting bitsets.
#[inline]
pub fn shift(engine: &mut impl Engine, x: IntVar, y: IntVar, offset: Value) -> Narrowed<Status> {
    engine.keep(x, |store, start| store.window(y, start + offset), UNPAIRED)?;
    engine.keep(y, |store, start| store.window(x, start - offset), UNPAIRED)?;
    Ok(if engine.is_fixed(x) { Status::Entailed } else { Status::Settled })
}

/// Makes `x + y == total` domain-consistent, by reversing bitsets.
#[inline]
pub fn mirror(engine: &mut impl Engine, x: IntVar, y: IntVar, total: Value) -> Narrowed<Status> {
    engine.keep(x, |store, start| store.window(y, total - start - 63).reverse_bits(), UNPAIRED)?;
    engine.keep(y, |store, start| store.window(x, total - start - 63).reverse_bits(), UNPAIRED)?;
    Ok(if engine.is_fixed(x) { Status::Entailed } else { Status::Settled })
}
