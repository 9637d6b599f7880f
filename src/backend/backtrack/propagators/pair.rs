//! An equation that has two open variables left, where each value of one has at most one partner in the other.

use super::Status;
use crate::backend::backtrack::store::{Narrowed, Store};
use crate::model::{IntVar, Value};

/// Makes `y == x + offset` domain-consistent, by shifting bitsets.
#[inline]
pub fn shift(store: &mut Store, x: IntVar, y: IntVar, offset: Value) -> Narrowed<Status> {
    store.keep(x, |store, start| store.window(y, start + offset))?;
    store.keep(y, |store, start| store.window(x, start - offset))?;
    Ok(if store.is_fixed(x) { Status::Entailed } else { Status::Settled })
}

/// Makes `x + y == total` domain-consistent, by reversing bitsets.
#[inline]
pub fn mirror(store: &mut Store, x: IntVar, y: IntVar, total: Value) -> Narrowed<Status> {
    store.keep(x, |store, start| store.window(y, total - start - 63).reverse_bits())?;
    store.keep(y, |store, start| store.window(x, total - start - 63).reverse_bits())?;
    Ok(if store.is_fixed(x) { Status::Entailed } else { Status::Settled })
}
