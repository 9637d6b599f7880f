//! A modeller's advice on how to search.

use super::IntVar;

/// Some variables to fix, and in what order. A search may follow it or not, and finds the same solutions either way.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Branching {
    /// The variables.
    pub vars: Vec<IntVar>,
    /// Which of those that are open comes next.
    pub pick: VarChoice,
    /// What is tried first for it.
    pub value: ValueChoice,
}

/// Which variable to branch on. Ties go to the earliest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VarChoice {
    /// The first.
    InputOrder,
    /// The one with the fewest values.
    FirstFail,
    /// The one with the most values.
    AntiFirstFail,
    /// The one with the least value.
    Smallest,
    /// The one with the greatest value.
    Largest,
}

/// Which branch to take first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueChoice {
    /// The least value.
    Min,
    /// The greatest value.
    Max,
    /// The lower half of the range.
    Split,
    /// The upper half of the range.
    ReverseSplit,
    /// A value in the middle of the range.
    Median,
}
