//! The fields of an instance, and their checks.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use schemars::JsonSchema;
use serde::Deserialize;

use super::methods::Construction;
use super::nails::{MAX_NAILS, Nails, Name, Names};
use super::text::{self, behaviour, parser};
use super::word::{MAX_LETTERS, reduced};
use super::{Goal, HangingPuzzle, Wall, check};
use crate::puzzle::drawing::Point;
use crate::puzzle::{Claim, Family, InputError, Instance, Places, Puzzle, Source, Step};

/// The furthest that a nail may stand from the origin, along either axis.
const MAX_COORDINATE: f64 = 1e9;
/// The least distance between two nails, as a share of the wall's width or height.
const MIN_DISTANCE: f64 = 1e-4;

/// Wind a cord round nails so that the picture falls exactly when a rule says.
///
/// ```
/// use gordian::{engine::Engine, puzzles::Hanging, search::Control};
///
/// let puzzle = Hanging::new("2 of 3").build()?;
/// assert_eq!(Engine::auto().solve(&*puzzle, &Control::default())?.objective, Some(6));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
pub struct Hanging {
    /// Which pulled nails drop the picture: `A or (B and C)`, `2 of (A, B, C)`, `3 of 5`.
    rule: Option<String>,
    /// Ask for words of exactly this many letters, not the fewest.
    length: Option<usize>,
    /// Follow a recipe in place of searching: `chain`, `balanced` or `cnf`.
    construction: Option<Construction>,
    /// Where each nail stands in the picture: `{"A": [0, 0], "B": [2, 1]}`, with y upwards. The default is a row.
    positions: Option<BTreeMap<String, [f64; 2]>>,
    /// Nails to pull in the report and the picture: `["A", "C"]` or `A,C`.
    removed: Option<Removed>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = r#"`removed` is a list of nails, such as ["A", "C"]"#)]
#[schemars(inline)]
enum Removed {
    List(Vec<String>),
    Text(String),
}

impl Family for Hanging {
    const NAME: &str = "hanging";
    const SUMMARY: &str = "Wind a cord round nails so that the picture falls exactly when a rule says";
    const EXAMPLE: &str = "rule='2 of 4'";

    fn build(self, places: &Places) -> Result<Box<dyn Puzzle>, InputError> {
        let Some(written) = self.rule else {
            return Err(InputError::new("the rule is missing").help("give one, as in rule='A or (B and C)'"));
        };
        let (rule, names) = parser::parse(&places.source_of("rule", written))?;
        let goal = match (self.length, self.construction) {
            (None, None) => Goal::Shortest,
            (Some(length @ ..=MAX_LETTERS), None) => Goal::Length(length),
            (Some(_), None) => return Err(places.error("length", format!("the limit is {MAX_LETTERS} letters"))),
            (Some(_), Some(_)) => {
                let error = places.error("length", "a construction's word has a length of its own");
                return Err(error.help("leave out `length` or `construction`"));
            }
            (None, Some(construction)) => {
                let refusal = |reason| places.error("construction", reason);
                let word = construction.word(&rule, &names);
                let word = word.map_err(|reason| refusal(reason).help("leave out `construction` to search"))?;
                check::affordable(&rule, &word).map_err(|failure| refusal(failure.to_string()))?;
                Goal::Built(word)
            }
        };
        let positions = self.positions.map(|positions| read_positions(&positions, &names, places)).transpose()?;
        let removed = self.removed.map(|removed| removed.read(&names, places)).transpose()?;
        Ok(Box::new(HangingPuzzle { wall: Arc::new(Wall { rule, names, positions, removed }), goal }))
    }

    fn read_text(source: &Source) -> Result<Vec<Instance>, InputError> {
        Ok(vec![Instance::of_text("rule", source)])
    }

