//! A picture as SVG.
//!
//! Each cell, and each place for a line, also has an unpainted shape with its `data-row` and `data-column`, from 1.
//! So a page can tell what was clicked without knowing the puzzle.

use std::f64::consts::PI;

use itertools::Itertools;
use svg::Document;
use svg::node::element::{Circle, Group, Path, Rectangle, Text};
use unicode_width::UnicodeWidthStr;

use super::picture::{Fill, Mark, Picture, Place, Points, Role, Ruling, Segment, Side};
use crate::puzzle::drawing::{FAINT, INK, Point, label, sheet, short};

/// The side of a cell. Other lengths are parts of it.
const CELL: f64 = 40.0;
const MARGIN: f64 = 0.5 * CELL;
/// From one clue outside the grid to the next of its row or column.
const CLUE_PITCH: f64 = 0.68 * CELL;
const THICK: f64 = 0.075 * CELL;
const THIN: f64 = 0.025 * CELL;
/// From the side of a cell to the outline of its cage.
const CAGE_INSET: f64 = 0.09 * CELL;

const WHITE: &str = "#ffffff";
/// What the solver writes.
const PEN: &str = "#1a5fc8";
/// Lighter than a wall, so that a printed clue and the borders still show.
const SHADE: &str = "#4d5b70";
const GLOW: &str = "#ffd54a";
const TINTS: [&str; 12] = [
    "#f6c9a8", "#b5d8f0", "#c5e3b1", "#f3bccb", "#fbe7a1", "#d2c4ec", "#aee0d8", "#e3cfb4", "#f0a9a0", "#c3cdf5",
    "#dfe89c", "#d5d8dc",
];

impl Picture {
    pub fn to_svg(&self, title: &str) -> Document {
        let room = |side| MARGIN + self.depth(side) as f64 * CLUE_PITCH;
        let (width, height) = corner((self.rows, self.columns));
        let (left, top) = (room(Side::Left), room(Side::Above));
        let grid = Group::new()
            .set("transform", format!("translate({} {})", short(left), short(top)))
            .add(self.fills())
            .add(self.rules())
            .add(self.strokes())
            .add(self.places().fold(Group::new(), |group, place| self.add_contents(group, place)))
            .add(self.clues_outside())
            .add(self.targets());
        sheet(left + width + room(Side::Right), top + height + room(Side::Below), title).add(grid)
    }

