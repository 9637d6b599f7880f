use std::sync::Mutex;
use std::time::Duration;

use fastrand::Rng;
use itertools::{Itertools, iproduct};

use super::board::{Cell, Diagonal, cells_of};
use super::cover::Cover;
use super::position::Position;
use super::sweep::Sweep;
use super::turn::Group;
use super::*;
use crate::backend::Backtrack;
use crate::engine::{Engine, Status};
use crate::puzzles::testing;
use crate::search::{Ending, Flow, Sink, Solutions, Tally};

const BOTH: [Solutions; 2] = [Solutions::All, Solutions::UpToSymmetry];

fn empty(size: usize) -> Board {
    Board { size, ..Board::default() }
}

fn torus(size: usize) -> Board {
    Board { toroidal: true, ..empty(size) }
}

fn solution(board: &Board, seed: u64) -> Option<Vec<Value>> {
    Engine::auto().solve(board, &Control::default().with_seed(seed)).unwrap().answer
}

/// A board with any mix of givens, often symmetric, that lacks at most about `missing` queens.
pub(super) fn random_board(size: usize, missing: usize, seed: u64) -> Board {
    let mut rng = Rng::with_seed(seed);
    let mut board =
        if rng.u8(..3) == 0 && !formula::is_impossible_torus(&torus(size)) { torus(size) } else { empty(size) };
    let mut queens = cells_of(&solution(&board, seed + 1).unwrap_or_default()).collect_vec();
    rng.shuffle(&mut queens);
    board.placed = queens.into_iter().skip(missing - rng.usize(..3)).sorted().collect();
    if rng.u8(..4) == 0 {
        board.excluded.extend([Diagonal::Rising(rng.usize(..size)), Diagonal::Falling(rng.usize(..size))]);
    }
    let turn = rng.choice(Group::of(&empty(size)).turns().collect_vec()).unwrap();
    for _ in 0..rng.usize(..=size) {
        let cell = Cell { row: rng.usize(..size), col: rng.usize(..size) };
        let orbit = std::iter::successors(Some(cell), |&cell| Some(turn.apply(cell, size))).take(4);
        board.blocked.extend(orbit.filter(|cell| !board.placed.contains(cell)));
    }
    board
}

/// The answers of a search that must run to its end, in order.
pub(super) fn listed(search: impl FnOnce(Sink) -> Ending) -> Vec<Vec<Value>> {
    let answers = Mutex::new(Vec::new());
    let ending = search(&|answer| {
        answers.lock().unwrap().push(answer.to_vec());
        Flow::Continue(())
    });
    assert_eq!(ending, Ending::Exhausted);
    answers.into_inner().unwrap().into_iter().sorted().collect()
}

fn list(engine: &Engine, board: &Board, which: Solutions, control: &Control) -> Vec<Vec<Value>> {
    testing::list(engine, board, which, control).into_iter().sorted().collect()
}

fn count(board: &Board, which: Solutions, control: &Control) -> Tally {
    Engine::auto().count(board, which, control).unwrap().tally
}

#[test]
fn counts_are_the_published_ones() {
    // OEIS A000170, A002562 and A051906.
    let all = [1_u32, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712, 365596, 2279184];
    let classes = [1, 0, 0, 1, 2, 1, 6, 12, 46, 92, 341, 1787, 9233, 45752];
    let toroidal = [1, 0, 0, 0, 10, 0, 28, 0, 0, 0, 88, 0, 4524];
    let series = [
        (&all[..], false, Solutions::All),
        (&classes, false, Solutions::UpToSymmetry),
        (&toroidal, true, Solutions::All),
    ];
    for (counts, toroidal, which) in series {
        for (size, &expected) in (1..).zip(counts) {
            let board = Board { toroidal, ..empty(size) };
            assert_eq!(count(&board, which, &Control::default()), Tally::exact(expected), "{board:?} {which:?}");
        }
    }
}

#[test]
fn the_model_has_the_boards_that_pass_the_checker() {
    for (size, seed) in iproduct!(1..=7, 0..8) {
        let board = Board { toroidal: seed % 4 == 0, ..random_board(size, 7, seed) };
        let legal = (1..=size as Value).permutations(size).filter(|answer| board.check(answer).is_ok()).collect_vec();
        assert_eq!(list(&Engine::using(Backtrack), &board, Solutions::All, &Control::default()), legal, "{board:?}");
    }
}

#[test]
fn each_search_finds_the_solutions_of_the_model() {
    let control = Control::default();
    let small = iproduct!(1..=10, 0..12).map(|(size, seed)| random_board(size, 10, 100 * size as u64 + seed));
    let large = (11..=45).map(|size| random_board(size, 11, size as u64));
    for board in small.chain(large).chain((1..=9).map(torus)) {
        for which in BOTH {
            let expected = list(&Engine::using(Backtrack), &board, which, &control);
            assert_eq!(list(&Engine::auto(), &board, which, &control), expected, "{which:?} {board:?}");
            assert_eq!(count(&board, which, &control), Tally::exact(expected.len()), "{which:?} {board:?}");
            assert_eq!(solution(&board, 0).is_some(), !expected.is_empty(), "{board:?}");
            if let (Ok(position), Solutions::All) = (Position::given(&board), which) {
                let cover = Cover::new(&position).unwrap();
                assert_eq!(listed(|sink| cover.list(&control, sink)), expected, "{board:?}");
                assert!(cover.crowding(&control).is_none() || expected.is_empty(), "{board:?}");
            }
        }
    }
}

