//! Raising lower bounds: exhaustive search on a rule and on those left by pulling its nails, and counting between them.

use std::sync::{Arc, Mutex};

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Work;
use super::library::{Entry, Library};
use super::lifting::Lifting;
use crate::puzzles::hanging::nails::Nails;
use crate::search::{Control, lock};

/// Exhaustive search gets nowhere on more nails.
pub const MAX_NAILS_SEARCHED: usize = 8;
/// The most clauses, over all rules, that are read to find smaller rules.
const MAX_CLAUSES_READ: usize = 500_000;
/// The most smaller rules that bounds are drawn from.
const MAX_RULES: usize = 300;

/// A rule, and for each nail the rule left by pulling it, if any is, with the nails that still matter.
struct Link {
    entry: Arc<Entry>,
    smaller: Vec<(Option<Arc<Entry>>, Nails)>,
}

/// Shared by all threads.
pub struct Prover {
    /// Fewest nails first.
    links: Vec<Link>,
    search: Mutex<Option<Arc<Lifting>>>,
}

impl Prover {
    pub fn new(roots: &[Arc<Entry>], library: &Library, control: &Control) -> Self {
        let mut seen: FxHashSet<_> = roots.iter().map(Arc::as_ptr).collect();
        let (mut pending, mut links, mut read) = (roots.to_vec(), Vec::new(), 0);
        while let Some(entry) = pending.pop() {
            read += entry.shape.clauses.sets().len() * entry.shape.count;
            let goes_on = read <= MAX_CLAUSES_READ && seen.len() <= MAX_RULES && !control.stopped();
            let smaller = if goes_on { smaller_rules(&entry, library) } else { Vec::new() };
            for found in smaller.iter().filter_map(|(entry, _)| entry.as_ref()) {
                if seen.insert(Arc::as_ptr(found)) {
                    pending.push(found.clone());
                }
            }
            links.push(Link { entry, smaller });
        }
        links.sort_by_key(|link| link.entry.shape.count);
        let prover = Self { links, search: Mutex::default() };
        prover.count();
        prover
    }

    /// Searches a little further. `None` if there is nothing to do just now.
    pub fn step(&self, control: &Control) -> Option<Work> {
        let search = self.current_search()?;
        let work = search.step(control);
        if search.is_over() {
            self.count();
        }
        work
    }

    /// Whether no rule is left that exhaustive search could settle.
    pub fn is_finished(&self) -> bool {
        self.current_search().is_none()
    }

    /// The shortest search goes first, since each further letter multiplies the time.
    fn current_search(&self) -> Option<Arc<Lifting>> {
        let mut search = lock(&self.search);
        if search.as_ref().is_none_or(|search| search.is_over()) {
            let entries = self.links.iter().map(|link| &link.entry);
            let open = entries.filter(|entry| entry.shape.count <= MAX_NAILS_SEARCHED && !entry.is_settled());
            let pulled = |entry: &Arc<Entry>| {
                self.links.iter().find(|link| Arc::ptr_eq(&link.entry, entry))?.smaller.first()?.0.clone()
            };
            *search = open
                .min_by_key(|entry| entry.bound())
                .map(|entry| Arc::new(Lifting::new(entry, entry.bound(), pulled)));
        }
        search.clone()
    }

    /// Passes bounds up from smaller rules to larger.
    fn count(&self) {
        for link in self.links.iter().filter(|link| !link.smaller.is_empty()) {
            while !link.could_have(link.entry.bound()) {
                link.entry.prove(link.entry.bound() + 1);
            }
        }
    }
}

fn smaller_rules(entry: &Entry, library: &Library) -> Vec<(Option<Arc<Entry>>, Nails)> {
    let mut smaller: Vec<(Option<Arc<Entry>>, Nails)> = Vec::new();
    for nail in 0..entry.shape.count {
        let left = entry.shape.clauses.without(nail);
        let rule = match smaller.get(entry.shape.classes.leader(nail)) {
            Some((same, _)) => same.clone(),
            None => (!left.is_empty()).then(|| library.part(&left).entry),
        };
        smaller.push((rule, left.into_iter().collect()));
    }
    smaller
}

impl Link {
    /// Whether a word of this length has room for each smaller rule's word, which deleting nails from it would leave.
    fn could_have(&self, length: usize) -> bool {
        let (count, lone) = (self.entry.shape.count, self.entry.shape.clauses.lone_nails());
        let bounds =
            self.smaller.iter().map(|(entry, _)| entry.as_ref().map_or(0, |entry| entry.bound())).collect_vec();
        // Together the smaller words count each letter at most this often.
        let overlap = (0..count).map(|nail| self.smaller.iter().filter(|(_, left)| left.has(nail)).count()).max();
        // A nail has no more turns than its smaller word leaves over, and unless it is lone they come in pairs.
        let most_turns = (0..count).map(|nail| {
            let dropped = Nails::below(count) - self.smaller[nail].1 - Nails::only(nail);
            let over = length.checked_sub(bounds[nail] + 2 * dropped.len() - (dropped & lone).len())?;
            Some(if lone.has(nail) { over } else { over - over % 2 }).filter(|&turns| turns > 0)
        });
        bounds.iter().sum::<usize>() <= overlap.unwrap_or(0) * length
            && most_turns.sum::<Option<usize>>().is_some_and(|turns| turns >= length)
    }
}
