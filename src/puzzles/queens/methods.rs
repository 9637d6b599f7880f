//! Which of the family's own methods does each task.

use fastrand::Rng;
use rustc_hash::FxHashSet;

use super::board::{Board, Cell};
use super::cover::Cover;
use super::position::Position;
use super::sweep::{self, Sweep};
use super::turn::Group;
use super::{formula, obstacle, repair};
use crate::puzzle::Solutions;
use crate::search::{Control, Credit, Ending, Failure, Flow, Shard, Sink, Tally, Value, count_by_listing};

/// With no more queens than this to place, any sweep is over in a few milliseconds.
const QUICK_SWEEP: usize = 14;
/// The nodes that the sweep visits in the time of one of the exact cover's.
const SWEEP_SPEEDUP: f64 = 50.0;
/// With no more queens than this to place, an exhaustive search soon reaches its first solutions.
const UNSAMPLED: usize = 20;
/// A list of a larger board starts with at most this many solutions from local search, of this many values in all.
const MOST_SAMPLES: usize = 1000;
const MOST_SAMPLED_VALUES: usize = 20_000_000;

pub(super) fn solve(board: &Board, control: &Control, sink: Sink) -> Result<Ending, Failure> {
    let Ok(position) = obstacle::start(board) else { return Ok(Ending::Exhausted) };
    // Shards must agree on whether a guess succeeds. If it does, the whole search is the first one's share.
    let seed = if control.shard() == Shard::WHOLE { control.seed() } else { 0 };
    match guess(&position, seed, control) {
        Some(answer) if control.shard().index() == 1 && sink(&answer).is_break() => Ok(Ending::Enough),
        Some(_) => Ok(Ending::Exhausted),
        None => Ok(Search::choose(&position, control)?.list(Solutions::All, control, sink)),
    }
}

/// One solution without an exhaustive search, if that is easy. Only seed 0 settles for the formula's.
fn guess(position: &Position, seed: u64, control: &Control) -> Option<Vec<Value>> {
    let by_formula = || {
        control.monitor().credit(Credit::algorithm("formula"));
        if position.board.toroidal { formula::spiral(position.board, seed) } else { formula::staircase(position.board) }
    };
    let by_repair = || {
        control.monitor().credit(Credit::algorithm("local search"));
        repair::complete(position, &mut Rng::with_seed(seed), control)
    };
    match (position.board.toroidal, seed) {
        (true, _) => by_formula(),
        (false, 0) => by_formula().or_else(by_repair),
        (false, _) => by_repair().or_else(by_formula),
    }
}

pub(super) fn list(board: &Board, which: Solutions, control: &Control, sink: Sink) -> Result<Ending, Failure> {
    let Ok(position) = obstacle::start(board) else { return Ok(Ending::Exhausted) };
    if position.missing() <= UNSAMPLED || control.shard() != Shard::WHOLE {
        return Ok(Search::choose(&position, control)?.list(which, control, sink));
    }
    let group = if which == Solutions::All { Group::TRIVIAL } else { Group::of(board) };
    let mut samples = FxHashSet::default();
    for attempt in 0..MOST_SAMPLES.min(MOST_SAMPLED_VALUES / board.size) as u64 {
        let found = guess(&position, control.seed().wrapping_add(attempt), control);
        let sample = found.map(|answer| group.least_image(&answer).into_vec());
        let Some(sample) = sample.filter(|sample| !samples.contains(sample) && !control.stopped()) else { break };
        if sink(&sample).is_break() {
            return Ok(Ending::Enough);
        }
        samples.insert(sample);
    }
    let if_new = |answer: &[Value]| if samples.contains(answer) { Flow::Continue(()) } else { sink(answer) };
    Ok(Search::choose(&position, control)?.list(which, control, &if_new))
}

pub(super) fn count(board: &Board, which: Solutions, control: &Control) -> Result<Tally, Failure> {
    if board.toroidal && board.placed.is_empty() && !board.has_bars() && which == Solutions::All {
        // Sliding a torus sideways keeps a solution, so each cell of a row has as many. The centre keeps every turn.
        let centre = Cell { row: board.size / 2, col: board.size / 2 };
        let tally = count(&Board { placed: vec![centre], ..board.clone() }, which, control)?;
        return Ok(Tally { count: tally.count * board.size, ..tally });
    }
    let Ok(position) = obstacle::start(board) else { return Ok(Tally::exact(0u8)) };
    match Search::choose(&position, control)? {
        Search::Sweep(sweep) => Ok(sweep.count(which, control)),
        search => count_by_listing(|sink| Ok(search.list(which, control, sink))),
    }
}

/// An exhaustive search.
enum Search<'a> {
    /// It has ended before it began.
    Over(Ending),
    Sweep(Sweep),
    Cover(Cover<'a>, Group),
}

impl<'a> Search<'a> {
    /// The choice depends on the position alone, so that shards make the same one.
    fn choose(position: &'a Position, control: &Control) -> Result<Self, Failure> {
        let (group, fits) = (Group::of(position.board), position.board.size <= sweep::MAX_SIZE);
        let sweep = || Ok(Self::Sweep(Sweep::new(position, group)));
        control.monitor().credit(Credit::algorithm("inspection"));
        if obstacle::closed_line(position, control).is_some() {
            return Ok(Self::Over(Ending::Exhausted));
        }
        if control.stopped() {
            return Ok(Self::Over(Ending::Stopped));
        }
        let is_plain = !position.board.has_bars() && position.board.placed.len() <= 1;
        if fits && (is_plain || position.missing() <= QUICK_SWEEP) {
            return sweep();
        }
        let cover = Cover::new(position)?;
        if cover.crowding(control).is_some() {
            return Ok(Self::Over(Ending::Exhausted));
        }
        match fits.then(|| cover.estimates()) {
            Some([by_cover, by_rows]) if by_rows < by_cover * SWEEP_SPEEDUP * group.order() as f64 => sweep(),
            _ => Ok(Self::Cover(cover, group)),
        }
    }

    fn list(&self, which: Solutions, control: &Control, sink: Sink) -> Ending {
        match self {
            Self::Over(ending) => *ending,
            Self::Sweep(sweep) => sweep.list(which, control, sink),
            Self::Cover(cover, _) if which == Solutions::All => cover.list(control, sink),
            Self::Cover(cover, group) => cover.list(control, &|answer| {
                if group.is_least(answer) { sink(answer) } else { Flow::Continue(()) }
            }),
        }
    }
}
