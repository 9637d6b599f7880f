//! Unit propagation that can be undone, for the counter.

use itertools::Itertools;

use super::formula::{Assignment, Formula, Literal, variable_of};

/// Clauses with no repeated variable, and the values assumed or forced so far.
pub(super) struct Propagator {
    clauses: Vec<Box<[Literal]>>,
    /// For each literal, the clauses that hold it. The counter reads all of a part's clauses after
    /// each step anyway, so watched literals would gain little.
    occurrences: Vec<Vec<u32>>,
    values: Assignment,
    trail: Vec<Literal>,
}

fn slot(literal: Literal) -> usize {
    2 * variable_of(literal) + usize::from(literal > 0)
}

impl Propagator {
    /// Starts with all that the unit clauses force, or is `None` if that is a contradiction.
    pub fn new(formula: &Formula) -> Option<Self> {
        let tidy =
            |clause: &[Literal]| clause.iter().copied().sorted_by_key(|&literal| slot(literal)).dedup().collect();
        let can_be_false = |clause: &[Literal]| clause.iter().tuple_windows().all(|(left, right)| *left != -right);
        let clauses: Vec<Box<[_]>> =
            formula.clauses().map(tidy).filter(|clause: &Box<_>| can_be_false(clause)).collect();
        let slots = formula.literals.iter().map(|&literal| slot(literal.abs()) + 1).max().unwrap_or(0);
        let mut occurrences = vec![Vec::new(); slots];
        for (index, clause) in (0..).zip(&clauses) {
            clause.iter().for_each(|&literal| occurrences[slot(literal)].push(index));
        }
        let mut propagator = Self { clauses, occurrences, values: Assignment::empty(formula), trail: Vec::new() };
        for index in 0..propagator.clauses.len() as u32 {
            propagator.visit(index).ok()?;
        }
        propagator.propagate(0).ok()?;
        Some(propagator)
    }

    pub fn clause_count(&self) -> usize {
        self.clauses.len()
    }

    pub fn clause(&self, index: u32) -> &[Literal] {
        &self.clauses[index as usize]
    }

    pub fn values(&self) -> &Assignment {
        &self.values
    }

    /// How many variables have values, which is a point to go back to.
    pub fn trail_length(&self) -> usize {
        self.trail.len()
    }

    /// Makes an open literal true, with all that follows. The error is a clause that became false.
    pub fn assume(&mut self, literal: Literal) -> Result<(), u32> {
        self.set(literal);
        self.propagate(self.trail.len() - 1)
    }

    pub fn undo(&mut self, trail_length: usize) {
        for literal in self.trail.drain(trail_length..) {
            self.values.0[variable_of(literal)] = None;
        }
    }

    fn set(&mut self, literal: Literal) {
        self.values.0[variable_of(literal)] = Some(literal > 0);
        self.trail.push(literal);
    }

    fn propagate(&mut self, mut next: usize) -> Result<(), u32> {
        while let Some(&literal) = self.trail.get(next) {
            for occurrence in 0..self.occurrences[slot(-literal)].len() {
                self.visit(self.occurrences[slot(-literal)][occurrence])?;
            }
            next += 1;
        }
        Ok(())
    }

    /// Sets the clause's last hope, if it has just one left.
    fn visit(&mut self, index: u32) -> Result<(), u32> {
        let mut hopes = self.clause(index).iter().copied().filter(|&literal| self.values.truth(literal) != Some(false));
        match (hopes.next(), hopes.next()) {
            (None, _) => return Err(index),
            (Some(only), None) if self.values.truth(only).is_none() => self.set(only),
            _ => {}
        }
        Ok(())
    }
}
