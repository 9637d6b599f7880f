//! Unit propagation with watched literals, which learns a clause from each conflict (at the first implication point).

use itertools::Itertools;

/// Twice a variable's number, plus one if it is negated.
pub(super) type Literal = u32;

pub(super) fn var(literal: Literal) -> usize {
    literal as usize / 2
}

/// Stands for the clause of a decision, which has none.
const NO_CLAUSE: u32 = u32::MAX;
/// Before a clause's literals come its length, and its glue if it is learnt.
const HEADER: usize = 2;
/// A learnt clause whose literals come from this few levels is kept for good.
const CORE_GLUE: u32 = 3;
/// Half of the other learnt clauses go after this many conflicts, and more each time.
const FIRST_REDUCTION: u64 = 5000;
/// The conflicts between two halvings of the variables' activity.
const DECAY_PERIOD: u64 = 128;

#[derive(Clone, Copy)]
struct Watch {
    clause: u32,
    /// Another of its literals. While that is true the clause need not be read.
    blocker: Literal,
}

pub(super) struct Solver {
    /// For each literal: 1 if true, -1 if false, and otherwise 0.
    truths: Vec<i8>,
    levels: Vec<u32>,
    reasons: Vec<u32>,
    trail: Vec<Literal>,
    propagated: usize,
    /// Where each level starts in the trail.
    starts: Vec<usize>,
    /// The clauses end to end. The first two literals of each are watched, and one that it implies is the first.
    arena: Vec<u32>,
    first_learnt: usize,
    watches: Vec<Vec<Watch>>,
    /// Learnt literals that hold in every solution.
    units: Vec<Literal>,
    /// The last clause learnt, which may imply a literal once its level is undone.
    latest: Option<u32>,
    is_seen: Vec<bool>,
    next_reduction: u64,
    pub activity: Vec<f32>,
    pub conflicts: u64,
    pub work: u64,
}

impl Solver {
    /// `None` if propagation refutes the clauses, none of which may name a variable twice.
    pub fn new(vars: usize, clauses: &[Vec<Literal>]) -> Option<Self> {
        let mut solver = Self {
            truths: vec![0; 2 * vars],
            levels: vec![0; vars],
            reasons: vec![NO_CLAUSE; vars],
            trail: Vec::new(),
            propagated: 0,
            starts: Vec::new(),
            arena: Vec::new(),
            first_learnt: 0,
            watches: vec![Vec::new(); 2 * vars],
            units: Vec::new(),
            latest: None,
            is_seen: vec![false; vars],
            next_reduction: FIRST_REDUCTION,
            activity: vec![0.0; vars],
            conflicts: 0,
            work: 0,
        };
        for clause in clauses {
            match clause[..] {
                [] => return None,
                [unit] => solver.units.push(unit),
                _ => _ = solver.add(clause, 0),
            }
        }
        solver.first_learnt = solver.arena.len();
        solver.settle().then_some(solver)
    }

    /// With nothing assumed, makes true for good what has been learnt. Returns whether that is no contradiction.
    pub fn settle(&mut self) -> bool {
        debug_assert!(self.starts.is_empty());
        let is_consistent = self.assert_units() && self.propagate().is_none();
        self.units.clear();
        is_consistent
    }

    #[inline]
    pub fn truth(&self, literal: Literal) -> i8 {
        self.truths[literal as usize]
    }

    /// Starts a level with an open literal. Returns whether propagation finds no conflict.
    pub fn assume(&mut self, literal: Literal) -> bool {
        self.starts.push(self.trail.len());
        self.set(literal, NO_CLAUSE);
        if !self.assert_units() {
            return false;
        }
        if let Some(clause) = self.latest.take()
            && let &[first, ref others @ ..] = self.literals(clause)
            && self.truth(first) == 0
            && others.iter().all(|&other| self.truth(other) < 0)
        {
            self.set(first, clause);
        }
        let Some(conflict) = self.propagate() else { return true };
        self.learn(conflict);
        false
    }

    /// Undoes the last level.
    pub fn retract(&mut self) {
        let start = self.starts.pop().expect("something is assumed");
        for literal in self.trail.drain(start..) {
            (self.truths[literal as usize], self.truths[literal as usize ^ 1]) = (0, 0);
        }
        self.propagated = start;
        if self.conflicts >= self.next_reduction {
            self.reduce();
        }
    }

    fn assert_units(&mut self) -> bool {
        self.work += self.units.len() as u64;
        for index in 0..self.units.len() {
            let unit = self.units[index];
            match self.truth(unit) {
                0 => self.set(unit, NO_CLAUSE),
                1 => continue,
                _ => return false,
            }
            // It rests on no assumption, so no learnt clause need name it.
            self.levels[var(unit)] = 0;
        }
        true
    }

    fn literals(&self, clause: u32) -> &[Literal] {
        &self.arena[clause as usize + HEADER..][..self.arena[clause as usize] as usize]
    }

    fn add(&mut self, literals: &[Literal], glue: u32) -> u32 {
        let clause = self.arena.len() as u32;
        self.arena.extend([literals.len() as u32, glue].iter().chain(literals));
        self.watches[literals[0] as usize].push(Watch { clause, blocker: literals[1] });
        self.watches[literals[1] as usize].push(Watch { clause, blocker: literals[0] });
        clause
    }

    #[inline]
    fn set(&mut self, literal: Literal, reason: u32) {
        (self.truths[literal as usize], self.truths[literal as usize ^ 1]) = (1, -1);
        (self.levels[var(literal)], self.reasons[var(literal)]) = (self.starts.len() as u32, reason);
        self.trail.push(literal);
    }

