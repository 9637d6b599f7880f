//! The fields of an instance, and their checks.

use schemars::JsonSchema;
use serde::Deserialize;

use super::list::WordList;
use super::{Words, text};
use crate::puzzle::{Claim, Family, InputError, Instance, Places, Puzzle, Source};
use crate::puzzles::necklace::rotation::Moves;

/// A list of words, some of which may be one necklace.
///
/// ```
/// use gordian::{engine::Engine, puzzle::Solutions, puzzles::NecklaceWords, search::Control};
///
/// let puzzle = NecklaceWords::new(["stope", "spot", "pesto", "topes"]).group(3).build()?;
/// let counted = Engine::auto().count(&*puzzle, Solutions::All, &Control::default())?;
/// assert_eq!(counted.tally.count, 1u32.into());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct NecklaceWords {
    /// The words: a list, or text with a word on each line.
    words: Written,
    /// How many different words to find (default 2).
    group: Option<usize>,
    /// Whether a word may also be read backwards.
    #[serde(default)]
    flip: bool,
    /// Whether every ASCII letter of a word may also move one same distance round the alphabet.
    #[serde(default)]
    caesar: bool,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = r#"expected a list of words in quotes, such as ["ab", "ba"]"#)]
#[schemars(inline)]
enum Written {
    List(Vec<String>),
    Lines(String),
}

impl Family for NecklaceWords {
    const NAME: &str = "necklace-words";
    const SUMMARY: &str = "Find different words of a list that are all one necklace";
    const EXAMPLE: &str = r#"words='["stope","spot","pesto","topes"]' group=3"#;

    fn build(self, places: &Places) -> Result<Box<dyn Puzzle>, InputError> {
        let group = self.group.unwrap_or(2);
        if group == 0 {
            return Err(places.error("group", "a group has at least one word"));
        }
        let list = match &self.words {
            Written::List(words) => WordList::new(words.iter().map(String::as_str)),
            Written::Lines(text) => WordList::new(text.split('\n').map(str::trim).filter(|line| !line.is_empty())),
        };
        if matches!(self.words, Written::Lines(_)) && list.len() < group.min(2) {
            let error =
                places.error("words", if list.len() == 0 { "there is no word" } else { "this is just one word" });
            return Err(error.help(r#"put each word on a line of its own, or write a list such as ["ab", "ba"]"#));
        }
        Ok(Box::new(Words { list, group, moves: Moves { flip: self.flip, caesar: self.caesar } }))
    }

    fn read_text(source: &Source) -> Result<Vec<Instance>, InputError> {
        Ok(vec![Instance::of_text("words", source)])
    }

    fn infer(instance: &mut Instance, claim: &Claim) -> Result<(), InputError> {
        if !instance.fields().contains_key("group") {
            instance.set("group", text::read(claim)?.len().max(2));
        }
        Ok(())
    }
}

impl NecklaceWords {
    /// The pairs of these words that are one necklace. An answer is the words' indices in the list, rising.
    pub fn new(words: impl IntoIterator<Item: Into<String>>) -> Self {
        let words = Written::List(words.into_iter().map(Into::into).collect());
        Self { words, group: None, flip: false, caesar: false }
    }

    /// Asks for groups of this many words.
    pub fn group(self, words: usize) -> Self {
        Self { group: Some(words), ..self }
    }

    /// Whether a word may also be read backwards.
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
