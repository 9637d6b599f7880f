//! Cutting down a set of premises that cannot all hold.

use itertools::Itertools;

use super::oracle::{Oracle, Reply};
use crate::model::{Halt, Lit};

/// The sets of premises that are tried in the search for a smallest. Proofs for large sets need far more.
const MOST_ROUNDS: usize = 400;
/// The branches that may go on choosing one such set.
const MOST_BRANCHES: u32 = 200_000;

impl Oracle<'_> {
    /// Drops premises while the rest still contradict the `facts`, until none can be spared.
    pub fn irreducible(&mut self, facts: &[Lit], mut untried: Vec<Lit>) -> Result<Vec<Lit>, Halt> {
        let mut needed = Vec::new();
        while let Some(premise) = untried.pop() {
            match self.ask(&[facts, &needed, &untried].concat())? {
                Reply::Yes => needed.push(premise),
                Reply::No(core) => untried.retain(|lit| core.contains(lit)),
            }
        }
        Ok(needed)
    }

    /// Improves on `best`, and says whether no fewer of the premises contradict the facts.
    ///
    /// Every such set has a member of each correction set (Ignatiev, Previti, Liffiton and Marques-Silva, 2015).
    pub fn smallest(&mut self, facts: &[Lit], premises: &[Lit], mut best: Vec<Lit>) -> Result<(Vec<Lit>, bool), Halt> {
        let mut corrections = Vec::new();
        for _ in 0..MOST_ROUNDS {
            let (mut trial, mut branches) = (Vec::new(), MOST_BRANCHES);
            if best.is_empty() || !hit_each(&corrections, best.len() - 1, &mut trial, &mut branches) {
                return Ok((best, branches > 0));
            }
            match self.ask(&[facts, &trial].concat())? {
                Reply::No(_) => best = self.irreducible(facts, trial)?,
                Reply::Yes => corrections.push(self.correction(&[facts, &trial].concat(), premises)?),
            }
        }
        Ok((best, false))
    }

    /// Premises without which the others agree with the facts. None of them can be put back.
    fn correction(&mut self, facts: &[Lit], premises: &[Lit]) -> Result<Vec<Lit>, Halt> {
        let (mut kept, mut dropped) = (facts.iter().chain(premises).copied().unique().collect_vec(), Vec::new());
        while let Reply::No(core) = self.ask(&kept)? {
            let last = kept.iter().rposition(|lit| core.contains(lit)).filter(|&at| !facts.contains(&kept[at]));
            dropped.push(kept.remove(last.expect("the facts alone agree")));
        }
        let mut needed = Vec::new();
        for premise in dropped {
            kept.push(premise);
            if self.ask(&kept)? != Reply::Yes {
                needed.extend(kept.pop());
            }
        }
        Ok(needed)
    }
}

/// Extends `chosen` to at most `most` literals, among them a member of each set. It fails when the branches run out.
fn hit_each(sets: &[Vec<Lit>], most: usize, chosen: &mut Vec<Lit>, branches: &mut u32) -> bool {
    let missed = sets.iter().filter(|set| !set.iter().any(|lit| chosen.contains(lit)));
    let Some(fewest) = missed.min_by_key(|set| set.len()) else { return true };
    for &lit in fewest {
        if chosen.len() == most || *branches == 0 {
            break;
        }
        *branches -= 1;
        chosen.push(lit);
        if hit_each(sets, most, chosen, branches) {
            return true;
        }
        chosen.pop();
    }
    false
}
