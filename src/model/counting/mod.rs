//! A constraint as the counter sees it: a machine that reads its variables in some order.
//!
//! After each variable the machine keeps only what the rest must know, such as a partial sum or the values used.
//! Partial solutions that leave every machine in the same state have the same completions, and are counted together.

mod literals;
mod mdd;
mod paths;
mod reading;
mod slots;

pub(crate) use literals::Literals;
pub(crate) use mdd::Mdd;
pub(crate) use paths::Paths;
pub(crate) use reading::Reading;
pub(crate) use slots::{Slots, settle_times};

use super::{Domain, IntVar, Relation, Test, Value};

/// What a [`Reader`] keeps between two variables.
pub(crate) type State = u128;

/// What the counter needs of a constraint.
pub(crate) trait Countable {
    /// Its machine for this order, or `None` if the states would be too large.
    fn reader(&self, reading: &Reading) -> Option<Box<dyn Reader>>;

    /// Groups of variables that are best read close together, unless that is simply all of them.
    fn ties(&self, _domains: &[Domain]) -> Option<Vec<Vec<IntVar>>> {
        None
    }

    /// Whether the domains show at a glance that it holds.
    fn is_entailed(&self, _domains: &[Domain]) -> bool {
        false
    }
}

/// A constraint's machine. A `place` is an index into its [`Reading`].
pub(crate) trait Reader: Send + Sync {
    /// The state before the first variable, or `None` if the constraint cannot hold.
    fn start(&self) -> Option<State>;

    /// The bits that hold any state between two variables.
    fn bits(&self) -> u32;

    /// The state after a variable, or `None` if the constraint cannot hold. After the last, any state means that it
    /// does.
    fn read(&self, place: usize, state: State, value: Value) -> Option<State>;

    /// Bounds outside which [`Reader::read`] takes no value.
    fn range(&self, _place: usize, _state: State) -> (Value, Value) {
        (Value::MIN, Value::MAX)
    }

    /// A guess at the binary logarithm of the number of states after a variable.
    fn breadth(&self, place: usize) -> f64;

    /// What its states mean, if that does not depend on the order, and the part that a variable plays. In any state,
    /// two unread variables that play the same part can be exchanged.
    fn part(&self, _place: usize) -> Option<(Coding, Value)> {
        None
    }
}

/// The meaning of a state. Readers with the same coding, whose unread variables have the same parts and domains, ask
/// the same of them in the same state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Coding {
    /// How far a sum may still rise above its least. A part is a coefficient.
    Slack(Relation),
    /// A bit for each value that is taken, from this one up. A part is an offset.
    Taken(Value),
    /// Whether a literal has held, of which one must. All name this value, and a part is a test.
    Satisfied(Value),
    /// The same, where at most one may hold.
    Seen(Value),
}

impl Coding {
    /// Whether the part of a literal is that of `==` or `!=`, which say nothing of other values.
    pub fn is_equality(part: Value) -> bool {
        part == Test::Is as Value || part == Test::IsNot as Value
    }
}

/// The bits that hold every number up to this one.
pub(crate) fn bits_for(most: State) -> u32 {
    State::BITS - most.leading_zeros()
}
