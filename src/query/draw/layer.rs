//! The layers of a `draw` clause, and how their values make a picture.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value as Json;

use super::picture::{Fill, Mark, Picture, Place, Points, Role, Ruling, Segment, Side};

/// The most cells in a picture.
const MAX_CELLS: usize = 1_000_000;
/// The most lines that are drawn side by side.
const MAX_STRANDS: u64 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Text,
    Corner,
    Split,
    Fill,
    Mark(Mark),
    Borders,
    Cages,
    Boxes,
    Lines(Points),
    Path,
    Margin(Side),
    Bare,
}

impl Kind {
    pub const ALL: [(&str, Self); 20] = [
        ("text", Self::Text),
        ("corner", Self::Corner),
        ("split", Self::Split),
        ("fill", Self::Fill),
        ("circle", Self::Mark(Mark::Circle)),
        ("disc", Self::Mark(Mark::Disc)),
        ("star", Self::Mark(Mark::Star)),
        ("lamp", Self::Mark(Mark::Lamp)),
        ("cross", Self::Mark(Mark::Cross)),
        ("borders", Self::Borders),
        ("cages", Self::Cages),
        ("boxes", Self::Boxes),
        ("lines", Self::Lines(Points::Centres)),
        ("edges", Self::Lines(Points::Corners)),
        ("path", Self::Path),
        ("above", Self::Margin(Side::Above)),
        ("below", Self::Margin(Side::Below)),
        ("left", Self::Margin(Side::Left)),
        ("right", Self::Margin(Side::Right)),
        ("bare", Self::Bare),
    ];

    /// How many arguments it needs.
    pub fn arity(self) -> usize {
        match self {
            Self::Bare => 0,
            Self::Split | Self::Boxes | Self::Lines(_) => 2,
            _ => 1,
        }
    }

    /// Whether further arguments may list the only values to draw.
    pub fn has_filter(self) -> bool {
        !matches!(self, Self::Boxes | Self::Lines(_) | Self::Bare | Self::Borders)
    }
}

/// One layer with its arguments worked out. `null` stands for whatever is not known.
#[derive(Debug)]
pub struct Layer {
    pub kind: Kind,
    pub role: Role,
    pub arguments: Vec<Json>,
}

/// The number of a layer, and what is wrong with it.
pub type Misfit = (usize, String);

impl Layer {
    /// The rows of an argument. A list of single values is one row.
    fn rows(&self, argument: usize) -> Vec<&[Json]> {
        match self.arguments[argument].as_array() {
            Some(rows) if rows.iter().all(Json::is_array) => {
                rows.iter().filter_map(|row| Some(&row.as_array()?[..])).collect()
            }
            row => row.into_iter().map(Vec::as_slice).collect(),
        }
    }

    /// Whether a value is to be drawn. Without a list of values, all are but blanks and `false`.
    fn filter(&self) -> impl Fn(&Json) -> bool {
        let listed = self.arguments[self.kind.arity()..].iter();
        let listed: FxHashSet<_> =
            listed.flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)).collect();
        let (is_listed, shows_zero) =
            (self.arguments.len() > self.kind.arity(), !matches!(self.kind, Kind::Fill | Kind::Mark(_) | Kind::Path));
        move |value| match value {
            _ if is_listed => listed.contains(value),
            Json::Bool(truth) => *truth,
            Json::String(text) => !matches!(&**text, "" | "."),
            Json::Number(_) => shows_zero || *value != 0,
            _ => false,
        }
    }

    /// The cells of an argument that are to be drawn.
    fn cells(&self, argument: usize) -> Vec<(Place, &Json)> {
        let (is_drawn, rows) = (self.filter(), self.rows(argument).into_iter().enumerate());
        let cells =
            rows.flat_map(|(row, cells)| cells.iter().enumerate().map(move |(column, cell)| ((row, column), cell)));
        cells.filter(|(_, cell)| is_drawn(cell)).collect()
    }

    /// How many rows and columns of cells it needs, where it tells.
    fn size(&self) -> Result<[Option<usize>; 2], String> {
        let needed = &self.arguments[..self.kind.arity()];
        let extent = |argument: usize| {
            let rows = self.rows(argument);
            match rows.iter().flat_map(|row| row.iter()).any(Json::is_array) {
                true => Err("a cell of this table is a list, and only a single value can be drawn".to_string()),
                false => Ok([rows.len(), rows.iter().map(|row| row.len()).max().unwrap_or(0)]),
            }
        };
        Ok(match self.kind {
            _ if needed.iter().any(Json::is_null) => [None, None],
            Kind::Bare => [None, None],
            Kind::Boxes if needed.iter().all(|side| side.as_u64().is_some_and(|side| side > 0)) => [None, None],
            Kind::Boxes => return Err("the sides of a box are numbers above 0".into()),
            _ if !needed.iter().all(Json::is_array) => {
                return Err("a single value cannot be drawn here: give a table or a list".into());
            }
            Kind::Margin(Side::Above | Side::Below) => [None, needed[0].as_array().map(Vec::len)],
            Kind::Margin(Side::Left | Side::Right) => [needed[0].as_array().map(Vec::len), None],
            Kind::Lines(points) => {
                let ([rows, across], [down, columns]) = (extent(0)?, extent(1)?);
                if rows != down + 1 || down > 0 && columns != across + 1 {
                    return Err("on h by w points, `across` is h by w - 1 and `down` is h - 1 by w".into());
                }
                [down, across].map(|gaps| Some(gaps + usize::from(points == Points::Centres)))
            }
            Kind::Split if extent(0)? != extent(1)? => return Err("the two tables differ in size".into()),
            _ => extent(0)?.map(Some),
        })
    }
}

