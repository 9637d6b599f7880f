//! Learning a clause from a conflict: the first unique implication point, and then minimisation and shrinking.

use super::code::Code;
use super::propagation::Propagation;
use super::stamps::Stamps;
use super::trail::{Cause, Fact, Trail};
use super::vsids::Vsids;
use crate::model::Value;

/// How far back minimisation follows causes.
const DEEPEST: usize = 24;
/// How far back it asks propagators, whose reasons take work to find and seldom help when they are long.
const DEEPEST_INFERENCE: usize = 1;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    Unseen,
    /// It is, or was, part of the conflict.
    Seen,
    /// All that the event made true follows from the conflict's facts.
    Implied,
    NotImplied,
}

#[derive(Default)]
pub struct Analysis {
    /// The clause, with the literal that it implies first and one of the highest level second.
    pub clause: Vec<Code>,
    /// How many levels it spans.
    pub glue: u32,
    /// For each position, its mark and the strongest bound that the conflict needs of it.
    marks: Vec<(Mark, Value)>,
    marked: Vec<u32>,
    /// The positions of the conflict's facts from earlier levels.
    earlier: Vec<u32>,
    /// A stack of causes that wait to be looked at.
    causes: Vec<Fact>,
    /// The facts that the clause needs from earlier levels, the latest first, and those of the level being shrunk.
    kept: Vec<Fact>,
    block: Vec<Fact>,
    levels: Stamps,
    bounds: Stamps,
}

impl Analysis {
    /// Learns from the conflict, whose highest level is `level`, and bumps the atoms that took part.
    pub fn learn(&mut self, state: &mut Propagation, level: u32, vsids: &mut Vsids) {
        let mut position = self.begin(state);
        let mut open = self.absorb(&state.trail, level);
        let point = loop {
            position = self.last_seen_before(position);
            let fact = self.needed(position);
            if open == 1 {
                break fact;
            }
            if let Cause::Clause(clause) = state.trail.events()[position as usize].cause {
                state.clauses.note_use(clause, |codes| self.levels.count_levels(codes, &state.trail));
            }
            state.trail.atom_of(fact).into_iter().for_each(|atom| vsids.bump(atom));
            state.causes(fact, &mut self.causes);
            state.work += 16 + 3 * self.causes.len() as u64;
            open += self.absorb(&state.trail, level);
            open -= 1;
        };
        self.minimize(state, point, vsids);
        self.glue = self.levels.count_levels(&self.clause, &state.trail);
        self.end();
    }

    /// The levels of the decisions that the conflict follows from.
    pub fn decisions(&mut self, state: &mut Propagation) -> Vec<u32> {
        let (mut position, mut levels) = (self.begin(state), Vec::new());
        self.absorb(&state.trail, 0);
        // No fact is of level 0, so `earlier` has an entry for each that is open.
        while self.earlier.pop().is_some() {
            position = self.last_seen_before(position);
            let event = state.trail.events()[position as usize];
            if let Cause::Decision = event.cause {
                levels.push(event.level);
            } else {
                state.causes(self.needed(position), &mut self.causes);
                state.work += 16 + 3 * self.causes.len() as u64;
                self.absorb(&state.trail, 0);
            }
        }
        self.end();
        levels
    }

    /// Takes up the conflict, and returns the end of the trail.
    fn begin(&mut self, state: &Propagation) -> u32 {
        let events = state.trail.events().len();
        self.marks.resize(self.marks.len().max(events), (Mark::Unseen, 0));
        self.causes.clone_from(&state.conflict);
        events as u32
    }

    fn end(&mut self) {
        self.marked.drain(..).for_each(|position| self.marks[position as usize].0 = Mark::Unseen);
        self.earlier.clear();
    }

    #[inline]
    fn last_seen_before(&self, position: u32) -> u32 {
        self.marks[..position as usize].iter().rposition(|mark| mark.0 == Mark::Seen).expect("a fact is open") as u32
    }

    #[inline]
    fn needed(&self, position: u32) -> Fact {
        Fact { position, bound: self.marks[position as usize].1 }
    }

    /// Adds the waiting causes to the conflict, and returns how many of `level` are new.
    #[inline]
    fn absorb(&mut self, trail: &Trail, level: u32) -> usize {
        let mut open = 0;
        for Fact { position, bound } in self.causes.drain(..).filter(|fact| fact.position != 0) {
            let mark = &mut self.marks[position as usize];
            if mark.0 == Mark::Seen {
                mark.1 = mark.1.max(bound);
                continue;
            }
            *mark = (Mark::Seen, bound);
            self.marked.push(position);
            if trail.events()[position as usize].level == level { open += 1 } else { self.earlier.push(position) }
        }
        open
    }

