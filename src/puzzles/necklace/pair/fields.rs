//! The fields of an instance, and their checks.

use schemars::JsonSchema;
use serde::Deserialize;

use super::Pair;
use crate::puzzle::{Family, InputError, Places, Puzzle};
use crate::puzzles::necklace::alphabet::Alphabet;
use crate::puzzles::necklace::rotation::Moves;

/// Two strings that may be one necklace.
///
/// ```
/// use gordian::{engine::Engine, puzzle::Solutions, puzzles::NecklacePair, search::Control};
///
/// let puzzle = NecklacePair::new("abab", "baba").build()?;
/// let counted = Engine::auto().count(&*puzzle, Solutions::All, &Control::default())?;
/// assert_eq!(counted.tally.count, 2u32.into());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
pub struct NecklacePair {
    /// The string to rotate.
    a: String,
    /// The string that it must become.
    b: String,
    /// Whether `a` may also be read backwards.
    #[serde(default)]
    flip: bool,
    /// Whether every ASCII letter may also move one same distance round the alphabet.
    #[serde(default)]
    caesar: bool,
}

impl Family for NecklacePair {
    const NAME: &str = "necklace";
    const SUMMARY: &str = "Turn one string into another by moving characters from its front to its end";
    const EXAMPLE: &str = "a=nicole b=icolen";

    fn build(self, _: &Places) -> Result<Box<dyn Puzzle>, InputError> {
        let mut alphabet = Alphabet::default();
        let (a, b) = (alphabet.read(&self.a), alphabet.read(&self.b));
        Ok(Box::new(Pair { alphabet, a, b, moves: Moves { flip: self.flip, caesar: self.caesar } }))
    }
}

impl NecklacePair {
    /// The ways to turn `a` into `b`. An answer is the shift, 1 if `a` is flipped first, and the Caesar distance.
    pub fn new(a: impl Into<String>, b: impl Into<String>) -> Self {
        Self { a: a.into(), b: b.into(), ..Self::default() }
    }

    /// Whether `a` may also be read backwards.
    pub fn flip(self, flip: bool) -> Self {
        Self { flip, ..self }
    }

    /// Whether every ASCII letter may also move one same distance round the alphabet.
    pub fn caesar(self, caesar: bool) -> Self {
        Self { caesar, ..self }
    }

    /// Checks the options and makes the puzzle.
    pub fn build(self) -> Result<Box<dyn Puzzle>, InputError> {
        Family::build(self, &Places::default())
    }
}
