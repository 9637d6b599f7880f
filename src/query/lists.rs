//! The functions that rearrange lists and cut up text. They never look at an unknown, so they are written once.

use std::sync::Arc;

use itertools::{Itertools, iproduct};
use rustc_hash::FxHashMap;

use super::Output;
use super::builtin::Shape;
use super::datum::{Datum, Keys, List, Member, Open, Tried, fail};
use super::limits::MAX_VALUE;
use super::meter::{MEMBER_STEPS, Meter};
use crate::search::Value;

/// Rows of equal length.
pub struct Grid<S> {
    keys: Keys,
    pub rows: Vec<Arc<List<S>>>,
    pub width: usize,
}

impl<S: Open> Grid<S> {
    /// A list that holds no list is a grid of one row.
    pub fn new(datum: &Datum<S>, meter: &mut Meter) -> Tried<Self> {
        let list = datum.members(meter)?;
        if !list.members.is_empty() && !list.data().any(Datum::is_list) {
            meter.spend(list.members.len() as u64 * MEMBER_STEPS)?;
            return Ok(Self { keys: Keys::From(1), width: list.members.len(), rows: vec![list] });
        }
        Self::of_rows(&list, meter)
    }

    fn of_rows(list: &List<S>, meter: &mut Meter) -> Tried<Self> {
        let rows: Vec<_> = list.data().map(|row| row.members(meter)).try_collect()?;
        let width = rows.first().map_or(0, |row| row.members.len());
        if let Some(other) = rows.iter().map(|row| row.members.len()).find(|&other| other != width) {
            return fail(format!("these lists must be equally long, but one has {width} members and another {other}"));
        }
        meter.spend((rows.len() * (width + 1)) as u64 * MEMBER_STEPS)?;
        Ok(Self { keys: list.keys.clone(), rows, width })
    }

    /// Row by row.
    pub fn members(&self) -> impl Iterator<Item = &Member<S>> {
        self.rows.iter().flat_map(|row| &row.members)
    }

    /// The indices of the member in a row and a column, which count from 0.
    pub fn indices(&self, row: usize, column: usize) -> [Output; 2] {
        [self.keys.nth(row), self.rows[row].keys.nth(column)]
    }

    /// The same shape and keys as `datum`, from which it was made, with other members.
    pub fn refilled(
        datum: &Datum<S>,
        members: &mut dyn Iterator<Item = Datum<S>>,
        meter: &mut Meter,
    ) -> Tried<Datum<S>> {
        datum.members(meter)?.map(|row| match row.is_list() {
            true => row.members(meter)?.map(|_| Ok(members.next().unwrap_or_default())),
            false => Ok(members.next().unwrap_or_default()),
        })
    }

    fn get(&self, row: Value, column: Value) -> Option<Member<S>> {
        self.rows.get(usize::try_from(row).ok()?)?.members.get(usize::try_from(column).ok()?).cloned()
    }

    fn column(&self, column: usize) -> impl Iterator<Item = Member<S>> {
        self.rows.iter().map(move |row| row.members[column].clone())
    }

    fn column_keys(&self) -> Keys {
        self.rows.first().map_or(Keys::From(1), |row| row.keys.clone())
    }

    fn places(&self) -> impl Iterator<Item = (Value, Value)> + use<S> {
        iproduct!(0..self.rows.len() as Value, 0..self.width as Value)
    }

    /// Two indices as a row and a column, which count from 0 and may lie outside.
    fn locate(&self, row: &Datum<S>, column: &Datum<S>) -> Tried<(Value, Value)> {
        let (Keys::From(top), Keys::From(left)) = (&self.keys, self.column_keys()) else {
            return fail("this grid's indices are not ranges");
        };
        Ok((row.integer("the row")?.saturating_sub(*top), column.integer("the column")?.saturating_sub(left)))
    }

    fn near(&self, row: &Datum<S>, column: &Datum<S>, steps: &[(Value, Value)]) -> Tried<Datum<S>> {
        let (row, column) = self.locate(row, column)?;
        Ok(Datum::list(steps.iter().filter_map(|&(r, c)| self.get(row.saturating_add(r), column.saturating_add(c)))))
    }

    /// A grid that is only looked into, and so is neither measured nor paid for whole.
    fn unchecked(datum: &Datum<S>, meter: &mut Meter) -> Tried<Self> {
        let list = datum.members(meter)?;
        meter.spend(list.members.len() as u64)?;
        let rows: Vec<_> = list.data().map(|row| row.members(meter)).try_collect()?;
        Ok(Self { keys: list.keys.clone(), width: rows.first().map_or(0, |row| row.members.len()), rows })
    }
}

const SIDES: [(Value, Value); 4] = [(-1, 0), (0, -1), (0, 1), (1, 0)];
const SIDES_AND_CORNERS: [(Value, Value); 8] = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];

