//! A list of words in one block of memory.

use crate::puzzles::necklace::alphabet::{Alphabet, Symbol};

/// Words as given, repeats and all. A word is known by the index of its first appearance.
pub(super) struct WordList {
    pub alphabet: Alphabet,
    symbols: Vec<Symbol>,
    /// Where each word starts, and where the last one ends.
    bounds: Vec<usize>,
}

impl WordList {
    pub fn new<'a>(words: impl Iterator<Item = &'a str>) -> Self {
        let mut list = Self { alphabet: Alphabet::default(), symbols: Vec::new(), bounds: vec![0] };
        for word in words {
            list.alphabet.read_into(word, &mut list.symbols);
            list.bounds.push(list.symbols.len());
        }
        list
    }

    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn word(&self, index: usize) -> &[Symbol] {
        &self.symbols[self.bounds[index]..self.bounds[index + 1]]
    }

    pub fn words(&self) -> impl Iterator<Item = &[Symbol]> {
        (0..self.len()).map(|index| self.word(index))
    }

    pub fn text(&self, index: usize) -> String {
        self.alphabet.spell(self.word(index))
    }

    /// Each different word with its index.
    pub fn indices(&self) -> rustc_hash::FxHashMap<&[Symbol], usize> {
        (0..self.len()).rev().map(|index| (self.word(index), index)).collect()
    }
}
