//! Are two strings one necklace? A solution says how to turn `a` into `b`: read it backwards or not,
//! move so many characters from its front to its end, and move its letters round the alphabet.

mod matching;
mod puzzle;
#[cfg(test)]
mod tests;
mod turn;

use schemars::JsonSchema;
use serde::Deserialize;

use self::puzzle::Pair;
use super::alphabet::Alphabet;
use super::rotation::Moves;
use crate::puzzle::{Family, InputError, Places, Puzzle};

/// Two strings that may be one necklace.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Fields {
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

impl Family for Fields {
    const NAME: &str = "necklace";
    const SUMMARY: &str = "Turn one string into another by moving characters from its front to its end";
    const EXAMPLE: &str = "a=nicole b=icolen";

    fn build(self, _: &Places) -> Result<Box<dyn Puzzle>, InputError> {
        let mut alphabet = Alphabet::default();
        let (a, b) = (alphabet.read(&self.a), alphabet.read(&self.b));
        Ok(Box::new(Pair { alphabet, a, b, moves: Moves { flip: self.flip, caesar: self.caesar } }))
    }
}
