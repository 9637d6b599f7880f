//! Short clauses, on their way from the search that learnt them to the others.

use std::sync::Mutex;

use crate::model::Lit;
use crate::search::lock;

/// A search that is slow to fetch its clauses misses those after this many.
const MOST_WAITING: usize = 1 << 13;

/// A clause, and the number of levels that it spanned.
pub type Shared = (Box<[Lit]>, u32);

/// For searches of one model that solve it or optimise it. What a listing learns does not hold for others.
pub struct Exchange {
    inboxes: Vec<Mutex<Vec<Shared>>>,
}

impl Exchange {
    pub fn new(members: usize) -> Self {
        Self { inboxes: (0..members).map(|_| Mutex::default()).collect() }
    }

    /// Gives a member's clauses to the others, and returns theirs.
    pub(super) fn trade(&self, member: usize, clauses: &[Shared]) -> Vec<Shared> {
        for (_, inbox) in self.inboxes.iter().enumerate().filter(|&(other, _)| other != member) {
            let mut inbox = lock(inbox);
            let room = MOST_WAITING - inbox.len();
            inbox.extend(clauses.iter().take(room).cloned());
        }
        std::mem::take(&mut lock(&self.inboxes[member]))
    }
}
