//! Which declaration a name refers to.

use rustc_hash::FxHashMap;

use crate::query::syntax::{Reach, Slot};

/// What an expression passes on to those that use it.
#[derive(Clone, Copy, Default)]
pub struct Traits {
    pub reach: Reach,
    /// C# would have a floating-point number here.
    pub is_real: bool,
    /// C# would keep any repeats among its members.
    pub is_sequence: bool,
}

impl Traits {
    pub fn include(&mut self, other: Self) {
        self.reach = self.reach.max(other.reach);
        self.is_real |= other.is_real;
        self.is_sequence |= other.is_sequence;
    }
}

pub struct Name<'a> {
    pub text: &'a str,
    pub traits: Traits,
    /// If it is a function, which one, and how many arguments it takes.
    pub function: Option<(usize, usize)>,
    pub is_used: bool,
}

#[derive(Default)]
pub struct Scope<'a> {
    /// What is in every slot so far.
    pub names: Vec<Name<'a>>,
    of_clauses: FxHashMap<&'a str, Slot>,
    /// The names of loops and parameters that are in force, innermost last. They hide any others.
    pub locals: Vec<Slot>,
}

impl<'a> Scope<'a> {
    /// A slot whose name is not in force yet.
    pub fn add(&mut self, text: &'a str) -> Slot {
        self.names.push(Name { text, traits: Traits::default(), function: None, is_used: false });
        self.names.len() - 1
    }

    /// Puts a name in force for the rest of the query, and says whether it was free.
    pub fn declare(&mut self, slot: Slot, traits: Traits) -> bool {
        self.names[slot].traits = traits;
        self.of_clauses.insert(self.names[slot].text, slot).is_none()
    }

    pub fn find(&self, name: &str) -> Option<Slot> {
        self.locals.iter().rfind(|&&slot| self.names[slot].text == name).or_else(|| self.of_clauses.get(name)).copied()
    }

    /// The names in force, latest first.
    pub fn visible(&self) -> impl Iterator<Item = &'a str> {
        self.names.iter().rev().map(|name| name.text).filter(|name| self.find(name).is_some())
    }
}
