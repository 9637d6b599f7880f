//! Picture hanging: wind a cord round nails so that the picture falls exactly when a rule says.
//!
//! [`answer`] says how a word is written as a row of integers.

mod answer;
mod check;
mod classes;
mod clauses;
mod fields;
mod methods;
mod model;
mod nails;
mod picture;
mod rule;
mod symmetry;
#[cfg(test)]
mod tests;
mod text;
mod word;

use std::sync::Arc;
use std::time::Duration;

pub use fields::Hanging;
pub use methods::Construction;
pub(crate) use text::edit::{with_new_nail, without_nail};

use self::answer::{letters_in, row_of, word_in};
use self::check::GaveUp;
use self::nails::{Nails, Names};
use self::rule::Rule;
use self::text::{behaviour, spell};
use self::word::{Word, inverse, reduced, without};
use crate::model::{Model, Symmetries};
use crate::puzzle::drawing::Point;
use crate::puzzle::{Claim, Detail, Fault, InputError, Judgement, Ladder, Puzzle, counted, drawing};
use crate::search::{Algorithm, Control, Failure, Methods, Sense, Value};

/// A shortest word can seldom be proved, so the search for it needs an end.
const TIME_TO_SHORTEN: Duration = Duration::from_secs(10);

/// One instance.
struct HangingPuzzle {
    wall: Arc<Wall>,
    goal: Goal,
}

/// The nails, and what pulling them must do.
struct Wall {
    rule: Rule,
    names: Names,
    /// By nail, if they do not stand in a row.
    positions: Option<Vec<Point>>,
    /// The nails to pull in the report and the picture.
    removed: Option<Nails>,
}

/// Which of the words that obey the rule are asked for.
enum Goal {
    Shortest,
    /// The reduced words of this length.
    Length(usize),
    /// A construction's word.
    Built(Word),
}

impl HangingPuzzle {
    fn length(&self) -> Option<usize> {
        if let Goal::Length(length) = self.goal { Some(length) } else { None }
    }

    fn verdict(&self, answer: &[Value], give_up: &dyn Fn(usize) -> bool) -> Result<Result<(), Fault>, GaveUp> {
        let Wall { rule, names, .. } = &*self.wall;
        let fault = |fault: String| Ok(Err(Fault(fault)));
        let Some(word) = word_in(answer, names.len()) else {
            return fault("the word winds round a nail that the rule does not name".into());
        };
        if let Some(length) = self.length() {
            if word.len() != length {
                return fault(format!("the word has {}, not {length}", counted(word.len(), "letter")));
            }
            if let Some(at) = word.windows(2).position(|pair| pair[0] == pair[1].inverse()) {
                return fault(format!("letters {} and {} cancel, so the word is not reduced", at + 1, at + 2));
            }
        }
        let Some(pulled) = check::misbehaviour(rule, &word, give_up)? else { return Ok(Ok(())) };
        let (left, pulled) = (without(&word, pulled), names.in_words(pulled));
        if left.is_empty() {
            fault(format!("with {pulled} pulled the picture falls, but it should hang"))
        } else {
            fault(format!("with {pulled} pulled the picture should fall, but it hangs by {}", spell(&left, names)))
        }
    }
}

impl Puzzle for HangingPuzzle {
    fn model(&self) -> Result<Model, Failure> {
        match self.goal {
            Goal::Shortest => model::padded(&self.wall.rule, methods::first_word(&self.wall.rule)?.len()),
            Goal::Length(length) => model::exact(&self.wall.rule, length),
            Goal::Built(_) => Err(Failure::Refused(
                "a construction is a recipe with no model to search: leave out `construction`, or use `auto`".into(),
            )),
        }
    }

    fn model_within(&self, bound: Value) -> Result<Model, Failure> {
        match self.goal {
            Goal::Shortest => model::padded(&self.wall.rule, bound.try_into().unwrap_or(0)),
            _ => Err(Failure::Refused("with `length` or `construction` there is no objective to bound".into())),
        }
    }

    fn check(&self, answer: &[Value]) -> Result<(), Fault> {
        self.verdict(answer, &|_| false).unwrap_or_else(|GaveUp| unreachable!("nothing stops this check"))
    }

    fn read_answer(&self, claim: &Claim) -> Result<Vec<Value>, InputError> {
        let word = text::letters(&text::read(claim)?, &self.wall.names);
        word.map(|word| row_of(&word)).map_err(|name| InputError::new(format!("the rule has no nail {name}")))
    }

