//! The constraints other than clauses. Each is a folder, whose type is a [`Unit`] and is named in the list below.

pub(crate) mod all_different;
pub(crate) mod at_most_one;
pub(crate) mod automaton;
pub(crate) mod circuit;
pub(crate) mod connected;
pub(crate) mod cumulative;
pub(crate) mod disjunctive;
pub(crate) mod element;
pub(crate) mod extremum;
pub(crate) mod linear;
pub(crate) mod no_overlap;
pub(crate) mod product;
pub(crate) mod regions;
pub(crate) mod single_loop;
pub(crate) mod table;

use super::{IntVar, Unit, Value};

macro_rules! constraints {
    ($($folder:ident::$name:ident,)*) => {
        $(pub use $folder::$name;)*

        /// A condition on variables. Any of them may name one variable more than once, or none at all.
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub enum Constraint {
            $(#[doc = concat!("See [`", stringify!($name), "`].")] $name($name),)*
        }

        /// `dispatch!(constraint, unit => …)` evaluates the expression with `unit` as the constraint's own type.
        macro_rules! dispatch {
            ($constraint:expr, $unit:ident => $body:expr) => {
                match $constraint {
                    $($crate::model::Constraint::$name($unit) => $body,)*
                }
            };
        }
        pub(crate) use dispatch;

        #[cfg(test)]
        impl Constraint {
            pub(crate) const KINDS: usize = [$(stringify!($name)),*].len();
        }

        $(impl From<$name> for Constraint {
            fn from(unit: $name) -> Self {
                Self::$name(unit)
            }
        })*
    };
}

constraints! {
    all_different::AllDifferent,
    at_most_one::AtMostOne,
    automaton::Automaton,
    circuit::Circuit,
    connected::Connected,
    cumulative::Cumulative,
    disjunctive::Disjunctive,
    element::Element,
    extremum::Extremum,
    linear::Linear,
    no_overlap::NoOverlap,
    product::Product,
    regions::Regions,
    single_loop::Loop,
    table::Table,
}

impl Constraint {
    /// All that is known of the constraint.
    pub(crate) fn unit(&self) -> &dyn Unit {
        dispatch!(self, unit => unit)
    }

    /// Whether a full assignment satisfies the constraint, which must be part of a valid model.
    pub fn holds(&self, assignment: &[Value]) -> bool {
        self.unit().holds(assignment)
    }

    /// The variables that the constraint names, with any repeats.
    pub fn vars(&self) -> Vec<IntVar> {
        self.unit().vars()
    }
}
