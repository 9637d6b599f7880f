//! Which declaration a name refers to.

use rustc_hash::FxHashMap;

use crate::query::syntax::Slot;

#[derive(Default)]
pub struct Scope<'a> {
    /// The name in every slot so far.
    names: Vec<&'a str>,
    of_clauses: FxHashMap<&'a str, Slot>,
    /// The loop names in force, innermost last. They hide any others.
    of_loops: Vec<Slot>,
}

impl<'a> Scope<'a> {
    /// Declares a name for the rest of the query, unless it is taken.
    pub fn declare(&mut self, name: &'a str) -> Option<Slot> {
        let slot = self.names.len();
        self.names.push(name);
        self.of_clauses.insert(name, slot).is_none().then_some(slot)
    }

    /// Declares a name until its loop is left.
    pub fn enter_loop(&mut self, name: &'a str) -> Slot {
        self.of_loops.push(self.names.len());
        self.names.push(name);
        self.names.len() - 1
    }

    pub fn leave_loops(&mut self, count: usize) {
        self.of_loops.truncate(self.of_loops.len() - count);
    }

    pub fn find(&self, name: &str) -> Option<Slot> {
        self.of_loops.iter().rfind(|&&slot| self.names[slot] == name).or_else(|| self.of_clauses.get(name)).copied()
    }

    /// The names in force, latest first.
    pub fn visible(&self) -> impl Iterator<Item = &'a str> {
        self.names.iter().rev().copied().filter(|name| self.find(name).is_some())
    }

    pub fn names(&self) -> Vec<String> {
        self.names.iter().map(ToString::to_string).collect()
    }
}
