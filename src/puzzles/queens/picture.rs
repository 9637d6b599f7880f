//! A board as SVG, with any attacks marked.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use svg::Document;
use svg::node::element::path::Data;
use svg::node::element::{Circle, Definitions, Group, Path, Pattern, Rectangle, Use};

use super::board::{Board, Cell, Diagonal, cells_of};
use super::check::{Attack, attacks, barred};
use crate::puzzle::Preview;
use crate::puzzle::drawing::{self, ALARM, FAINT, INK, Point, label, line, sheet, short};
use crate::search::Value;

/// The longest side of a board that is drawn.
pub(super) const MAX_SIZE: usize = 100_000;
/// The longest side on which cells are large enough for shading and crowns. Beyond it, queens are dots.
const MAX_DETAILED: usize = 100;
const MARGIN: f64 = 28.0;

const LIGHT: &str = "#f3ead7";
const DARK: &str = "#d9c4a0";
const BARRED: &str = "#6e6a62";
const GIVEN: &str = "#1f6feb";
/// A crown within the unit square.
const CROWN: &str = "M.26 .68L.15 .3L.36 .48L.5 .17L.64 .48L.85 .3L.74 .68ZM.26 .73H.74V.82H.26Z";

/// `None` if the board is too large, or the answer is not one queen on each of its rows.
pub(super) fn draw(board: &Board, answer: &[Value]) -> Option<Document> {
    let size = board.size;
    if size > MAX_SIZE || answer.len() != size || !answer.iter().all(|col| (1..=size as Value).contains(col)) {
        return None;
    }
    let queens = cells_of(answer).collect_vec();
    let moved = board.placed.iter().copied().filter(|&given| queens[given.row] != given).collect_vec();
    sheet_of(board, &queens, &moved)
}

/// The board with just its given queens.
pub(super) fn preview(board: &Board) -> Option<Preview> {
    let picture = (board.size <= MAX_DETAILED).then(|| sheet_of(board, &board.placed, &[]))??;
    let barred = board.placed.iter().filter(|&&queen| board.bars(queen)).map(|&queen| barred(board, queen));
    Some(Preview {
        picture,
        faults: attacks(board, &board.placed).iter().map(Attack::to_string).chain(barred).collect(),
    })
}

/// `moved` are the givens whose rows have their queens elsewhere.
fn sheet_of(board: &Board, standing: &[Cell], moved: &[Cell]) -> Option<Document> {
    let size = board.size;
    let side = (48.0 * size as f64).min(1000.0);
    let scale = side / size as f64;
    // Within this group a cell is the unit square.
    let cells = Group::new()
        .set("transform", format!("translate({MARGIN} {MARGIN}) scale({scale})"))
        .add(squares(size))
        .add(bars(board))
        .add(queens(board, standing, moved, 1.0 / scale));
    let frame = drawing::cells((MARGIN, MARGIN), scale, size, size);
    let title = format!("{size} queens{}", if board.toroidal { " on a torus" } else { "" });
    let mut picture = sheet(side + 2.0 * MARGIN, side + 2.0 * MARGIN, &title)
        .add(cells)
        .add(frame.set("stroke", if board.toroidal { FAINT } else { INK }));

    let steps = (0..).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_usize.pow(power)));
    let step = steps.take(18).find(|step| size / step <= 32)?;
    for number in (step..=size).step_by(step) {
        let (along, text) = (MARGIN + (number as f64 - 0.5) * scale, number.to_string());
        let height = if size < 1000 { 12.0 } else { 8.0 };
        picture = picture.add(label((along, MARGIN / 2.0), height, &text));
        picture = picture.add(label((MARGIN / 2.0, along), height, &text));
    }
    Some(picture)
}

fn squares(size: usize) -> Group {
    let whole = |fill| Rectangle::new().set("width", size).set("height", size).set("fill", fill);
    let plain = Group::new().add(whole(LIGHT));
    if size > MAX_DETAILED {
        return plain;
    }
    let tile = Pattern::new().set("id", "dark").set("width", 2).set("height", 2).set("patternUnits", "userSpaceOnUse");
    let tile = tile.add(Path::new().set("d", "M1 0H2V1H0V2H1Z").set("fill", DARK));
    plain.add(Definitions::new().add(tile).add(Path::new().set("id", "queen").set("d", CROWN))).add(whole("url(#dark)"))
}

fn bars(board: &Board) -> Group {
    let detailed = board.size <= MAX_DETAILED;
    let (by_cell, by_line): (Vec<&Diagonal>, Vec<_>) = board.excluded.iter().partition(|_| detailed);
    let cells = board.blocked.iter().copied().chain(by_cell.iter().flat_map(|diagonal| diagonal.cells(board.size)));
    let outline = cells.sorted().dedup().fold(Data::new(), |data, Cell { row, col }| {
        data.move_to((col, row)).horizontal_line_by(1).vertical_line_by(1).horizontal_line_by(-1).close()
    });
    let ends = by_line.iter().map(|diagonal| diagonal.cells(board.size));
    let ends = ends.filter_map(|mut cells| Some((cells.clone().next()?, cells.next_back()?))).sorted();
    let group = Group::new().add(Path::new().set("d", outline).set("fill", BARRED));
    ends.fold(group, |group, (top, bottom)| group.add(line(centre(top), centre(bottom), BARRED, 0.7)))
}

/// The queens, over the lines of their attacks. `pixel` is the width of one in cells.
fn queens(board: &Board, standing: &[Cell], moved: &[Cell], pixel: f64) -> Group {
    let mut group = Group::new();
    let mut at_fault: FxHashSet<_> = standing.iter().copied().filter(|&queen| board.bars(queen)).collect();
    for Attack { queens: [upper, lower], .. } in attacks(board, standing) {
        at_fault.extend([upper, lower]);
        for (from, to) in strokes(upper, lower, board.size) {
            group = group.add(line(from, to, ALARM, 3.0 * pixel).set("opacity", 0.6));
        }
    }
    let dot = |cell, radius: f64| Circle::new().set("cx", centre(cell).0).set("cy", centre(cell).1).set("r", radius);
    for &given in moved {
        at_fault.insert(standing[given.row]);
        let ring = dot(given, (3.0 * pixel).max(0.3)).set("fill", "none");
        group = group.add(ring.set("stroke", ALARM).set("stroke-width", 2.0 * pixel));
    }
    for &queen in standing {
        let color = match board.gives(queen) {
            _ if at_fault.contains(&queen) => ALARM,
            true => GIVEN,
            false => INK,
        };
        group = if board.size <= MAX_DETAILED {
            group.add(Use::new().set("href", "#queen").set("x", queen.col).set("y", queen.row).set("fill", color))
        } else {
            group.add(dot(queen, short(2.0 * pixel).max(0.45)).set("fill", color))
        };
    }
    group
}

/// The line of an attack: one stroke, or two if it leaves by one side of a torus and returns by the other.
fn strokes(upper: Cell, lower: Cell, size: usize) -> Vec<(Point, Point)> {
    let (from, to) = (centre(upper), centre(lower));
    if upper.row == lower.row || [0, lower.row - upper.row].contains(&upper.col.abs_diff(lower.col)) {
        return vec![(from, to)];
    }
    let (exit, entry) = if upper.col < lower.col { (0.0, size as f64) } else { (size as f64, 0.0) };
    let y = from.1 + (exit - from.0).abs();
    vec![(from, (exit, y)), ((entry, y), to)]
}

fn centre(cell: Cell) -> Point {
    (cell.col as f64 + 0.5, cell.row as f64 + 0.5)
}