    /// Returns a clause that has become false.
    fn propagate(&mut self) -> Option<u32> {
        let mut conflict = None;
        while let (Some(&literal), None) = (self.trail.get(self.propagated), conflict) {
            self.propagated += 1;
            let mut watches = std::mem::take(&mut self.watches[literal as usize ^ 1]);
            self.work += 8 + 2 * watches.len() as u64;
            watches.retain_mut(|watch| conflict.is_some() || self.visit(watch, literal ^ 1, &mut conflict));
            self.watches[literal as usize ^ 1] = watches;
        }
        conflict
    }

    /// Looks at a clause whose watched literal has become false, and returns whether it still watches that one.
    #[inline]
    fn visit(&mut self, watch: &mut Watch, falsified: Literal, conflict: &mut Option<u32>) -> bool {
        if self.truth(watch.blocker) > 0 {
            return true;
        }
        let length = self.arena[watch.clause as usize] as usize;
        let literals = &mut self.arena[watch.clause as usize + HEADER..][..length];
        let other = literals[0] ^ literals[1] ^ falsified;
        watch.blocker = other;
        if self.truths[other as usize] > 0 {
            return true;
        }
        (literals[0], literals[1]) = (other, falsified);
        if let Some(spare) = (2..length).find(|&place| self.truths[literals[place] as usize] >= 0) {
            literals.swap(1, spare);
            self.watches[literals[1] as usize].push(*watch);
            return false;
        }
        match self.truth(other) {
            0 => self.set(other, watch.clause),
            _ => *conflict = Some(watch.clause),
        }
        true
    }

    fn learn(&mut self, mut clause: u32) {
        let level = self.starts.len() as u32;
        let (mut learnt, mut seen, mut unresolved, mut place) = (vec![0], Vec::new(), 0, self.trail.len());
        loop {
            self.work += 4 * self.literals(clause).len() as u64;
            for index in 0..self.literals(clause).len() {
                let literal = self.literals(clause)[index];
                if self.levels[var(literal)] > 0 && !std::mem::replace(&mut self.is_seen[var(literal)], true) {
                    seen.push(var(literal));
                    if self.levels[var(literal)] == level { unresolved += 1 } else { learnt.push(literal) }
                }
            }
            if unresolved == 0 {
                // Only learnt units stand at this level, so any literal of it is refuted, such as the decision.
                learnt[0] = self.trail[self.starts[level as usize - 1]] ^ 1;
                break;
            }
            place = self.trail[..place].iter().rposition(|&set| self.is_seen[var(set)]).expect("one is unresolved");
            (learnt[0], clause) = (self.trail[place] ^ 1, self.reasons[var(self.trail[place])]);
            unresolved -= 1;
            if unresolved == 0 {
                break;
            }
        }
        let first = learnt[0];
        learnt.retain(|&literal| literal == first || !self.is_implied_by_seen(literal));
        for var in seen {
            (self.is_seen[var], self.activity[var]) = (false, self.activity[var] + 1.0);
        }
        self.conflicts += 1;
        if self.conflicts.is_multiple_of(DECAY_PERIOD) {
            self.activity.iter_mut().for_each(|activity| *activity /= 2.0);
        }
        learnt.sort_unstable_by_key(|&literal| std::cmp::Reverse(self.levels[var(literal)]));
        match learnt[..] {
            [unit] => self.units.push(unit),
            _ => {
                let glue = learnt.iter().map(|&literal| self.levels[var(literal)]).dedup().count();
                self.latest = Some(self.add(&learnt, glue as u32));
            }
        }
    }

    fn is_implied_by_seen(&self, literal: Literal) -> bool {
        let is_known = |&other: &Literal| self.is_seen[var(other)] || self.levels[var(other)] == 0;
        self.reasons[var(literal)] != NO_CLAUSE && self.literals(self.reasons[var(literal)]).iter().all(is_known)
    }

    /// Forgets the learnt clauses of more than middling glue, but for those that are reasons now.
    fn reduce(&mut self) {
        self.next_reduction = self.conflicts + FIRST_REDUCTION + 16 * self.conflicts.isqrt();
        let next = |&clause: &usize| Some(clause + HEADER + *self.arena.get(clause)? as usize);
        let learnt = std::iter::successors(Some(self.first_learnt), next).take_while(|&at| at < self.arena.len());
        let mut learnt =
            learnt.map(|at| (self.arena[at + 1], self.literals(at as u32).to_vec(), at as u32)).collect_vec();
        learnt.sort_by_key(|&(glue, _, clause)| (glue, std::cmp::Reverse(clause)));
        let reasons = learnt
            .iter()
            .map(|(_, literals, clause)| self.truth(literals[0]) > 0 && self.reasons[var(literals[0])] == *clause);
        let reasons = reasons.collect_vec();
        self.arena.truncate(self.first_learnt);
        self.watches.iter_mut().for_each(|watches| watches.retain(|watch| (watch.clause as usize) < self.first_learnt));
        self.latest = None;
        let core = learnt.partition_point(|&(glue, ..)| glue <= CORE_GLUE);
        for (rank, ((glue, literals, _), is_reason)) in learnt.iter().zip(reasons).enumerate() {
            if is_reason {
                self.reasons[var(literals[0])] = self.add(literals, *glue);
            } else if rank < core.midpoint(learnt.len()) {
                self.add(literals, *glue);
            }
        }
    }
}