    fn background(&self, place: Place) -> Option<&'static str> {
        match self.cell(place).fill {
            Some(Fill::Dark(Role::Clue)) => Some(INK),
            Some(Fill::Dark(Role::Answer)) => Some(SHADE),
            Some(Fill::Tint(number, _)) => Some(TINTS[number % TINTS.len()]),
            None => (self.ruling == Ruling::Squares).then_some(WHITE),
        }
    }

    /// One path for each colour, so that no seam shows between neighbours.
    fn fills(&self) -> Group {
        let filled = self.places().filter_map(|place| Some((self.background(place)?, corner(place))));
        filled.into_group_map().into_iter().sorted_by_key(|&(colour, _)| colour).fold(
            Group::new(),
            |group, (colour, at)| {
                let squares = at.iter().map(|(x, y)| format!("M{x} {y}h{CELL}v{CELL}h-{CELL}z")).join("");
                group.add(Path::new().set("d", squares).set("fill", colour))
            },
        )
    }

    fn rules(&self) -> Group {
        let between_corners = |segment: &Segment| segment.ends().map(corner);
        let (width, height) = corner((self.rows, self.columns));
        let mut group = Group::new();
        if self.ruling == Ruling::Squares {
            let across = (1..self.rows).map(|row| [(row, 0), (row, self.columns)]);
            let down = (1..self.columns).map(|column| [(0, column), (self.rows, column)]);
            let frame = Rectangle::new().set("width", width).set("height", height).set("fill", "none");
            group = group
                .add(stroke(across.chain(down).map(|ends| ends.map(corner)), FAINT, THIN))
                .add(frame.set("stroke", INK).set("stroke-width", THICK));
        }
        let borders = stroke(self.borders.iter().map(between_corners), INK, THICK).set("stroke-linecap", "square");
        let cages = stroke(self.cages.iter().flat_map(|&side| self.cage_outlines(side)), INK, THIN);
        group.add(borders).add(cages.set("stroke-dasharray", "3 3").set("stroke-linecap", "butt"))
    }

    /// The outline on either side of a cage's side, cut short or drawn on so that it meets the next piece.
    fn cage_outlines(&self, side: Segment) -> impl Iterator<Item = [Point; 2]> {
        let is_across = matches!(side, Segment::Across(_));
        let flanks = side.flanks().into_iter().zip([-CAGE_INSET, CAGE_INSET]);
        flanks.filter(|&(cell, _)| self.contains(cell)).map(move |((row, column), offset)| {
            [0, 1].map(|end| {
                let point = side.ends()[end];
                let (turn, onward) = if is_across {
                    (Segment::Down((row, point.1)), Segment::Across((point.0, (point.1 + end).wrapping_sub(1))))
                } else {
                    (Segment::Across((point.0, column)), Segment::Down(((point.0 + end).wrapping_sub(1), point.1)))
                };
                let inward = match (self.cages.contains(&turn), self.cages.contains(&onward)) {
                    (true, _) => CAGE_INSET,
                    (false, true) => 0.0,
                    (false, false) => -CAGE_INSET,
                };
                let (along, (x, y)) = (if end == 0 { inward } else { -inward }, corner(point));
                if is_across { (x + along, y + offset) } else { (x + offset, y + along) }
            })
        })
    }

    /// The lines and the path, with the dots that they join.
    fn strokes(&self) -> Group {
        let mut group = Group::new();
        if let Some((points, lines)) = &self.lines {
            let width = if lines.values().any(|&count| count > 1) { THICK } else { 1.5 * THICK };
            let strands = lines.iter().flat_map(|(&segment, &count)| {
                (0..count).map(move |strand| {
                    let offset = (strand as f64 - (count - 1) as f64 / 2.0) * 2.4 * THICK;
                    segment.ends().map(|end| points.at(end)).map(|(x, y)| match segment {
                        Segment::Across(_) => (x, y + offset),
                        Segment::Down(_) => (x + offset, y),
                    })
                })
            });
            group = group.add(stroke(strands, PEN, width));
        }
        if self.path.len() > 1 {
            let steps = self.path.iter().map(|&place| centre(place)).tuple_windows().map(|(from, to)| [from, to]);
            group = group.add(stroke(steps, PEN, THICK).set("opacity", 0.4));
        }
        if self.ruling == Ruling::Dots {
            let corners = (0..=self.rows).cartesian_product(0..=self.columns);
            group = group.add(stroke(corners.map(|place| [corner(place); 2]), INK, 1.7 * THICK));
        }
        group
    }

    fn add_contents(&self, mut group: Group, place: Place) -> Group {
        let (cell, (x, y)) = (self.cell(place), centre(place));
        let is_dark = matches!(cell.fill, Some(Fill::Dark(_))) || matches!(cell.mark, Some((Mark::Disc, _)));
        let colour = |role| match role {
            _ if is_dark => WHITE,
            Role::Clue => INK,
            Role::Answer => PEN,
        };
        if let Some((mark, role)) = cell.mark {
            // A circle with a number in it is an island, and nearly fills its cell.
            let radius = CELL * if cell.text.is_some() { 0.43 } else { 0.33 };
            group = mark.add_to(group, (x, y), radius, if role == Role::Clue { INK } else { PEN });
        }
        if let Some([below, above]) = &cell.split {
            let diagonal = [corner(place), corner((place.0 + 1, place.1 + 1))];
            group = group.add(stroke([diagonal], FAINT, THIN));
            for (text, way) in [(below, -1.0), (above, 1.0)].into_iter().filter(|(text, _)| !text.is_empty()) {
                let at = (x + way * 0.21 * CELL, y - way * 0.23 * CELL);
                group = group.add(fitted(at, 0.34, 0.46, text).set("fill", colour(Role::Clue)));
            }
        }
        if let Some(text) = &cell.corner {
            let (size, (left, top)) = (0.25 * CELL, corner(place));
            let patch = Rectangle::new().set("x", left + THICK).set("y", top + THICK).set("height", size);
            if let Some(background) = self.background(place) {
                group = group.add(patch.set("width", short(0.64 * size * text.width() as f64)).set("fill", background));
            }
            let text = label((left + THICK, top + THICK + size / 2.0), size, text).set("text-anchor", "start");
            group = group.add(text.set("fill", colour(Role::Clue)));
        }
        if let Some((text, role)) = &cell.text {
            let text = fitted((x, y), if cell.mark.is_some() { 0.52 } else { 0.58 }, 0.8, text);
            let weight = if *role == Role::Clue { "bold" } else { "normal" };
            group = group.add(text.set("fill", colour(*role)).set("font-weight", weight));
        }
        group
    }

    fn clues_outside(&self) -> Group {
        let (width, height) = corner((self.rows, self.columns));
        let mut group = Group::new();
        for (side, lines) in &self.margins {
            for (line, clues) in lines.iter().enumerate() {
                let middle = (line as f64 + 0.5) * CELL;
                for (place, clue) in clues.iter().enumerate() {
                    let after = (place as f64 + 0.6) * CLUE_PITCH;
                    let before = (place as f64 + 0.4 - clues.len() as f64) * CLUE_PITCH;
                    let at = match side {
                        Side::Above => (middle, before),
                        Side::Below => (middle, height + after),
                        Side::Left => (before, middle),
                        Side::Right => (width + after, middle),
                    };
                    group = group.add(fitted(at, 0.48, 0.6, clue));
                }
            }
        }
        group
    }

    /// The shapes that take clicks. That of a line is the diamond that has the line for a diagonal.
    fn targets(&self) -> Group {
        let target = |kind: &str, (row, column): Place, outline: String| {
            Path::new().set("data-kind", kind).set("data-row", row + 1).set("data-column", column + 1).set("d", outline)
        };
        let cells = self.places().map(|place| {
            let (x, y) = corner(place);
            target("cell", place, format!("M{x} {y}h{CELL}v{CELL}h-{CELL}z"))
        });
        let lines = self.lines.iter().flat_map(|&(points, _)| {
            let extra = usize::from(points == Points::Corners);
            Segment::all(self.rows + extra, self.columns + extra).map(move |segment| {
                let ([start, _], [from, to]) = (segment.ends(), segment.ends().map(|end| points.at(end)));
                let (x, y, half) = (from.0.midpoint(to.0), from.1.midpoint(to.1), CELL / 2.0);
                let kind = if matches!(segment, Segment::Across(_)) { "across" } else { "down" };
                target(kind, start, format!("M{} {y}l{half} -{half} {half} {half} -{half} {half}z", x - half))
            })
        });
        let (width, height) = corner((self.rows, self.columns));
        let whole = Rectangle::new().set("class", "cells").set("width", width).set("height", height);
        let whole = whole.set("data-rows", self.rows).set("data-cols", self.columns);
        cells.chain(lines).fold(Group::new().set("fill", "none").set("pointer-events", "all").add(whole), Group::add)
    }
}

