//! A puzzle as a person fills it in: its cells, its clues, and the work so far.

use std::sync::Arc;

use serde_json::Value as Json;

use super::Puzzle;
use crate::model::{IntVar, Lit, Model};
use crate::search::Value;

/// Stands in an answer, as read, for a value that is marked as not filled in. No model can hold it.
pub const OPEN: Value = Value::MIN;

/// A model whose cells and clues have names.
#[derive(Debug)]
pub struct Worksheet {
    /// The rule. Where every clue holds, its answers are the puzzle's.
    pub model: Model,
    /// The values that a solution shows.
    pub cells: Vec<Cell>,
    /// What the instance gives, if [`Clues::Optional`] was asked for.
    pub clues: Vec<Clue>,
    /// Data that always binds, since it cannot be taken apart into clues.
    pub fixed_clues: Vec<String>,
    /// Whether each letter of the text in a solution's JSON is a cell.
    pub is_spelled: bool,
}

/// Whether a worksheet must be able to do without some of its clues.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clues {
    /// They are part of the model.
    Fixed,
    /// Each binds only where its literal holds.
    Optional,
}

/// One value that a solution shows.
#[derive(Clone, Debug)]
pub struct Cell {
    /// What it is called, such as `grid[2,3]`.
    pub name: String,
    /// Its variable.
    pub var: IntVar,
    /// How its values are written.
    pub spelling: Spelling,
    /// The clue that stands in it. If that alone settles the cell, there is nothing to fill in.
    pub clue: Option<usize>,
}

/// How the values of a cell are written.
#[derive(Clone, Debug)]
pub enum Spelling {
    /// As they are.
    Number,
    /// 0 is `false` and 1 is `true`.
    Truth,
    /// Each value, from 0, has a word.
    Words(Arc<[String]>),
}

/// One thing that an instance gives.
#[derive(Clone, Debug)]
pub struct Clue {
    /// What it is called, such as `clues[2,3]`.
    pub name: String,
    /// The literal that makes it bind.
    pub holds: Lit,
}

/// An answer that may be given only in part.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Work {
    /// The cells that are filled in, each with its value.
    pub filled: Vec<(usize, Value)>,
    /// Whether cells were marked as still open. An answer that is merely short is no partial answer to `check`.
    pub has_blanks: bool,
}

impl Worksheet {
    /// A cell for each position of an answer, and no clue.
    pub fn plain(puzzle: &(impl Puzzle + ?Sized), model: Model, spelling: &Spelling) -> Self {
        let cell = |(position, &var)| Cell {
            name: puzzle.position_name(position),
            var,
            spelling: spelling.clone(),
            clue: None,
        };
        Self {
            cells: model.answer_vars().iter().enumerate().map(cell).collect(),
            clues: Vec::new(),
            fixed_clues: Vec::new(),
            is_spelled: false,
            model,
        }
    }

    /// Adds a clue that gives a cell its value.
    pub fn give(&mut self, cell: usize, value: Value) {
        let cell = &mut self.cells[cell];
        cell.clue = Some(self.clues.len());
        self.clues.push(Clue { name: cell.saying(value), holds: cell.var.is(value) });
    }
}

impl Cell {
    /// A value as JSON.
    pub fn json(&self, value: Value) -> Json {
        match &self.spelling {
            Spelling::Number => value.into(),
            Spelling::Truth => (value != 0).into(),
            Spelling::Words(words) => words.get(value as usize).map_or(value.into(), |word| word.as_str().into()),
        }
    }

    /// The statement that it has a value, such as `grid[2,3] = 7`.
    pub fn saying(&self, value: Value) -> String {
        match self.json(value) {
            Json::String(word) => format!("{} = {word}", self.name),
            value => format!("{} = {value}", self.name),
        }
    }
}

impl Work {
    /// The work that has these cells, in order, some of which may be [`OPEN`].
    pub fn of(cells: Vec<Value>) -> Self {
        let has_blanks = cells.contains(&OPEN);
        Self { filled: cells.into_iter().enumerate().filter(|&(_, value)| value != OPEN).collect(), has_blanks }
    }
}
