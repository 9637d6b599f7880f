//! Strings whose ends are joined: matching two, finding those of a list that match, and listing all there are.

mod alphabet;
mod beads;
mod pair;
mod picture;
mod rotation;
mod words;

pub use self::beads::Beads;
pub use self::pair::NecklacePair;
pub use self::words::NecklaceWords;
use crate::search::{Control, Ending, Failure, Sink, Value};

/// The most literals, or values in tables, that a model of these families may hold.
const MAX_MODEL_SIZE: usize = 25_000_000;

fn too_large(what: &str) -> Failure {
    Failure::Refused(format!("the model of {what} would pass the limit of {MAX_MODEL_SIZE} terms"))
}

/// Gives the sink each answer. Checking one can take long, so the control is asked after each.
fn pour(answers: impl Iterator<Item = impl AsRef<[Value]>>, control: &Control, sink: Sink) -> Ending {
    for answer in answers {
        if control.stopped() {
            return Ending::Stopped;
        }
        if sink(answer.as_ref()).is_break() {
            return Ending::Enough;
        }
    }
    Ending::Exhausted
}