/// The result of a function, given as many arguments as it takes.
pub fn apply<S: Open>(shape: Shape, arguments: &[Datum<S>], meter: &mut Meter) -> Tried<Datum<S>> {
    let (first, rest) = (&arguments[0], &arguments[1..]);
    match shape {
        Shape::Indices => first.members(meter).and_then(|list| match &list.keys {
            Keys::From(start) => Ok(Datum::Range(*start, start + list.members.len() as Value - 1)),
            Keys::Named(named) => meter.spend(list.size).map(|()| Datum::list(named.0.iter().map(Datum::of))),
        }),
        Shape::Cells => {
            let grid = Grid::of_rows(&*first.members(meter)?, meter)?;
            let indices = |(r, c)| Datum::tuple(grid.indices(r as usize, c as usize).iter().map(Datum::of));
            Ok(Datum::list(grid.places().map(indices)))
        }
        Shape::Reverse if let Datum::Text(text) = first => {
            meter.spend(first.size()).map(|()| Datum::Text(String::from_iter(text.chars().rev()).into()))
        }
        Shape::Reverse => Ok(Datum::list(copied(first, meter)?.into_iter().rev())),
        Shape::Array => {
            let list = List::new(Keys::From(0), copied(first, meter)?);
            Ok(Datum::List(Arc::new(List { is_tuple: true, ..list })))
        }
        Shape::Sorted => {
            first.constant("what is sorted", meter)?;
            Ok(Datum::list(copied(first, meter)?.into_iter().sorted_by_cached_key(|member| member.datum.output())))
        }
        Shape::Zip => {
            let grid = Grid::of_rows(&*Datum::list(arguments.to_vec()).members(meter)?, meter)?;
            Ok(Datum::list((0..grid.width).map(|column| Datum::tuple(grid.column(column)))))
        }
        Shape::Table => {
            let headings = Keys::named(first.members(meter)?.data().filter_map(Datum::output).collect())?;
            let grid = Grid::of_rows(&*Datum::list(rest.to_vec()).members(meter)?, meter)?;
            Ok(Datum::list((0..grid.width).map(|column| Datum::keyed(headings.clone(), grid.column(column)))))
        }
        Shape::Columns => {
            let grid = Grid::of_rows(&*first.members(meter)?, meter)?;
            let columns = (0..grid.width).map(|column| Datum::keyed(grid.keys.clone(), grid.column(column)));
            Ok(Datum::keyed(grid.column_keys(), columns))
        }
        Shape::Groups => groups(first, &rest[0], meter),
        Shape::Stretches => stretches(first, &rest[0], meter),
        Shape::Blocks => blocks(first, rest[0].integer("the height")?, rest[1].integer("the width")?, meter),
        Shape::Neighbours if rest.is_empty() => {
            let grid = Grid::new(first, meter)?;
            let pairs = grid.places().flat_map(|(r, c)| [(r, c, r, c + 1), (r, c, r + 1, c)]);
            Ok(Datum::list(pairs.filter_map(|(r, c, s, d)| Some(Datum::tuple([grid.get(r, c)?, grid.get(s, d)?])))))
        }
        Shape::Neighbours => Grid::unchecked(first, meter)?.near(&rest[0], &rest[1], &SIDES),
        Shape::Around => Grid::unchecked(first, meter)?.near(&rest[0], &rest[1], &SIDES_AND_CORNERS),
        Shape::Edges => {
            let (across, down) = (Grid::unchecked(first, meter)?, Grid::unchecked(&rest[0], meter)?);
            let (r, c) = across.locate(&rest[1], &rest[2])?;
            let (above, left) = (down.get(r.saturating_sub(1), c), across.get(r, c.saturating_sub(1)));
            Ok(Datum::list([above, left, across.get(r, c), down.get(r, c)].into_iter().flatten()))
        }
        Shape::Split => {
            let [text, separator] = [first, &rest[0]].map(|part| part.constant("what is split", meter));
            let (text, separator) = (text?.to_string(), separator?.to_string());
            meter.spend(2 * text.len() as u64 * MEMBER_STEPS)?;
            let parts = text.split(&separator).filter(|part| !(part.is_empty() && separator.is_empty()));
            Ok(Datum::list(parts.map(|part| number_in(part).map_or_else(|| Datum::Text(part.into()), Datum::Number))))
        }
        Shape::IsNumber => Ok(Datum::Truth(matches!(first.constant("this test", meter)?, Output::Number(_)))),
    }
}

/// The number that a text spells.
pub fn number_in(text: &str) -> Option<Value> {
    text.trim().parse().ok().filter(|number| (-MAX_VALUE..=MAX_VALUE).contains(number))
}

