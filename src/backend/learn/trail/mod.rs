//! The domains, the Boolean atoms that speak of them, and the order and the cause of every change.
//!
//! Atoms and domains always agree, so making an open literal true never fails. A variable with a bitset has an atom for
//! each value. A bound moves without one: the atom `x >= v`, a rung, is made only when a clause or a branch needs it.

mod atoms;
mod channel;
mod engine;
mod facts;
mod past;

use self::atoms::Variable;
pub use self::atoms::{Atom, Kind};
pub use self::facts::Fact;
pub use self::past::Before;
use super::code::Code;
use crate::model::propagation::{Plain, Recorded, Store};
use crate::model::{IntVar, Lit, Value};

/// Which bound of a variable. An upper bound is kept as the lower bound of its negation, so that both only rise.
type Side = usize;
const LOWER: Side = 0;
const UPPER: Side = 1;

/// The end of a chain of steps.
const NO_STEP: u32 = u32::MAX;

/// Why something became true.
#[derive(Clone, Copy, Debug)]
pub enum Cause {
    Decision,
    /// This true literal implies it.
    Literal(Code),
    /// It is the first literal of this clause, and the others are false.
    Clause(u32),
    /// The number of an [`Inference`].
    Inference(u32),
    /// A value went because the bound on this side passed it.
    Passed(u8),
    /// A bound moved on because the values next to it were gone.
    Holes,
    /// A variable has a value because no other is left.
    Fixed,
}

#[derive(Clone, Copy)]
pub enum Change {
    Literal(Code),
    /// The number of a step.
    Bound(u32),
}

#[derive(Clone, Copy)]
pub struct Event {
    pub change: Change,
    pub cause: Cause,
    pub level: u32,
}

/// One move of a bound.
#[derive(Clone, Copy)]
struct Step {
    from: Value,
    to: Value,
    var: IntVar,
    side: u8,
    /// The same bound's last step.
    previous: u32,
    position: u32,
}

/// What a propagator claimed, and why. A failure has no literal.
#[derive(Clone, Copy)]
pub struct Inference {
    pub lit: Option<Lit>,
    pub member: u32,
    pub reason: Recorded,
}

/// The lengths of the stacks at the start of a level.
#[derive(Clone, Copy)]
struct Level {
    events: usize,
    inferences: usize,
    listed: usize,
}

pub struct Trail {
    /// It lags for two-valued variables that no propagator reads.
    store: Store,
    /// The store as it was when the root was last left.
    pub root: Plain,
    is_root_stale: bool,
    variables: Vec<Variable>,
    atoms: Vec<Atom>,
    /// Atoms that nothing uses any longer.
    spare_atoms: Vec<usize>,
    is_true: Vec<bool>,
    /// For each atom that has a truth value, the event that gave it. Event 0 stands for all of the root.
    positions: Vec<u32>,
    events: Vec<Event>,
    steps: Vec<Step>,
    inferences: Vec<Inference>,
    /// The literals of the reasons that were not lazy.
    listed: Vec<Lit>,
    levels: Vec<Level>,
    /// The true literals that the clauses have not heard of, from `head` on.
    pending: Vec<Code>,
    head: usize,
    /// The propagator that is running.
    pub member: u32,
    /// The last inference that could not be made.
    pub failure: Option<Inference>,
}

impl Trail {
    #[inline]
    pub fn is_true(&self, code: Code) -> bool {
        self.is_true[code.index()]
    }

    #[inline]
    pub fn is_open(&self, atom: usize) -> bool {
        self.is_true[2 * atom..][..2] == [false; 2]
    }

    #[inline]
    pub fn level(&self) -> usize {
        self.levels.len()
    }

    /// The events so far. Their places in this list are their positions.
    #[inline]
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    pub fn inference(&self, number: u32) -> Inference {
        self.inferences[number as usize]
    }

    /// The level at which a literal got its truth value.
    #[inline]
    pub fn level_of(&self, code: Code) -> u32 {
        self.events[self.positions[code.atom()] as usize].level
    }

    /// Takes a true literal that the clauses have not heard of.
    #[inline]
    pub fn next_pending(&mut self) -> Option<Code> {
        let code = self.pending.get(self.head).copied();
        self.head += 1;
        if code.is_none() {
            self.pending.clear();
            self.head = 0;
        }
        code
    }

    #[inline]
    pub fn has_pending(&self) -> bool {
        self.head < self.pending.len()
    }

    /// See [`Store::next_change`].
    #[inline]
    pub fn next_change(&mut self) -> Option<(IntVar, crate::model::propagation::Events)> {
        self.store.next_change()
    }

    pub fn push_level(&mut self) {
        debug_assert!(!self.has_pending(), "a level starts at a fixed point");
        if self.levels.is_empty() {
            self.listed.clear();
            if std::mem::take(&mut self.is_root_stale) {
                self.root.copy_from(&self.store);
            }
        }
        self.store.push_level();
        let (events, inferences, listed) = (self.events.len(), self.inferences.len(), self.listed.len());
        self.levels.push(Level { events, inferences, listed });
    }

    /// Goes back to an earlier level, and tells `reopened` of each literal that is no longer true.
    #[inline]
    pub fn backtrack(&mut self, level: usize, mut reopened: impl FnMut(Code)) {
        let start = self.levels[level];
        for event in self.events.drain(start.events..).rev() {
            match event.change {
                Change::Literal(code) => {
                    self.is_true[code.index()] = false;
                    reopened(code);
                }
                Change::Bound(_) => {
                    let step = self.steps.pop().expect("each move of a bound has a step");
                    let (variable, side) = (&mut self.variables[step.var.index()], usize::from(step.side));
                    (variable.bounds[side], variable.latest[side]) = (step.from, step.previous);
                    while let Some(place) = variable.passed[side].checked_sub(1)
                        && let (value, code) = variable.rung(side, place)
                        && value > step.from
                    {
                        variable.passed[side] = place;
                        self.is_true[code.index()] = false;
                        reopened(code);
                    }
                }
            }
        }
        (level..self.levels.len()).for_each(|_| self.store.pop_level());
        self.levels.truncate(level);
        self.inferences.truncate(start.inferences);
        self.listed.truncate(start.listed);
        self.pending.clear();
        self.head = 0;
    }
}
