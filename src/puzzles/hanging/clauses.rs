//! A rule in normal form: an `and` of `or` groups, none of which contains another.
//!
//! Each group, or clause, is a smallest set of nails that holds the picture up on its own.

use super::nails::Nails;
use super::rule::Rule;
use crate::search::Failure;

/// The most clauses in a normal form, or in a step towards one.
const MAX_CLAUSES: usize = 200_000;
/// The most pairs of sets that are compared on the way.
const MAX_STEPS: usize = 500_000_000;

/// Sets of nails, none within another, smallest first. The picture falls when each has lost a nail.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Clauses(Vec<Nails>);

impl Clauses {
    /// Multiplies a rule out, unless that passes the limits.
    pub fn of(rule: &Rule) -> Result<Self, Failure> {
        Multiplier { steps_left: MAX_STEPS }.rule(rule)
    }

    /// Multiplies a rule out if that takes no time.
    pub fn if_few(rule: &Rule) -> Option<Self> {
        Multiplier { steps_left: MAX_STEPS / 2_000 }.rule(rule).ok()
    }

    /// Sets that are known to be different, with none inside another.
    pub fn from_minimal(mut sets: Vec<Nails>) -> Self {
        sets.sort_by_key(|&set| (set.len(), set));
        Self(sets)
    }

    pub fn sets(&self) -> &[Nails] {
        &self.0
    }

    pub fn contains(&self, set: Nails) -> bool {
        self.0.binary_search_by_key(&(set.len(), set), |&set| (set.len(), set)).is_ok()
    }

    /// The clauses that are left when a nail is pulled.
    pub fn without(&self, nail: usize) -> Vec<Nails> {
        self.0.iter().copied().filter(|clause| !clause.has(nail)).collect()
    }

    /// The nails that matter.
    pub fn nails(&self) -> Nails {
        self.0.iter().copied().collect()
    }

    /// The nails that hold the picture up alone. Any other must be unwound as often as it is wound.
    pub fn lone_nails(&self) -> Nails {
        self.0.iter().copied().take_while(|set| set.len() == 1).collect()
    }

    /// The smallest sets of nails that meet every clause. Doing this twice gives the clauses back.
    pub fn dual(&self) -> Result<Self, Failure> {
        let mut multiplier = Multiplier { steps_left: MAX_STEPS };
        self.0.iter().try_fold(Self(vec![Nails::NONE]), |dual, clause| {
            multiplier.or(&dual, &Self(clause.iter().map(Nails::only).collect()))
        })
    }

    /// The largest sets of the nails `0..count` on which a word must cancel to nothing.
    pub fn fall_sets(&self, count: usize) -> Result<Vec<Nails>, Failure> {
        let all = Nails::below(count);
        Ok(self.dual()?.0.into_iter().map(|pulled| all - pulled).collect())
    }
}

/// Combines normal forms, and drops each clause that contains another as it goes.
struct Multiplier {
    steps_left: usize,
}

impl Multiplier {
    fn rule(&mut self, rule: &Rule) -> Result<Clauses, Failure> {
        let (need, items) = match rule {
            Rule::Nail(nail) => return Ok(Clauses(vec![Nails::only(*nail)])),
            Rule::AtLeast(need, items) => (*need, items),
        };
        if need == items.len() {
            let mut all = Vec::new();
            for item in items {
                all.extend(self.rule(item)?.0);
                self.spend(0, all.len())?;
            }
            return self.minimal(all);
        }
        // `at_least[k]` says that k of the items so far hold. No clause is "always", and the empty one is "never".
        let mut at_least = vec![Clauses(vec![Nails::NONE]); need + 1];
        at_least[0] = Clauses(Vec::new());
        for (index, item) in items.iter().enumerate() {
            let (item, to_come) = (self.rule(item)?, items.len() - index - 1);
            for k in (need.saturating_sub(to_come).max(1)..=need.min(index + 1)).rev() {
                let with_item = self.or(&at_least[k], &item)?;
                at_least[k] = self.minimal([&at_least[k - 1].0[..], &with_item.0].concat())?;
            }
        }
        Ok(at_least.swap_remove(need))
    }

    fn or(&mut self, left: &Clauses, right: &Clauses) -> Result<Clauses, Failure> {
        let mut unions = Vec::new();
        for &clause in &left.0 {
            if right.0.iter().any(|other| other.is_within(clause)) {
                unions.push(clause);
            } else {
                unions.extend(right.0.iter().map(|&other| clause | other));
            }
            self.spend(right.0.len(), unions.len())?;
        }
        if left.nails().meets(right.nails()) { self.minimal(unions) } else { Ok(Clauses::from_minimal(unions)) }
    }

    fn minimal(&mut self, sets: Vec<Nails>) -> Result<Clauses, Failure> {
        /// Sorting a set into place costs about as much as this many comparisons.
        const SORTING: usize = 30;
        self.spend(SORTING * sets.len(), 0)?;
        let Clauses(mut sets) = Clauses::from_minimal(sets);
        sets.dedup();
        let mut kept: Vec<Nails> = Vec::new();
        for same_size in sets.chunk_by(|a, b| a.len() == b.len()) {
            let smaller = kept.len();
            for &set in same_size {
                let inner = kept[..smaller].iter().position(|other| other.is_within(set));
                kept.extend(inner.is_none().then_some(set));
                self.spend(inner.unwrap_or(smaller), kept.len())?;
            }
        }
        Ok(Clauses(kept))
    }

    fn spend(&mut self, steps: usize, clauses: usize) -> Result<(), Failure> {
        self.steps_left = self.steps_left.saturating_sub(steps);
        if clauses <= MAX_CLAUSES && self.steps_left > 0 {
            return Ok(());
        }
        Err(Failure::Refused(format!(
            "the rule's normal form is too large: the limit is {MAX_CLAUSES} groups of nails, \
             worked out in {MAX_STEPS} steps"
        )))
    }
}
