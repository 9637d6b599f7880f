//! The family's own algorithms, in the order that `auto` tries them.

mod burnside;
mod prenecklaces;

use num_bigint::BigUint;

use super::necklaces::Necklaces;
use crate::search::{Algorithm, Ending, Failure, Scope, Solutions, Tally, Task, TaskKind};

pub(super) const METHODS: &[Algorithm<Necklaces>] = &[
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
            task.by_listing(|which, sink| Ok(prenecklaces::list(beads, which, control, sink)))
        },
    ),
];
