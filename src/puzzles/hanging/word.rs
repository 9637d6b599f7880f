//! Words: the turns of a cord, and how they cancel.

use super::nails::Nails;

/// The most letters in a word.
pub const MAX_LETTERS: usize = 1_000_000;

/// One turn round one nail. Letters sort as A, a, B, b and so on, and their codes count from 0 in that order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Letter(u8);

/// The turns of a cord, in order.
pub type Word = Vec<Letter>;

impl Letter {
    pub fn clockwise(nail: usize) -> Self {
        Self::from_code(2 * nail)
    }

    pub fn from_code(code: usize) -> Self {
        Self(code as u8)
    }

    pub fn code(self) -> usize {
        self.0.into()
    }

    pub fn nail(self) -> usize {
        self.code() / 2
    }

    pub fn is_clockwise(self) -> bool {
        self.0 & 1 == 0
    }

    pub fn inverse(self) -> Self {
        Self(self.0 ^ 1)
    }

    /// What this letter becomes when its nail's clockwise turn becomes `image`.
    pub fn through(self, image: Self) -> Self {
        Self(image.0 ^ (self.0 & 1))
    }

    /// The same turn round the nail `image[nail]`.
    pub fn renamed(self, image: &[usize]) -> Self {
        self.through(Self::clockwise(image[self.nail()]))
    }
}

/// Refuses a word that would be too long.
pub fn within_limit(length: usize) -> Result<(), String> {
    if length > MAX_LETTERS {
        return Err(format!("the word would be longer than the limit of {MAX_LETTERS} letters"));
    }
    Ok(())
}

/// The nails that a word winds round.
pub fn nails_in(word: &[Letter]) -> Nails {
    word.iter().map(|letter| letter.nail()).collect()
}

/// What is left when all neighbouring opposites have cancelled.
pub fn reduced(letters: impl IntoIterator<Item = Letter>) -> Word {
    let letters = letters.into_iter();
    let mut left = Word::with_capacity(letters.size_hint().1.unwrap_or(0));
    letters.for_each(|letter| {
        if left.pop_if(|last| *last == letter.inverse()).is_none() {
            left.push(letter);
        }
    });
    left
}

/// Reduces a word as a closed loop, so that its two ends cancel too. That keeps its rule.
pub fn tightened(letters: impl IntoIterator<Item = Letter>) -> Word {
    let mut word = reduced(letters);
    let ends = word.iter().zip(word.iter().rev()).take_while(|(first, last)| **first == last.inverse()).count();
    word.truncate(word.len() - ends);
    word.drain(..ends);
    word
}

/// What is left of a word when these nails are pulled.
pub fn without(word: &[Letter], pulled: Nails) -> Word {
    reduced(word.iter().copied().filter(|letter| !pulled.has(letter.nail())))
}

/// The word that undoes this one.
pub fn inverse(word: &[Letter]) -> impl Iterator<Item = Letter> + Clone {
    word.iter().rev().map(|letter| letter.inverse())
}

/// The loop read from `start`.
pub fn rotated(word: &[Letter], start: usize) -> impl Iterator<Item = Letter> + Clone {
    word[start..].iter().chain(&word[..start]).copied()
}

/// X Y X⁻¹ Y⁻¹. If X and Y share no nail, it falls exactly when one of them does.
pub fn commutator(x: &[Letter], y: &[Letter]) -> Word {
    x.iter().chain(y).copied().chain(inverse(x)).chain(inverse(y)).collect()
}

/// A word as tests write it, on the nails A to Z.
#[cfg(test)]
pub fn spelled(text: &str) -> Word {
    let code = |c: u8| 2 * usize::from(c.to_ascii_uppercase() - b'A') + usize::from(c.is_ascii_lowercase());
    text.bytes().map(|c| Letter::from_code(code(c))).collect()
}

#[test]
fn opposites_cancel_inside_a_word_and_at_the_ends_of_a_loop() {
    assert_eq!(reduced(spelled("CABbaDc")), spelled("CDc"));
    assert_eq!(tightened(spelled("CABbaDc")), spelled("D"));
    assert_eq!(without(&spelled("ABCabc"), Nails::only(1)), spelled("ACac"));
    assert_eq!(inverse(&spelled("ABab")).collect::<Word>(), spelled("BAba"));
}
