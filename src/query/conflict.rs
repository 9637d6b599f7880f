//! Which lines of an impossible query conflict, and which of its data.

use itertools::Itertools;

use super::Program;
use super::compiler::{Compiled, Condition};
use super::quote::{excerpt, line_of, listed};
use super::syntax::Span;
use crate::backend::Backend;
use crate::engine::Auto;
use crate::model::Symmetries;
use crate::search::{Control, Ending, first_answer};

/// The work for each of the two parts of an explanation, in conflicts. Counting work makes it repeat exactly.
const BUDGET: u64 = 40_000;
/// Each set of conditions is tried for a short while, and then for a long one.
const EFFORTS: [u64; 2] = [50, 4000];
/// Building a model of this many wires and conditions takes about as long as a conflict.
const SIZE_PER_CONFLICT: u64 = 8;

/// The most lines that are quoted.
const MOST_QUOTED: usize = 12;

/// Conditions that are kept or dropped together.
type Group<'a> = Vec<&'a Condition>;

/// Names lines and cells that have no solution together, given that the whole query has none.
pub fn explain(program: &Program, control: &Control) -> Option<String> {
    let (source, traced) = (&program.tree().source, program.traced().ok());
    let compiled = traced.as_ref().unwrap_or(&program.compiled);
    let mut shrinker = Shrinker { compiled, control: control.with_threads(1).with_own_monitor(), budget: BUDGET };
    let plain = compiled.conditions.iter().filter(|condition| !condition.is_implied).collect_vec();
    if plain.len() < compiled.conditions.len() && shrinker.is_possible(plain.iter().copied())? {
        return Some("the `where` lines have a solution, so an `implied` line does not follow from them".into());
    }
    // An empty range makes nonsense of the lines that use its unknown, so the first false line is the one to name.
    let (kept, is_minimal) = match plain.iter().find(|condition| condition.holds == !compiled.algebra.always()) {
        Some(&condition) => (vec![vec![condition]], true),
        None => {
            let (rules, clues): (Group, Group) = plain.iter().partition(|condition| condition.reads.is_empty());
            let clues = grouped(clues, |clue| &clue.reads);
            let clues = shrinker.shrink(clues, &rules, 0).0.concat();
            shrinker.budget = BUDGET;
            shrinker.shrink(grouped([rules, clues].concat(), |condition| condition.span.start), &[], 1)
        }
    };
    let quote = |span: &Span| format!("line {} `{}`", line_of(source, span), excerpt(source, span));
    let mut quoted = kept.iter().take(MOST_QUOTED).map(|line| quote(&line[0].span)).join(", ");
    if kept.len() > MOST_QUOTED {
        quoted += &format!(" and {} more", kept.len() - MOST_QUOTED);
    }
    let cells = kept.iter().flatten().flat_map(|condition| &condition.reads).sorted().dedup().collect_vec();
    let lines = plain.iter().map(|condition| condition.span.start).dedup().count();
    let lines = match (kept.len(), is_minimal) {
        (1, _) => format!("nothing satisfies {quoted}"),
        (_, true) => format!("these conflict, and each is needed for that: {quoted}"),
        (length, false) if length < lines || kept.concat().len() < plain.len() => {
            format!("these conflict, and perhaps fewer do: {quoted}")
        }
        _ => return None,
    };
    Some(if cells.is_empty() { lines } else { format!("{lines}, given {}", listed(&cells)) })
}

fn grouped<'a, K: Ord>(mut conditions: Group<'a>, key: impl Fn(&'a Condition) -> K) -> Vec<Group<'a>> {
    conditions.sort_by_key(|&condition| key(condition));
    conditions.chunk_by(|&a, &b| key(a) == key(b)).map(<[_]>::to_vec).collect()
}

struct Shrinker<'a> {
    compiled: &'a Compiled,
    control: Control,
    budget: u64,
}

impl<'a> Shrinker<'a> {
    /// Drops ever smaller runs of groups while the rest stay impossible beside the `fixed` conditions. Also says if
    /// each group left is proved needed.
    fn shrink(&mut self, mut groups: Vec<Group<'a>>, fixed: &[&'a Condition], fewest: usize) -> (Vec<Group<'a>>, bool) {
        let mut run = groups.len();
        loop {
            run = run.div_ceil(2);
            let (mut end, mut is_decided) = (groups.len(), true);
            while end > 0 && groups.len() > fewest {
                if self.budget == 0 || self.control.stopped() {
                    return (groups, false);
                }
                let start = end.saturating_sub(run);
                let rest = groups[..start].iter().chain(&groups[end..]).flatten().chain(fixed);
                match self.is_possible(rest.copied()) {
                    Some(false) => _ = groups.drain(start..end),
                    verdict => is_decided &= verdict.is_some(),
                }
                end = start;
            }
            if run <= 1 {
                return (groups, is_decided);
            }
        }
    }

    fn is_possible(&mut self, conditions: impl Iterator<Item = &'a Condition>) -> Option<bool> {
        let size = self.compiled.algebra.circuit.wires().vars().len() + self.compiled.conditions.len();
        self.budget = self.budget.saturating_sub(size as u64 / SIZE_PER_CONFLICT);
        let model = self.compiled.algebra.model(conditions.map(|condition| condition.holds), None).ok()?;
        for effort in EFFORTS {
            self.budget = self.budget.saturating_sub(effort);
            let control = self.control.with_effort(effort);
            match first_answer(|sink| Auto::new(Symmetries::default()).solve(&model, &control, sink)).ok()? {
                (Some(_), _) => return Some(true),
                (None, Ending::Exhausted) => return Some(false),
                (None, _) => {}
            }
        }
        None
    }
}
