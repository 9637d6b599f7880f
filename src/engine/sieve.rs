//! Keeping the least solution of each class, for groups of any size.

use std::sync::OnceLock;

use crate::model::Symmetries;
use crate::search::{Control, Ending, Failure, Flow, Sink};

/// A class is walked in memory, so it may have only this many members, and this many values in all of them.
const MOST_MEMBERS: usize = 1_000_000;
const MOST_VALUES: usize = 20_000_000;
const MEMBERS_BETWEEN_LOOKS: usize = 256;

/// Runs `search`, and gives the sink those of its answers that come first in their class.
pub(super) fn least_of_each_class(
    symmetries: &Symmetries,
    control: &Control,
    sink: Sink,
    search: impl FnOnce(Sink) -> Result<Ending, Failure>,
) -> Result<Ending, Failure> {
    let halt = OnceLock::new();
    let ending = search(&|answer| {
        let most = MOST_MEMBERS.min(MOST_VALUES / answer.len().max(1));
        for (seen, image) in (1..).zip(symmetries.others_in_class(answer)) {
            let reason = if *image < *answer {
                return Flow::Continue(());
            } else if seen > most {
                Err(Failure::Refused(format!("a class of symmetric solutions is larger than the limit of {most}")))
            } else if seen % MEMBERS_BETWEEN_LOOKS == 0 && control.stopped() {
                Ok(Ending::Stopped)
            } else {
                continue;
            };
            halt.get_or_init(|| reason);
            return Flow::Break(());
        }
        sink(answer)
    })?;
    halt.into_inner().unwrap_or(Ok(ending))
}

#[test]
fn a_vast_class_does_not_outlast_the_control() {
    let mut swaps = Symmetries::default();
    for left in 0..19 {
        swaps.add(move |(at, value)| (at + usize::from(at == left) - usize::from(at == left + 1), value));
    }
    let control = Control::default();
    control.cancel();
    let sorted = Vec::from_iter(0..20);
    let search = |sink: Sink| Ok(if sink(&sorted).is_break() { Ending::Enough } else { Ending::Exhausted });
    assert_eq!(least_of_each_class(&swaps, &control, &|_| Flow::Continue(()), search), Ok(Ending::Stopped));
}
