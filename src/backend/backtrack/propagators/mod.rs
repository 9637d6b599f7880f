//! The propagators, each of which removes values that one constraint rules out.

mod all_different;
mod all_different_word;
mod apart;
mod at_most_one;
mod distinct_sums;
mod element;
mod linear;
mod not_equal;
mod ordered;
mod pair;
mod pigeonhole;
mod product;
mod regin;
mod small_table;
mod sum;
mod table;
mod when_fixed;

pub use all_different::AllDifferent;
pub use all_different_word::AllDifferentWord;
pub use apart::Apart;
pub use at_most_one::AtMostOne;
pub use distinct_sums::{Combination, DistinctSums};
pub use element::Element;
pub use linear::{Ceiling, LinearBounds, at_most};
pub use not_equal::NotEqual;
pub use ordered::Ordered;
pub use pigeonhole::{Pigeonhole, is_tight};
pub use product::Product;
pub use regin::Regin;
pub use small_table::SmallTable;
pub use sum::Sum;
pub use table::Table;
pub use when_fixed::WhenFixed;

use super::store::{ANY, Events, FIXED, MAX, MIN, Narrowed, Store};
use crate::model::{IntVar, Lit, Test};

/// How a propagator left its constraint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// Running again would remove nothing, until someone else changes a domain.
    Settled,
    /// Settled until a bound moves. Higher in the tree it must not have needed more.
    AwaitingBounds,
    /// Its own changes, if it made any, may let it remove more.
    Unsettled,
    /// Every choice of the values left satisfies the constraint.
    Entailed,
}

/// Threads share a propagator, so whatever changes is kept in the store's cells.
pub trait Propagator: Send + Sync {
    /// Every variable of the constraint, with the events that make it worth running again.
    fn triggers(&self, store: &Store) -> Vec<(IntVar, Events)>;

    /// Narrows domains. Once all its variables are fixed, it must fail unless the constraint holds.
    fn propagate(&self, store: &mut Store) -> Narrowed<Status>;

    /// Roughly how many steps a run takes, if that is not the number of variables. Cheap ones run first.
    fn cost(&self) -> Option<usize> {
        None
    }

    /// Whether another propagator enforces the same constraint, so that a search in a hurry may skip this one.
    fn is_optional(&self) -> bool {
        false
    }

    /// Of the values that some variable must take, a place for the one with the fewest, and how many it has.
    fn scarcest(&self, _store: &Store) -> Option<(Lit, u64)> {
        None
    }
}

/// Events of which one comes when the literal becomes true.
fn on_true(store: &Store, lit: Lit) -> (IntVar, Events) {
    let (min, max) = store.bounds(lit.var);
    let events = match lit.test {
        Test::Is if lit.value == max => MIN,
        Test::Is if lit.value == min => MAX,
        Test::Is => FIXED,
        Test::IsNot => ANY,
        Test::AtMost => MAX,
        Test::Above => MIN,
    };
    (lit.var, events)
}

/// The triggers of a guard: its becoming true, and its becoming false, which ends the constraint.
fn on_decided(store: &Store, guard: Option<Lit>) -> impl Iterator<Item = (IntVar, Events)> {
    guard.map(|guard| (guard.var, on_true(store, guard).1 | on_true(store, !guard).1)).into_iter()
}

/// Makes a guard false, because what it guards cannot hold.
fn refute(store: &mut Store, guard: Lit) -> Narrowed<Status> {
    store.enforce(!guard)?;
    Ok(if store.truth(guard).is_some() { Status::Entailed } else { Status::Unsettled })
}
