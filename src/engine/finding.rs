//! All that one contender of a cross-check says about a puzzle.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Mutex;

use num_bigint::BigUint;

use super::{Engine, Status};
use crate::puzzle::{Puzzle, Solutions};
use crate::search::{Control, Ending, Failure, Flow, Sense, Value, lock};

/// Sets are compared solution by solution while they hold this many values, and then by a 128-bit digest.
const MOST_VALUES_KEPT: usize = 2_000_000;

/// The solutions that one contender found, by those of solving, listing and counting that it does.
#[derive(Debug, Default)]
pub struct Finding {
    /// How many it has shown there to be.
    pub count: BigUint,
    /// Whether it says that there are no others.
    pub complete: bool,
    /// Whether a limit kept it from finishing.
    pub was_stopped: bool,
    /// The optimum that it proved.
    pub objective: Option<Value>,
    /// The cost of its best answer and its proved bound on the cost, if there is an objective.
    pub(super) costs: [Option<Value>; 2],
    pub(super) listing: Listing,
}

#[derive(Debug, Default)]
pub(super) struct Listing {
    length: usize,
    is_whole: bool,
    digest: [u64; 2],
    kept: BTreeSet<Vec<Value>>,
    has_repeat: bool,
}

impl Listing {
    fn add(&mut self, answer: &[Value]) {
        self.length += 1;
        for (salt, sum) in self.digest.iter_mut().enumerate() {
            let mut hasher = DefaultHasher::new();
            (salt, answer).hash(&mut hasher);
            *sum = sum.wrapping_add(hasher.finish());
        }
        if self.kept.len() * answer.len() < MOST_VALUES_KEPT {
            self.has_repeat |= !self.kept.insert(answer.to_vec());
        }
    }

    fn is_contradicted_by(&self, other: &Self) -> bool {
        let lacks_one = self.kept.len() == self.length && !other.kept.is_subset(&self.kept);
        self.is_whole && (lacks_one || (other.is_whole && self.digest != other.digest))
    }
}

impl Finding {
    /// Solving, counting and listing are separate code in most solvers, so each must agree with the others.
    pub(super) fn of(
        engine: &Engine,
        puzzle: &dyn Puzzle,
        which: Solutions,
        control: &Control,
    ) -> Result<Self, Failure> {
        let solved = engine.solve(puzzle, control).map(|outcome| {
            let sense = puzzle.sense().unwrap_or(Sense::Minimize);
            let is_open = outcome.status == Status::Solved && outcome.objective.is_some();
            Self {
                count: outcome.answer.is_some().into(),
                complete: outcome.status == Status::Impossible,
                was_stopped: is_open || outcome.status == Status::Unknown,
                objective: outcome.objective.filter(|_| outcome.status == Status::Optimal),
                costs: [outcome.objective, outcome.bound].map(|score| score.map(|score| sense.cost(score))),
                ..Self::default()
            }
        });
        let listing = Mutex::new(Listing::default());
        let listed = engine.enumerate(puzzle, which, control, &|answer| {
            lock(&listing).add(answer);
            Flow::Continue(())
        });
        let of_count = |counted: super::Counted| Self {
            complete: counted.tally.ending == Ending::Exhausted,
            was_stopped: counted.tally.ending != Ending::Exhausted,
            count: counted.tally.count,
            objective: counted.objective,
            ..Self::default()
        };
        let listed = listed.map(of_count).map(|finding| Self {
            listing: Listing { is_whole: finding.complete, ..std::mem::take(&mut lock(&listing)) },
            ..finding
        });
        let counted = engine.count(puzzle, which, control).map(of_count);
        let done = [solved, listed, counted].into_iter().filter(|finding| !matches!(finding, Err(Failure::Declined)));
        done.reduce(|first, second| first?.joined(second?)).unwrap_or(Err(Failure::Declined))
    }

    fn joined(self, other: Self) -> Result<Self, Failure> {
        if other.listing.has_repeat {
            return Err(Failure::Wrong("it lists a solution twice".into()));
        }
        if let Some(how) = self.contradiction(&other).or_else(|| other.contradiction(&self)) {
            return Err(Failure::Wrong(format!("its solving, listing and counting disagree: {how}")));
        }
        Ok(Self {
            count: self.count.max(other.count),
            complete: self.complete || other.complete,
            was_stopped: self.was_stopped || other.was_stopped,
            objective: self.objective.or(other.objective),
            costs: self.costs,
            listing: if other.listing.length > self.listing.length { other.listing } else { self.listing },
        })
    }

    /// How `other` contradicts what this has proved, if it does.
    pub(super) fn contradiction(&self, other: &Self) -> Option<String> {
        let differ = |own: Option<Value>, other: Option<Value>| own.zip(other).is_some_and(|(own, other)| own != other);
        if differ(self.objective, other.objective) {
            Some("they prove different optima".into())
        } else if self.costs[1].zip(other.costs[0]).is_some_and(|(bound, cost)| cost < bound) {
            Some("an answer beats a proved bound".into())
        } else if self.complete && other.count > self.count {
            Some(format!("they find {} and {} solutions", self.count, other.count))
        } else {
            self.listing.is_contradicted_by(&other.listing).then(|| "they list different solutions".into())
        }
    }
}
