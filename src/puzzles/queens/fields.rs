//! The fields of an instance, and their limits.

use itertools::Itertools;
use schemars::JsonSchema;
use serde::Deserialize;

use super::board::{Board, Cell, Diagonal};
use super::{generate, text};
use crate::puzzle::{Claim, Family, Generator, InputError, Instance, Places, Puzzle, Source};

/// The longest side of a board.
const MAX_SIZE: usize = 10_000_000;

/// Queens on a square board, no two on one row, column or diagonal.
///
/// ```
/// use gordian::{engine::Engine, puzzle::Solutions, puzzles::Queens, search::Control};
///
/// let puzzle = Queens::new(8).placed([[1, 4]]).build()?;
/// let counted = Engine::auto().count(&*puzzle, Solutions::All, &Control::default())?;
/// assert_eq!(counted.tally.count, 18u32.into());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Queens {
    /// The number of rows, of columns and of queens.
    #[schemars(range(min = 1, max = MAX_SIZE))]
    size: usize,
    /// Queens already on the board, as [row, column] from 1.
    #[serde(default)]
    placed: Vec<[i64; 2]>,
    /// Cells that may hold no queen, as [row, column] from 1.
    #[serde(default)]
    blocked: Vec<[i64; 2]>,
    /// Whether the diagonals wrap round the edges.
    #[serde(default)]
    toroidal: bool,
    /// Diagonals that may hold no queen, as in CSPLib: counting from 0, [v, 1] is row + column = v and [v, 0] is row - column + size - 1 = v.
    #[serde(default)]
    diags: Vec<[i64; 2]>,
    /// How many of `diags` apply, from the first. Default: all.
    numdiags: Option<usize>,
}

impl Family for Queens {
    const NAME: &str = "queens";
    const SUMMARY: &str = "Put N queens on an N×N board, no two on a row, column or diagonal";
    const EXAMPLE: &str = "size=8 placed='[[1,4],[2,7]]'";
    const EXTENSIONS: &[&str] = &["param"];
    const GENERATOR: Option<Generator> = Some(generate::generate);

    fn build(self, places: &Places) -> Result<Box<dyn Puzzle>, InputError> {
        Ok(Box::new(self.board(places)?))
    }

    fn read_text(source: &Source) -> Result<Vec<Instance>, InputError> {
        Ok(vec![if text::has_drawing(source) { text::read_instance(source)? } else { text::param::read(source)? }])
    }

    fn infer(instance: &mut Instance, claim: &Claim) -> Result<(), InputError> {
        if !instance.fields().contains_key("size") {
            instance.set("size", text::read_answer(claim)?.len());
        }
        Ok(())
    }
}

impl Queens {
    /// An empty board with this many rows. An answer is the column of each row's queen, from 1.
    pub fn new(size: usize) -> Self {
        Self { size, ..Self::default() }
    }

    /// With queens on these cells, each a `[row, column]` from 1.
    pub fn placed(self, cells: impl Into<Vec<[i64; 2]>>) -> Self {
        Self { placed: cells.into(), ..self }
    }

    /// With no queen allowed on these cells.
    pub fn blocked(self, cells: impl Into<Vec<[i64; 2]>>) -> Self {
        Self { blocked: cells.into(), ..self }
    }

    /// With no queen allowed on these diagonals, numbered as in CSPLib.
    pub fn diags(self, diagonals: impl Into<Vec<[i64; 2]>>) -> Self {
        Self { diags: diagonals.into(), ..self }
    }

    /// Whether the diagonals wrap round the edges.
    pub fn toroidal(self, toroidal: bool) -> Self {
        Self { toroidal, ..self }
    }

    /// Checks the options and makes the puzzle.
    pub fn build(self) -> Result<Box<dyn Puzzle>, InputError> {
        Family::build(self, &Places::default())
    }

    pub(super) fn board(self, places: &Places) -> Result<Board, InputError> {
        let size = self.size;
        if !(1..=MAX_SIZE).contains(&size) {
            let error = places.error("size", format!("a board cannot have the size {size}"));
            return Err(error.help(format!("the size is from 1 to the limit of {MAX_SIZE}")));
        }
        let mut placed: Vec<_> = cells("placed", &self.placed, size, places)?.collect();
        placed.sort_unstable();
        placed.dedup();
        let blocked = cells("blocked", &self.blocked, size, places)?.collect();
        let excluded = self.diagonals(places)?.into_iter().collect();
        Ok(Board { size, toroidal: self.toroidal, placed, blocked, excluded })
    }

    fn diagonals(&self, places: &Places) -> Result<Vec<Diagonal>, InputError> {
        let (listed, last) = (self.diags.len(), 2 * self.size - 2);
        let used = self.numdiags.unwrap_or(listed);
        if used > listed {
            let error = places.error("numdiags", format!("`numdiags` is {used}, and `diags` lists {listed}"));
            return Err(error.help(format!("`numdiags` is from 0 to {listed}")));
        }
        let diagonal = |(index, &[number, kind]): (usize, &[i64; 2])| match (usize::try_from(number), kind) {
            (Ok(number), 0) if number <= last => Ok(Diagonal::Falling(number)),
            (Ok(number), 1) if number <= last => Ok(Diagonal::Rising(number)),
            _ => Err(places
                .error_within(&["diags".into(), index.into()], format!("there is no diagonal [{number}, {kind}]"))
                .help(format!("write [v, t] with v from 0 to {last}, and t either 0 or 1"))),
        };
        self.diags[..used].iter().enumerate().map(diagonal).try_collect()
    }
}

fn cells(
    field: &str,
    list: &[[i64; 2]],
    size: usize,
    places: &Places,
) -> Result<impl Iterator<Item = Cell>, InputError> {
    let on_board = |number: &i64| (1..=size as i64).contains(number);
    if let Some((index, [row, col])) = list.iter().find_position(|cell| !cell.iter().all(on_board)) {
        let error = places
            .error_within(&[field.into(), index.into()], format!("[{row}, {col}] is off the {size}×{size} board"));
        let from_zero = list.as_flattened().iter().all(|number| (0..size as i64).contains(number));
        let cause = if from_zero { "this list seems to count from 0, but " } else { "" };
        return Err(error.help(format!("{cause}rows and columns count from 1 to {size}")));
    }
    Ok(list.iter().map(|&[row, col]| Cell { row: row as usize - 1, col: col as usize - 1 }))
}
