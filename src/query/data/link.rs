//! Addresses of the puzz.link kind, which hold a whole puzzle: `…/p?NAME/COLUMNS/ROWS/CELLS`.
//!
//! All genres draw on a few codes. A query's `link` clause says which of them follow one another in its addresses.

use itertools::Itertools;
use petgraph::unionfind::UnionFind;
use serde_json::Value as Json;

use super::rows::Size;
use crate::puzzle::{InputError, Instance, Source};

/// The longest side that an address may state.
const MAX_SIDE: usize = 1000;

#[derive(Clone, Debug, Default)]
pub struct Link {
    /// What addresses call the genre.
    pub names: Vec<String>,
    /// Each code, with the params that it gives.
    pub codes: Vec<(Code, Vec<String>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    /// A decimal number and a slash.
    Number,
    /// A hexadecimal number for each cell, and `g` to `z` for runs of blanks.
    Hex,
    /// The same for each region of the last `Borders`. The number goes in its first cell.
    HexByRegion,
    /// A number up to 4, and the up to two blanks after it, in one character.
    Short,
    Base36,
    /// Three cells that hold 0, 1 or 2 in one character.
    Ternary,
    /// A bit for each side between two cells.
    Borders,
    /// Kakuro's cells, then those of its top row and left column, which the size leaves out.
    Sums,
    /// `Hex` for a place in the margin for every other cell: columns, then rows, each from the grid outwards.
    Margins,
}

impl Code {
    /// Each by its name, with the number of its params.
    pub const ALL: [(&str, Self, usize); 9] = [
        ("number", Self::Number, 1),
        ("hex", Self::Hex, 1),
        ("hex_by_region", Self::HexByRegion, 1),
        ("short", Self::Short, 1),
        ("base36", Self::Base36, 1),
        ("ternary", Self::Ternary, 1),
        ("borders", Self::Borders, 1),
        ("sums", Self::Sums, 2),
        ("margins", Self::Margins, 2),
    ];
}

/// The name of an address's genre and what follows it, if the text is an address.
pub fn genre_of_address(text: &str) -> Option<(&str, &str)> {
    let (site, query) = text.trim().split_once('?')?;
    let (name, rest) = query.split_once('/')?;
    let name = name.rsplit('&').next()?;
    let is_site = site.contains('/') && site.contains(['.', ':']) && !site.contains(char::is_whitespace);
    let name = name.trim_end_matches("_edit").trim_end_matches("_play");
    (is_site && name.len() > 2 && name.starts_with(|c: char| c.is_ascii_alphabetic())).then_some((name, rest))
}

impl Link {
    /// The params that an address gives. It is a slice of the source.
    pub fn read(&self, source: &Source, address: &str) -> Result<Instance, InputError> {
        let (name, rest) = genre_of_address(address).ok_or_else(|| source.error_on(address, "this is no address"))?;
        if !self.names.iter().any(|known| known == name) {
            let error = source.error_on(name, format!("this address is of `{name}`, which this query does not read"));
            return Err(error.help(format!(
                "its `link` clause names {}",
                self.names.iter().map(|name| format!("`{name}`")).join(", ")
            )));
        }
        let mut decoder = Decoder { source, rest, size: Size { rows: 0, columns: 0 }, regions: Vec::new() };
        if !rest.starts_with(|c: char| c.is_ascii_digit()) {
            let flag = rest.split('/').next().unwrap_or(rest);
            return Err(source.error_on(flag, format!("`{flag}` marks a variant, whose rule this query does not have")));
        }
        decoder.size = Size { columns: decoder.side()?, rows: decoder.side()? };
        let mut instance = Instance::default();
        for (code, params) in &self.codes {
            for (name, value) in params.iter().zip(decoder.read(*code)?) {
                instance.set_at(name, value, source, source.span_of(address));
            }
        }
        // Zeros are borders of which none is drawn.
        if !decoder.rest.trim_matches(['0', '/']).is_empty() {
            return Err(source.error_on(decoder.rest, "the address goes on after the puzzle"));
        }
        Ok(instance)
    }
}

struct Decoder<'a> {
    source: &'a Source,
    rest: &'a str,
    size: Size,
    /// The region of each cell, numbered from 1 in reading order.
    regions: Vec<usize>,
}

