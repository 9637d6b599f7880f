//! A solved mobile in plain characters, in the form that is also read.

use std::fmt::Write;

use crate::model::Value;
use crate::puzzles::mobile::layout::{Layout, Metrics, lay_out, span_of};
use crate::puzzles::mobile::tree::{Part, Tree, Weight};

/// A wider drawing would wrap in any terminal.
const WIDEST: i64 = 240;

/// Appends a drawing, or an outline if no drawing is narrow enough or two things hang at one place.
pub fn write(mobile: &Tree, answer: &[Value], out: &mut String) {
    let width = |weight: Weight| weight.value(answer).to_string().len() as i64;
    let at_scale = |unit| lay_out(mobile, &Metrics { unit, gap: 1, drop: 2, widest: WIDEST, width: &width });
    let apart = mobile.bars.iter().all(|bar| bar.arms.is_sorted_by(|one, other| one.at < other.at));
    match [3, 2, 1].into_iter().filter(|_| apart).find_map(at_scale) {
        Some(layout) => draw(mobile, answer, &layout, out),
        None => outline(mobile, answer, mobile.top(), 0, out),
    }
}

fn draw(mobile: &Tree, answer: &[Value], layout: &Layout, out: &mut String) {
    let mut grid = vec![vec![' '; layout.columns as usize]; layout.rows];
    let mut put = |column: i64, row: usize, c| grid[row][column as usize] = c;
    put(layout.bars[mobile.top()].pivot.0, 0, '|');
    for (bar, placed) in mobile.bars.iter().zip(&layout.bars) {
        let (pivot, row) = placed.pivot;
        let (left, right) = (placed.ends[0].0.min(pivot), placed.ends[bar.arms.len() - 1].0.max(pivot));
        for column in left..=right {
            let is_tick = column == pivot || (placed.unit > 1 && (column - pivot) % placed.unit == 0);
            put(column, row, if is_tick { '+' } else { '-' });
        }
        for (arm, &(column, end)) in bar.arms.iter().zip(&placed.ends) {
            put(column, row, '+');
            (row + 1..end).for_each(|row| put(column, row, '|'));
            if let Part::Weight(weight) = arm.holds {
                let digits = weight.value(answer).to_string();
                let first = column + span_of(digits.len() as i64).0;
                (first..).zip(digits.chars()).for_each(|(column, digit)| put(column, end, digit));
            }
        }
    }
    for row in grid {
        out.extend([String::from_iter(row).trim_end(), "\n"]);
    }
}

/// A line for each arm, with those of a lower bar indented.
fn outline(mobile: &Tree, answer: &[Value], bar: usize, indent: usize, out: &mut String) {
    for arm in &mobile.bars[bar].arms {
        _ = write!(out, "{:indent$}at {} hangs ", "", arm.at);
        match arm.holds {
            Part::Weight(weight) => _ = writeln!(out, "{}", weight.value(answer)),
            Part::Bar(lower) => {
                out.push_str("a bar\n");
                outline(mobile, answer, lower, indent + 2, out);
            }
        }
    }
}
