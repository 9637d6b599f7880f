//! Depth-first search through the beginnings of words, which can pause and hand on what it has not tried.

use std::cmp::Ordering;

use super::stacks::{MAX_LENGTH, Stacks};
use crate::puzzles::hanging::classes::Renaming;
use crate::puzzles::hanging::methods::shape::Shape;
use crate::puzzles::hanging::nails::Nails;
use crate::puzzles::hanging::word::{Letter, Word};
use crate::search::Flow;

/// With more, one node takes too long for the search to get anywhere.
const MAX_FALL_SETS: usize = 5_000;
/// Comparing rotations pays only above a large subtree: one with this many letters to spare.
const SPARE_FOR_ROTATIONS: usize = 4;

/// Which words a walk meets. Each is in its [first form](crate::puzzles::hanging::classes::Classes::first_form).
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    /// Every reduced word.
    Words,
    /// At least one rotation or reversal of every word that is reduced as a loop, as a shortest word is.
    Loops,
}

/// A search for the words of one length.
pub struct Walk<'a> {
    shape: &'a Shape,
    length: usize,
    wanted: Wanted,
    stacks: Stacks,
    word: Word,
    /// For each nail, the letters of it that must still come.
    debts: Vec<u8>,
    /// For each nail, its letters in the word.
    uses: Vec<u8>,
    /// For each nail, the one before it in its class, which must appear first.
    predecessors: Vec<Option<usize>>,
    nodes_left: u64,
}

impl<'a> Walk<'a> {
    /// `None` if the search is too large to begin.
    pub fn new(shape: &'a Shape, length: usize, wanted: Wanted) -> Option<Self> {
        let fall_sets = shape.fall_sets().filter(|sets| sets.len() <= MAX_FALL_SETS && length <= MAX_LENGTH)?;
        let (needed, lone) = (shape.clauses.nails(), shape.clauses.lone_nails());
        let predecessor = |nail| (0..nail).rfind(|&other| shape.classes.leader(other) == shape.classes.leader(nail));
        Some(Self {
            shape,
            length,
            wanted,
            stacks: Stacks::new(fall_sets, shape.count),
            word: Word::with_capacity(length),
            debts: (0..shape.count).map(|nail| 2 * u8::from(needed.has(nail)) - u8::from(lone.has(nail))).collect(),
            uses: vec![0; shape.count],
            predecessors: (0..shape.count).map(predecessor).collect(),
            nodes_left: 0,
        })
    }

    /// Visits the words that begin with `start`. After `nodes` nodes, it adds the untried beginnings to `untried`.
    ///
    /// `start` is empty or an untried beginning. Returns the nodes used, unless `visit` stopped the search.
    pub fn explore(
        &mut self,
        start: &[Letter],
        nodes: u64,
        untried: &mut Vec<Word>,
        visit: &mut dyn FnMut(&[Letter]) -> Flow,
    ) -> Option<u64> {
        if !self.shape.allows_length(self.length) {
            return Some(0);
        }
        let debts = self.debts.clone();
        for &letter in start {
            self.debts[letter.nail()] = self.stacks.debts_after(letter.nail())[letter.code() % 2];
            self.push(letter);
        }
        let owed: usize = self.debts.iter().map(|&debt| usize::from(debt)).sum();
        self.nodes_left = nodes;
        let flow = self.extend(self.length - start.len() - owed, untried, visit);
        start.iter().rev().for_each(|&letter| self.pop(letter));
        debug_assert!(self.word.is_empty() && self.uses.iter().all(|&uses| uses == 0));
        self.debts = debts;
        flow.is_continue().then(|| nodes - self.nodes_left)
    }

    /// `spare` is the number of letters to come beyond those that are owed.
    fn extend(&mut self, spare: usize, untried: &mut Vec<Word>, visit: &mut dyn FnMut(&[Letter]) -> Flow) -> Flow {
        if self.nodes_left == 0 {
            untried.push(self.word.clone());
            return Flow::Continue(());
        }
        self.nodes_left -= 1;
        let undoes_last = self.word.last().map(|last| last.inverse());
        if self.word.len() == self.length {
            let is_wanted = self.wanted == Wanted::Words || self.word.first().copied() != undoes_last;
            let is_right = is_wanted && self.shape.hangs(&self.word, Nails::below(self.shape.count));
            return if is_right { visit(&self.word) } else { Flow::Continue(()) };
        }
        if self.wanted == Wanted::Loops && spare >= SPARE_FOR_ROTATIONS && self.has_earlier_reading() {
            return Flow::Continue(());
        }
        for nail in 0..self.shape.count {
            let (debt, is_new) = (self.debts[nail], self.uses[nail] == 0);
            if (spare == 0 && debt == 0)
                || (is_new && self.predecessors[nail].is_some_and(|predecessor| self.uses[predecessor] == 0))
            {
                continue;
            }
            for (way, new_debt) in self.stacks.debts_after(nail).into_iter().enumerate().take(2 - usize::from(is_new)) {
                let letter = Letter::from_code(2 * nail + way);
                let spare = (spare + usize::from(debt)).checked_sub(usize::from(new_debt) + 1);
                let Some(spare) = spare.filter(|_| Some(letter) != undoes_last) else { continue };
                self.debts[nail] = new_debt;
                self.push(letter);
                let flow = self.extend(spare, untried, visit);
                self.pop(letter);
                self.debts[nail] = debt;
                flow?;
            }
        }
        Flow::Continue(())
    }

    fn push(&mut self, letter: Letter) {
        self.stacks.append(letter);
        self.uses[letter.nail()] += 1;
        self.word.push(letter);
    }

    fn pop(&mut self, letter: Letter) {
        self.stacks.append(letter.inverse());
        self.uses[letter.nail()] -= 1;
        self.word.pop();
    }

    /// Whether the loop, read from elsewhere or backwards, has a first form that sorts before this one.
    fn has_earlier_reading(&self) -> bool {
        self.sorts_earlier(self.word.iter().rev())
            || (1..self.word.len()).any(|start| self.sorts_earlier(self.word[start..].iter()))
    }

    fn sorts_earlier<'b>(&self, reading: impl Iterator<Item = &'b Letter>) -> bool {
        let mut renaming = Renaming::new(&self.shape.classes);
        let mut orders = reading.zip(&self.word).map(|(&letter, own)| renaming.apply(letter).cmp(own));
        orders.find(|order| order.is_ne()) == Some(Ordering::Less)
    }
}