/// The members whose indices lie in a range, which may reach past either end.
pub fn slice<S: Open>(whole: &Datum<S>, first: Value, last: Value, meter: &mut Meter) -> Tried<Datum<S>> {
    let list = whole.members(meter)?;
    let Keys::From(start) = list.keys else {
        let is_all = (first, last) == (-MAX_VALUE, MAX_VALUE);
        return if is_all {
            Ok(whole.clone())
        } else {
            fail("this list's indices are no range, so only `..` slices it")
        };
    };
    let clip = |index: Value| index.saturating_sub(start).clamp(0, list.members.len() as Value) as usize;
    let kept = list.members.get(clip(first)..clip(last.saturating_add(1))).unwrap_or_default();
    meter.spend(kept.len() as u64 * MEMBER_STEPS)?;
    Ok(match whole {
        Datum::Text(_) => Datum::Text(kept.iter().filter_map(|member| member.datum.output()).join("").into()),
        _ => Datum::list(kept.iter().cloned()),
    })
}

/// The members of some lists, one list after another.
pub fn concatenated<S: Open>(lists: &[Datum<S>], meter: &mut Meter) -> Tried<Datum<S>> {
    let parts =
        lists.iter().map(|list| if list.is_list() { copied(list, meter) } else { Err(list.mismatch("a list").into()) });
    Ok(Datum::list(parts.collect::<Tried<Vec<_>>>()?.into_iter().flatten()))
}

/// The keys of an array that one index runs through, and how many they are.
pub fn keys_of<S: Open>(range: &Datum<S>, meter: &mut Meter) -> Tried<(Keys, u64)> {
    if let Datum::Range(first, _) = range {
        return Ok((Keys::From(*first), range.size()));
    }
    range.constant("the indices of an array", meter)?;
    let list = range.members(meter).map_err(|_| range.mismatch("a range such as `1..n`"))?;
    Ok((Keys::named(list.data().filter_map(Datum::output).collect())?, list.members.len() as u64))
}

fn copied<S: Open>(list: &Datum<S>, meter: &mut Meter) -> Tried<Vec<Member<S>>> {
    let list = list.members(meter)?;
    meter.spend(list.members.len() as u64 * MEMBER_STEPS).map(|()| list.members.clone())
}

/// The leaves of a list, each with the constant in the same place of another.
fn marked<S: Open>(list: &Datum<S>, marks: &Datum<S>, meter: &mut Meter) -> Tried<Vec<(Member<S>, Output)>> {
    let (members, marks) = (list.leaves(meter)?, marks.leaves(meter)?);
    if members.len() != marks.len() {
        return fail(format!("the first list has {} values, and the second {}", members.len(), marks.len()));
    }
    members
        .into_iter()
        .zip(marks)
        .map(|(member, mark)| Ok((member, mark.datum.constant("the second list", meter)?)))
        .collect()
}

fn groups<S: Open>(list: &Datum<S>, labels: &Datum<S>, meter: &mut Meter) -> Tried<Datum<S>> {
    let (mut places, mut groups) = (FxHashMap::default(), Vec::new());
    for (member, label) in marked(list, labels, meter)? {
        let place = *places.entry(label).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        groups[place].push(member);
    }
    Ok(Datum::list(groups.into_iter().map(Datum::list)))
}

fn stretches<S: Open>(list: &Datum<S>, keep: &Datum<S>, meter: &mut Meter) -> Tried<Datum<S>> {
    let (members, marks) = (copied(list, meter)?, keep.members(meter)?);
    if members.len() != marks.members.len() {
        return fail(format!("the first list has {} members, and the second {}", members.len(), marks.members.len()));
    }
    let mut stretches = vec![Vec::new()];
    for (member, mark) in members.into_iter().zip(marks.data()) {
        match (mark, stretches.last_mut()) {
            (Datum::Truth(true), Some(last)) => last.push(member),
            (Datum::Truth(_), _) => stretches.push(Vec::new()),
            _ => return Err(mark.mismatch("conditions that depend on no unknown").into()),
        }
    }
    Ok(Datum::list(stretches.into_iter().filter(|stretch| !stretch.is_empty()).map(Datum::list)))
}

fn blocks<S: Open>(grid: &Datum<S>, height: Value, width: Value, meter: &mut Meter) -> Tried<Datum<S>> {
    if height < 1 || width < 1 {
        return fail("a block is at least 1 by 1");
    }
    let (grid, mut blocks) = (Grid::new(grid, meter)?, Vec::new());
    for (top, left) in iproduct!(0..=grid.rows.len() as Value - height, 0..=grid.width as Value - width) {
        meter.spend((height * width) as u64 * MEMBER_STEPS)?;
        blocks.push(Datum::list(iproduct!(0..height, 0..width).filter_map(|(r, c)| grid.get(top + r, left + c))));
    }
    Ok(Datum::list(blocks))
}
