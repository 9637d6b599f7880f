//! A grid as SVG, with its single-symbol shapes outlined.

use std::fmt::Write;

use svg::Document;
use svg::node::element::{Circle, Group, Path, Rectangle};

use super::check::{self, Frame};
use super::grid::Grid;
use super::text::symbol;
use crate::puzzle::Preview;
use crate::puzzle::drawing::{ALARM, INK, PAPER, Point, cells, label, sheet, short};
use crate::search::Value;

const CELL: f64 = 32.0;
const MARGIN: f64 = 36.0;
/// The room for a caption under a narrow grid.
const LEAST_WIDTH: f64 = 320.0;
/// Past this many cells the symbols would be too small to read, and the colours speak alone.
const MOST_LETTERED: usize = 10_000;
/// More outlines than this would hide the grid.
const MOST_OUTLINED: usize = 12;
const OPEN: &str = "#ece5d6";
/// Pale enough to write on. X and O differ in lightness too, for those who see few hues.
const FILLS: [&str; 8] = ["#8fb8de", "#fbe7b2", "#a9d6a5", "#d3b5e5", "#f4b393", "#9fdcd8", "#d9d4c7", "#f3bfd6"];

pub(super) fn draw(grid: &Grid, answer: &[Value]) -> Document {
    sheet_of(grid, answer, check::count_faults(grid, answer))
}

/// The grid with just its givens.
pub(super) fn preview(grid: &Grid) -> Option<Preview> {
    (grid.cells() <= MOST_LETTERED).then(|| {
        // Each open cell gets a negative number of its own, so that it is the corner of no fault.
        let colors: Vec<_> = (1..).zip(&grid.given).map(|(cell, given)| given.map_or(-cell, Value::from)).collect();
        let faults =
            check::faults(grid, &colors).take(MOST_OUTLINED).map(|frame| check::describe(grid, &colors, frame));
        Preview {
            faults: faults.collect(),
            picture: sheet_of(grid, &colors, check::faults(grid, &colors).count() as u64),
        }
    })
}

/// A negative colour is an open cell, and `count` is the number of faults.
fn sheet_of(grid: &Grid, answer: &[Value], count: u64) -> Document {
    let caption = match count {
        0 => format!("no single-symbol {}", grid.shape.name()),
        _ if count > MOST_OUTLINED as u64 => format!("{}, {MOST_OUTLINED} of them marked", grid.shape.counted(count)),
        _ => grid.shape.counted(count),
    };
    let (width, height) = (grid.cols as f64 * CELL, grid.rows as f64 * CELL);
    let paper_width = (width + 2.0 * MARGIN).max(LEAST_WIDTH);
    let mut board = Group::new().set("transform", format!("translate({} {MARGIN})", (paper_width - width) / 2.0));
    board = board.add(cells((0.0, 0.0), CELL, grid.rows, grid.cols).set("fill", OPEN));
    for fill in fills(grid, answer) {
        board = board.add(fill);
    }
    if grid.cells() <= MOST_LETTERED {
        board = board.add(rules(grid)).add(lettering(grid, answer));
    }
    // Every so many, so that the marked ones are not all in the top rows.
    let step = (count as usize / MOST_OUTLINED).clamp(1, 1000);
    for frame in check::faults(grid, answer).step_by(step).take(MOST_OUTLINED) {
        board = board.add(outline(frame));
    }
    let title = format!("{}×{} grid with {caption}", grid.rows, grid.cols);
    let caption = label((paper_width / 2.0, height + 1.6 * MARGIN), 14.0, &caption);
    sheet(paper_width, height + 2.2 * MARGIN, &title).add(board).add(caption)
}

fn centre(row: usize, col: usize) -> Point {
    ((col as f64 + 0.5) * CELL, (row as f64 + 0.5) * CELL)
}

/// One path for each fill, of runs of equal cells.
fn fills(grid: &Grid, answer: &[Value]) -> impl Iterator<Item = Path> {
    let mut paths = FILLS.map(|_| String::new());
    for (row, colors) in answer.chunks(grid.cols).enumerate() {
        let mut col = 0;
        for run in colors.chunk_by(Value::eq) {
            if let Ok(color) = usize::try_from(run[0]) {
                _ = write!(paths[color % FILLS.len()], "M{col} {row}h{0}v1h-{0}z", run.len());
            }
            col += run.len();
        }
    }
    let drawn = paths.into_iter().zip(FILLS).filter(|(path, _)| !path.is_empty());
    drawn.map(|(path, fill)| Path::new().set("d", path).set("fill", fill).set("transform", format!("scale({CELL})")))
}

/// The lines between the cells.
fn rules(grid: &Grid) -> Path {
    let across = (0..=grid.rows).map(|row| format!("M0 {}h{}", row as f64 * CELL, grid.cols as f64 * CELL));
    let down = (0..=grid.cols).map(|col| format!("M{} 0v{}", col as f64 * CELL, grid.rows as f64 * CELL));
    Path::new().set("d", across.chain(down).collect::<String>()).set("stroke", PAPER).set("stroke-width", 1.5)
}

/// The symbols, with the given ones bold and boxed, and the numbers of the rows and columns.
fn lettering(grid: &Grid, answer: &[Value]) -> Group {
    let mut group = Group::new();
    for (cell, (&color, given)) in answer.iter().zip(&grid.given).enumerate().filter(|(_, (color, _))| **color >= 0) {
        let (x, y) = centre(cell / grid.cols, cell % grid.cols);
        let letter = label((x, y), 0.5 * CELL, &symbol(color).to_string());
        group = match given {
            Some(_) => {
                let half = 0.4 * CELL;
                let frame = rectangle((x - half, y - half), (x + half, y + half)).set("rx", 3).set("stroke", INK);
                group.add(frame).add(letter.set("font-weight", "bold"))
            }
            None => group.add(letter),
        };
    }
    let rows = (0..grid.rows).map(|row| ((-0.45 * CELL, centre(row, 0).1), row));
    let cols = (0..grid.cols).map(|col| ((centre(0, col).0, -0.4 * CELL), col));
    rows.chain(cols).fold(group, |group, (at, index)| group.add(label(at, 11.0, &(index + 1).to_string())))
}

/// Rings the four corners, and joins the rings.
fn outline(Frame { top, bottom, left, right }: Frame) -> Group {
    let radius = short(0.4 * CELL);
    let ((x1, y1), (x2, y2)) = (centre(top, left), centre(bottom, right));
    let (width, height) = (short(x2 - x1 - 2.0 * radius), short(y2 - y1 - 2.0 * radius));
    let (x, y) = (short(x1 + radius), short(y1 + radius));
    let sides = format!("M{x} {y1}h{width}M{x} {y2}h{width}M{x1} {y}v{height}M{x2} {y}v{height}");
    let group = Group::new().set("fill", "none").set("stroke", ALARM).set("stroke-width", 2.5);
    let rings = [(x1, y1), (x2, y1), (x1, y2), (x2, y2)].map(|(x, y)| Circle::new().set("cx", x).set("cy", y));
    rings.into_iter().fold(group.add(Path::new().set("d", sides)), |group, ring| group.add(ring.set("r", radius)))
}

fn rectangle(from: Point, to: Point) -> Rectangle {
    Rectangle::new()
        .set("x", short(from.0))
        .set("y", short(from.1))
        .set("width", short(to.0 - from.0))
        .set("height", short(to.1 - from.1))
        .set("fill", "none")
}
