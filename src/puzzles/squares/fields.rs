//! The fields of an instance, and their checks.

use itertools::Itertools;
use schemars::JsonSchema;
use serde::Deserialize;

use super::SquaresPuzzle;
use super::generate::generate;
use super::grid::{Grid, SYMBOLS, Shape};
use super::text::{self, MAX_SIDE, Mark, Purpose};
use crate::puzzle::{Claim, Family, Generator, InputError, Instance, Places, Puzzle, Source};

/// Colour a grid so that no square has one symbol on all four corners.
///
/// ```
/// use gordian::{engine::Engine, puzzle::Solutions, puzzles::Squares, search::Control};
///
/// let puzzle = Squares::new(2, 2).given(["XX", ".."]).build()?;
/// let counted = Engine::auto().count(&*puzzle, Solutions::All, &Control::default())?;
/// assert_eq!(counted.tally.count, 3u32.into());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
pub struct Squares {
    /// The number of rows and of columns.
    size: Option<usize>,
    /// The number of rows, for a grid that is not square.
    rows: Option<usize>,
    /// The number of columns, for a grid that is not square.
    cols: Option<usize>,
    /// How many symbols there are: X, O, then A, B, C and so on. The default is 2.
    colors: Option<usize>,
    /// What may not have four equal corners: `square` (the default) or `rectangle`.
    #[serde(default)]
    shape: Shape,
    /// The cells that are already filled, as rows with `.` for open: `["X..", ".O."]` or `X../.O.`.
    given: Option<Given>,
    /// Allow single-symbol shapes, and look for the fewest.
    #[serde(default)]
    minimize: bool,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = r#"`given` is a list of rows, such as ["X..", ".O."]"#)]
#[schemars(inline)]
enum Given {
    Rows(Vec<String>),
    Text(String),
}

impl Family for Squares {
    const NAME: &str = "squares";
    const SUMMARY: &str = "Colour a grid so that no square has one symbol on all four corners";
    const EXAMPLE: &str = "size=14";
    const GENERATOR: Option<Generator> = Some(generate);

    fn build(self, places: &Places) -> Result<Box<dyn Puzzle>, InputError> {
        Ok(Box::new(self.checked(places)?))
    }

    fn read_text(source: &Source) -> Result<Vec<Instance>, InputError> {
        let rows = text::read_grid(source, Purpose::Givens)?.into_iter().map(|(_, row)| row).collect_vec();
        let mut instance = Instance::of_text("given", source);
        imply_colors(&mut instance, &rows);
        Ok(vec![instance])
    }

    fn infer(instance: &mut Instance, claim: &Claim) -> Result<(), InputError> {
        let has = |field| instance.fields().contains_key(field);
        if has("size") || has("given") || (has("rows") && has("cols")) {
            return Ok(());
        }
        let source = text::answer_source(claim)?;
        let rows = text::read_grid(&source, Purpose::Answer)?;
        for (field, length) in [("rows", rows.len()), ("cols", rows[0].1.len())] {
            if !instance.fields().contains_key(field) {
                instance.set(field, length);
            }
        }
        Ok(())
    }
}

/// A text file has no field for its colours, so it has as many as its symbols need.
fn imply_colors(instance: &mut Instance, rows: &[Vec<Mark>]) {
    if let Some(highest) = rows.iter().flatten().flatten().max().filter(|&&highest| highest > 1) {
        instance.set("colors", highest + 1);
    }
}

impl Squares {
    /// A blank grid for two colours. An answer is each cell's colour from 0, row by row.
    pub fn new(rows: usize, cols: usize) -> Self {
        Self { rows: Some(rows), cols: Some(cols), ..Self::default() }
    }

    /// With this many colours.
    pub fn colors(self, colors: usize) -> Self {
        Self { colors: Some(colors), ..self }
    }

    /// With this shape forbidden.
    pub fn shape(self, shape: Shape) -> Self {
        Self { shape, ..self }
    }

    /// With cells already filled, in rows such as `X.O`.
    pub fn given(self, rows: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { given: Some(Given::Rows(rows.into_iter().map_into().collect())), ..self }
    }

    /// Whether to allow single-symbol shapes, and look for the fewest.
    pub fn minimize(self, minimize: bool) -> Self {
        Self { minimize, ..self }
    }

    /// Checks the options and makes the puzzle.
    pub fn build(self) -> Result<Box<dyn Puzzle>, InputError> {
        Family::build(self, &Places::default())
    }

    pub(super) fn checked(self, places: &Places) -> Result<SquaresPuzzle, InputError> {
        let colors = self.colors.unwrap_or(2);
        if !(1..=SYMBOLS.len()).contains(&colors) {
            return Err(places.error("colors", format!("`colors` must be from 1 to {}", SYMBOLS.len())));
        }
        let given = self.given.as_ref().map_or(Ok(Vec::new()), |given| given.read(places))?;
        let rows = self.side("rows", self.rows, (!given.is_empty()).then_some(given.len()), places)?;
        let cols = self.side("cols", self.cols, given.first().map(Vec::len), places)?;
        for (index, row) in given.iter().enumerate() {
            let error = |message| places.error_within(&["given".into(), index.into()], message);
            if row.len() != cols {
                let message =
                    format!("the length of row {} is {}, and the first row's is {cols}", index + 1, row.len());
                return Err(error(message).help("give each row the same length, with . for an open cell"));
            }
            if let Some(&color) = row.iter().flatten().max().filter(|&&color| usize::from(color) >= colors) {
                let symbol = text::symbol(color.into());
                let message = format!("row {} has {symbol}, which is not among the {colors} colours", index + 1);
                return Err(error(message).help(format!("{symbol} needs colors={} or more", color + 1)));
            }
        }
        let given = if given.is_empty() { vec![None; rows * cols] } else { given.concat() };
        Ok(SquaresPuzzle { grid: Grid { rows, cols, colors, shape: self.shape, given }, minimize: self.minimize })
    }

    /// The number of rows or of columns, on which `size`, the side's own field and the givens must agree.
    fn side(&self, name: &str, own: Option<usize>, drawn: Option<usize>, places: &Places) -> Result<usize, InputError> {
        let sources = [("size", self.size), (name, own), ("given", drawn)];
        let mut stated = sources.into_iter().filter_map(|(field, length)| Some((field, length?)));
        let Some((field, length)) = stated.next() else {
            return Err(InputError::new(format!("the grid's number of {name} is missing"))
                .help("give size=8, or both rows=8 and cols=12"));
        };
        if !(1..=MAX_SIDE).contains(&length) {
            return Err(places.error(field, format!("the number of {name} must be from 1 to {MAX_SIDE}")));
        }
        match stated.find(|&(_, other)| other != length) {
            Some((second, other)) => Err(places
                .error(field, format!("`{field}` makes the number of {name} {length}, and `{second}` makes it {other}"))
                .help(format!("change `{field}` or leave it out"))),
            None => Ok(length),
        }
    }
}

impl Given {
    fn read(&self, places: &Places) -> Result<Vec<Vec<Mark>>, InputError> {
        match self {
            Self::Text(grid) => {
                let source = places.source_of("given", grid.clone());
                Ok(text::read_grid(&source, Purpose::Givens)?.into_iter().map(|(_, row)| row).collect())
            }
            Self::Rows(rows) => {
                let read = |(index, row): (usize, &String)| {
                    let source = Source::new("given", row);
                    text::read_row(&source, source.text()).map_err(|error| {
                        places.error_within(&["given".into(), index.into()], error.message()).help(text::SYMBOL_HELP)
                    })
                };
                rows.iter().enumerate().map(read).collect()
            }
        }
    }
}
