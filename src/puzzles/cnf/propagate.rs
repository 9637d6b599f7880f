//! Unit propagation that can be undone.
//!
//! Each clause keeps a count of its literals that are not false. Watched literals would need a copy
//! of the clauses to reorder, and the counter reads all of a part's clauses after each step anyway.

use super::formula::{Assignment, Formula, Literal, literal_of, variable_of};

/// A formula, and the values assumed or forced so far.
pub(super) struct Propagator<'a> {
    formula: &'a Formula,
    /// The clauses that hold each literal, end to end, and where each literal's start.
    occurrences: Vec<u32>,
    starts: Vec<u32>,
    /// For each clause, its literals that the first `settled` of the trail leave possible.
    hopes: Vec<u32>,
    values: Assignment,
    trail: Vec<Literal>,
    settled: usize,
}

fn slot(literal: Literal) -> usize {
    2 * variable_of(literal) + usize::from(literal > 0)
}

impl<'a> Propagator<'a> {
    /// Starts with all that `given` and the unit clauses force, or is `None` if that is a contradiction.
    pub fn new(formula: &'a Formula, given: &Assignment) -> Option<Self> {
        let mut starts = vec![0_u32; 2 * formula.variables + 1];
        formula.literals.iter().for_each(|&literal| starts[slot(literal)] += 1);
        for slot in 1..starts.len() {
            starts[slot] += starts[slot - 1];
        }
        let mut occurrences = vec![0; formula.literals.len()];
        for (index, clause) in (0..).zip(formula.clauses()) {
            for &literal in clause {
                starts[slot(literal)] -= 1;
                occurrences[starts[slot(literal)] as usize] = index;
            }
        }
        let hopes = formula.clauses().map(|clause| clause.len() as u32).collect();
        let trail = given.0.iter().enumerate().filter_map(|(variable, &value)| Some(literal_of(variable, value?)));
        let (values, trail) = (given.clone(), trail.collect());
        let mut propagator = Self { formula, occurrences, starts, hopes, values, trail, settled: 0 };
        for (index, _) in (0..).zip(formula.clauses()).filter(|(_, clause)| clause.len() <= 1) {
            propagator.force(index).ok()?;
        }
        propagator.propagate().ok()?;
        Some(propagator)
    }

    pub fn values(&self) -> &Assignment {
        &self.values
    }

    /// How many clauses hold a literal.
    pub fn uses(&self, literal: Literal) -> usize {
        self.places(literal).len()
    }

    /// How many variables have values, which is a point to go back to.
    pub fn trail_length(&self) -> usize {
        self.trail.len()
    }

    /// Makes an open literal true, with all that follows. The error is a clause that became false.
    pub fn assume(&mut self, literal: Literal) -> Result<(), u32> {
        self.set(literal);
        self.propagate()
    }

    pub fn undo(&mut self, trail_length: usize) {
        for &literal in &self.trail[trail_length..self.settled] {
            self.places(-literal).for_each(|place| self.hopes[self.occurrences[place] as usize] += 1);
        }
        for literal in self.trail.drain(trail_length..) {
            self.values.0[variable_of(literal)] = None;
        }
        self.settled = trail_length;
    }

    fn places(&self, literal: Literal) -> std::ops::Range<usize> {
        self.starts[slot(literal)] as usize..self.starts[slot(literal) + 1] as usize
    }

    fn set(&mut self, literal: Literal) {
        self.values.0[variable_of(literal)] = Some(literal > 0);
        self.trail.push(literal);
    }

    fn propagate(&mut self) -> Result<(), u32> {
        while let Some(&literal) = self.trail.get(self.settled) {
            // Every count is lowered before any conflict ends the work, so that `undo` can raise them all.
            self.places(-literal).for_each(|place| self.hopes[self.occurrences[place] as usize] -= 1);
            self.settled += 1;
            for place in self.places(-literal) {
                let index = self.occurrences[place];
                if self.hopes[index as usize] <= 1 {
                    self.force(index)?;
                }
            }
        }
        Ok(())
    }

    /// Makes a clause's last hope true.
    fn force(&mut self, index: u32) -> Result<(), u32> {
        let mut clause = self.formula.clause(index).iter().copied();
        let last = clause.find(|&literal| self.values.truth(literal) != Some(false)).ok_or(index)?;
        if self.values.truth(last).is_none() {
            self.set(last);
        }
        Ok(())
    }
}
