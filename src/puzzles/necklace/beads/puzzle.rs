//! Necklaces of beads as a [`Puzzle`]. An answer is each bead's colour, from 0.

use num_bigint::BigUint;
use serde::Deserialize;

use super::spec::{Beads, MAX_LETTERS};
use super::{burnside, walk};
use crate::model::Model;
use crate::puzzle::tokens::characters;
use crate::puzzle::{Claim, Detail, Fault, InputError, Leaders, Puzzle, Solutions, Source, drawing};
use crate::puzzles::necklace::ring::{self, MAX_BEADS, Ring};
use crate::puzzles::necklace::rotation::{least_rotation, rotated};
use crate::search::{Algorithm, Ending, Failure, Methods, Scope, Tally, Task, TaskKind, Value};

/// The longest necklace that a message spells out.
const MOST_QUOTED: usize = 60;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    beads: String,
}

/// Reads letters of either case. Spaces, commas, quotes and brackets mean nothing.
pub(super) fn read_beads(claim: &Claim) -> Result<Vec<Value>, InputError> {
    let source = match claim.json()? {
        Some(Written { beads }) => &Source::new("beads", beads),
        None => claim.source(),
    };
    let color = |bead: &str| match bead.as_bytes() {
        [letter] if letter.is_ascii_alphabetic() => Ok((letter.to_ascii_lowercase() - b'a').into()),
        _ => Err(source.error_on(bead, "this is not a colour").help("write the beads as letters, such as aab")),
    };
    characters(source.text()).map(color).collect()
}

fn letter(&color: &Value) -> u8 {
    b'a' + color as u8
}

impl Beads {
    fn check_colors(&self, beads: &[Value]) -> Result<(), Fault> {
        let colors = self.colors.min(MAX_LETTERS) as Value;
        if let Some(place) = beads.iter().position(|color| !(0..colors).contains(color)) {
            return Err(Fault(format!(
                "bead {} is not a colour from a to {}",
                place + 1,
                letter(&(colors - 1)) as char
            )));
        }
        for (color, &wanted) in (0..).zip(self.content.iter().flatten()) {
            let found = beads.iter().filter(|&&bead| bead == color).count();
            if found != wanted {
                return Err(Fault(format!("it has {found} of colour {}, not {wanted}", letter(&color) as char)));
            }
        }
        Ok(())
    }
}

/// Finds fault if some rotation of `reading` comes before the beads as they are written.
fn none_is_less(beads: &[Value], reading: &[Value], how: &str) -> Result<(), Fault> {
    let start = least_rotation(reading).start;
    if rotated(reading, start).ge(beads) {
        return Ok(());
    }
    let least: String = rotated(reading, start).take(MOST_QUOTED).map(|color| letter(color) as char).collect();
    let more = if reading.len() > MOST_QUOTED { "…" } else { "" };
    Err(Fault(format!("{how} it reads {least}{more}, which comes first in the alphabet")))
}

impl Puzzle for Beads {
    fn model(&self) -> Result<Model, Failure> {
        super::model::model(self)
    }

    fn check(&self, beads: &[Value]) -> Result<(), Fault> {
        if beads.len() != self.length {
            return Err(Fault(format!("its length is {}, not {}", beads.len(), self.length)));
        }
        self.check_colors(beads)?;
        none_is_less(beads, beads, "rotated,")?;
        if self.flip {
            none_is_less(beads, &beads.iter().rev().copied().collect::<Vec<_>>(), "turned over,")?;
        }
        Ok(())
    }

    fn read_answer(&self, claim: &Claim) -> Result<Vec<Value>, InputError> {
        read_beads(claim)
    }

    fn write_text(&self, beads: &[Value], _: Detail, out: &mut String) {
        out.extend(beads.iter().map(|color| char::from(letter(color))));
        out.push('\n');
    }

    fn write_json(&self, beads: &[Value], out: &mut Vec<u8>) -> serde_json::Result<()> {
        out.extend_from_slice(br#"{"beads":""#);
        out.extend(beads.iter().map(letter));
        out.extend_from_slice(br#""}"#);
        Ok(())
    }

    fn drawable(&self, _: Option<&[Value]>) -> Result<(), String> {
        drawing::at_most(MAX_BEADS, self.length, "beads")
    }

    fn draw(&self, beads: &[Value]) -> Option<svg::Document> {
        let letters = beads.iter().map(|color| char::from(letter(color)).to_string());
        let ring = (beads.len() <= MAX_BEADS).then(|| Ring {
            beads: letters.collect(),
            caption: String::new(),
            marked: Some(0),
        })?;
        Some(ring::draw("A necklace", &[ring], self.check(beads).is_ok()))
    }

    fn position_name(&self, position: usize) -> String {
        format!("bead {}", position + 1)
    }

    /// A renamed necklace must be rotated again to be a solution, so no map of pairs describes it.
    fn leaders(&self) -> Option<Leaders<'_>> {
        Some(Box::new(|beads| self.leads_renamings(beads)))
    }

    fn methods(&self) -> Methods<'_> {
        Algorithm::bind(METHODS, self)
    }
}

const METHODS: &[Algorithm<Beads>] = &[
    Algorithm::new(
        Scope::new("burnside", "Burnside's lemma", &[TaskKind::Count]).sharding(),
        |beads, task, control| {
            let Task::Count(which, census) = task else { return Err(Failure::Declined) };
            if which == Solutions::UpToSymmetry {
                beads.need_letters()?;
            }
            // A formula is too quick to share, so one shard has it all.
            let count =
                if control.shard().owns(0) { burnside::count(beads, which, control) } else { Some(BigUint::ZERO) };
            count.map_or(Ok(Ending::Stopped), |count| census.record(Tally::exact(count)))
        },
    ),
    Algorithm::new(
        Scope::new("prenecklaces", "growing the prefixes of least rotations", TaskKind::BY_LISTING).sharding(),
        |beads, task, control| {
            beads.need_letters()?;
            task.by_listing(|which, sink| Ok(walk::list(beads, which, control, sink)))
        },
    ),
];
