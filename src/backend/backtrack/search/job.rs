//! A subtree that waits for a thread.

use crate::model::Lit;

/// Where busy threads leave subtrees for idle ones.
pub type Pool = crate::search::Pool<Job>;

/// A subtree.
pub struct Job {
    /// The branches that lead to it.
    pub path: Vec<Lit>,
    /// The numbers of values of the free variables on the way, by which its count is multiplied.
    pub factors: Vec<u64>,
    /// Its estimated part of the whole tree.
    pub share: f64,
}

impl Job {
    /// The whole tree.
    pub const ROOT: Self = Self { path: Vec::new(), factors: Vec::new(), share: 1.0 };
}
