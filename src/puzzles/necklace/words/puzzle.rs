//! A word list as a [`Puzzle`]. An answer is the indices of the group's words, rising.

use itertools::Itertools;
use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::classes::classes;
use super::list::WordList;
use crate::model::Model;
use crate::puzzle::tokens::{Tokens, is_separator, unquoted};
use crate::puzzle::{Claim, Detail, Fault, InputError, Judgement, Puzzle, drawing};
use crate::puzzles::necklace::pour;
use crate::puzzles::necklace::ring::{self, MAX_BEADS, Ring};
use crate::puzzles::necklace::rotation::{Moves, altered, least_rotation, rotated};
use crate::search::{Algorithm, Control, Ending, Failure, Methods, Scope, Tally, Task, TaskKind, Value};

/// Stands in an answer for a word that is not in the list.
const UNLISTED: Value = -1;

pub(super) struct Words {
    pub list: WordList,
    pub group: usize,
    pub moves: Moves,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Written {
    words: Vec<String>,
}

impl Words {
    fn texts(&self, answer: &[Value]) -> impl Iterator<Item = String> {
        answer.iter().map(|&index| self.list.text(index as usize))
    }

    /// The words of a claim with their indices, rising.
    fn look_up(&self, claim: &Claim) -> Result<Vec<(Value, String)>, InputError> {
        let words = claimed_words(claim)?;
        let (indices, mut alphabet) = (self.list.indices(), self.list.alphabet.clone());
        let mut index = |word: &str| indices.get(&*alphabet.read(word)).map_or(UNLISTED, |&index| index as Value);
        Ok(words.into_iter().map(|word| (index(&word), word)).sorted().collect())
    }

    /// The shard's necklaces that have enough words.
    fn classes(&self, control: &Control) -> Option<impl Iterator<Item = Vec<usize>>> {
        let all = classes(&self.list, self.moves, self.group, control)?;
        Some(all.into_iter().enumerate().filter(|&(part, _)| control.shard().owns(part)).map(|(_, class)| class))
    }

    fn are_one_necklace(&self, first: usize, second: usize) -> bool {
        let (first, second) = (self.list.word(first), self.list.word(second));
        // Trying every cut would be quadratic. Wherever these cuts fall, equal readings prove a match.
        let cut = least_rotation(second).start;
        let is_rotation = |turned: Vec<_>| rotated(&turned, least_rotation(&turned).start).eq(rotated(second, cut));
        self.moves.all().any(|(flipped, distance)| is_rotation(altered(first, flipped, distance)))
    }
}

/// The words of an answer, as JSON or as typed.
pub(super) fn claimed_words(claim: &Claim) -> Result<Vec<String>, InputError> {
    claim.json()?.map_or_else(|| split_words(claim), |Written { words }| Ok(words))
}

/// Splits typed text into words. One in double quotes is read as in JSON, and may hold anything.
fn split_words(claim: &Claim) -> Result<Vec<String>, InputError> {
    let word = |token: &str| match unquoted(token) {
        word if word == token && token.starts_with('"') => {
            Err(claim.source().error_on(token, "this is not a word in quotes"))
        }
        word => Ok(word.into_owned()),
    };
    Tokens::words(claim.source().text()).map(word).collect()
}

impl Puzzle for Words {
    fn model(&self) -> Result<Model, Failure> {
        super::model::model(self)
    }

    fn check(&self, answer: &[Value]) -> Result<(), Fault> {
        if answer.len() != self.group {
            return Err(Fault(format!("it is a group of {}, not of {}", answer.len(), self.group)));
        }
        if answer.iter().any(|index| !(0..self.list.len() as Value).contains(index)) || !answer.is_sorted() {
            return Err(Fault("these are not words of the list, in its order".into()));
        }
        let indices = answer.iter().map(|&index| index as usize);
        if let Some(repeated) = indices.clone().duplicates_by(|&index| self.list.word(index)).next() {
            return Err(Fault(format!("{:?} is there twice", self.list.text(repeated))));
        }
        match indices.tuple_windows().find(|&(first, second)| !self.are_one_necklace(first, second)) {
            Some((first, second)) => {
                Err(Fault(format!("{:?} and {:?} are not one necklace", self.list.text(first), self.list.text(second))))
            }
            None => Ok(()),
        }
    }