impl Picture {
    /// Where layers write on the same cell, the first one shows. There is no picture if none has a size.
    pub fn of(layers: &[Layer]) -> Result<Option<Self>, Misfit> {
        let mut size = [None; 2];
        for (number, layer) in layers.iter().enumerate() {
            let own = layer.size().map_err(|fault| (number, fault))?;
            for ((side, own), name) in size.iter_mut().zip(own).zip(["rows", "columns"]) {
                match (*side, own) {
                    (Some(side), Some(own)) if side != own => {
                        return Err((number, format!("this layer has {own} {name}, and those before it have {side}")));
                    }
                    _ => *side = side.or(own),
                }
            }
            if size[0].unwrap_or(1).saturating_mul(size[1].unwrap_or(1)) > MAX_CELLS {
                return Err((number, format!("this picture is past the limit of {MAX_CELLS} cells")));
            }
        }
        let [Some(rows @ 1..), Some(columns @ 1..)] = size else { return Ok(None) };
        let mut picture = Self::new(rows, columns);
        // The first layer is added last, so that it covers the others.
        layers.iter().rev().for_each(|layer| picture.add(layer));
        Ok(Some(picture))
    }

    fn add(&mut self, layer: &Layer) {
        self.has_moving_borders |=
            matches!(layer.kind, Kind::Borders | Kind::Cages | Kind::Boxes) && layer.role == Role::Answer;
        match layer.kind {
            Kind::Text => {
                for (place, value) in layer.cells(0) {
                    self.cell_mut(place).text = Some((lettering(value), layer.role));
                }
            }
            Kind::Corner => {
                for (place, value) in layer.cells(0) {
                    self.cell_mut(place).corner = Some(lettering(value));
                }
            }
            Kind::Split if layer.arguments[..2].iter().any(Json::is_null) => {}
            Kind::Split => {
                for half in 0..2 {
                    for (place, value) in layer.cells(half) {
                        self.cell_mut(place).split.get_or_insert_default()[half] = lettering(value);
                    }
                }
            }
            Kind::Fill => self.add_fills(layer),
            Kind::Mark(mark) => {
                for (place, _) in layer.cells(0) {
                    self.cell_mut(place).mark = Some((mark, layer.role));
                }
            }
            Kind::Borders => self.borders.extend(self.partings(layer, |labels| labels.iter().all(Option::is_some))),
            Kind::Cages => self.cages.extend(self.partings(layer, |_| true)),
            Kind::Boxes => {
                let side =
                    |argument: usize| layer.arguments[argument].as_u64().map_or(usize::MAX, |side| side as usize);
                let is_border = |segment: &Segment| match *segment {
                    Segment::Across((row, _)) => row % side(0) == 0,
                    Segment::Down((_, column)) => column % side(1) == 0,
                };
                self.borders.extend(self.sides().filter(is_border));
            }
            Kind::Lines(points) => {
                let count = |value: &Json| value.as_u64().unwrap_or(1).min(MAX_STRANDS) as usize;
                let across = layer.cells(0).into_iter().map(|(place, value)| (Segment::Across(place), count(value)));
                let down = layer.cells(1).into_iter().map(|(place, value)| (Segment::Down(place), count(value)));
                self.lines = Some((points, across.chain(down).filter(|&(_, count)| count > 0).collect()));
                if points == Points::Corners {
                    self.ruling = Ruling::Dots;
                }
            }
            Kind::Path => {
                let steps = layer.cells(0).into_iter().sorted_by_key(|(_, step)| step.as_i64());
                self.path = steps.map(|(place, _)| place).collect();
            }
            Kind::Margin(side) => {
                let is_drawn = layer.filter();
                let clues = |line: &Json| {
                    let clues = line.as_array().map_or(std::slice::from_ref(line), Vec::as_slice);
                    clues.iter().filter(|clue| is_drawn(clue)).map(lettering).collect()
                };
                self.margins.insert(side, layer.arguments[0].as_array().into_iter().flatten().map(clues).collect());
            }
            Kind::Bare => self.ruling = Ruling::None,
        }
    }

    /// Truth values, ones and listed values are dark. Other values have a colour each.
    fn add_fills(&mut self, layer: &Layer) {
        let cells = layer.cells(0);
        let is_dark = layer.arguments.len() > 1 || cells.iter().all(|(_, value)| value.is_boolean() || **value == 1);
        let values =
            cells.iter().map(|&(_, value)| value).unique().sorted_by_key(|value| (value.as_i64(), value.as_str()));
        let tints: FxHashMap<_, _> = values.zip(0..).collect();
        for (place, value) in cells {
            let fill = if is_dark { Fill::Dark(layer.role) } else { Fill::Tint(tints[value], lettering(value)) };
            self.cell_mut(place).fill = Some(fill);
        }
    }

    /// The sides between cells whose labels differ, and of which `counts` approves. A blank has no label.
    fn partings(&self, layer: &Layer, counts: impl Fn(&[Option<&&Json>; 2]) -> bool) -> Vec<Segment> {
        let labels: FxHashMap<_, _> = layer.cells(0).into_iter().collect();
        let parts = |side: &Segment| {
            let labels = side.flanks().map(|cell| labels.get(&cell));
            labels[0] != labels[1] && counts(&labels)
        };
        self.sides().filter(parts).collect()
    }
}

fn lettering(value: &Json) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