impl Points {
    fn at(self, place: Place) -> Point {
        match self {
            Self::Corners => corner(place),
            Self::Centres => centre(place),
        }
    }
}

impl Mark {
    fn add_to(self, group: Group, (x, y): Point, radius: f64, colour: &str) -> Group {
        let round = |radius: f64, fill: &str| {
            let circle = Circle::new().set("cx", x).set("cy", y).set("r", short(radius)).set("fill", fill);
            circle.set("stroke", colour).set("stroke-width", 2.0 * THIN)
        };
        // The point so many of `parts` round the circle from the top.
        let spoke = |part: u32, parts: u32, length: f64| {
            let angle = 2.0 * PI * f64::from(part) / f64::from(parts);
            (short(x + length * angle.sin()), short(y - length * angle.cos()))
        };
        match self {
            Self::Circle => group.add(round(radius, WHITE)),
            Self::Disc => group.add(round(radius, colour)),
            Self::Star => {
                let points = (0..10).map(|part| spoke(part, 10, radius * if part % 2 == 0 { 1.15 } else { 0.48 }));
                let outline = points.map(|(x, y)| format!("{x} {}", short(y + 0.1 * radius))).join(" ");
                group.add(Path::new().set("d", format!("M{outline}z")).set("fill", colour))
            }
            Self::Lamp => {
                let rays = (0..8).map(|part| [0.85, 1.1].map(|length| spoke(part, 8, length * radius)));
                group.add(round(0.58 * radius, GLOW)).add(stroke(rays, colour, 2.0 * THIN))
            }
            Self::Cross => {
                let bars = [1, 3].map(|part| [part, part + 4].map(|part| spoke(part, 8, 0.8 * radius)));
                group.add(stroke(bars, colour, THICK))
            }
        }
    }
}

fn corner((row, column): Place) -> Point {
    (column as f64 * CELL, row as f64 * CELL)
}

fn centre(place: Place) -> Point {
    let (x, y) = corner(place);
    (x + CELL / 2.0, y + CELL / 2.0)
}

/// Straight lines with round ends, as one path.
fn stroke(lines: impl IntoIterator<Item = [Point; 2]>, colour: &str, width: f64) -> Path {
    let spelled = |(x, y): Point| format!("{} {}", short(x), short(y));
    let data = lines.into_iter().map(|[from, to]| format!("M{}L{}", spelled(from), spelled(to))).join("");
    let path = Path::new().set("d", data).set("fill", "none").set("stroke", colour);
    path.set("stroke-width", short(width)).set("stroke-linecap", "round")
}

/// Text of this height, or smaller if it would be wider than `room`. Both are parts of a cell.
fn fitted(at: Point, height: f64, room: f64, text: &str) -> Text {
    /// The width of a bold digit, as a part of its height.
    const ASPECT: f64 = 0.68;
    label(at, CELL * height.min(room / (ASPECT * text.width().max(1) as f64)), text)
}
