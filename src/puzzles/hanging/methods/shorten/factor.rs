//! A rule's word as a product of factors, one for each block of its clauses.
//!
//! A block is an `or` of smaller rules on different nails, so its word is their commutator. Each clause is in one
//! block, and on that clause's nails every other factor cancels. So any product of the factors, each rotated or
//! inverted and put in anywhere, obeys the rule.

use std::cmp::Reverse;

use fastrand::Rng;
use itertools::Itertools;

use super::library::{Library, Part};
use super::recipe::{Block, Recipe};
use crate::puzzles::hanging::classes::Classes;
use crate::puzzles::hanging::methods::shape::Shape;
use crate::puzzles::hanging::nails::Nails;
use crate::puzzles::hanging::word::{Letter, Word, commutator, inverse, tightened};

/// An `or` of rules on different nails.
pub struct Factor {
    pub parts: Vec<Part>,
    /// The nails that can be exchanged in the factor's word.
    pub classes: Classes,
}

impl Factor {
    pub fn new(block: &Block, library: &Library) -> Self {
        let parts = block.iter().map(|choices| library.part(choices)).collect_vec();
        // Where any one nail drops a part, it drops the factor, whichever part it is in.
        let (fragile, others): (Vec<_>, Vec<_>) = parts.iter().partition(|part| part.entry.shape.is_any_one());
        let classes_of = |part: &Part| {
            part.entry.shape.classes.members().iter().map(|class| class.renamed(&part.nails)).collect_vec()
        };
        let joint: Nails = fragile.into_iter().flat_map(classes_of).collect();
        Self { classes: Classes::new(others.into_iter().flat_map(classes_of).chain([joint]).collect()), parts }
    }

    /// One of the factor's words, at random.
    pub fn draw(&self, form: Form, rng: &mut Rng) -> Word {
        let mut words = self.parts.iter().map(|part| part.shortest_word(rng)).collect_vec();
        if let Form::Around(part) = form {
            let outer = words.swap_remove(part);
            words = vec![outer, any_of(words, |word| reorient(word, rng))];
        }
        any_of(words, |word| reorient(word, rng))
    }

    pub fn random_form(&self, rng: &mut Rng) -> Form {
        if self.parts.len() > 2 && rng.usize(..4) > 0 {
            Form::Around(rng.usize(..self.parts.len()))
        } else {
            Form::Shortest
        }
    }
}

/// How a factor's commutators are nested. A longer form sometimes cancels more than it costs.
#[derive(Clone, Copy)]
pub enum Form {
    Shortest,
    /// This part is outermost.
    Around(usize),
}

/// A word for the `or` of words on different nails. Each word is passed through `prepare` before it is used.
///
/// A commutator doubles both its words, so the two shortest go innermost, as in a Huffman code.
pub fn any_of(mut words: Vec<Word>, mut prepare: impl FnMut(&mut Word)) -> Word {
    loop {
        words.sort_by_key(|word| Reverse(word.len()));
        let mut shortest = words.pop().unwrap_or_default();
        prepare(&mut shortest);
        let Some(mut next) = words.pop() else { return shortest };
        prepare(&mut next);
        words.push(commutator(&shortest, &next));
    }
}

/// Starts a loop at a random letter, and runs it either way.
pub fn reorient(word: &mut Word, rng: &mut Rng) {
    if rng.bool() {
        *word = inverse(word).collect();
    }
    let start = rng.usize(..word.len());
    word.rotate_left(start);
}

/// A right word, made without any search.
pub fn first_word(shape: &Shape, library: &Library) -> Word {
    let (count, clauses) = (shape.count, shape.clauses.sets());
    let each = (0..count).map(Letter::clockwise);
    if shape.is_any_one() {
        return any_nail(clauses[0]);
    }
    if clauses.len() == count * (count - 1) / 2 && clauses.iter().all(|clause| clause.len() == 2) {
        // All but one: ABCabc leaves a commutator on any two nails.
        return each.clone().chain(each.map(Letter::inverse)).collect();
    }
    let (blocks, mut rng) = (Recipe::halves(shape).blocks(shape), Rng::with_seed(0));
    let halved = tightened(blocks.iter().flat_map(|block| Factor::new(block, library).draw(Form::Shortest, &mut rng)));
    // For a lopsided rule, a word for each clause may be shorter. One on m nails has at least m² letters.
    if clauses.iter().map(|clause| clause.len().pow(2)).sum::<usize>() >= halved.len() {
        return halved;
    }
    std::cmp::min_by_key(halved, tightened(clauses.iter().copied().flat_map(any_nail)), Word::len)
}

fn any_nail(nails: Nails) -> Word {
    any_of(nails.iter().map(|nail| vec![Letter::clockwise(nail)]).collect(), |_| {})
}
