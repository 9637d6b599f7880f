//! Many words for one factor, indexed so that the longest piece that one shares with a given word is found at once.

use fastrand::Rng;

use super::factor::{Factor, Form};
use crate::puzzles::hanging::classes::Renaming;
use crate::puzzles::hanging::word::{Letter, Word, rotated};

/// The longest shared piece that is looked for.
const MAX_DEPTH: usize = 96;
const MAX_READINGS: usize = 30_000;

/// A node of a trie of readings in first form. Index 0 is the root, and so also means "none".
#[derive(Clone, Copy)]
struct Node {
    letter: Letter,
    first_child: u32,
    next_sibling: u32,
    /// A reading that passes through the node: a word, and where in it the reading starts.
    word: u16,
    start: u32,
}

/// The readings that begin with some piece of a word, up to renaming.
#[derive(Clone, Copy)]
pub struct Shared {
    pub length: usize,
    node: u32,
}

/// Words for a factor, each read from every letter.
pub struct Catalog<'a> {
    pub factor: &'a Factor,
    words: Vec<Word>,
    nodes: Vec<Node>,
    /// The factor's nails.
    has: Vec<bool>,
    /// The letters that went into the trie.
    pub letters_indexed: usize,
}

impl<'a> Catalog<'a> {
    /// Draws words until it has about this many readings of them besides those of one. `nails` is the number in the whole rule.
    pub fn new(factor: &'a Factor, form: Form, nails: usize, readings: usize, rng: &mut Rng) -> Self {
        let root = Node { letter: Letter::clockwise(0), first_child: 0, next_sibling: 0, word: 0, start: 0 };
        let has = (0..nails).map(|nail| factor.classes.members().iter().any(|class| class.has(nail))).collect();
        let mut catalog = Self { factor, words: Vec::new(), nodes: vec![root], has, letters_indexed: 0 };
        let (mut left, mut repeats) =
            (readings + factor.parts.iter().map(|part| 2 * part.entry.length()).sum::<usize>(), 0);
        left = left.min(MAX_READINGS);
        // A small factor has few words, and is known to be exhausted when draws keep adding nothing.
        while left > 0 && repeats <= 4 + catalog.words.len() / 2 {
            let (word, known) = (factor.draw(form, rng), catalog.nodes.len());
            catalog.index(&word, 0);
            if catalog.nodes.len() == known {
                repeats += 1;
                continue;
            }
            (1..word.len().min(left)).for_each(|start| catalog.index(&word, start));
            (left, repeats) = (left.saturating_sub(word.len()), 0);
            catalog.words.push(word);
        }
        catalog
    }

    /// The length of the factor's words.
    pub fn length(&self) -> usize {
        self.words[0].len()
    }

    pub fn any_word(&self, rng: &mut Rng) -> Word {
        self.words[rng.usize(..self.words.len())].clone()
    }

    /// Adds a reading of the word that is about to be stored.
    fn index(&mut self, word: &[Letter], start: usize) {
        let mut renaming = Renaming::new(&self.factor.classes);
        let depth = MAX_DEPTH.min(word.len() / 2 + 4);
        self.letters_indexed += depth;
        rotated(word, start).take(depth).fold(0, |parent, letter| {
            let letter = renaming.apply(letter);
            self.child(parent, letter).unwrap_or_else(|| {
                let node = self.nodes.len() as u32;
                let next_sibling = std::mem::replace(&mut self.nodes[parent as usize].first_child, node);
                let (word, start) = (self.words.len() as u16, start as u32);
                self.nodes.push(Node { letter, first_child: 0, next_sibling, word, start });
                node
            })
        });
    }

    fn children(&self, parent: u32) -> impl Iterator<Item = u32> {
        let link = |node: u32| (node != 0).then_some(node);
        let first = link(self.nodes[parent as usize].first_child);
        std::iter::successors(first, move |&node| link(self.nodes[node as usize].next_sibling))
    }

    #[inline]
    fn child(&self, parent: u32, letter: Letter) -> Option<u32> {
        self.children(parent).find(|&node| self.nodes[node as usize].letter == letter)
    }

    /// The longest beginning of `letters` that some reading shares.
    #[inline]
    pub fn longest_shared(&self, letters: &[Letter]) -> Shared {
        let mut renaming = Renaming::new(&self.factor.classes);
        let mut shared = Shared { length: 0, node: 0 };
        for &letter in letters.iter().take_while(|letter| self.has[letter.nail()]) {
            let Some(node) = self.child(shared.node, renaming.apply(letter)) else { break };
            shared = Shared { length: shared.length + 1, node };
        }
        shared
    }

    /// One of the readings that share a piece, at random.
    pub fn reading(&self, shared: Shared, rng: &mut Rng) -> Word {
        let mut node = shared.node;
        while let Some(child) = self.children(node).nth(rng.usize(..self.children(node).count().max(1))) {
            node = child;
        }
        let Node { word, start, .. } = self.nodes[node as usize];
        rotated(&self.words[usize::from(word)], start as usize).collect()
    }
}
