//! Lex-leader symmetry breaking (Crawford, Ginsberg, Luks and Roy, 1996).

use super::{Lit, Model, Pair, Symmetries};

/// The most symmetries that get a constraint. Leaving some out only leaves more solutions in.
const MOST_SYMMETRIES: usize = 100;
/// The most pairs compared for each. Later ones seldom decide a comparison.
const DEPTH: usize = 100;

impl Model {
    /// Every position of an answer with every value that it may take, in dictionary order.
    pub fn pairs(&self) -> impl Iterator<Item = Pair> {
        let positions = self.answer_vars().iter().enumerate();
        positions.flat_map(|(position, &var)| self.domain(var).values().map(move |value| (position, value)))
    }

    /// The literal that says an answer has this pair.
    pub fn has(&self, (position, value): Pair) -> Lit {
        self.answer_vars()[position].is(value)
    }

    /// Rules out many solutions that have a smaller image, and never the least of a class.
    pub fn break_symmetry(&mut self, symmetries: &Symmetries) {
        // When two answers agree on a position's other values, they agree on its last.
        let is_last = |&(position, value): &Pair| value == self.domain(self.answer_vars()[position]).max();
        let leading: Vec<_> = self.pairs().filter(|pair| !is_last(pair)).take(10 * DEPTH).collect();
        for symmetry in symmetries.elements(&leading, MOST_SYMMETRIES) {
            let moved = leading.iter().map(|&pair| (pair, symmetry.apply(pair))).filter(|(pair, image)| pair != image);
            let compared: Vec<_> = moved.take(DEPTH).map(|(pair, image)| (self.has(pair), self.has(image))).collect();
            self.lex_leader(&compared);
        }
    }

    /// At the first couple that differs, the answer's own literal must be the true one.
    fn lex_leader(&mut self, compared: &[(Lit, Lit)]) {
        let mut tied = self.derived(1..=1).is(1);
        for &(own, image) in compared {
            self.clause([!tied, own, !image]);
            let still_tied = self.derived(0..=1).is(1);
            self.clause([!tied, own, still_tied]);
            self.clause([!tied, !image, still_tied]);
            self.clause([!still_tied, tied]);
            self.clause([!still_tied, !own, image]);
            tied = still_tied;
        }
    }
}