    fn infer(instance: &mut Instance, claim: &Claim) -> Result<(), InputError> {
        if instance.fields().contains_key("rule") {
            return Ok(());
        }
        let turns = text::read(claim)?;
        let names = Names::new(turns.iter().map(|turn| turn.name));
        if !(1..=MAX_NAILS).contains(&names.len()) {
            return Err(InputError::new(format!("a word must wind round 1 to {MAX_NAILS} nails")));
        }
        let word = reduced(text::letters(&turns, &names).unwrap_or_default());
        // Pulling every nail drops any picture. Saying so names the nails that make no difference.
        let all = names.join(Nails::below(names.len()), " and ");
        if word.is_empty() {
            instance.set("rule", all);
            return Ok(());
        }
        let rule = behaviour::rule_of(&word, &names).ok_or_else(|| {
            InputError::new("this word's rule has too many cases to work out").help("give a rule to check it against")
        })?;
        instance.set("rule", format!("{rule} or {all}"));
        Ok(())
    }
}

impl Hanging {
    /// The shortest word for a rule such as `A or (B and C)`. In an answer, 0 is `A`, 1 is `a`, 2 is `B`, and so on.
    pub fn new(rule: impl Into<String>) -> Self {
        Self { rule: Some(rule.into()), ..Self::default() }
    }

    /// Asks for words of exactly this many letters.
    pub fn length(self, letters: usize) -> Self {
        Self { length: Some(letters), ..self }
    }

    /// Asks for the word of this recipe.
    pub fn construction(self, construction: Construction) -> Self {
        Self { construction: Some(construction), ..self }
    }

    /// With each nail at this place in the picture, with y upwards.
    pub fn positions<'a>(self, nails: impl IntoIterator<Item = (&'a str, [f64; 2])>) -> Self {
        Self { positions: Some(nails.into_iter().map(|(name, at)| (name.into(), at)).collect()), ..self }
    }

    /// With these nails pulled in the report and the picture.
    pub fn removed(self, nails: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { removed: Some(Removed::List(nails.into_iter().map_into().collect())), ..self }
    }

    /// Checks the options and makes the puzzle.
    pub fn build(self) -> Result<Box<dyn Puzzle>, InputError> {
        Family::build(self, &Places::default())
    }
}

impl Removed {
    fn read(&self, names: &Names, places: &Places) -> Result<Nails, InputError> {
        match self {
            Self::List(list) => {
                let nail =
                    |(index, name): (usize, &String)| find(name, &["removed".into(), index.into()], names, places);
                list.iter().enumerate().map(nail).collect()
            }
            Self::Text(list) => {
                let turns = text::read(&Claim::new(places.source_of("removed", list.clone())))
                    .map_err(|_| places.error("removed", "this is not a list of nails").help(Name::HELP))?;
                turns.iter().map(|turn| find(&turn.name.to_string(), &["removed".into()], names, places)).collect()
            }
        }
    }
}

fn read_positions(
    given: &BTreeMap<String, [f64; 2]>,
    names: &Names,
    places: &Places,
) -> Result<Vec<Point>, InputError> {
    let span = |axis: usize| given.values().map(|at| at[axis]).minmax().into_option().map_or(0.0, |(a, b)| b - a);
    let nearest = (span(0).max(span(1)) * MIN_DISTANCE).max(1.0 / MAX_COORDINATE);
    let mut positions = vec![None; names.len()];
    for (name, &[x, y]) in given {
        let path = ["positions".into(), name.as_str().into()];
        let nail = find(name, &path, names, places)?;
        let is_near = |other: Point| (other.0 - x).hypot(other.1 - y) < nearest;
        let fault = if x.abs().max(y.abs()) > MAX_COORDINATE {
            format!("a coordinate is past the limit of {MAX_COORDINATE}")
        } else if let Some(other) = positions.iter().position(|taken| taken.is_some_and(is_near)) {
            format!("{name} stands in the same place as {}, or too near it to draw", names.of(other))
        } else if positions[nail].replace((x, y)).is_some() {
            format!("{} is given two positions", names.of(nail))
        } else {
            continue;
        };
        return Err(places.error_within(&path, fault));
    }
    let missing: Nails = positions.iter().positions(Option::is_none).collect();
    positions.into_iter().collect::<Option<_>>().ok_or_else(|| {
        let error = places.error("positions", format!("there is no position for {}", names.in_words(missing)));
        error.help("give every nail a position, or none")
    })
}

/// The nail that has this name, which was written at `path`.
fn find(name: &str, path: &[Step], names: &Names, places: &Places) -> Result<usize, InputError> {
    Name::read(name.trim()).and_then(|name| names.find(name)).ok_or_else(|| {
        let error = places.error_within(path, format!("the rule has no nail `{name}`"));
        error.help(format!("it names {}", names.in_words(Nails::below(names.len()))))
    })
}
