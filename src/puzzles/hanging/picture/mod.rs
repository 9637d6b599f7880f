//! The drawing of a word: a wall, its nails, and a picture on its cord.
//!
//! The cord spells `A` each time it passes over nail A from left to right, however high above it, and `a` on the
//! way back. Of two nails exactly above one another, the lower counts as a hair further left.

mod columns;
mod cord;
mod layout;
mod paint;
mod route;
#[cfg(test)]
mod tests;

use itertools::Itertools;
use svg::Document;

use self::layout::Layout;
use self::paint::FRAME;
use super::Wall;
use super::text::spell;
use super::word::{Letter, Word, without};
use crate::puzzle::drawing::{Point, label, sheet};

/// Nails that stand one above another.
type Column = Vec<usize>;

/// A cord with more passes than this is a grey blur in a file of tens of megabytes.
pub(super) const MOST_PASSES: usize = 50_000;
/// The caption gives a longer word only by its length.
const LONGEST_SPELLED: usize = 200;
const MARGIN: f64 = 40.0;
const LEAST_WIDTH: f64 = 460.0;
const CAPTION_LINE: f64 = 22.0;

struct Nail {
    name: String,
    /// Its place in any unit, with y growing upwards. No two nails share one.
    place: Point,
    pulled: bool,
}

/// What there is to see.
struct Scene {
    nails: Vec<Nail>,
    /// The reduced word on the nails that are not pulled. If it is empty, the picture has fallen.
    word: Word,
    /// Lines to write under the picture.
    caption: Vec<String>,
}

/// Refuses a word whose cord is too long to draw.
pub(super) fn fits(wall: &Wall, word: &[Letter]) -> Result<(), String> {
    let is_routed = Scene::new(wall, word).route().is_some();
    is_routed.then_some(()).ok_or_else(|| format!("the cord is past the limit of {MOST_PASSES} passes by a nail"))
}

/// The drawing of a word on a wall, unless the cord is too long for one.
pub(super) fn draw(wall: &Wall, word: &[Letter]) -> Option<Document> {
    Scene::new(wall, word).draw()
}

impl Scene {
    fn new(wall: &Wall, word: &[Letter]) -> Self {
        let Wall { names, positions, removed, .. } = wall;
        let pulled = removed.unwrap_or_default();
        let nail = |nail: usize| Nail {
            name: names.of(nail).to_string(),
            place: positions.as_ref().map_or((nail as f64, 0.0), |positions| positions[nail]),
            pulled: pulled.has(nail),
        };
        let spelled = |word: &[Letter]| {
            if word.len() <= LONGEST_SPELLED { spell(word, names) } else { format!("{} letters", word.len()) }
        };
        let left = without(word, pulled);
        let mut caption = vec![spelled(word)];
        if removed.is_some() {
            let fate = if left.is_empty() { "falls".into() } else { format!("hangs by {}", spelled(&left)) };
            caption.push(format!("with {} pulled, the picture {fate}", names.in_words(pulled)));
        }
        Self { nails: (0..names.len()).map(nail).collect(), word: left, caption }
    }

    /// The nails' places with y growing downwards, their columns, and the cord's passes unless there are too many.
    fn route(&self) -> Option<(Vec<Point>, Vec<Column>, Vec<route::Pass>)> {
        let places = self.nails.iter().map(|nail| (nail.place.0, -nail.place.1)).collect_vec();
        let columns = columns::group((0..places.len()).filter(|&nail| !self.nails[nail].pulled), &places);
        let passes = route::passes(&self.word, &columns, &places, MOST_PASSES)?;
        Some((places, columns, passes))
    }

    fn draw(&self) -> Option<Document> {
        let (places, columns, passes) = self.route()?;
        let layout = Layout::new(&passes, &columns, &places);

        let bends = layout.bands.iter().flat_map(|band| [band.edges[0] - band.bends[0], band.edges[1] + band.bends[1]]);
        let (left, right) = extent(layout.nails.iter().map(|nail| nail.0).chain(bends));
        let (top, bottom) = extent(layout.nails.iter().map(|nail| nail.1).chain(layout.lanes.iter().copied()));
        let (middle, floor) = ((left + right) / 2.0, bottom + MARGIN);
        let frame = (middle, floor + 50.0 + (right - left) / 8.0);
        let hooks = [-0.3, 0.3].map(|side| (middle + side * FRAME.0, frame.1));

        let width = (right - left + 2.0 * MARGIN).max(LEAST_WIDTH);
        let shift = (width / 2.0 - middle, MARGIN - top);
        let moved = |point: Point| (point.0 + shift.0, point.1 + shift.1);
        let skirting = moved(frame).1 + FRAME.1 + MARGIN;
        let height = skirting + MARGIN / 2.0 + CAPTION_LINE * (self.caption.len() as f64 + 0.5);

        let mut drawing = sheet(width, height, "A picture and its cord").add(paint::floor(skirting, width, height));
        drawing = if passes.is_empty() {
            drawing.add(paint::fallen((width / 2.0, skirting)))
        } else {
            let cord = paint::cord(&cord::pieces(&passes, &layout, floor, hooks), shift);
            drawing.add(cord).add(paint::marks(&passes, &layout, shift)).add(paint::frame(moved(frame)))
        };
        for (nail, &at) in self.nails.iter().zip(&layout.nails) {
            drawing = drawing.add(paint::nail(nail, moved(at)));
        }
        for (number, line) in (1..).zip(&self.caption) {
            let size = (1.6 * (width - MARGIN) / line.chars().count() as f64).min(14.0);
            drawing = drawing.add(label((width / 2.0, skirting + CAPTION_LINE * f64::from(number) + 4.0), size, line));
        }
        Some(drawing)
    }
}

fn extent(coordinates: impl Iterator<Item = f64>) -> (f64, f64) {
    coordinates.minmax().into_option().unwrap_or_default()
}
