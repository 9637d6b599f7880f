//! Cuts one line of a drawing into bars, strings and labels.

use std::ops::Range;

use unicode_width::UnicodeWidthChar;

use super::past_margin;

const STRINGS: &str = "|│┃║¦╎┆┊";
const RODS: &str = "-_=─━═—–";
/// Marks on a bar that say where it hangs.
const PIVOTS: &str = "^┴┻╩╧╨┷┸";
const TICKS: &str = "+.┬┳╦╤╥┯┰┼╋╬╪╫┿╂";
const LEFT_ENDS: &str = "┌┏╔╭╒╓┍┎├┣╠╞╟└┗╚╰";
const RIGHT_ENDS: &str = "┐┓╗╮╕╖┑┒┤┫╣╡╢┘┛╝╯";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    Bar {
        /// The columns of every mark that is not plain rod, in order.
        ticks: Vec<usize>,
        /// The column of the one mark that says where the bar hangs, if there is just one.
        pivot: Option<usize>,
    },
    /// One line's length of a string.
    String,
    /// A weight, or anything else that is no stroke.
    Label,
}

#[derive(Clone, Debug)]
pub struct Piece<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub columns: Range<usize>,
}

/// A character, where it is in the line, and the columns that it takes.
struct Cell {
    c: char,
    byte: usize,
    columns: Range<usize>,
}

fn is_bar(c: char) -> bool {
    [RODS, TICKS, PIVOTS, LEFT_ENDS, RIGHT_ENDS].iter().any(|class| class.contains(c))
}

/// Whether a line has a part of a drawing that something must hang below.
pub fn leads_down(line: &str) -> bool {
    pieces(line, 1).iter().any(|piece| piece.kind != Kind::Label)
}

/// Whether a line is part of a drawing, and no title or rule beneath one.
pub fn starts_drawing(line: &str) -> bool {
    let line = past_margin(line);
    if !line.contains(|c| STRINGS.contains(c) || is_bar(c) && !RODS.contains(c)) {
        return false;
    }
    let all = pieces(line, 1);
    let is_marked_bar = |piece: &Piece| {
        let has_rod = piece.text.contains(|c| RODS.contains(c));
        matches!(&piece.kind, Kind::Bar { ticks, pivot } if pivot.is_some() || has_rod && ticks.len() > 1)
    };
    all.iter().all(|piece| piece.kind == Kind::String) || all.iter().any(is_marked_bar)
}

/// The column after a character that starts at `column`.
pub fn advance(column: usize, c: char, tab: usize) -> usize {
    if c == '\t' { (column + 1).next_multiple_of(tab) } else { column + c.width().unwrap_or(1) }
}

/// The pieces of a line from left to right, with a tab stop every `tab` columns.
pub fn pieces(line: &str, tab: usize) -> Vec<Piece<'_>> {
    let margin = line.len() - past_margin(line).len();
    let mut column = 0;
    let cells = line.char_indices().map(|(byte, c)| {
        let start = column;
        column = advance(column, c, tab);
        Cell { c, byte, columns: start..column }
    });
    let cells: Vec<_> = cells.filter(|cell| cell.byte >= margin).collect();
    let (mut all, mut rest) = (Vec::new(), &cells[..]);
    while let Some(first) = rest.first() {
        let (kind, length) = match first.c {
            c if c.is_whitespace() => (None, 1),
            c if STRINGS.contains(c) => (Some(Kind::String), 1),
            c if is_bar(c) => {
                let length = bar_length(rest);
                (Some(bar(&rest[..length])), length)
            }
            _ => (Some(Kind::Label), label_length(rest)),
        };
        let last = &rest[length - 1];
        let (text, columns) = (&line[first.byte..last.byte + last.c.len_utf8()], first.columns.start..last.columns.end);
        all.extend(kind.map(|kind| Piece { kind, text, columns }));
        rest = &rest[length..];
    }
    all
}

/// A string is part of a bar only with plain rod on both sides. Otherwise it is passing by.
fn bar_length(cells: &[Cell]) -> usize {
    let is_rod = |index: usize| cells.get(index).is_some_and(|cell| RODS.contains(cell.c));
    let goes_on = |index: usize| match cells[index].c {
        c if STRINGS.contains(c) => is_rod(index - 1) && is_rod(index + 1),
        c => is_bar(c) && !LEFT_ENDS.contains(c) && !RIGHT_ENDS.contains(cells[index - 1].c),
    };
    (1..cells.len()).find(|&index| !goes_on(index)).unwrap_or(cells.len())
}

fn bar(cells: &[Cell]) -> Kind {
    let marks = cells.iter().filter(|cell| !RODS.contains(cell.c));
    let mut pivots = marks.clone().filter(|cell| PIVOTS.contains(cell.c) || STRINGS.contains(cell.c));
    let pivot = pivots.next().filter(|_| pivots.next().is_none()).map(|cell| cell.columns.start);
    Kind::Bar { ticks: marks.map(|cell| cell.columns.start).collect(), pivot }
}

/// A label is a word, or anything in brackets.
fn label_length(cells: &[Cell]) -> usize {
    let is_stroke = |c: char| STRINGS.contains(c) || is_bar(c) && !"_.".contains(c);
    let until = |ends: &dyn Fn(char) -> bool| cells[1..].iter().position(|cell| ends(cell.c)).map(|index| index + 1);
    let closing = "([".contains(cells[0].c).then(|| until(&|c| "()[]".contains(c) || is_stroke(c))).flatten();
    match closing {
        Some(index) if ")]".contains(cells[index].c) => index + 1,
        _ => until(&|c| c.is_whitespace() || is_stroke(c)).unwrap_or(cells.len()),
    }
}
