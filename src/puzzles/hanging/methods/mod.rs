//! The family's own algorithms, in the order that `auto` tries them.

mod construction;
mod exact;
mod lengthen;
mod shape;
mod shorten;

pub use self::construction::Construction;
use self::exact::Listing;
use self::shape::Shape;
pub use self::shorten::first_word;
use self::shorten::{Aim, shorten};
use super::answer::row_of;
use super::clauses::Clauses;
use super::{Goal, HangingPuzzle};
use crate::search::TaskKind::{Optimize, Solve};
use crate::search::{Algorithm, Control, Ending, Failure, Scope, Shard, Solutions, Task, TaskKind, Usage};

pub(super) const METHODS: &[Algorithm<HangingPuzzle>] = &[
    Algorithm::new(
        Scope::new("construction", "the word that `construction` names", TaskKind::BY_LISTING).sharding(),
        by_construction,
    ),
    Algorithm::new(
        Scope::new("gluing", "gluing short words for parts of the rule, in turns with lifting", &[Solve, Optimize])
            .sharding()
            .incomplete(),
        by_gluing,
    ),
    Algorithm::new(
        Scope::new("lifting", "adding a nail to every short word for a smaller rule", &[Optimize]).incomplete(),
        |hanging: &HangingPuzzle, task, control| {
            let Task::Optimize(incumbent) = task else { return Err(Failure::Declined) };
            shorten(&hanging.wall.rule, Aim::Bounds, usize::MAX, control, incumbent)
        },
    )
    .used(|_, _, _| Usage::Skip),
    Algorithm::new(
        Scope::new("exact", "exhaustive search, letter by letter", TaskKind::BY_LISTING).sharding(),
        by_exact_search,
    ),
];

fn by_construction(hanging: &HangingPuzzle, task: Task, control: &Control) -> Result<Ending, Failure> {
    let Goal::Built(word) = &hanging.goal else { return Err(Failure::Declined) };
    task.by_listing(|_, sink| {
        let had_enough = control.shard().owns(0) && sink(&row_of(word)).is_break();
        Ok(if had_enough { Ending::Enough } else { Ending::Exhausted })
    })
}

fn by_gluing(hanging: &HangingPuzzle, task: Task, control: &Control) -> Result<Ending, Failure> {
    let rule = &hanging.wall.rule;
    // Only a nail that holds the picture alone can have an odd number of turns, and exact search sees that at once.
    let length = hanging.length().filter(|length| length.is_multiple_of(2) || !rule.lone_nails().is_empty());
    match (task, length) {
        (Task::Optimize(incumbent), _) => shorten(rule, Aim::WordsAndBounds, usize::MAX, control, incumbent),
        (Task::Solve(sink), Some(length)) if control.shard() == Shard::WHOLE => {
            lengthen::find(rule, length, control, sink).ok_or(Failure::Declined)
        }
        _ => Err(Failure::Declined),
    }
}

fn by_exact_search(hanging: &HangingPuzzle, task: Task, control: &Control) -> Result<Ending, Failure> {
    let listing = |which: Solutions| {
        let length = hanging.length()?;
        Listing::new(Shape::new(Clauses::of(&hanging.wall.rule).ok()?, hanging.wall.names.len()), length, which)
    };
    match task {
        Task::Count(which, census) => census.record(listing(which).ok_or(Failure::Declined)?.count(control)),
        _ => task.by_listing(|which, sink| Ok(listing(which).ok_or(Failure::Declined)?.enumerate(control, sink))),
    }
}
