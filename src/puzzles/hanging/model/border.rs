//! The sets of nails on either side of the border between falling and hanging.
//!
//! They are found just by asking the rule about sets, so the model shares nothing with the methods' normal form.

use itertools::iproduct;

use crate::puzzles::hanging::nails::Nails;
use crate::puzzles::hanging::rule::Rule;
use crate::search::Failure;

/// With more sets, a word that has room for all their nails would pass the limit on clauses many times over.
const MAX_SETS: usize = 10_000;

pub struct Border {
    /// The largest sets of nails that let the picture fall when they alone are left.
    pub fall_sets: Vec<Nails>,
    /// The smallest sets that hold it up.
    pub hold_sets: Vec<Nails>,
}

impl Border {
    /// The candidates are the smallest sets that lie within no fall set so far. Each holds, or grows into a new one.
    pub fn of(rule: &Rule) -> Result<Self, Failure> {
        let all = rule.nails();
        let (mut fall_sets, mut hold_sets, mut candidates) = (Vec::new(), Vec::new(), vec![Nails::NONE]);
        while let Some(kept) = candidates.pop() {
            if !rule.falls(all - kept) {
                hold_sets.push(kept);
                continue;
            }
            let grow = |set: Nails, nail| if rule.falls(all - set - nail) { set | nail } else { set };
            let fall_set = all.iter().map(Nails::only).fold(kept, grow);
            fall_sets.push(fall_set);
            let within: Vec<_> = candidates.extract_if(.., |set| set.is_within(fall_set)).chain([kept]).collect();
            let grown = iproduct!(within, (all - fall_set).iter()).map(|(set, nail)| set | Nails::only(nail));
            let is_smallest = |&set: &Nails| !candidates.iter().chain(&hold_sets).any(|other| other.is_within(set));
            let grown: Vec<_> = grown.filter(is_smallest).take(MAX_SETS).collect();
            candidates.extend(grown);
            if fall_sets.len() + hold_sets.len() + candidates.len() > MAX_SETS {
                return Err(Failure::Refused(format!(
                    "this rule's model would pass the limit of {MAX_SETS} sets of nails"
                )));
            }
        }
        fall_sets.sort_by_key(|&set| ((all - set).len(), all - set));
        hold_sets.sort_by_key(|&set| (set.len(), set));
        Ok(Self { fall_sets, hold_sets })
    }
}
