//! Pictures of strings as rings of beads, read clockwise from the top.

use std::f64::consts::TAU;

use rustc_hash::FxHashMap;
use svg::Document;
use svg::node::element::{Circle, Group};

use crate::puzzle::drawing::{ALARM, FAINT, INK, Point, label, sheet, short};

/// The most beads in one picture.
pub(super) const MAX_BEADS: usize = 2_000;
const BEAD_RADIUS: f64 = 16.0;
const MARGIN: f64 = 30.0;
const RINGS_IN_A_ROW: usize = 4;
const FILLS: [&str; 10] =
    ["#f2c14e", "#7fb7e6", "#f19c8b", "#93d1a3", "#c9a7e8", "#ffffff", "#f5b5d6", "#8adbd6", "#d6c29a", "#c5cad3"];

pub(super) struct Ring {
    /// The character on each bead.
    pub beads: Vec<String>,
    pub caption: String,
    /// The bead to outline.
    pub marked: Option<usize>,
}

/// Draws rings side by side, like characters in like colours. Those of a wrong answer hang on red cord.
pub(super) fn draw(title: &str, rings: &[Ring], is_right: bool) -> Document {
    let longest = rings.iter().map(|ring| ring.beads.len()).max().unwrap_or(0);
    let radius = (2.4 * BEAD_RADIUS * longest as f64 / TAU).max(3.0 * BEAD_RADIUS);
    let (width, height) = (2.0 * (radius + BEAD_RADIUS + MARGIN), 2.0 * (radius + BEAD_RADIUS) + 2.5 * MARGIN);
    let (columns, rows) = (rings.len().min(RINGS_IN_A_ROW), rings.len().div_ceil(RINGS_IN_A_ROW));
    let mut picture = sheet(width * columns as f64, height * rows as f64, title);
    let mut fills = FxHashMap::default();
    for (number, ring) in rings.iter().enumerate() {
        let (left, top) = ((number % columns) as f64 * width, (number / columns) as f64 * height);
        let (x, y) = (left + width / 2.0, top + width / 2.0);
        let cord = circle((x, y), radius, "none", if is_right { FAINT } else { ALARM }, 3.0);
        let mut group = Group::new().set("class", "ring").add(cord).add(label(
            (x, top + height - 0.8 * MARGIN),
            14.0,
            &ring.caption,
        ));
        for (place, bead) in ring.beads.iter().enumerate() {
            let (sin, cos) = (TAU * place as f64 / ring.beads.len() as f64).sin_cos();
            let centre = (x + radius * sin, y - radius * cos);
            let unused = FILLS[fills.len() % FILLS.len()];
            let (class, outline) = if ring.marked == Some(place) { ("bead marked", 4.0) } else { ("bead", 1.0) };
            let disc = circle(centre, BEAD_RADIUS, fills.entry(bead).or_insert(unused), INK, outline);
            group = group.add(Group::new().set("class", class).add(disc).add(label(centre, BEAD_RADIUS, bead)));
        }
        picture = picture.add(group);
    }
    picture
}

fn circle((x, y): Point, radius: f64, fill: &str, stroke: &str, stroke_width: f64) -> Circle {
    Circle::new()
        .set("cx", short(x))
        .set("cy", short(y))
        .set("r", short(radius))
        .set("fill", fill)
        .set("stroke", stroke)
        .set("stroke-width", stroke_width)
}
