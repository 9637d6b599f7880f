//! Learning a clause from a conflict: the first unique implication point, and then minimisation.

use super::code::Code;
use super::propagation::Propagation;
use super::trail::{Cause, Fact, Trail};
use super::vsids::Vsids;
use crate::model::Value;

/// How far back minimisation follows causes.
const DEEPEST: usize = 24;
/// How far back it asks propagators, whose reasons take work to find and seldom help when they are long.
const DEEPEST_INFERENCE: usize = 2;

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
    levels: Stamps,
    bounds: Stamps,
}

/// A set of numbers that is emptied in constant time.
#[derive(Default)]
struct Stamps {
    stamps: Vec<u64>,
    now: u64,
}

impl Stamps {
    fn clear(&mut self) {
        self.now += 1;
    }

    /// Says whether the number is new.
    #[inline]
    fn insert(&mut self, number: usize) -> bool {
        if number >= self.stamps.len() {
            self.stamps.resize(2 * number + 1, 0);
        }
        std::mem::replace(&mut self.stamps[number], self.now) != self.now
    }

    #[inline]
    fn contains(&self, number: usize) -> bool {
        self.stamps.get(number) == Some(&self.now)
    }

    fn count_levels(&mut self, codes: &[Code], trail: &Trail) -> u32 {
        self.clear();
        codes.iter().map(|&code| u32::from(self.insert(trail.level_of(code) as usize))).sum()
    }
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
        self.clause.clear();
        self.bounds.clear();
        for place in 0..=self.earlier.len() {
            let fact = place.checked_sub(1).map_or(point, |place| self.needed(self.earlier[place]));
            // Later moves of a bound imply the earlier ones.
            let moved = state.trail.moved_bound(fact.position);
            if place > 0 && (moved.is_some_and(|moved| self.bounds.contains(moved)) || self.follows(state, fact, 0)) {
                state.trail.atom_of(fact).into_iter().for_each(|atom| vsids.bump(atom));
                continue;
            }
            moved.into_iter().for_each(|moved| _ = self.bounds.insert(moved));
            let code = state.trail.code_of(fact);
            vsids.bump(code.atom());
            self.clause.push(!code);
        }
        state.work += 32 * self.earlier.len() as u64;
    }

    /// Whether the conflict's facts imply all the causes of this one. It marks what it finds out.
    fn follows(&mut self, state: &mut Propagation, fact: Fact, depth: usize) -> bool {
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
            && let Some(Fact { position, bound }) = self.causes.pop()
        {
            let is_implied = match self.marks[position as usize] {
                _ if position == 0 => true,
                (Mark::Seen, needed) => bound <= needed,
                (Mark::Implied, _) => true,
                (Mark::NotImplied, _) => false,
                (Mark::Unseen, _) => {
                    let is_implied = self.levels.contains(state.trail.events()[position as usize].level as usize)
                        && self.follows(state, state.trail.whole_fact(position), depth + 1);
                    self.marks[position as usize].0 = if is_implied { Mark::Implied } else { Mark::NotImplied };
                    self.marked.push(position);
                    is_implied
                }
            };
            if !is_implied {
                self.causes.truncate(start);
                return false;
            }
        }
        true
    }
}
