//! The search for a shortest word: a right word at once, then shorter ones, while the lower bound rises to meet them.
//!
//! Turns are shared out by counting [`Work`] and never by the clock, so a run on one thread repeats exactly.

mod annealer;
mod catalog;
mod elite;
mod factor;
mod glue;
mod improver;
mod library;
mod lifting;
mod placer;
mod plan;
mod prover;
mod recipe;
mod splits;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fastrand::Rng;
use itertools::Itertools;

use self::improver::Improver;
use self::library::{Entry, Library};
use self::plan::Plan;
use self::prover::{MAX_NAILS_SEARCHED, Prover};
use crate::puzzles::hanging::answer::row_of;
use crate::puzzles::hanging::check::affordable;
use crate::puzzles::hanging::classes::Classes;
use crate::puzzles::hanging::nails::Nails;
use crate::puzzles::hanging::rule::Rule;
use crate::puzzles::hanging::word::{Word, within_limit};
use crate::search::{Control, Ending, Failure, Incumbent, Value, on_each_thread};

/// Steps of search, weighted so that each takes very roughly a nanosecond.
type Work = usize;

/// What is spent on a lower bound that has no hope of meeting the word.
const WORK_ON_A_LOOSE_BOUND: Work = 100_000_000;

/// Which ends of the gap between the best word and the bound a search works on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    WordsAndBounds,
    /// Only exhaustive search is used, which finds a word just when that is a shortest.
    Bounds,
}

/// A right word, found without search.
pub fn first_word(rule: &Rule) -> Result<Word, Failure> {
    checkable_word(rule, &Plan::new(rule, &Library::default())?)
}

/// The plan's word, with its nails first turned clockwise, unless it is too long to make or to check.
fn checkable_word(rule: &Rule, plan: &Plan) -> Result<Word, Failure> {
    within_limit(plan.length()).map_err(Failure::Refused)?;
    let word = Classes::new(rule.nails().iter().map(Nails::only).collect()).first_form(plan.word());
    affordable(rule, &word).map(|()| word)
}

/// Offers ever shorter words and proves ever higher bounds, until the control stops or nothing is left to try.
///
/// It also ends when it has proved that no word has `longest` letters or fewer.
pub fn shorten(
    rule: &Rule,
    aim: Aim,
    longest: usize,
    control: &Control,
    incumbent: &Incumbent,
) -> Result<Ending, Failure> {
    let library = Library::default();
    let plan = Plan::new(rule, &library)?;
    let first = checkable_word(rule, &plan)?;
    _ = incumbent.offer(&row_of(&first), first.len() as Value);
    incumbent.prove(plan.bound() as Value);
    if !control.stopped() {
        let entries = plan.entries().into_iter().unique_by(Arc::as_ptr).collect_vec();
        let prover = Prover::new(&entries, &library, control);
        let search =
            Search { rule, aim, plan, entries, prover, longest, control, incumbent, offered: first.len().into() };
        // A shard cannot take a share of this search, so each takes a different seed.
        let seed = |thread: usize| control.seed() ^ (thread as u64) << 32 ^ (control.shard().index() as u64) << 44;
        on_each_thread(control, 0..control.threads(), |thread| {
            search.work(Improver::new(&library, control, Rng::with_seed(seed(thread))))
        });
    }
    Ok(if incumbent.is_optimal() { Ending::Exhausted } else { Ending::Stopped })
}

/// What all threads share.
struct Search<'a, 'b> {
    rule: &'a Rule,
    aim: Aim,
    plan: Plan,
    entries: Vec<Arc<Entry>>,
    prover: Prover,
    longest: usize,
    control: &'a Control,
    incumbent: &'a Incumbent<'b>,
    /// The length of the shortest word that a thread has taken on itself to offer.
    offered: AtomicUsize,
}

impl Search<'_, '_> {
    fn work(&self, mut improver: Improver) {
        let (mut improving, mut proving) = (0, 0);
        while self.report() {
            let open = self.entries.iter().filter(|entry| !entry.is_settled());
            let in_reach = open.clone().any(|entry| entry.shape.count <= MAX_NAILS_SEARCHED);
            // No search has ever beaten nested commutators for "any one nail".
            let improvable = open.filter(|entry| self.aim == Aim::WordsAndBounds && !entry.shape.is_any_one());
            let neglected = improvable.min_by_key(|entry| entry.work());
            let may_prove = (in_reach || proving < WORK_ON_A_LOOSE_BOUND) && !self.prover.is_finished();
            let proves = may_prove && (neglected.is_none() || proving <= self.share_for_proving(improving));
            let proved = if proves { self.prover.step(self.control) } else { None };
            match (proved, neglected) {
                (Some(work), _) => proving += work,
                (None, Some(entry)) => improving += improver.attempt(entry),
                (None, None) if may_prove => std::thread::yield_now(),
                (None, None) => break,
            }
        }
        self.report();
    }

    /// Proving gets as much as improving at first, and afterwards more or less, by how near it is to closing the gap.
    fn share_for_proving(&self, improving: Work) -> Work {
        const EARLY: Work = 300_000_000;
        let gap = self.entries.iter().map(|entry| entry.length().saturating_sub(entry.bound())).max().unwrap_or(0);
        match gap {
            ..=2 => 6 * improving,
            3..=8 => improving,
            _ => improving.min(EARLY) + improving / 10,
        }
    }

    /// Passes on any news, and says whether to go on.
    fn report(&self) -> bool {
        let length = self.plan.length();
        if length < self.offered.fetch_min(length, Relaxed)
            && let Ok(word) = checkable_word(self.rule, &self.plan)
        {
            _ = self.incumbent.offer(&row_of(&word), word.len() as Value);
        }
        let bound = self.plan.bound() as Value;
        if Some(bound) > self.incumbent.bound() {
            self.incumbent.prove(bound);
        }
        !self.control.stopped() && self.plan.bound() <= self.longest
    }
}
