//! The predicates that a file may call: FlatZinc's built-ins, and the globals of our MiniZinc library.

use std::cmp::Ordering;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Eq,
    Ne,
    Le,
    Lt,
}

impl Comparison {
    pub fn admits(self, ordering: Ordering) -> bool {
        match self {
            Self::Eq => ordering.is_eq(),
            Self::Ne => ordering.is_ne(),
            Self::Le => ordering.is_le(),
            Self::Lt => ordering.is_lt(),
        }
    }
}

/// What a predicate computes from its arguments. Truth values are numbers here, so `bool_le` is `int_le`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Compare(Comparison),
    /// Coefficients, terms and a right-hand side.
    Linear(Comparison),
    Plus,
    Times,
    Div,
    Mod,
    Pow,
    Abs,
    Min,
    Max,
    All,
    Any,
    /// One of the first list is true, or one of the second is false.
    Clause,
    /// An odd number are true.
    Parity,
    /// An index from 1, and a list of numbers or of sets.
    Element,
    Member,
    Card,
    /// Sets are ordered as their sorted lists are in a dictionary.
    CompareSets(Comparison),
    Subset,
    Superset,
    Combine(SetOp),
    Global(Global),
}

impl Op {
    /// Whether it says yes or no to any arguments.
    pub fn is_relation(self) -> bool {
        matches!(self, Self::Compare(_) | Self::Linear(_) | Self::All | Self::Any | Self::Clause | Self::Parity)
            || matches!(self, Self::Member | Self::CompareSets(_) | Self::Subset | Self::Superset | Self::Global(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SetOp {
    Union,
    Intersection,
    Difference,
    SymmetricDifference,
}

/// `mznlib/redefinitions.mzn` gives the arguments of each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Global {
    AllDifferent,
    Table,
    Automaton,
    Circuit,
    Inverse,
    Disjunctive,
    Cumulative,
    NoOverlap,
    Connected,
}

/// Which argument of a predicate is the result of its operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// None, unless the name ends in `_reif` or `_imp`.
    Relation,
    /// The last, if there is one more than the types say.
    Connective,
    ResultLast,
    ResultFirst,
}

/// A predicate, with a letter for the type of each argument.
///
/// `i` is a number or truth value, `b` a truth value, `c` a constant number, `s` a set and `m` a set of any size.
/// A capital is an array of those.
pub fn look_up(name: &str) -> Option<(Op, Shape, &'static str)> {
    use Comparison::{Eq, Le, Lt, Ne};
    use Shape::{Connective, Relation, ResultFirst, ResultLast};
    let global = |global, types| (Op::Global(global), Relation, types);
    Some(match name {
        "int_eq" => (Op::Compare(Eq), Relation, "ii"),
        "int_ne" => (Op::Compare(Ne), Relation, "ii"),
        "int_le" => (Op::Compare(Le), Relation, "ii"),
        "int_lt" => (Op::Compare(Lt), Relation, "ii"),
        "int_lin_eq" | "bool_lin_eq" => (Op::Linear(Eq), Relation, "CIi"),
        "int_lin_ne" => (Op::Linear(Ne), Relation, "CIi"),
        "int_lin_le" | "bool_lin_le" => (Op::Linear(Le), Relation, "CIi"),
        "int_plus" => (Op::Plus, ResultLast, "iii"),
        "int_times" => (Op::Times, ResultLast, "iii"),
        "int_div" => (Op::Div, ResultLast, "iii"),
        "int_mod" => (Op::Mod, ResultLast, "iii"),
        "int_pow" | "int_pow_fixed" => (Op::Pow, ResultLast, "iii"),
        "int_abs" => (Op::Abs, ResultLast, "ii"),
        "int_min" => (Op::Min, ResultLast, "iii"),
        "int_max" => (Op::Max, ResultLast, "iii"),
        "array_int_minimum" => (Op::Min, ResultFirst, "iI"),
        "array_int_maximum" => (Op::Max, ResultFirst, "iI"),
        "array_int_element" | "array_var_int_element" => (Op::Element, ResultLast, "iIi"),
        "array_bool_element" | "array_var_bool_element" => (Op::Element, ResultLast, "iBb"),
        "array_set_element" | "array_var_set_element" => (Op::Element, ResultLast, "iSs"),
        "bool2int" => (Op::Compare(Eq), Relation, "bi"),
        "bool_eq" => (Op::Compare(Eq), Relation, "bb"),
        "bool_not" | "bool_ne" => (Op::Compare(Ne), Relation, "bb"),
        "bool_le" => (Op::Compare(Le), Relation, "bb"),
        "bool_lt" => (Op::Compare(Lt), Relation, "bb"),
        "bool_xor" => (Op::Compare(Ne), Connective, "bb"),
        "bool_and" => (Op::All, Connective, "bb"),
        "bool_or" => (Op::Any, Connective, "bb"),
        "array_bool_and" => (Op::All, Connective, "B"),
        "array_bool_or" => (Op::Any, Connective, "B"),
        "array_bool_xor" => (Op::Parity, Connective, "B"),
        "bool_clause" => (Op::Clause, Relation, "BB"),
        "set_in" => (Op::Member, Relation, "im"),
        "set_card" => (Op::Card, ResultLast, "si"),
        "set_eq" => (Op::CompareSets(Eq), Relation, "ss"),
        "set_ne" => (Op::CompareSets(Ne), Relation, "ss"),
        "set_le" => (Op::CompareSets(Le), Relation, "ss"),
        "set_lt" => (Op::CompareSets(Lt), Relation, "ss"),
        "set_subset" => (Op::Subset, Relation, "ss"),
        "set_superset" => (Op::Superset, Relation, "ss"),
        "set_union" => (Op::Combine(SetOp::Union), ResultLast, "sss"),
        "set_intersect" => (Op::Combine(SetOp::Intersection), ResultLast, "sss"),
        "set_diff" => (Op::Combine(SetOp::Difference), ResultLast, "sss"),
        "set_symdiff" => (Op::Combine(SetOp::SymmetricDifference), ResultLast, "sss"),
        "gordian_all_different" | "fzn_all_different_int" | "all_different_int" => global(Global::AllDifferent, "I"),
        "gordian_table" => global(Global::Table, "IC"),
        "gordian_automaton" => global(Global::Automaton, "IcCC"),
        "gordian_circuit" => global(Global::Circuit, "Ic"),
        "gordian_inverse" => global(Global::Inverse, "IcIc"),
        "gordian_disjunctive" => global(Global::Disjunctive, "II"),
        "gordian_cumulative" => global(Global::Cumulative, "IIIi"),
        "gordian_no_overlap" => global(Global::NoOverlap, "IIII"),
        "gordian_connected" => global(Global::Connected, "CCBB"),
        _ => return None,
    })
}
