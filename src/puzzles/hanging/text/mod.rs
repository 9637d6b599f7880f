//! Words and rules as text: reading them, spelling them, and the reports that go with a word.

pub mod behaviour;
pub mod edit;
pub mod parser;

use serde::Deserialize;

use super::nails::{Nails, Name, Names};
use super::word::{Letter, MAX_LETTERS, Word, without};
use crate::puzzle::tokens::Tokens;
use crate::puzzle::{Claim, InputError, Source, counted};

/// Nobody follows a longer word turn by turn.
const MOST_STEPS_SHOWN: usize = 500;

/// A turn as written, before it is known whether the rule has its nail.
pub struct Turn {
    pub name: Name,
    pub clockwise: bool,
}

#[derive(Deserialize)]
struct JsonAnswer {
    word: String,
}

/// Reads a word. Spaces, commas and brackets are ignored, and so is the report that `solve` prints below it.
pub fn read(claim: &Claim) -> Result<Vec<Turn>, InputError> {
    let source = claim.json()?.map_or_else(|| claim.source().clone(), |JsonAnswer { word }| Source::new("word", word));
    let mut turns = Vec::new();
    let lines = source.text().lines().take_while(|line| !line.ends_with(" to wind:"));
    for mut rest in lines.flat_map(|line| line.split('"')).flat_map(Tokens::words) {
        while let Some(first) = rest.chars().next() {
            let tail = rest[first.len_utf8()..].trim_start_matches(|c: char| c.is_ascii_digit());
            let text = &rest[..rest.len() - tail.len()];
            let name = Name::read(text).ok_or_else(|| {
                let help = "a word is like ABab: a nail's capital is a clockwise turn, and lower case is anticlockwise";
                source.error_on(text, "this is not a turn round a nail").help(help)
            })?;
            if turns.len() == MAX_LETTERS {
                return Err(InputError::new(format!("the word is longer than the limit of {MAX_LETTERS} letters")));
            }
            turns.push(Turn { name, clockwise: text.starts_with(char::is_uppercase) });
            rest = tail;
        }
    }
    Ok(turns)
}

/// The letters of a word, or the first name that is not among the nails.
pub fn letters(turns: &[Turn], names: &Names) -> Result<Word, Name> {
    let letter = |turn: &Turn| {
        let clockwise = Letter::clockwise(names.find(turn.name).ok_or(turn.name)?);
        Ok(if turn.clockwise { clockwise } else { clockwise.inverse() })
    };
    turns.iter().map(letter).collect()
}

/// Appends a word.
pub fn write(word: impl IntoIterator<Item = Letter>, names: &Names, out: &mut String) {
    word.into_iter().for_each(|letter| names.of(letter.nail()).spell(letter.is_clockwise(), out));
}

/// A word within a sentence.
pub fn spell(word: &[Letter], names: &Names) -> String {
    let mut text = String::from(if word.is_empty() { "nothing" } else { "" });
    write(word.iter().copied(), names, &mut text);
    text
}

/// How to wind a word, a line for each turn.
pub fn steps(word: &[Letter], names: &Names) -> Vec<String> {
    let mut lines = vec![format!("{} to wind:", counted(word.len(), "turn"))];
    if word.len() > MOST_STEPS_SHOWN {
        lines.push("  clockwise round the nail for a capital, and anticlockwise for lower case".into());
        return lines;
    }
    let width = word.len().to_string().len() + 2;
    lines.extend(word.iter().zip(1..).map(|(letter, step)| {
        let way = if letter.is_clockwise() { "clockwise" } else { "anticlockwise" };
        format!("{step:width$}. {way} round {}", names.of(letter.nail()))
    }));
    lines
}

/// What happens when nails are pulled, a line for each pair of turns that cancels.
pub fn cancellations(word: &[Letter], pulled: Nails, names: &Names) -> Vec<String> {
    let mut left: Word = word.iter().copied().filter(|letter| !pulled.has(letter.nail())).collect();
    let mut lines = vec![format!("pull {}: {}", names.in_words(pulled), spell(&left, names))];
    if left.len() > MOST_STEPS_SHOWN {
        left = without(word, pulled);
        lines.push(format!("cancel all opposites: {}", spell(&left, names)));
    }
    while let Some(at) = left.windows(2).position(|pair| pair[0] == pair[1].inverse()) {
        let pair: Word = left.drain(at..at + 2).collect();
        lines.push(format!("cancel {}: {}", spell(&pair, names), spell(&left, names)));
    }
    lines.push(if left.is_empty() { "the picture falls" } else { "the picture still hangs" }.into());
    lines
}
