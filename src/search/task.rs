//! The questions that a search can be asked, each with the place where its findings go.

use std::sync::Mutex;

use num_bigint::BigUint;

use super::{Control, Ending, Failure, Incumbent, Sink, Tally, count_by_listing, lock};

/// Which solutions are counted or listed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Solutions {
    /// Every one.
    #[default]
    All,
    /// One of each class under the puzzle's symmetries. A bare model has none.
    UpToSymmetry,
}

/// What a [`Method`](super::Method) is asked to do.
#[derive(Clone, Copy)]
pub enum Task<'a> {
    /// Find one solution. The sink takes the first and wants no more, so the search may restart or race.
    Solve(Sink<'a>),
    /// Give the sink every solution, each once, until it has had enough.
    List(Solutions, Sink<'a>),
    /// Count the solutions.
    Count(Solutions, &'a Census),
    /// Offer ever better answers. Exhausted means that none beats the incumbent's, whoever found that.
    Optimize(&'a Incumbent<'a>),
}

/// A [`Task`] without its particulars.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TaskKind {
    /// See [`Task::Solve`].
    Solve,
    /// See [`Task::List`].
    List,
    /// See [`Task::Count`].
    Count,
    /// See [`Task::Optimize`].
    Optimize,
}

impl TaskKind {
    /// Every kind.
    pub const ALL: &[Self] = &[Self::Solve, Self::List, Self::Count, Self::Optimize];
    /// What [`Task::by_listing`] does.
    pub const BY_LISTING: &[Self] = &[Self::Solve, Self::List, Self::Count];

    /// The verb for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Solve => "solve",
            Self::List => "list",
            Self::Count => "count",
            Self::Optimize => "optimise",
        }
    }
}

impl Task<'_> {
    /// Which kind it is.
    pub fn kind(self) -> TaskKind {
        match self {
            Self::Solve(_) => TaskKind::Solve,
            Self::List(..) => TaskKind::List,
            Self::Count(..) => TaskKind::Count,
            Self::Optimize(_) => TaskKind::Optimize,
        }
    }

    /// The result of a method that only ever shows that there is no solution, and otherwise leaves the task to others.
    pub fn refuted_if(self, is_refuted: bool, control: &Control) -> Result<Ending, Failure> {
        match is_refuted {
            true => self.by_listing(|_, _| Ok(Ending::Exhausted)),
            false if control.stopped() => Ok(Ending::Stopped),
            false => Err(Failure::Declined),
        }
    }

    /// Does the task with a search that lists solutions. That cannot optimise.
    pub fn by_listing(self, list: impl FnOnce(Solutions, Sink) -> Result<Ending, Failure>) -> Result<Ending, Failure> {
        match self {
            Self::Solve(sink) => list(Solutions::All, sink),
            Self::List(which, sink) => list(which, sink),
            Self::Count(which, census) => census.record(count_by_listing(|sink| list(which, sink))?),
            Self::Optimize(_) => Err(Failure::Declined),
        }
    }
}

/// The number of solutions, as far as it is known to all who count one puzzle.
#[derive(Debug, Default)]
pub struct Census(Mutex<Known>);

#[derive(Debug, Default)]
struct Known {
    at_least: BigUint,
    is_exact: bool,
}

impl Census {
    /// Runs a search that reports to a new census, and returns its count.
    pub fn take(search: impl FnOnce(&Self) -> Result<Ending, Failure>) -> Result<Tally, Failure> {
        let census = Self::default();
        let ending = search(&census)?;
        Ok(Tally { count: std::mem::take(&mut lock(&census.0).at_least), ending })
    }

    /// Takes a count of the whole puzzle, finished or not, and returns its ending unless it contradicts another.
    pub fn record(&self, Tally { count, ending }: Tally) -> Result<Ending, Failure> {
        let (mut known, is_exact) = (lock(&self.0), ending == Ending::Exhausted);
        if (known.is_exact && count > known.at_least) || (is_exact && count < known.at_least) {
            return Err(Failure::Wrong(format!("two methods disagree: they count {} and {count}", known.at_least)));
        }
        known.is_exact |= is_exact;
        known.at_least = count.max(std::mem::take(&mut known.at_least));
        Ok(ending)
    }
}

#[test]
fn counts_that_contradict_each_other_are_wrong_in_either_order() {
    let at_least = |count: u8| Tally { count: count.into(), ending: Ending::Stopped };
    let both = |first, second| Census::take(|census| census.record(first).and(census.record(second)));
    assert_eq!(both(at_least(3), Tally::exact(5u8)), Ok(Tally::exact(5u8)));
    assert_eq!(both(at_least(4), at_least(3)), Ok(at_least(4)));
    for other in [Tally::exact(4u8), Tally::exact(6u8), at_least(6)] {
        assert!(matches!(both(Tally::exact(5u8), other.clone()), Err(Failure::Wrong(_))));
        assert!(matches!(both(other, Tally::exact(5u8)), Err(Failure::Wrong(_))));
    }
}
