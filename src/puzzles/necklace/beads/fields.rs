//! The fields of an instance, and their checks.

use schemars::JsonSchema;
use serde::Deserialize;

use super::necklaces::{MAX_LETTERS, Necklaces};
use super::text;
use crate::puzzle::{Claim, Family, InputError, Instance, Places, Puzzle};

/// The most beads in a necklace.
const MAX_LENGTH: usize = 1_000_000;
/// The most colours in a plain count, which needs no letters for them.
const MAX_COLORS: usize = 1_000;

/// The necklaces of one length.
///
/// ```
/// use gordian::{engine::Engine, puzzle::Solutions, puzzles::Beads, search::Control};
///
/// let puzzle = Beads::new(6).colors(2).flip(true).build()?;
/// let counted = Engine::auto().count(&*puzzle, Solutions::All, &Control::default())?;
/// assert_eq!(counted.tally.count, 13u32.into());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
pub struct Beads {
    /// How many beads there are; `content` implies it.
    length: Option<usize>,
    /// How many colours a bead may have (default 2).
    colors: Option<usize>,
    /// How many beads there are of each colour, such as [3, 2].
    content: Option<Vec<usize>>,
    /// Whether a necklace is the same when turned over.
    #[serde(default)]
    flip: bool,
}

impl Family for Beads {
    const NAME: &str = "beads";
    const SUMMARY: &str = "List the necklaces of coloured beads, each once";
    const EXAMPLE: &str = "length=6 colors=2 flip=true";

    fn build(self, places: &Places) -> Result<Box<dyn Puzzle>, InputError> {
        let (length, colors) = match &self.content {
            Some(content) => self.implied_by(content, places)?,
            None => {
                let missing = || InputError::new("beads needs a `length` or a `content`").help("write length=6");
                (self.length.ok_or_else(missing)?, self.colors.unwrap_or(2))
            }
        };
        if length > MAX_LENGTH {
            let field = if self.content.is_some() { "content" } else { "length" };
            return Err(places.error(field, format!("this is past the limit of {MAX_LENGTH} beads")));
        }
        if !(1..=MAX_COLORS).contains(&colors) {
            return Err(places.error("colors", format!("the colours must number from 1 to the limit of {MAX_COLORS}")));
        }
        Ok(Box::new(Necklaces { length, colors, content: self.content, flip: self.flip }))
    }

    fn infer(instance: &mut Instance, claim: &Claim) -> Result<(), InputError> {
        if !["length", "content"].iter().any(|&field| instance.fields().contains_key(field)) {
            instance.set("length", text::read(claim)?.len());
        }
        Ok(())
    }
}

impl Beads {
    /// The necklaces of this many beads in two colours. An answer is each bead's colour, from 0.
    pub fn new(length: usize) -> Self {
        Self { length: Some(length), ..Self::default() }
    }

    /// With this many colours.
    pub fn colors(self, colors: usize) -> Self {
        Self { colors: Some(colors), ..self }
    }

    /// With so many beads of each colour, which must add up to the length.
    pub fn content(self, amounts: impl Into<Vec<usize>>) -> Self {
        Self { content: Some(amounts.into()), ..self }
    }

    /// Whether a necklace is the same when turned over.
    pub fn flip(self, flip: bool) -> Self {
        Self { flip, ..self }
    }

    /// Checks the options and makes the puzzle.
    pub fn build(self) -> Result<Box<dyn Puzzle>, InputError> {
        Family::build(self, &Places::default())
    }

    /// The length and the number of colours, which must agree with any that are given.
    fn implied_by(&self, content: &[usize], places: &Places) -> Result<(usize, usize), InputError> {
        if !(1..=MAX_LETTERS).contains(&content.len()) {
            return Err(
                places.error("content", format!("list from 1 to the limit of {MAX_LETTERS} colours, as in [3, 2]"))
            );
        }
        let length = content.iter().copied().fold(0, usize::saturating_add);
        for (field, given, implied) in [("length", self.length, length), ("colors", self.colors, content.len())] {
            if given.is_some_and(|given| given != implied) {
                return Err(places.error(field, format!("`content` makes this {implied}")).help("leave it out"));
            }
        }
        Ok((length, content.len()))
    }
}