    fn judge(&self, claim: &Claim, control: &Control) -> Result<Judgement, InputError> {
        Ok(match text::letters(&text::read(claim)?, &self.wall.names).map(|word| row_of(&word)) {
            Ok(answer) => Judgement { verdict: self.verdict(&answer, &|_| control.stopped()).ok(), answer },
            Err(name) => {
                let fault = Fault(format!("the word winds round {name}, which the rule does not name"));
                Judgement { verdict: Some(Err(fault)), answer: Vec::new() }
            }
        })
    }

    fn remarks(&self, answer: &[Value]) -> Vec<String> {
        let Wall { names, removed, .. } = &*self.wall;
        let Some(word) = word_in(answer, names.len()).filter(|word| !word.is_empty()) else { return Vec::new() };
        let short = reduced(word.iter().copied());
        let mut lines = vec![
            format!("reduced: {}", spell(&short, names)),
            format!("inverse: {}", spell(&Word::from_iter(inverse(&short)), names)),
        ];
        if !short.is_empty() {
            lines.extend(behaviour::rule_of(&short, names).map(|rule| format!("obeys: {rule}")));
        }
        lines.extend(removed.iter().flat_map(|&pulled| text::cancellations(&word, pulled, names)));
        lines
    }

    fn write_text(&self, answer: &[Value], detail: Detail, out: &mut String) {
        let Wall { names, removed, .. } = &*self.wall;
        text::write(letters_in(answer), names, out);
        out.push('\n');
        if detail == Detail::Full {
            let word = Word::from_iter(letters_in(answer));
            let report = removed.iter().flat_map(|&pulled| text::cancellations(&word, pulled, names));
            out.extend(text::steps(&word, names).into_iter().chain(report).map(|line| line + "\n"));
        }
    }

    fn write_json(&self, answer: &[Value], out: &mut Vec<u8>) -> serde_json::Result<()> {
        // Letters and digits need no escaping.
        let mut json = String::from(r#"{"word":""#);
        text::write(letters_in(answer), &self.wall.names, &mut json);
        out.extend(json.bytes().chain(*br#""}"#));
        Ok(())
    }

    fn drawable(&self, answer: Option<&[Value]>) -> Result<(), String> {
        match (answer, &self.goal) {
            (Some(answer), _) => picture::fits(&self.wall, &word_in(answer, self.wall.names.len()).unwrap_or_default()),
            (None, Goal::Built(word)) => picture::fits(&self.wall, word),
            (None, Goal::Length(length)) => drawing::at_most(picture::MOST_PASSES, *length, "passes of the cord"),
            (None, Goal::Shortest) => Ok(()),
        }
    }

    fn draw(&self, answer: &[Value]) -> Option<svg::Document> {
        picture::draw(&self.wall, &word_in(answer, self.wall.names.len()).filter(|word| !word.is_empty())?)
    }

    fn position_name(&self, position: usize) -> String {
        format!("turn {}", position + 1)
    }

    fn symmetries(&self) -> Symmetries {
        symmetry::group(&self.wall.rule, self.length())
    }

    fn sense(&self) -> Option<Sense> {
        matches!(self.goal, Goal::Shortest).then_some(Sense::Minimize)
    }

    fn score(&self, answer: &[Value]) -> Option<Value> {
        self.sense().map(|_| letters_in(answer).count() as Value)
    }

    fn describe_score(&self, score: Value, bound: Option<Value>) -> String {
        let letters = counted(score as usize, "letter");
        bound.map_or_else(|| letters.clone(), |bound| format!("{letters}; none shorter than {bound}"))
    }

    fn ladder(&self) -> Option<&dyn Ladder> {
        self.sense().map(|_| self as &dyn Ladder)
    }

    fn default_time_limit(&self) -> Option<Duration> {
        self.sense().map(|_| TIME_TO_SHORTEN)
    }

    fn methods(&self) -> Methods<'_> {
        Algorithm::bind(methods::METHODS, self)
    }
}

impl Ladder for HangingPuzzle {
    fn lowest(&self) -> Value {
        1
    }

    fn rung(&self, score: Value) -> Box<dyn Puzzle> {
        Box::new(Self { wall: self.wall.clone(), goal: Goal::Length(score as usize) })
    }
}
