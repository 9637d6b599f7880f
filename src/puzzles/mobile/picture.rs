//! A mobile as SVG. Each bar is to scale, with a tick at each unit, and one that does not balance is tilted.

use svg::Document;
use svg::node::element::{Group, Polyline, Rectangle};
use unicode_width::UnicodeWidthStr;

use super::check::{self, Forces};
use super::layout::{Cell, MOST_WEIGHTS, Metrics, Placed, lay_out};
use super::tree::{Bar, Part, Tree, Weight};
use crate::model::Value;
use crate::puzzle::Preview;
use crate::puzzle::drawing::{ALARM, FAINT, INK, PAPER, Point, at_most, label, line, sheet, short};

/// The pixels for a distance of 1, unless that would make the longest arm more than [`LONGEST_ARM`].
const UNIT: i64 = 36;
const LONGEST_ARM: i64 = 400;
const WIDEST: i64 = 100_000_000;
const MARGIN: f64 = 20.0;
const ROW: f64 = 52.0;
/// How far the end of a tilted bar sinks at most, which keeps the bar within its row.
const SINK: f64 = 21.0;
const STEEPEST: f64 = 0.3;
const BOX_HEIGHT: f64 = 24.0;
const UNKNOWN_FILL: &str = "#ffe2a0";

pub fn fits(mobile: &Tree) -> Result<(), String> {
    at_most(MOST_WEIGHTS, mobile.weights.len(), "weights")
}

/// `None` if the mobile is too large to lay out.
pub fn draw(mobile: &Tree, answer: &[Value]) -> Option<Document> {
    sheet_of(mobile, answer, &|_| true)
}

/// The mobile with some of its weights. A bar stays level until all beneath it are known.
pub fn preview(mobile: &Tree, work: &serde_json::Value) -> Option<Preview> {
    let value = |position: usize| work["weights"][&mobile.names[position]].as_i64();
    let is_filled = |position| value(position).is_some();
    let answer: Vec<_> =
        (0..mobile.names.len()).map(|position| value(position).unwrap_or(Value::MIN + position as Value)).collect();
    let faults = check::faults_among(mobile, &answer, is_filled).into_iter().map(|fault| fault.0).collect();
    Some(Preview { picture: sheet_of(mobile, &answer, &is_filled)?, faults })
}

fn sheet_of(mobile: &Tree, answer: &[Value], is_filled: &dyn Fn(usize) -> bool) -> Option<Document> {
    let is_known = |weight: &Weight| weight.unknown().is_none_or(is_filled);
    let text = |weight: Weight| if is_known(&weight) { weight.value(answer).to_string() } else { "?".into() };
    let longest = mobile.bars.iter().flat_map(|bar| &bar.arms).map(|arm| arm.at.abs()).fold(1, Value::max);
    let width = |weight| box_width(&text(weight)).max(8 * name(mobile, weight).width() as i64);
    let unit = (LONGEST_ARM / longest).clamp(1, UNIT);
    let layout = lay_out(mobile, &Metrics { unit, gap: 6, drop: 1, widest: WIDEST, width: &width })?;
    let (forces, wrong) = (check::forces(mobile, answer), wrong_unknowns(mobile, answer));
    let top = point(layout.bars[mobile.top()].pivot);
    let mut page =
        sheet(layout.columns as f64 + 2.0 * MARGIN, (layout.rows - 1) as f64 * ROW + 2.0 * MARGIN, "A mobile")
            .add(line((top.0, 0.0), top, INK, 1.0));
    for (index, (bar, placed)) in mobile.bars.iter().zip(&layout.bars).enumerate() {
        let forces = if mobile.beneath(index).iter().all(is_known) { forces[index] } else { Forces::default() };
        page = page.add(draw_bar(bar, placed, &forces));
        for (arm, &end) in bar.arms.iter().zip(&placed.ends) {
            if let Part::Weight(weight) = arm.holds {
                let is_wrong = weight.unknown().is_some_and(|position| wrong[position] && is_filled(position));
                page = page.add(draw_weight(mobile, &text(weight), weight, point(end), is_wrong));
            }
        }
    }
    Some(page)
}

fn point((column, row): Cell) -> Point {
    (MARGIN + column as f64, MARGIN + (row as f64 - 0.5) * ROW)
}

fn name(mobile: &Tree, weight: Weight) -> &str {
    weight.unknown().map_or("", |position| &mobile.names[position])
}

fn box_width(text: &str) -> i64 {
    10 + 9 * text.len().max(2) as i64
}

/// Whether each unknown is not among the allowed weights, or repeats one.
fn wrong_unknowns(mobile: &Tree, answer: &[Value]) -> Vec<bool> {
    let mut wrong: Vec<_> = answer.iter().map(|&value| !mobile.allowed.contains(value)).collect();
    for (_, first, later) in check::repeats(mobile, answer) {
        first.into_iter().chain([later]).for_each(|position| wrong[position] = true);
    }
    wrong
}

/// A bar with its ticks and the strings that hang from it.
fn draw_bar(bar: &Bar, placed: &Placed, forces: &Forces) -> Group {
    let (pivot, unit) = (point(placed.pivot), placed.unit as f64);
    let (left, right) = (bar.arms[0].at.min(0), bar.arms[bar.arms.len() - 1].at.max(0));
    let steepness = (SINK / (unit * right.max(-left) as f64)).min(STEEPEST);
    let slope = steepness * (forces.right - forces.left).signum() as f64;
    let along = |at: Value| (pivot.0 + at as f64 * unit, pivot.1 + at as f64 * unit * slope);
    let (class, color) = if forces.left == forces.right { ("bar", INK) } else { ("bar tilted", ALARM) };
    let mut group = Group::new().set("class", class);
    for (arm, &end) in bar.arms.iter().zip(&placed.ends) {
        let (hook, end) = (along(arm.at), point(end));
        let corners = [hook, (end.0, pivot.1 + SINK + 4.0), end].map(|(x, y)| format!("{},{}", short(x), short(y)));
        group = group.add(Polyline::new().set("points", corners.join(" ")).set("fill", "none").set("stroke", INK));
    }
    for at in (left..=right).take_while(|_| unit >= 4.0 && right - left <= 200) {
        let (x, y) = along(at);
        group = group.add(line((x, y - 5.0), (x, y), FAINT, 1.5));
    }
    group.add(line(along(left), along(right), color, 3.5)).add(line(pivot, pivot, color, 9.0))
}

/// A box with the value in it and the name below. A given weight's box is plain.
fn draw_weight(mobile: &Tree, text: &str, weight: Weight, (x, y): Point, is_wrong: bool) -> Group {
    let width = box_width(text) as f64;
    let frame = Rectangle::new()
        .set("x", x - width / 2.0)
        .set("y", y - BOX_HEIGHT + 4.0)
        .set("width", width)
        .set("height", BOX_HEIGHT)
        .set("rx", 6)
        .set("fill", if weight.unknown().is_some() { UNKNOWN_FILL } else { PAPER })
        .set("stroke", if is_wrong { ALARM } else { INK })
        .set("stroke-width", if is_wrong { 3.0 } else { 1.2 });
    let value = label((x, y + 4.0 - BOX_HEIGHT / 2.0), 14.0, text);
    let named = |group: Group, position| {
        group.set("data-position", position).set("data-name", serde_json::json!(name(mobile, weight)).to_string())
    };
    weight.unknown().into_iter().fold(Group::new(), named).set("class", "weight").add(frame).add(value).add(label(
        (x, y + 14.0),
        11.0,
        name(mobile, weight),
    ))
}
