//! The cord's way through the columns of nails, before anything has a size.
//!
//! Gap `g` lies left of column `g`. Slot `s` of a column lies just under its nail `s`, and the last slot over its top.

use itertools::Itertools;

use super::super::word::Letter;
use super::columns::Column;
use crate::puzzle::drawing::Point;

/// How far two strands that run side by side are followed to see which should be on top.
const LOOK_AHEAD: usize = 64;

/// One crossing of a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Pass {
    pub column: usize,
    pub slot: usize,
    pub rightwards: bool,
    /// The number of the letter, from 1, that this pass makes by going over a nail.
    pub step: Option<usize>,
}

/// The shortest list of passes that spells the word, or `None` if it has more than `most`.
pub(super) fn passes(word: &[Letter], columns: &[Column], places: &[Point], most: usize) -> Option<Vec<Pass>> {
    let mut homes = vec![(0, 0); places.len()];
    for (column, nails) in columns.iter().enumerate() {
        nails.iter().enumerate().for_each(|(height, &nail)| homes[nail] = (column, height));
    }
    let mut route = Route::default();
    for (step, letter) in (1..).zip(word) {
        // A letter is a lasso: straight up to the nail, round it, and straight down again.
        let (column, height) = homes[letter.nail()];
        let side_of = |lower: usize| column + usize::from(places[columns[column][lower]].0 <= places[letter.nail()].0);
        let (up, down) = if letter.is_clockwise() { (column, column + 1) } else { (column + 1, column) };
        (0..height).for_each(|lower| route.go(side_of(lower), lower, None));
        route.go(up, height, None);
        route.go(down, height + 1, Some(step));
        (0..height).rev().for_each(|lower| route.go(side_of(lower), lower + 1, None));
        if route.passes.len() > most {
            return None;
        }
    }
    // The picture hangs below every nail, so the cord's ends need no passes to get under one.
    let first = route.passes.iter().position(|pass| pass.slot > 0).unwrap_or(0);
    let end = route.passes.iter().rposition(|pass| pass.slot > 0).map_or(0, |last| last + 1);
    Some(route.passes[first..end].to_vec())
}

#[derive(Default)]
struct Route {
    gap: usize,
    passes: Vec<Pass>,
}

impl Route {
    /// Moves to a gap through this slot of each column on the way. Going back through a slot undoes the pass.
    fn go(&mut self, gap: usize, slot: usize, step: Option<usize>) {
        while self.gap != gap {
            let rightwards = self.gap < gap;
            let column = if rightwards { self.gap } else { self.gap - 1 };
            if self.passes.pop_if(|last| (last.column, last.slot) == (column, slot)).is_none() {
                self.passes.push(Pass { column, slot, rightwards, step });
            }
            self.gap = column + usize::from(rightwards);
        }
    }
}

/// For each column, its passes from the lowest up, in an order that makes the cord cross itself seldom.
///
/// Of two strands in one slot, the nearest fork where they part decides which lies above the other.
pub(super) fn stacks(passes: &[Pass], columns: usize) -> Vec<Vec<usize>> {
    let height = |pass: usize| {
        let to_left = forks(passes, pass, false);
        forks(passes, pass, true).map(|fork| u32::MAX - fork).interleave(to_left).take(LOOK_AHEAD)
    };
    let mut stacks = vec![Vec::new(); columns];
    passes.iter().enumerate().for_each(|(number, pass)| stacks[pass.column].push(number));
    for stack in &mut stacks {
        stack.sort_by(|&a, &b| passes[a].slot.cmp(&passes[b].slot).then_with(|| height(a).cmp(height(b))));
    }
    stacks
}

/// The way taken out of each gap by someone who follows the cord from a pass: the less, the further to their left.
fn forks(passes: &[Pass], start: usize, rightwards: bool) -> impl Iterator<Item = u32> {
    /// Openings are numbered clockwise round a gap: up its left side, down its right side, then the floor.
    const FLOOR: u32 = u32::MAX;
    let opening = |pass: &Pass, on_left: bool| if on_left { pass.slot as u32 } else { FLOOR - 1 - pass.slot as u32 };
    let onwards = passes[start].rightwards == rightwards;
    let next = move |at: usize| at.checked_add_signed(if onwards { 1 } else { -1 }).filter(|&at| at < passes.len());
    let ways = std::iter::successors(Some(start), move |&at| next(at)).map(move |at| {
        let entry = opening(&passes[at], passes[at].rightwards == onwards);
        let exit = next(at).map_or(FLOOR, |to| opening(&passes[to], passes[to].rightwards != onwards));
        exit.wrapping_sub(entry)
    });
    ways.chain(std::iter::repeat(0))
}
