//! One way to turn a string, as an answer and as text.

use serde::{Deserialize, Serialize};

use crate::puzzle::tokens::{Tokens, is_sign};
use crate::puzzle::{Claim, InputError};
use crate::puzzles::necklace::rotation::Moves;
use crate::search::Value;

/// The JSON form of an answer, which leaves out the moves that the puzzle does not allow.
#[derive(Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Turn {
    shift: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    flipped: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    caesar: Option<Value>,
}

impl Turn {
    pub fn of(answer: &[Value], moves: Moves) -> Self {
        Self {
            shift: answer[0],
            flipped: moves.flip.then_some(answer[1] == 1),
            caesar: moves.caesar.then_some(answer[2]),
        }
    }

    /// The shift, 1 if flipped, and the Caesar distance.
    pub fn answer(&self) -> Vec<Value> {
        vec![self.shift, (self.flipped == Some(true)).into(), self.caesar.unwrap_or(0)]
    }

    pub fn write_text(&self, out: &mut String) {
        out.extend(["shift ", itoa::Buffer::new().format(self.shift)]);
        if self.flipped == Some(true) {
            out.push_str(", flipped");
        }
        if let Some(distance) = self.caesar {
            out.extend([", caesar ", itoa::Buffer::new().format(distance)]);
        }
    }

    /// Reads JSON, `shift 3, flipped, caesar 13` in any order, or the bare numbers.
    pub fn read(claim: &Claim) -> Result<Self, InputError> {
        if let Some(turn) = claim.json()? {
            return Ok(turn);
        }
        let source = claim.source();
        let error = |part, message| source.error_on(part, message).help("write `3`, or `shift 3, flipped, caesar 13`");
        let words = Tokens::new(source.text()).filter(|token| !is_sign(token)).map(|word| word.trim_matches('"'));
        let (mut turn, mut shift, mut previous) = (Self::default(), None, String::new());
        for word in words {
            let lower = word.to_lowercase();
            match (&*previous, &*lower, word.parse()) {
                (_, "shift" | "caesar" | "not", _) => {}
                (_, "flip" | "flipped", _) => turn.flipped = Some(previous != "not"),
                ("flip" | "flipped", "true" | "false", _) => turn.flipped = Some(lower == "true"),
                (_, _, Ok(number)) if previous != "caesar" && shift.is_none() => shift = Some(number),
                (_, _, Ok(number)) if previous != "shift" && turn.caesar.is_none() => turn.caesar = Some(number),
                _ => return Err(error(word, "this is no part of an answer")),
            }
            previous = lower;
        }
        Ok(Self { shift: shift.ok_or_else(|| error(source.text(), "the answer has no shift"))?, ..turn })
    }
}
