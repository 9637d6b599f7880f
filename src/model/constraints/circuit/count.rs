//! For the counter, a circuit is a loop through every index. Each has one arc out, so the arcs all run the same way.

use super::Circuit;
use crate::model::counting::{Countable, Mdd, Paths, Reader, Reading};
use crate::model::{Domain, IntVar, Value};

impl Circuit {
    /// The other indices that may follow one, by its domain.
    fn successors(&self, from: usize, domain: &Domain) -> impl Iterator<Item = usize> {
        let offset = self.0[from].offset;
        let indices = domain.intersection(&(-offset..self.0.len() as Value - offset).into());
        (0..indices.size()).map(move |rank| (indices.nth(rank) + offset) as usize).filter(move |&to| to != from)
    }
}

impl Countable for Circuit {
    fn reader(&self, reading: &Reading) -> Option<Box<dyn Reader>> {
        if self.0.len() == 1 {
            return Mdd::by_meaning(self, reading);
        }
        let arcs_from = |from: usize| {
            self.successors(from, reading.domain(self.0[from].var)).map(move |to| (from, to, self.arc(from, to)))
        };
        Paths::of_loop(self.0.len(), (0..self.0.len()).flat_map(arcs_from), true, reading)
    }

    fn ties(&self, domains: &[Domain]) -> Option<Vec<Vec<IntVar>>> {
        let mut stars: Vec<_> = self.0.iter().map(|item| vec![item.var]).collect();
        for (from, item) in self.0.iter().enumerate() {
            self.successors(from, &domains[item.var.index()]).for_each(|to| stars[to].push(item.var));
        }
        Some(stars)
    }
}