#[test]
fn the_sweep_lists_each_solution_once_under_every_group() {
    let control = Control::default();
    let mut groups = Vec::new();
    for (size, turns) in iproduct!([12, 13], Group::of(&empty(4)).turns().collect_vec().into_iter().combinations(2)) {
        let mut board = empty(size);
        let mut pending = (2..7).flat_map(|col| [Cell { row: 1, col }, Cell { row: 4, col: col + 3 }]).collect_vec();
        while let Some(cell) = pending.pop() {
            if board.blocked.insert(cell) {
                pending.extend(turns.iter().map(|turn| turn.apply(cell, size)));
            }
        }
        let (group, position) = (Group::of(&board), Position::given(&board).unwrap());
        if groups.contains(&(size, group)) {
            continue;
        }
        groups.push((size, group));
        let sweep = Sweep::new(&position, group);
        let mut expected = listed(|sink| Cover::new(&position).unwrap().list(&control, sink));
        for which in BOTH {
            assert!(listed(|sink| sweep.list(which, &control, sink)) == expected, "{size} {group:?} {which:?}");
            assert_eq!(sweep.count(which, &control), Tally::exact(expected.len()));
            expected.retain(|answer| group.is_least(answer));
        }
    }
    // A square has nine groups of symmetries besides the trivial one.
    assert_eq!(groups.len(), 2 * 9);
}

/// A board of which about `open` cells in each row are not blocked.
fn sparse(size: usize, open: usize, seed: u64) -> Board {
    let mut rng = Rng::with_seed(seed);
    let cells = iproduct!(0..size, 0..size).map(|(row, col)| Cell { row, col });
    Board { blocked: cells.filter(|_| rng.usize(..size) >= open).collect(), ..empty(size) }
}

#[test]
fn a_list_that_starts_with_local_search_repeats_nothing() {
    // Blocking all but a solution and one patch of the board leaves some solutions, all easy to find.
    let queens = solution(&empty(40), 1).unwrap();
    let cells = iproduct!(0..40, 0..40).map(|(row, col)| Cell { row, col });
    let board =
        Board { blocked: cells.filter(|at| at.row >= 16 && queens[at.row] != at.value()).collect(), ..empty(40) };
    let control = Control::default();
    let expected = list(&Engine::using(Backtrack), &board, Solutions::All, &control);
    assert!(expected.len() > 1);
    assert_eq!(list(&Engine::auto(), &board, Solutions::All, &control), expected);
}

#[test]
fn shards_share_out_the_solutions_whatever_the_threads() {
    for (board, which) in iproduct!([empty(12), torus(13), sparse(26, 7, 4), random_board(40, 15, 3)], BOTH) {
        let shard = |index: usize, threads| {
            Control::default().with_threads(threads).with_shard(format!("{index}/5").parse().unwrap())
        };
        let share = |index, threads| list(&Engine::auto(), &board, which, &shard(index, threads));
        let whole = list(&Engine::auto(), &board, which, &Control::default());
        assert!(!whole.is_empty() && share(2, 1) == share(2, 3));
        assert!((1..=5).flat_map(|index| share(index, index)).sorted().eq(whole.iter().cloned()));
        let counts = (1..=5).map(|index| count(&board, which, &shard(index, index)).count);
        assert_eq!(counts.sum::<num_bigint::BigUint>(), whole.len().into());
        assert!((1..=5).any(|index| Engine::auto().solve(&board, &shard(index, 1)).unwrap().status == Status::Solved));
    }
}

#[test]
fn the_formulas_solve_every_empty_board_that_has_a_solution() {
    for size in 1..200 {
        let flat = formula::staircase(&empty(size));
        assert_eq!(flat.map(|answer| empty(size).check(&answer)), (size != 2 && size != 3).then_some(Ok(())));
        let wrapped = formula::spiral(&torus(size), size as u64 / 3).map(|answer| torus(size).check(&answer));
        assert_eq!(wrapped, (!formula::is_impossible_torus(&torus(size))).then_some(Ok(())));
    }
}

#[test]
fn local_search_completes_a_board_too_large_for_any_other_method() {
    let queens = solution(&empty(20_000), 1).unwrap();
    for every in [2, 10] {
        let board = Board { placed: cells_of(&queens).step_by(every).collect(), ..empty(20_000) };
        assert!(solution(&board, 0).is_some());
    }
}

#[test]
fn rows_that_are_short_of_columns_are_noticed() {
    let corner = iproduct!(0..30, 29..60).map(|(row, col)| Cell { row, col });
    let (board, control) = (Board { blocked: corner.collect(), ..empty(60) }, Control::default());
    assert_eq!(count(&board, Solutions::All, &control), Tally::exact(0u8));
    let reason = "30 rows need a queen each, and their open cells lie on only 29 columns";
    assert_eq!(board.why_impossible(&control).unwrap(), reason);
}

#[test]
fn a_stopped_search_claims_nothing() {
    for board in [empty(32), empty(60), torus(31)] {
        let control = Control::default().within(Duration::from_millis(20));
        assert_eq!(count(&board, Solutions::All, &control).ending, Ending::Stopped);
    }
}
