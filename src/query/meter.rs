//! The work that an evaluation has done, and the cells that it has read.

use std::fmt;
use std::num::NonZero;
use std::sync::Arc;

use itertools::Itertools;

use super::Output;
use super::datum::{Datum, List, Member, Open, Tried};
use super::limits::MAX_STEPS;
use crate::puzzle::InputError;

/// What a member of a list costs in memory, on the scale where a term of a sum costs 1.
pub const MEMBER_STEPS: u64 = 4;

/// The one cell that a value was read or computed from, numbered from 1.
pub type Origin = Option<NonZero<u32>>;

/// A cell of a param, or an unknown.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    pub name: String,
    pub indices: Vec<Output>,
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.name)?;
        if self.indices.is_empty() { Ok(()) } else { write!(f, "[{}]", self.indices.iter().format(",")) }
    }
}

/// Only explanations trace cells. Otherwise no value has an origin, and nothing is noted.
#[derive(Clone)]
pub struct Meter {
    steps_left: Option<u64>,
    pub is_tracing: bool,
    cells: Vec<Cell>,
    reads: Vec<NonZero<u32>>,
}

impl Meter {
    pub fn new(steps: u64, is_tracing: bool) -> Self {
        Self { steps_left: Some(steps), is_tracing, cells: Vec::new(), reads: Vec::new() }
    }

    /// Counts work, before it is done where it could be much. Once this has failed, it always does.
    #[inline]
    pub fn spend(&mut self, steps: u64) -> Tried<()> {
        self.steps_left = self.steps_left.and_then(|left| left.checked_sub(steps));
        if self.is_spent() { Err(too_long()) } else { Ok(()) }
    }

    pub fn is_spent(&self) -> bool {
        self.steps_left.is_none()
    }

    /// Makes each value within a datum a cell of its own, if cells are traced.
    pub fn traced<S: Open>(&mut self, name: &str, datum: Datum<S>) -> Tried<Member<S>> {
        if !self.is_tracing {
            return Ok(datum.into());
        }
        self.spend(datum.size().saturating_mul(MEMBER_STEPS))?;
        Ok(self.tag(&mut Cell { name: name.into(), indices: Vec::new() }, &datum))
    }

    fn tag<S: Open>(&mut self, cell: &mut Cell, datum: &Datum<S>) -> Member<S> {
        let Datum::List(list) = datum else {
            self.cells.push(cell.clone());
            return Member { datum: datum.clone(), origin: NonZero::new(self.cells.len() as u32) };
        };
        let mut members = Vec::new();
        for (place, member) in list.data().enumerate() {
            cell.indices.push(list.keys.nth(place));
            members.push(self.tag(cell, member));
            cell.indices.pop();
        }
        Datum::List(Arc::new(List { is_tuple: list.is_tuple, ..List::new(list.keys.clone(), members) })).into()
    }

    pub fn cell(&self, origin: Origin) -> Option<&Cell> {
        origin.map(|number| &self.cells[number.get() as usize - 1])
    }

    #[inline]
    pub fn read<'a, S>(&mut self, member: &'a Member<S>) -> &'a Datum<S> {
        if let Some(origin) = member.origin {
            self.reads.push(origin);
        }
        &member.datum
    }

    /// Notes every cell within a datum as read.
    #[inline]
    pub fn read_all<S: Open>(&mut self, datum: &Datum<S>) {
        if self.is_tracing
            && datum.depth() > 0
            && let Ok(leaves) = datum.leaves(self)
        {
            self.reads.extend(leaves.iter().filter_map(|leaf| leaf.origin));
        }
    }

    /// The present moment, for the methods below.
    pub fn mark(&self) -> usize {
        self.reads.len()
    }

    pub fn forget(&mut self, since: usize) {
        self.reads.truncate(since);
    }

    /// A datum that was computed since a mark.
    #[inline]
    pub fn member<S>(&self, since: usize, datum: Datum<S>) -> Member<S> {
        Member { datum, origin: self.reads[since..].iter().copied().all_equal_value().ok() }
    }

    /// The cells read since a mark, in the order declared.
    pub fn cells_read(&self, since: usize) -> Vec<Cell> {
        let origins = self.reads[since..].iter().sorted().dedup();
        origins.filter_map(|&origin| self.cell(Some(origin)).cloned()).collect()
    }
}

#[cold]
fn too_long() -> Box<InputError> {
    let message = format!("written out, the query passes the limit of {} million steps", MAX_STEPS / 1_000_000);
    InputError::new(message).help("use shorter loops and lists").into()
}
