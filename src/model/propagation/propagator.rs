//! What removes the values that one constraint rules out.

use super::{ANY, Engine, Events, FIXED, MAX, MIN, Narrowed, Past, Reason, Store};
use crate::model::{IntVar, Lit, Shifted, Test};

/// What the searches need of a constraint.
pub trait Propagate {
    /// Adds propagators that together enforce it. It may narrow the store, and needs no reason for that.
    fn post(&self, poster: &mut impl Poster) -> Narrowed;
}

/// A search that is being set up.
pub trait Poster {
    /// The first domains. A propagator gets its cells here.
    fn store(&mut self) -> &mut Store;

    fn add(&mut self, propagator: impl Propagator + 'static);

    /// Requires that two variables with bitsets differ. All such pairs with one variable share a propagator.
    fn differ(&mut self, var: IntVar, other: Shifted);

    /// Whether the search learns clauses. Only then does it take a [`flag`](Self::flag) or a [`clause`](Self::clause).
    fn learns(&self) -> bool;

    /// A new truth value, which the search can branch on and learn about. It is in no answer.
    fn flag(&mut self) -> Lit;

    /// Requires at least one of the literals.
    fn clause(&mut self, lits: impl IntoIterator<Item = Lit>);
}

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
    /// Every variable that it reads or narrows, with the events that make it worth running again.
    fn triggers(&self, store: &Store) -> Vec<(IntVar, Events)>;

    /// Narrows domains. Once all its variables are fixed, it must fail unless the constraint holds.
    fn propagate(&self, engine: &mut impl Engine) -> Narrowed<Status>;

    /// Appends the literals of a [`Lazy`](super::Lazy) reason, all of which held in the past.
    ///
    /// `lit` is what was inferred, or `None` after [`Engine::fail`]. A bound may be weaker than the one that was set,
    /// if the search needs no more, and the reason should then be weaker too.
    fn explain(&self, _lit: Option<Lit>, _tag: u32, _past: &impl Past, _why: &mut Vec<Lit>) {
        unreachable!("a propagator that gives lazy reasons explains them");
    }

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
pub fn on_true(store: &Store, lit: Lit) -> (IntVar, Events) {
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

/// Events of which one comes when the literal becomes true or false.
pub fn on_decided(store: &Store, lit: Lit) -> (IntVar, Events) {
    (lit.var, on_true(store, lit).1 | on_true(store, !lit).1)
}

/// Makes a guard false, because what it guards cannot hold.
#[inline]
pub fn refute(engine: &mut impl Engine, guard: Lit, reason: impl Reason) -> Narrowed<Status> {
    engine.enforce(!guard, reason)?;
    Ok(if engine.truth(guard).is_some() { Status::Entailed } else { Status::Unsettled })
}
