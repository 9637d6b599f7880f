//! All the turns from one string to another, in linear time.

use std::iter::StepBy;
use std::ops::Range;

use super::Pair;
use crate::puzzles::necklace::alphabet::{LETTERS, Symbol, rank};
use crate::puzzles::necklace::pour;
use crate::puzzles::necklace::rotation::{Moves, least_rotation, rotated};
use crate::search::{Algorithm, Scope, Tally, Task, TaskKind, Value};

pub(super) const METHODS: &[Algorithm<Pair>] = &[Algorithm::new(
    Scope::new("rotations", "comparing least rotations", TaskKind::BY_LISTING).sharding(),
    |pair, task, control| {
        // The job is too quick to share, so one shard has it all.
        let matches = control.shard().owns(0).then(|| Matches::new(&pair.a, &pair.b, pair.moves));
        match task {
            Task::Count(_, census) => census.record(Tally::exact(matches.map_or(0, |matches| matches.count()))),
            _ => task.by_listing(|_, sink| Ok(pour(matches.iter().flat_map(Matches::answers), control, sink))),
        }
    },
)];

/// The solutions, held as evenly spaced shifts since there may be millions.
struct Matches<'a> {
    a: &'a [Symbol],
    moves: Moves,
    /// Whether `a` is flipped, and the shifts that then work.
    shifts: Vec<(bool, StepBy<Range<usize>>)>,
    /// The place and rank of a letter of `b`, which decides the Caesar distance.
    letter: Option<(usize, u8)>,
}

impl<'a> Matches<'a> {
    /// Two strings match when their least rotations are equal, and then once in each period.
    fn new(a: &'a [Symbol], b: &[Symbol], moves: Moves) -> Self {
        let length = a.len().max(1);
        let target = moves.reading(b, false);
        let goal = least_rotation(&target);
        let shifts = moves.directions().filter(|_| a.len() == b.len()).filter_map(|flipped| {
            let reading = moves.reading(a, flipped);
            let start = least_rotation(&reading).start;
            let first = (start + length - goal.start) % goal.period;
            rotated(&reading, first).eq(&*target).then(|| (flipped, (first..length).step_by(goal.period)))
        });
        let letter = b.iter().enumerate().find_map(|(place, &symbol)| Some((place, rank(symbol)?)));
        Self { a, moves, shifts: shifts.collect(), letter }
    }

    fn count(&self) -> usize {
        let distances = if self.letter.is_some() { 1 } else { self.moves.distances().len() };
        self.shifts.iter().map(|(_, shifts)| shifts.len() * distances).sum()
    }

    fn answers(&self) -> impl Iterator<Item = [Value; 3]> {
        let turns = self.shifts.iter().flat_map(|(flipped, shifts)| shifts.clone().map(|shift| (shift, *flipped)));
        turns.flat_map(|(shift, flipped)| {
            self.distances(shift, flipped).map(move |distance| [shift as Value, flipped.into(), distance.into()])
        })
    }

    /// With no letter to move, every distance works.
    fn distances(&self, shift: usize, flipped: bool) -> Range<u8> {
        let forced = self.letter.and_then(|(place, to)| {
            let place = (place + shift) % self.a.len();
            let from = rank(self.a[if flipped { self.a.len() - 1 - place } else { place }])?;
            Some((to + LETTERS - from) % LETTERS)
        });
        forced.map_or(self.moves.distances(), |distance| distance..distance + 1)
    }
}