    fn read_answer(&self, claim: &Claim) -> Result<Vec<Value>, InputError> {
        Ok(self.look_up(claim)?.into_iter().map(|(index, _)| index).collect())
    }

    fn judge(&self, claim: &Claim, _: &Control) -> Result<Judgement, InputError> {
        let (answer, words): (Vec<_>, Vec<_>) = self.look_up(claim)?.into_iter().unzip();
        let verdict = match answer.first() {
            Some(&UNLISTED) => Err(Fault(format!("{:?} is not in the list", words[0]))),
            _ => self.check(&answer),
        };
        Ok(Judgement { answer, verdict: Some(verdict) })
    }

    fn write_text(&self, answer: &[Value], _: Detail, out: &mut String) {
        let is_plain = |word: &str| !word.is_empty() && !word.contains(|c| is_separator(c) || c == '"' || c < ' ');
        let quote = |word: String| if is_plain(&word) { word } else { serde_json::Value::from(word).to_string() };
        out.extend([&self.texts(answer).map(quote).join(" "), "\n"]);
    }

    fn write_json(&self, answer: &[Value], out: &mut Vec<u8>) -> serde_json::Result<()> {
        serde_json::to_writer(out, &Written { words: self.texts(answer).collect() })
    }

    fn drawable(&self, answer: Option<&[Value]>) -> Result<(), String> {
        let words = answer.into_iter().flatten().filter_map(|&index| usize::try_from(index).ok());
        let beads: usize = words.map(|index| self.list.word(index).len().max(1)).sum();
        drawing::at_most(MAX_BEADS, beads.max(self.group), "beads")
    }

    fn draw(&self, answer: &[Value]) -> Option<svg::Document> {
        let words = answer.iter().map(|&index| usize::try_from(index).ok()).collect::<Option<Vec<_>>>()?;
        let beads: usize = words.iter().map(|&index| self.list.word(index).len().max(1)).sum();
        let ring = |&index: &usize| Ring {
            beads: self.list.word(index).chunks(1).map(|symbol| self.list.alphabet.spell(symbol)).collect(),
            caption: self.list.text(index),
            marked: Some(0),
        };
        let rings = (1..=MAX_BEADS).contains(&beads).then(|| words.iter().map(ring).collect_vec())?;
        Some(ring::draw("Words as necklaces", &rings, self.check(answer).is_ok()))
    }

    fn why_impossible(&self, control: &Control) -> Option<String> {
        let largest = classes(&self.list, self.moves, 2, control)?.iter().map(Vec::len).max();
        Some(
            largest
                .map_or("no two words are one necklace".into(), |size| format!("the largest group has {size} words")),
        )
    }

    fn position_name(&self, position: usize) -> String {
        format!("word {}", position + 1)
    }

    fn methods(&self) -> Methods<'_> {
        Algorithm::bind(METHODS, self)
    }
}

const METHODS: &[Algorithm<Words>] = &[Algorithm::new(
    Scope::new("hashing", "hashing each word's least rotation", TaskKind::BY_LISTING).sharding(),
    |words, task, control| {
        let Some(classes) = words.classes(control) else { return Ok(Ending::Stopped) };
        let count = |class: Vec<usize>| num_integer::binomial(BigUint::from(class.len()), words.group.into());
        let groups = |class: Vec<usize>| class.into_iter().map(|index| index as Value).combinations(words.group);
        match task {
            Task::Count(_, census) => census.record(Tally::exact(classes.map(count).sum::<BigUint>())),
            _ => task.by_listing(|_, sink| Ok(pour(classes.flat_map(groups), control, sink))),
        }
    },
)];
