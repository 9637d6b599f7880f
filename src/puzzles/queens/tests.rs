use std::time::Duration;

use itertools::{Itertools, iproduct};
use proptest::collection::vec;
use proptest::prelude::*;

use super::board::{Cell, Diagonal, cells_of};
use super::symmetry::Group;
use super::*;
use crate::engine::Engine;
use crate::model::random::check;
use crate::puzzles::testing::{BOTH, assert_finds, assert_methods_find, by_model, count, list, one_thread};
use crate::search::{Ending, Solutions, Stat};

fn empty(size: usize) -> Board {
    Board { size, ..Board::default() }
}

fn torus(size: usize) -> Board {
    Board { toroidal: true, ..empty(size) }
}

fn solution(board: &Board, seed: u64) -> Option<Vec<Value>> {
    Engine::auto().solve(board, &Control::default().with_seed(seed)).unwrap().answer
}

/// Boards with any mix of givens, often symmetric, that lack at most `missing` queens of some solution.
fn boards(sizes: std::ops::RangeInclusive<usize>, missing: usize) -> impl Strategy<Value = Board> {
    let of_size = move |size: usize| {
        let (cell, diagonal) = ((0..size, 0..size), (0..size, any::<bool>()));
        let given = proptest::sample::subsequence((0..size).collect_vec(), size.saturating_sub(missing));
        let bars = (0..8_usize, vec(cell, 0..=size), prop_oneof![Just(Vec::new()), vec(diagonal, 1..3)]);
        (any::<bool>(), 1..100_u64, given, bars).prop_map(move |(wraps, seed, given, (turn, cells, diagonals))| {
            let mut board = if wraps && solution(&torus(size), 0).is_some() { torus(size) } else { empty(size) };
            let queens = solution(&board, seed).unwrap_or_default();
            board.placed = cells_of(&queens).filter(|queen| given.contains(&queen.row)).collect();
            let diagonal = |(number, rises)| if rises { Diagonal::Rising(number) } else { Diagonal::Falling(number) };
            board.excluded.extend(diagonals.into_iter().map(diagonal));
            let turn = Group::of(&empty(size)).turns().nth(turn).unwrap();
            for (row, col) in cells {
                let orbit = itertools::iterate(Cell { row, col }, |&cell| turn.apply(cell, size)).take(4);
                board.blocked.extend(orbit.filter(|cell| !board.placed.contains(cell)));
            }
            board
        })
    };
    sizes.prop_flat_map(of_size)
}

fn blocking(size: usize, mut is_blocked: impl FnMut(Cell) -> bool) -> Board {
    let cells = iproduct!(0..size, 0..size).map(|(row, col)| Cell { row, col });
    Board { blocked: cells.filter(|&cell| is_blocked(cell)).collect(), ..empty(size) }
}

fn assert_methods_agree_with_the_model(board: Board) {
    BOTH.into_iter().for_each(|which| assert_methods_find(&board, which, &by_model(&board, which)));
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
            assert_eq!(count(&board, which), expected.into(), "{board:?} {which:?}");
        }
    }
}

#[test]
fn the_model_has_the_boards_that_pass_the_checker() {
    check(60, (boards(1..=7, 7), any::<bool>(), vec((0..7_usize, 0..7_usize), 0..3)), |(board, toroidal, given)| {
        let size = board.size;
        let placed =
            given.iter().map(|(row, col)| Cell { row: row % size, col: col % size }).sorted().dedup().collect();
        let board = Board { toroidal, placed, ..board };
        let legal = (1..=size as Value).permutations(size).filter(|answer| board.check(answer).is_ok()).collect_vec();
        assert_eq!(by_model(&board, Solutions::All), legal);
        assert_methods_find(&board, Solutions::All, &legal);
    });
}

#[test]
fn each_method_finds_the_solutions_of_the_model() {
    check(80, boards(1..=10, 9), assert_methods_agree_with_the_model);
    check(35, boards(11..=45, 11), assert_methods_agree_with_the_model);
    (1..=9).chain([11, 13]).map(torus).for_each(assert_methods_agree_with_the_model);
    let mut rng = fastrand::Rng::with_seed(4);
    assert_methods_agree_with_the_model(blocking(26, |_| rng.usize(..26) >= 7));
}

#[test]
fn the_sweep_lists_each_solution_once_under_every_group() {
    let mut groups = Vec::new();
    for (size, turns) in iproduct!([12, 13], Group::of(&empty(4)).turns().collect_vec().into_iter().combinations(2)) {
        let mut board = empty(size);
        let mut pending = (2..7).flat_map(|col| [Cell { row: 1, col }, Cell { row: 4, col: col + 3 }]).collect_vec();
        while let Some(cell) = pending.pop() {
            if board.blocked.insert(cell) {
                pending.extend(turns.iter().map(|turn| turn.apply(cell, size)));
            }
        }
        let group = Group::of(&board);
        if groups.contains(&(size, group)) {
            continue;
        }
        groups.push((size, group));
        let mut expected = list(&Engine::only("exact-cover"), &board, Solutions::All, &one_thread());
        expected.sort_unstable();
        for which in BOTH {
            assert_finds(&Engine::only("sweep"), &board, which, &Control::default(), &expected);
            expected.retain(|answer| group.is_least(answer));
        }
    }
    // A square has nine groups of symmetries besides the trivial one.
    assert_eq!(groups.len(), 2 * 9);
}

#[test]
fn no_shard_of_an_empty_board_tries_twice_as_many_cells_as_the_mean() {
    let nodes = |index: usize, threads| {
        let control = Control::default().with_threads(threads).with_shard(format!("{index}/8").parse().unwrap());
        Engine::auto().count(&empty(14), Solutions::All, &control).unwrap();
        control.monitor().stats()[&Stat::Nodes]
    };
    let shares = (1..=8).map(|index| nodes(index, 1)).collect_vec();
    assert!(shares.iter().all(|share| 4 * share < shares.iter().sum()), "{shares:?}");
    assert_eq!(nodes(2, 3), shares[1]);
}

#[test]
fn a_list_that_starts_with_local_search_repeats_nothing() {
    // Blocking all but a solution and one patch of the board leaves some solutions, all easy to find.
    let queens = solution(&empty(40), 1).unwrap();
    let board = blocking(40, |at| at.row >= 16 && queens[at.row] != at.value());
    let expected = by_model(&board, Solutions::All);
    assert!(expected.len() > 1);
    assert_methods_find(&board, Solutions::All, &expected);
}

#[test]
fn the_formulas_solve_every_empty_board_that_has_a_solution() {
    for size in 1..200 {
        let control = one_thread().with_seed(size as u64 / 3);
        let is_solved =
            |board| Engine::only("formula").solve(&board, &control).is_ok_and(|found| found.answer.is_some());
        assert_eq!(is_solved(empty(size)), size != 2 && size != 3);
        assert_eq!(is_solved(torus(size)), size % 2 != 0 && size % 3 != 0);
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
    let board = blocking(60, |at| at.row < 30 && at.col >= 29);
    assert_eq!(count(&board, Solutions::All), 0u8.into());
    let reason = "30 rows need a queen each, and their open cells lie on only 29 columns";
    assert_eq!(board.why_impossible(&one_thread()).unwrap(), reason);
}

#[test]
fn a_stopped_search_claims_nothing() {
    for board in [empty(32), empty(60), torus(31)] {
        let control = Control::default().within(Duration::from_millis(20));
        assert_eq!(Engine::auto().count(&board, Solutions::All, &control).unwrap().tally.ending, Ending::Stopped);
    }
}