/// A clue that is there, but whose number is not told.
const UNTOLD: &str = "?";

impl Decoder<'_> {
    fn read(&mut self, code: Code) -> Result<Vec<Json>, InputError> {
        let area = self.size.rows * self.size.columns;
        let cells = match code {
            Code::Number => return Ok(vec![self.number()?.into()]),
            Code::Sums => return self.sums(),
            Code::Margins => return self.margins(),
            Code::Hex => self.cells(area, Self::hex)?,
            Code::HexByRegion => {
                let firsts = (0..self.regions.len()).unique_by(|&cell| self.regions[cell]).collect_vec();
                let mut cells = vec![Json::Null; area];
                for (&first, number) in firsts.iter().zip(self.cells(firsts.len(), Self::hex)?) {
                    cells[first] = number;
                }
                cells
            }
            Code::Short => self.cells(area, Self::short)?,
            Code::Base36 => self.cells(area, |this| {
                Ok(vec![if this.eat('-') { this.digits(2, 36) } else { this.digits(1, 36) }?.into()])
            })?,
            Code::Ternary => self.cells(area, |this| {
                let three = this.digits(1, 27)?;
                Ok([9, 3, 1].map(|weight| (three / weight % 3).into()).into())
            })?,
            Code::Borders => {
                self.regions = self.borders()?;
                self.regions.iter().map(|&region| region.into()).collect()
            }
        };
        Ok(vec![cells.chunks(self.size.columns).collect()])
    }

    /// So many cells, of which `next` reads one or more at a time.
    fn cells<T>(
        &mut self,
        count: usize,
        next: impl Fn(&mut Self) -> Result<Vec<T>, InputError>,
    ) -> Result<Vec<T>, InputError> {
        let mut cells = Vec::new();
        while cells.len() < count {
            cells.extend(next(self)?);
        }
        cells.truncate(count);
        Ok(cells)
    }

    fn hex(&mut self) -> Result<Vec<Json>, InputError> {
        Ok(match () {
            () if self.eat('.') => vec![UNTOLD.into()],
            () if self.eat('-') => vec![self.digits(2, 16)?.into()],
            () if self.eat('+') => vec![self.digits(3, 16)?.into()],
            () => match self.digits(1, 36)? {
                number @ ..16 => vec![number.into()],
                run => vec![Json::Null; run - 15],
            },
        })
    }

    fn short(&mut self) -> Result<Vec<Json>, InputError> {
        if self.eat('.') {
            return Ok(vec![UNTOLD.into()]);
        }
        Ok(match self.digits(1, 36)? {
            both @ ..15 => std::iter::once((both % 5).into()).chain(vec![Json::Null; both / 5]).collect(),
            run => vec![Json::Null; run - 15],
        })
    }

    fn borders(&mut self) -> Result<Vec<usize>, InputError> {
        let (Size { rows, columns }, start) = (self.size, self.rest);
        let cells = 0..rows * columns;
        let beside = cells.clone().filter(|cell| (cell + 1) % columns != 0).map(|cell| (cell, cell + 1)).collect_vec();
        let above = (0..(rows - 1) * columns).map(|cell| (cell, cell + columns)).collect_vec();
        let (mut joined, mut walls) = (UnionFind::new(cells.len()), Vec::new());
        for sides in [beside, above] {
            let five =
                |this: &mut Self| this.digits(1, 32).map(|bits| (0..5).rev().map(|bit| bits >> bit & 1 == 1).collect());
            for (&(a, b), is_wall) in sides.iter().zip(self.cells(sides.len(), five)?) {
                if is_wall {
                    walls.push((a, b));
                } else {
                    joined.union(a, b);
                }
            }
        }
        if walls.iter().any(|&(a, b)| joined.equiv(a, b)) {
            return Err(self.source.error_on(start, "a border here has the same region on both sides"));
        }
        let roots = joined.into_labeling();
        let mut numbers = vec![0; roots.len()];
        for (number, &root) in roots.iter().unique().enumerate() {
            numbers[root] = number + 1;
        }
        Ok(roots.iter().map(|&root| numbers[root]).collect())
    }

    /// The sums down and across. A cell to fill is 0 in both.
    fn sums(&mut self) -> Result<Vec<Json>, InputError> {
        let Size { rows, columns } = self.size;
        let (open, unused) = ([0, 0].map(Json::from), [Json::Null, Json::Null]);
        let inner = self.cells(rows * columns, |this| match this.rest.chars().next() {
            Some('k'..='z') => Ok(vec![open.clone(); this.digits(1, 36)? - 19]),
            _ if this.eat('.') => Ok(vec![unused.clone()]),
            _ => Ok(vec![[this.sum()?, this.sum()?]]),
        })?;
        let mut grid = vec![vec![unused.clone(); columns + 1]];
        grid.extend(inner.chunks(columns).map(|row| [std::slice::from_ref(&unused), row].concat()));
        for column in (0..columns).filter(|&column| inner[column] == open) {
            grid[0][column + 1][0] = self.sum()?;
        }
        for row in (0..rows).filter(|&row| inner[row * columns] == open) {
            grid[row + 1][0][1] = self.sum()?;
        }
        let half =
            |half: usize| grid.iter().map(|row| row.iter().map(|cell| cell[half].clone()).collect::<Json>()).collect();
        Ok(vec![half(0), half(1)])
    }

    /// Capital letters go on from 20.
    fn sum(&mut self) -> Result<Json, InputError> {
        let offset = if self.rest.starts_with(|c: char| c.is_ascii_uppercase()) { 10 } else { 0 };
        let sum = if self.eat('-') { 0 } else { self.digits(1, 36)? + offset };
        Ok((sum > 0).then_some(sum).into())
    }

    fn margins(&mut self) -> Result<Vec<Json>, InputError> {
        let Size { rows, columns } = self.size;
        let (tall, wide) = (rows.div_ceil(2), columns.div_ceil(2));
        let places = self.cells(columns * tall + rows * wide, Self::hex)?;
        let (above, beside) = places.split_at(columns * tall);
        let line = |places: &[Json]| places.iter().rev().filter(|place| !place.is_null()).cloned().collect::<Json>();
        Ok(vec![above.chunks(tall).map(line).collect(), beside.chunks(wide).map(line).collect()])
    }

    fn side(&mut self) -> Result<usize, InputError> {
        let start = self.rest;
        let side = Some(self.number()?).filter(|side| (1..=MAX_SIDE).contains(side));
        side.ok_or_else(|| self.source.error_on(start, format!("a side has from 1 to {MAX_SIDE} cells")))
    }

    fn number(&mut self) -> Result<usize, InputError> {
        let number = self.digits(self.rest.find('/').unwrap_or(self.rest.len()).max(1), 10)?;
        self.eat('/');
        Ok(number)
    }

    fn digits(&mut self, count: usize, radix: u32) -> Result<usize, InputError> {
        if self.rest.len() < count {
            return Err(self.source.error_on(self.rest, "the address ends before the puzzle does"));
        }
        let (digits, rest) = self.rest.split_at(self.rest.ceil_char_boundary(count));
        let number = usize::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'));
        self.rest = rest;
        number.ok_or_else(|| self.source.error_on(digits, format!("`{digits}` cannot stand here in an address")))
    }

    fn eat(&mut self, sign: char) -> bool {
        self.rest.strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }
}
