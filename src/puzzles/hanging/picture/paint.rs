//! How the parts of the scene look.

use svg::node::element::{Circle, Group, Path, Rectangle};

use super::Nail;
use super::cord::Piece;
use super::layout::Layout;
use super::route::Pass;
use crate::puzzle::drawing::{ALARM, FAINT, INK, PAPER, Point, label, line, short};

/// The picture's width and height.
pub(super) const FRAME: (f64, f64) = (130.0, 96.0);
const CORD_WIDTH: f64 = 3.2;
/// The cord's colour runs through these from its start to its end, which tells neighbouring strands apart.
const DYES: [[f64; 3]; 4] = [[11.0, 130.0, 120.0], [36.0, 86.0, 200.0], [168.0, 48.0, 160.0], [222.0, 110.0, 16.0]];
/// Numbers of more digits do not fit between two strands.
const LAST_NUMBERED_STEP: usize = 99;

/// The colour of piece `number`, counted from 0 up to `last`.
fn dye(number: usize, last: usize) -> String {
    let along = number as f64 / last.max(1) as f64 * (DYES.len() - 1) as f64;
    let from = (along as usize).min(DYES.len() - 2);
    let mix =
        |part: usize| (DYES[from][part] + (along - from as f64) * (DYES[from + 1][part] - DYES[from][part])) as u8;
    format!("#{:02x}{:02x}{:02x}", mix(0), mix(1), mix(2))
}

fn placed_at((x, y): Point) -> Group {
    Group::new().set("transform", format!("translate({} {})", short(x), short(y)))
}

/// Each piece lies over the earlier ones, as on a wall. A cord wound so has no knot to hold it up.
pub(super) fn cord(pieces: &[Piece], shift: Point) -> Group {
    let mut cord = Group::new().set("id", "cord").set("fill", "none").set("stroke-width", CORD_WIDTH);
    for (number, piece) in pieces.iter().enumerate() {
        let path = Path::new().set("d", piece.data(shift));
        let rim = path.clone().set("stroke", PAPER).set("stroke-width", 8);
        let strand = path.set("class", "strand").set("stroke", dye(number, pieces.len() - 1));
        cord = cord.add(rim).add(strand.set("stroke-linecap", "round"));
    }
    cord
}

/// An arrow on every pass, with the number of its step if it has one.
pub(super) fn marks(passes: &[Pass], layout: &Layout, shift: Point) -> Group {
    let numbered = passes.iter().all(|pass| pass.step <= Some(LAST_NUMBERED_STEP));
    passes.iter().enumerate().fold(Group::new(), |marks, (number, pass)| {
        let [left, right] = layout.bands[pass.column].edges;
        let mark = placed_at(((left + right) / 2.0 + shift.0, layout.lanes[number] + shift.1)).set("class", "pass");
        let mark = pass.step.into_iter().fold(mark, |mark, step| mark.set("data-step", step));
        let arrow = |outline: &str| {
            let arrow = Path::new().set("d", outline).set("fill", dye(number + 1, passes.len()));
            if pass.rightwards { arrow } else { arrow.set("transform", "scale(-1 1)") }
        };
        marks.add(match pass.step.filter(|_| numbered) {
            Some(step) => {
                let text = label((0.0, 0.0), 10.0, &step.to_string()).set("fill", "white").set("font-weight", "bold");
                mark.add(arrow("M-8-6.3H5L14 0 5 6.3H-8Z")).add(text)
            }
            None => mark.add(arrow("M-6-5.5 7 0-6 5.5-3 0Z")),
        })
    })
}

/// A nail's head with its name, or the hole that it left.
pub(super) fn nail(nail: &Nail, at: Point) -> Group {
    let head = Circle::new().set("class", "nail").set("cx", short(at.0)).set("cy", short(at.1)).set("r", 14);
    let name = label(at, (34.0 / nail.name.chars().count() as f64).min(16.0), &nail.name).set("font-weight", "bold");
    if nail.pulled {
        let hole = head.set("fill", "none").set("stroke", ALARM).set("stroke-dasharray", "3 3");
        Group::new().add(hole).add(name.set("fill", ALARM))
    } else {
        Group::new().add(head.set("fill", INK)).add(name.set("fill", "white"))
    }
}

/// A landscape in a frame, hanging from the middle of its top edge.
pub(super) fn frame(top: Point) -> Group {
    let panel = |inset: f64, color: &str| {
        let panel = Rectangle::new().set("x", inset - FRAME.0 / 2.0).set("y", inset).set("fill", color);
        panel.set("width", FRAME.0 - 2.0 * inset).set("height", FRAME.1 - 2.0 * inset)
    };
    placed_at(top)
        .add(panel(0.0, "#7a5230").set("rx", 3))
        .add(panel(9.0, "#d6e9f5"))
        .add(Circle::new().set("cx", 30).set("cy", 30).set("r", 10).set("fill", "#f2c14e"))
        .add(Path::new().set("d", "M-56 87V70L-26 38 2 70 20 56 56 78V87Z").set("fill", "#5f8f62"))
}

/// The picture on one corner on the floor, with its cord slack.
pub(super) fn fallen((x, floor): Point) -> Group {
    let hook = 0.3 * FRAME.0;
    let slack = Piece::at((-hook, 0.0)).curve([(-hook, -40.0), (-5.0, -12.0), (15.0, -24.0)]).curve([
        (45.0, -42.0),
        (hook, -20.0),
        (hook, 0.0),
    ]);
    let cord = Path::new().set("d", slack.data((0.0, 0.0))).set("fill", "none").set("stroke", dye(0, 1));
    let tilt = format!("rotate(12 {} {})", FRAME.0 / 2.0, FRAME.1);
    let picture = Group::new().set("transform", tilt).add(cord.set("stroke-width", CORD_WIDTH)).add(frame((0.0, 0.0)));
    placed_at((x, floor - FRAME.1)).set("id", "fallen").add(picture)
}

/// The floor at the foot of the wall.
pub(super) fn floor(y: f64, width: f64, height: f64) -> Group {
    let boards = Rectangle::new().set("y", short(y)).set("width", short(width)).set("height", short(height - y));
    Group::new().set("class", "floor").add(boards.set("fill", "#ece5d6")).add(line((0.0, y), (width, y), FAINT, 2.0))
}
