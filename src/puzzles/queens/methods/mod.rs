//! The family's own algorithms, in the order that `auto` tries them.

mod cover;
mod formula;
mod inspection;
mod position;
mod repair;
mod sweep;

use fastrand::Rng;
use rustc_hash::FxHashSet;

use self::cover::Cover;
use self::position::Position;
use self::sweep::Sweep;
use super::board::{Board, Cell};
use super::symmetry::Group;
use crate::search::TaskKind::{List, Solve};
use crate::search::{
    Algorithm, Control, Ending, Failure, Flow, Scope, Shard, Sink, Solutions, Tally, Task, TaskKind, Usage, Value,
};

/// With no more queens than this to place, any sweep is over in a few milliseconds.
const QUICK_SWEEP: usize = 14;
/// The nodes that the sweep visits in the time of one of the exact cover's.
const SWEEP_SPEEDUP: f64 = 50.0;
/// With no more queens than this to place, an exhaustive search soon reaches its first solutions.
const UNSAMPLED: usize = 20;
/// A list of a larger board starts with at most this many solutions from local search, of this many values in all.
const MOST_SAMPLES: usize = 1000;
const MOST_SAMPLED_VALUES: usize = 20_000_000;

pub(super) const METHODS: &[Algorithm<Board>] = &[
    Algorithm::new(Scope::new("formula", "queens a fixed step apart", &[Solve]).sharding(), by_formula)
        .used(|board, _, control| Usage::lead_if(board.toroidal || seed(control) == 0)),
    Algorithm::new(
        Scope::new("local-search", "random queens, each pushing out one that attacks it", &[Solve, List]).sharding(),
        by_local_search,
    ),
    Algorithm::new(
        Scope::new("inspection", "clashing givens, closed lines and impossible tori", TaskKind::BY_LISTING).sharding(),
        |board, task, control| task.refuted_if(inspection::obstacle(board, control).is_some(), control),
    ),
    Algorithm::new(
        Scope::new("matching", "lines that have too few others to cross", TaskKind::BY_LISTING).sharding(),
        |board, task, control| task.refuted_if(hall_violation(board, control).is_some(), control),
    )
    .used(|board, _, _| Usage::lead_if(!is_surely_swept(board))),
    Algorithm::new(
        Scope::new("sweep", "row by row, with many boards to a vector", TaskKind::BY_LISTING).sharding(),
        by_sweep,
    )
    .used(|board, _, _| Usage::lead_if(suits_sweep(board))),
    Algorithm::new(
        Scope::new("exact-cover", "always filling the line that has the fewest open cells", TaskKind::BY_LISTING)
            .sharding(),
        by_cover,
    ),
];

pub(super) fn why_impossible(board: &Board, control: &Control) -> Option<String> {
    inspection::obstacle(board, control).or_else(|| hall_violation(board, control))
}

fn hall_violation(board: &Board, control: &Control) -> Option<String> {
    Cover::new(&Position::given(board).ok()?).ok()?.hall_violation(control)
}

/// Shards must agree on whether a guess succeeds, so they do not follow the seed.
fn seed(control: &Control) -> u64 {
    if control.shard() == Shard::WHOLE { control.seed() } else { 0 }
}

/// If a guess succeeds, the whole search is the first shard's share.
fn offer(guess: Option<Vec<Value>>, task: Task, control: &Control) -> Result<Ending, Failure> {
    match (guess, task) {
        (Some(answer), Task::Solve(sink)) if control.shard().index() == 1 && sink(&answer).is_break() => {
            Ok(Ending::Enough)
        }
        (Some(_), _) => Ok(Ending::Exhausted),
        (None, _) if control.stopped() => Ok(Ending::Stopped),
        (None, _) => Err(Failure::Declined),
    }
}

fn by_formula(board: &Board, task: Task, control: &Control) -> Result<Ending, Failure> {
    offer(if board.toroidal { formula::spiral(board, seed(control)) } else { formula::staircase(board) }, task, control)
}

