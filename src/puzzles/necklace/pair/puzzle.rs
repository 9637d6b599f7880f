//! Two strings as a [`Puzzle`]. An answer is the shift, 1 if `a` is flipped first, and the Caesar distance.

use itertools::Itertools;

use super::matching::Matches;
use super::turn::Turn;
use crate::model::Model;
use crate::puzzle::{Claim, Detail, Fault, InputError, Puzzle, drawing};
use crate::puzzles::necklace::alphabet::{Alphabet, Symbol, moved};
use crate::puzzles::necklace::ring::{self, MAX_BEADS, Ring};
use crate::puzzles::necklace::rotation::{Moves, altered, rotated};
use crate::puzzles::necklace::{MAX_MODEL_SIZE, pour, too_large};
use crate::search::{Algorithm, Control, Failure, Methods, Scope, Tally, Task, TaskKind, Value};

pub(super) struct Pair {
    pub alphabet: Alphabet,
    pub a: Vec<Symbol>,
    pub b: Vec<Symbol>,
    pub moves: Moves,
}

impl Pair {
    /// The empty string has the one shift 0.
    fn shifts(&self) -> std::ops::Range<Value> {
        0..self.a.len().max(1) as Value
    }

    fn unequal_lengths(&self) -> Option<String> {
        let (a, b) = (self.a.len(), self.b.len());
        (a != b).then(|| format!("`a` has length {a} and `b` has length {b}"))
    }

    /// The job is too quick to share, so one shard has it all.
    fn matches(&self, control: &Control) -> Option<Matches<'_>> {
        control.shard().owns(0).then(|| Matches::new(&self.a, &self.b, self.moves))
    }
}

impl Puzzle for Pair {
    /// For each place of `b`, a clause lists the shifts that bring the right character there.
    fn model(&self) -> Result<Model, Failure> {
        let length = self.a.len();
        let mut model = Model::new();
        let shift = model.int("shift", self.shifts());
        let flipped = model.int("flipped", 0..=self.moves.flip.into());
        let caesar = model.int("caesar", 0..self.moves.distances().end.into());
        if length != self.b.len() {
            model.clause([]);
            return Ok(model);
        }
        if length.saturating_mul(length * self.moves.all().count()) > MAX_MODEL_SIZE {
            return Err(too_large("strings this long"));
        }
        for (backwards, distance) in self.moves.all() {
            let character = |place| moved(self.a[if backwards { length - 1 - place } else { place }], distance);
            for (place, &wanted) in self.b.iter().enumerate() {
                let shifts = (0..length).filter(|shift| character((place + shift) % length) == wanted);
                let otherwise = [flipped.is_not(backwards.into()), caesar.is_not(distance.into())];
                model.clause(shifts.map(|value| shift.is(value as Value)).chain(otherwise));
            }
        }
        Ok(model)
    }

    fn check(&self, answer: &[Value]) -> Result<(), Fault> {
        let fault = |text: String| Err(Fault(text));
        let &[shift, flipped, distance] = answer else { return fault("an answer has three parts".into()) };
        if let Some(lengths) = self.unequal_lengths() {
            return fault(lengths);
        }
        if !self.shifts().contains(&shift) {
            return fault(format!("the shift must be from 0 to {}", self.shifts().end - 1));
        }
        if flipped != 0 && !(self.moves.flip && flipped == 1) {
            return fault("reading `a` backwards needs flip=true".into());
        }
        let Some(distance) = self.moves.distances().find(|&allowed| distance == Value::from(allowed)) else {
            let rule = if self.moves.caesar { "is from 0 to 25" } else { "needs caesar=true" };
            return fault(format!("a Caesar distance {rule}"));
        };
        let altered = altered(&self.a, flipped == 1, distance);
        match rotated(&altered, shift as usize).zip(&self.b).find_position(|(got, wanted)| got != wanted) {
            Some((place, (&got, &wanted))) => {
                let [got, wanted] = [got, wanted].map(|symbol| self.alphabet.spell(&[symbol]));
                fault(format!("character {} becomes {got:?}, but `b` has {wanted:?}", place + 1))
            }
            None => Ok(()),
        }
    }

    fn read_answer(&self, claim: &Claim) -> Result<Vec<Value>, InputError> {
        Ok(Turn::read(claim)?.answer())
    }

    fn write_text(&self, answer: &[Value], _: Detail, out: &mut String) {
        Turn::of(answer, self.moves).write_text(out);
        out.push('\n');
    }

    fn write_json(&self, answer: &[Value], out: &mut Vec<u8>) -> serde_json::Result<()> {
        serde_json::to_writer(out, &Turn::of(answer, self.moves))
    }

    /// Both rings, with the bead of `a` that becomes the first of `b` outlined.
    fn drawable(&self, _: Option<&[Value]>) -> Result<(), String> {
        drawing::at_most(MAX_BEADS, self.a.len() + self.b.len(), "beads")
    }

    fn draw(&self, answer: &[Value]) -> Option<svg::Document> {
        if self.a.len() + self.b.len() > MAX_BEADS {
            return None;
        }
        let beads = |string: &[Symbol]| string.chunks(1).map(|symbol| self.alphabet.spell(symbol)).collect();
        let mut caption = String::from("a: ");
        Turn::of(answer, self.moves).write_text(&mut caption);
        let place = if answer[1] == 1 { (self.shifts().end - 1).saturating_sub(answer[0]) } else { answer[0] };
        let a = Ring { beads: beads(&self.a), caption, marked: place.try_into().ok() };
        let b = Ring { beads: beads(&self.b), caption: "b".into(), marked: Some(0) };
        Some(ring::draw("Two necklaces", &[a, b], self.check(answer).is_ok()))
    }

    fn why_impossible(&self, _: &Control) -> Option<String> {
        self.unequal_lengths()
    }

    fn position_name(&self, position: usize) -> String {
        ["shift", "flipped", "caesar"][position].into()
    }

    fn methods(&self) -> Methods<'_> {
        Algorithm::bind(METHODS, self)
    }
}

const METHODS: &[Algorithm<Pair>] = &[Algorithm::new(
    Scope::new("rotations", "comparing least rotations", TaskKind::BY_LISTING).sharding(),
    |pair, task, control| {
        let matches = pair.matches(control);
        match task {
            Task::Count(_, census) => census.record(Tally::exact(matches.map_or(0, |matches| matches.count()))),
            _ => task.by_listing(|_, sink| Ok(pour(matches.iter().flat_map(Matches::answers), control, sink))),
        }
    },
)];
