//! Our MiniZinc library, which tells the flattener what to leave whole.

macro_rules! files {
    ($($name:literal,)*) => { &[$((concat!($name, ".mzn"), include_str!(concat!($name, ".mzn")))),*] };
}

/// The name and the text of each file.
pub(crate) const MZNLIB: &[(&str, &str)] = files![
    "fzn_all_different_int",
    "fzn_circuit",
    "fzn_connected",
    "fzn_cumulative",
    "fzn_diffn",
    "fzn_diffn_nonstrict",
    "fzn_disjunctive",
    "fzn_disjunctive_strict",
    "fzn_inverse",
    "fzn_regular",
    "fzn_regular_nfa",
    "fzn_regular_set",
    "fzn_table_bool",
    "fzn_table_int",
    "redefinitions",
    "redefinitions-2.0",
];