fn by_local_search(board: &Board, task: Task, control: &Control) -> Result<Ending, Failure> {
    let position = || Position::given(board).map_err(|_| Failure::Declined);
    match task {
        Task::Solve(_) if !board.toroidal => {
            offer(repair::complete(&position()?, &mut Rng::with_seed(seed(control)), control), task, control)
        }
        Task::List(which, sink) if board.missing() > UNSAMPLED && control.shard() == Shard::WHOLE => {
            list_from_samples(&position()?, which, control, sink)
        }
        _ => Err(Failure::Declined),
    }
}

/// An exhaustive search of a large board is slow to find anything, so it lists only what guessing has not.
fn list_from_samples(position: &Position, which: Solutions, control: &Control, sink: Sink) -> Result<Ending, Failure> {
    let board = position.board;
    let group = if which == Solutions::All { Group::TRIVIAL } else { Group::of(board) };
    let mut samples = FxHashSet::default();
    for attempt in 0..MOST_SAMPLES.min(MOST_SAMPLED_VALUES / board.size) as u64 {
        let seed = control.seed().wrapping_add(attempt);
        let found = match board.toroidal {
            true => formula::spiral(board, seed),
            false => repair::complete(position, &mut Rng::with_seed(seed), control),
        };
        if control.stopped() {
            return Ok(Ending::Stopped);
        }
        let sample = found.map(|answer| group.least_image(&answer).into_vec());
        let Some(sample) = sample.filter(|sample| !samples.contains(sample)) else { break };
        if sink(&sample).is_break() {
            return Ok(Ending::Enough);
        }
        samples.insert(sample);
    }
    if samples.is_empty() {
        return Err(Failure::Declined);
    }
    let if_new = |answer: &[Value]| if samples.contains(answer) { Flow::Continue(()) } else { sink(answer) };
    let search = if suits_sweep(board) { by_sweep } else { by_cover };
    search(board, Task::List(which, &if_new), control)
}

fn is_surely_swept(board: &Board) -> bool {
    let is_plain = !board.has_bars() && board.placed.len() <= 1;
    board.size <= sweep::MAX_SIZE && (is_plain || board.missing() <= QUICK_SWEEP)
}

fn suits_sweep(board: &Board) -> bool {
    let seems_quicker = || {
        let [by_cover, by_rows] = Cover::new(&Position::given(board).ok()?).ok()?.estimates();
        Some(by_rows < by_cover * SWEEP_SPEEDUP * Group::of(board).order() as f64)
    };
    is_surely_swept(board) || (board.size <= sweep::MAX_SIZE && seems_quicker() == Some(true))
}

fn by_sweep(board: &Board, task: Task, control: &Control) -> Result<Ending, Failure> {
    if board.size > sweep::MAX_SIZE {
        return Err(Failure::Declined);
    }
    match task {
        Task::Count(Solutions::All, census) if board.toroidal && board.placed.is_empty() && !board.has_bars() => {
            // Sliding a torus sideways keeps a solution, so each cell of a row has as many. The centre keeps every turn.
            let centred = Board { placed: vec![Cell { row: board.size / 2, col: board.size / 2 }], ..board.clone() };
            let position = Position::given(&centred).expect("one queen on an empty board is not attacked");
            let tally = Sweep::new(&position).count(Solutions::All, control);
            census.record(Tally { count: tally.count * board.size, ..tally })
        }
        _ => match (Position::given(board), task) {
            (Err(_), _) => task.refuted_if(true, control),
            (Ok(position), Task::Count(which, census)) => census.record(Sweep::new(&position).count(which, control)),
            (Ok(position), _) => task.by_listing(|which, sink| Ok(Sweep::new(&position).list(which, control, sink))),
        },
    }
}

fn by_cover(board: &Board, task: Task, control: &Control) -> Result<Ending, Failure> {
    let Ok(position) = Position::given(board) else { return task.refuted_if(true, control) };
    let cover = Cover::new(&position)?;
    task.by_listing(|which, sink| {
        let group = if which == Solutions::All { Group::TRIVIAL } else { Group::of(board) };
        Ok(cover.list(control, &|answer| if group.is_least(answer) { sink(answer) } else { Flow::Continue(()) }))
    })
}
