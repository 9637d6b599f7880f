//! The colours and pieces that all pictures share.

use svg::Document;
use svg::node::element::{Line, Rectangle, Text, Title};

/// The background.
pub const PAPER: &str = "#fbf9f4";
/// Lines and lettering.
pub const INK: &str = "#22272e";
/// Lines that only guide the eye.
pub const FAINT: &str = "#b8b3a7";
/// Whatever breaks the rule.
pub const ALARM: &str = "#d1242f";

/// A point, with y growing downwards.
pub type Point = (f64, f64);

/// An empty sheet of paper whose top left corner is the origin.
pub fn sheet(width: f64, height: f64, title: &str) -> Document {
    Document::new()
        .set("viewBox", (0.0, 0.0, short(width), short(height)))
        .set("width", short(width))
        .set("height", short(height))
        .set("font-family", "sans-serif")
        .add(Title::new(printable(title)))
        .add(Rectangle::new().set("width", "100%").set("height", "100%").set("fill", PAPER))
}

/// Refuses a picture of more than the `most` things of some kind.
pub fn at_most(most: usize, count: usize, things: &str) -> Result<(), String> {
    if count <= most { Ok(()) } else { Err(format!("a picture of {count} {things} is past the limit of {most}")) }
}

/// An unpainted rectangle that tells the page where a grid's cells are.
pub fn cells((x, y): Point, cell: f64, rows: usize, cols: usize) -> Rectangle {
    let area = Rectangle::new().set("class", "cells").set("data-rows", rows).set("data-cols", cols).set("fill", "none");
    area.set("x", short(x))
        .set("y", short(y))
        .set("width", short(cell * cols as f64))
        .set("height", short(cell * rows as f64))
}

/// Text centred on a point. Any text is safe here.
pub fn label((x, y): Point, size: f64, text: &str) -> Text {
    // Not every renderer knows `dominant-baseline`, so the baseline is lowered by hand.
    Text::new(printable(text))
        .set("x", short(x))
        .set("y", short(y + 0.35 * size))
        .set("font-size", short(size))
        .set("text-anchor", "middle")
        .set("fill", INK)
}

/// A straight line with round ends.
pub fn line(from: Point, to: Point, color: &str, width: f64) -> Line {
    Line::new()
        .set("x1", short(from.0))
        .set("y1", short(from.1))
        .set("x2", short(to.0))
        .set("y2", short(to.1))
        .set("stroke", color)
        .set("stroke-width", short(width))
        .set("stroke-linecap", "round")
}

/// Rounds a coordinate to what a picture can show, which keeps files small.
pub fn short(coordinate: f64) -> f64 {
    (coordinate * 100.0).round() / 100.0
}

/// The `svg` crate escapes markup, but XML has no spelling at all for these characters.
fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), "\u{fffd}")
}

#[test]
fn a_label_stays_text() {
    let drawn = label((0.0, 0.0), 10.0, "<script>&\u{1}").to_string();
    assert!(drawn.contains("&lt;script&gt;&amp;\u{fffd}"), "{drawn}");
}