    /// Makes the clause, without the facts that the others imply.
    fn minimize(&mut self, state: &mut Propagation, point: Fact, vsids: &mut Vsids) {
        self.levels.clear();
        for &position in &self.earlier {
            self.levels.insert(state.trail.events()[position as usize].level as usize);
        }
        self.earlier.sort_unstable_by(|a, b| b.cmp(a));
        let mut kept = std::mem::take(&mut self.kept);
        kept.clear();
        for place in 0..self.earlier.len() {
            let fact = self.needed(self.earlier[place]);
            if !self.trace_causes(state, fact, 0) {
                kept.push(fact);
            }
        }
        self.clause.clear();
        self.bounds.clear();
        self.push(&mut state.trail, point);
        let mut rest = &kept[..];
        while let Some(first) = rest.first() {
            let level_of = |fact: &Fact| state.trail.events()[fact.position as usize].level;
            let level = level_of(first);
            let (block, earlier) = rest.split_at(rest.iter().take_while(|fact| level_of(fact) == level).count());
            match self.shrunk(state, block, level) {
                Some(fact) => self.push(&mut state.trail, fact),
                None => block.iter().for_each(|&fact| self.push(&mut state.trail, fact)),
            }
            rest = earlier;
        }
        let facts = self.earlier.iter().map(|&position| self.needed(position)).chain([point]);
        facts.filter_map(|fact| state.trail.atom_of(fact)).for_each(|atom| vsids.bump(atom));
        state.work += 32 * self.earlier.len() as u64;
        self.kept = kept;
    }

    /// Adds a fact's opposite to the clause, unless a later move of the same bound is there.
    fn push(&mut self, trail: &mut Trail, fact: Fact) {
        let is_new = trail.moved_bound(fact.position).is_none_or(|moved| self.bounds.insert(moved));
        if is_new {
            self.clause.push(!trail.code_of(fact));
        }
    }

    /// One fact that implies all those of a level, given the conflict's earlier ones (Fleury and Biere, 2021).
    fn shrunk(&mut self, state: &mut Propagation, facts: &[Fact], level: u32) -> Option<Fact> {
        self.block.clear();
        self.block.extend(facts.iter().rev());
        loop {
            let latest = self.block.pop()?;
            if self.block.is_empty() {
                return Some(latest);
            }
            state.causes(latest, &mut self.causes);
            state.work += 16 + 3 * self.causes.len() as u64;
            while let Some(cause) = self.causes.pop() {
                if state.trail.events()[cause.position as usize].level == level {
                    match self.block.binary_search_by_key(&cause.position, |fact| fact.position) {
                        Ok(place) => self.block[place].bound = self.block[place].bound.max(cause.bound),
                        Err(place) => self.block.insert(place, cause),
                    }
                } else if !self.trace(state, cause, 0) {
                    self.causes.clear();
                    return None;
                }
            }
        }
    }

    /// Traces each cause of a fact, and says whether the conflict's facts imply them all.
    fn trace_causes(&mut self, state: &mut Propagation, fact: Fact, depth: usize) -> bool {
        match state.trail.events()[fact.position as usize].cause {
            Cause::Decision => return false,
            Cause::Inference(_) if depth >= DEEPEST_INFERENCE => return false,
            _ if depth >= DEEPEST => return false,
            _ => {}
        }
        let start = self.causes.len();
        state.causes(fact, &mut self.causes);
        state.work += 8 + 2 * (self.causes.len() - start) as u64;
        while self.causes.len() > start
            && let Some(cause) = self.causes.pop()
        {
            let is_implied = self.trace(state, cause, depth);
            if !is_implied {
                self.causes.truncate(start);
                return false;
            }
        }
        true
    }

    /// Traces a cause back to the conflict's facts, marks what it finds out, and says whether they imply it.
    #[inline]
    fn trace(&mut self, state: &mut Propagation, Fact { position, bound }: Fact, depth: usize) -> bool {
        match self.marks[position as usize] {
            _ if position == 0 => true,
            (Mark::Seen, needed) => bound <= needed,
            (Mark::Implied, _) => true,
            (Mark::NotImplied, _) => false,
            (Mark::Unseen, _) => {
                let is_implied = self.levels.contains(state.trail.events()[position as usize].level as usize)
                    && self.trace_causes(state, state.trail.whole_fact(position), depth + 1);
                self.marks[position as usize].0 = if is_implied { Mark::Implied } else { Mark::NotImplied };
                self.marked.push(position);
                is_implied
            }
        }
    }
}
