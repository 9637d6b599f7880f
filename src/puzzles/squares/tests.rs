//! The family's own methods against the model, the checker and published counts.

use std::sync::Mutex;

use fastrand::Rng;
use itertools::Itertools;
use num_bigint::BigUint;

use super::grid::{Grid, Shape};
use super::local::{Hunt, MILLISECOND};
use super::strip::Strip;
use super::{Squares, bound, check, exact, packing};
use crate::backend::Backtrack;
use crate::engine::{Engine, Status};
use crate::puzzle::{Puzzle, Solutions};
use crate::puzzles::testing::list;
use crate::search::{Control, Flow, Tally, Value};

fn blank(rows: usize, cols: usize, colors: usize, shape: Shape) -> Grid {
    Grid { rows, cols, colors, shape, given: vec![None; rows * cols] }
}

fn forbidding(grid: &Grid) -> Squares {
    Squares { grid: grid.clone(), minimize: false }
}

/// Gives random cells until only about `open` are left, sometimes in a way that a half turn keeps.
fn part_filled(mut grid: Grid, open: usize, rng: &mut Rng) -> Grid {
    let (turned, shift) = (rng.bool(), rng.u8(..2));
    while grid.cells() - grid.givens().count() > open {
        let (cell, color) = (rng.usize(..grid.cells()), rng.u8(..grid.colors as u8));
        grid.given[cell] = Some(color);
        if turned {
            let opposite = grid.cells() - 1 - cell;
            grid.given[opposite] = Some((color + shift) % grid.colors as u8);
        }
    }
    grid
}

fn solutions(engine: &Engine, grid: &Grid, which: Solutions, control: &Control) -> Vec<Vec<Value>> {
    list(engine, &forbidding(grid), which, control).into_iter().sorted().collect()
}

fn colorings(grid: &Grid) -> impl Iterator<Item = Vec<Value>> {
    let colors =
        |given: &Option<u8>| given.map_or(0..grid.colors as Value, |color| color.into()..Value::from(color) + 1);
    grid.given.iter().map(colors).multi_cartesian_product()
}

#[test]
fn counts_are_the_published_ones() {
    // OEIS A018803.
    for (size, count) in (1..).zip([2u64, 14, 276, 10980, 781712, 58339148]) {
        let grid = blank(size, size, 2, Shape::Square);
        assert_eq!(exact::count(&grid, Solutions::All, &Control::default()), Tally::exact(count));
        if size < 6 {
            assert_eq!(Strip::new(&grid).unwrap().count(&Control::default()), Tally::exact(count));
        }
    }
}

#[test]
fn the_bitboard_lists_and_counts_what_the_model_does() {
    let (mut rng, control) = (Rng::with_seed(1), Control::default());
    for _ in 0..150 {
        let grid = blank(rng.usize(1..=5), rng.usize(1..=5), 2, Shape::Square);
        let grid = part_filled(grid, rng.usize(..=12), &mut rng);
        for which in [Solutions::All, Solutions::UpToSymmetry] {
            let expected = solutions(&Engine::using(Backtrack), &grid, which, &control);
            let found = solutions(&Engine::auto(), &grid, which, &control);
            assert_eq!(exact::count(&grid, which, &control), Tally::exact(expected.len()), "{grid:?}");
            assert_eq!(found.len(), expected.len(), "{grid:?}");
            assert!(which == Solutions::UpToSymmetry || found == expected, "{grid:?}");
        }
    }
}

#[test]
fn the_bitboard_counts_what_the_model_does_out_to_its_edges() {
    let (mut rng, control) = (Rng::with_seed(2), Control::default().with_threads(1));
    for (rows, cols) in [(16, 3), (4, 16), (16, 11), (12, 16), (14, 14)] {
        let mut grid = blank(rows, cols, 2, Shape::Square);
        let solution = Engine::auto().solve(&forbidding(&grid), &control).unwrap().answer.unwrap();
        for (given, color) in grid.given.iter_mut().zip(solution) {
            *given = (rng.u8(..5) < 2).then_some(color as u8);
        }
        let expected = Engine::using(Backtrack).count(&forbidding(&grid), Solutions::All, &control).unwrap();
        assert_eq!(exact::count(&grid, Solutions::All, &control), expected.tally, "{grid:?}");
    }
}

#[test]
fn classes_of_a_blank_grid_are_those_of_the_model() {
    let (grid, control) = (blank(4, 4, 2, Shape::Square), Control::default());
    let classes = solutions(&Engine::using(Backtrack), &grid, Solutions::UpToSymmetry, &control).len();
    assert_eq!(exact::count(&grid, Solutions::UpToSymmetry, &control), Tally::exact(classes));
}

#[test]
fn shards_share_out_the_solutions_whatever_the_threads() {
    for (size, total) in [(1, 3), (3, 7), (5, 1), (5, 13), (6, 64)] {
        let grid = blank(size, size, 2, Shape::Square);
        let count = |index: usize, threads| {
            let shard = format!("{index}/{total}").parse().unwrap();
            exact::count(&grid, Solutions::All, &Control::default().with_shard(shard).with_threads(threads)).count
        };
        let sum: BigUint = (1..=total).map(|index| count(index, 1 + index % 3)).sum();
        assert_eq!(sum, exact::count(&grid, Solutions::All, &Control::default()).count);
    }
}

#[test]
fn a_strip_counts_what_the_checker_accepts() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..100 {
        let grid = blank(rng.usize(1..=6), rng.usize(1..=6), rng.usize(1..=3), Shape::Square);
        let grid = part_filled(grid, 7, &mut rng);
        if let Some(strip) = Strip::new(&grid) {
            let expected = colorings(&grid).filter(|coloring| forbidding(&grid).check(coloring).is_ok()).count();
            assert_eq!(strip.count(&Control::default()), Tally::exact(expected), "{grid:?}");
        }
    }
}

#[test]
fn verdicts_and_optima_are_those_of_brute_force() {
    let (mut rng, control) = (Rng::with_seed(4), Control::default().with_threads(1));
    for _ in 0..40 {
        let shape = if rng.bool() { Shape::Square } else { Shape::Rectangle };
        let grid = part_filled(blank(rng.usize(1..=5), rng.usize(2..=5), rng.usize(1..=3), shape), 8, &mut rng);
        let fewest = colorings(&grid).map(|coloring| check::count_faults(&grid, &coloring)).min().unwrap();
        assert!(bound::least_faults(&grid) <= fewest, "{grid:?}");
        let solved = Engine::auto().solve(&forbidding(&grid), &control).unwrap();
        assert_eq!(solved.status, if fewest == 0 { Status::Solved } else { Status::Impossible }, "{grid:?}");
        let best = Engine::auto().solve(&Squares { grid: grid.clone(), minimize: true }, &control).unwrap();
        assert_eq!((best.status, best.objective), (Status::Optimal, Some(fewest as Value)), "{grid:?}");
    }
}

#[test]
fn counting_refutes_just_the_impossible_rectangles_of_two_colours() {
    for (rows, cols) in (1..=9).cartesian_product(1..=9) {
        let (short, long) = (usize::min(rows, cols), usize::max(rows, cols));
        let possible = short <= 2 || (short <= 4 && long <= 6);
        assert_eq!(bound::least_faults(&blank(rows, cols, 2, Shape::Rectangle)) == 0, possible, "{rows}×{cols}");
    }
}

#[test]
fn one_colour_overflows_just_where_three_are_too_few() {
    // The largest grids of three colours, from the published obstruction set: 4×19, 5×16, 7×13 and 10×11.
    let largest = [(3, 31), (6, 15), (4, 18), (9, 12), (10, 10)];
    for (short, long) in (1..=20).array_combinations().map(|[short, long]| (short, long)).chain([(10, 10), (11, 11)]) {
        let possible = largest.iter().any(|&(rows, cols)| short <= rows && long <= cols);
        assert_eq!(packing::overflows(&blank(short, long, 3, Shape::Rectangle)), !possible, "{short}×{long}");
    }
}

#[test]
fn local_search_counts_faults_as_the_checker_does() {
    let (mut rng, control) = (Rng::with_seed(5), Control::default().with_threads(1));
    for (rows, cols, colors, shape, givens) in [
        (18, 18, 2, Shape::Square, 0),
        (17, 25, 2, Shape::Square, 6),
        (12, 13, 3, Shape::Rectangle, 0),
        (8, 9, 2, Shape::Rectangle, 4),
    ] {
        let grid = part_filled(blank(rows, cols, colors, shape), rows * cols - givens, &mut rng);
        let reports = Mutex::new(0);
        let report = |answer: &[Value], faults| {
            assert_eq!((check::fits(&grid, answer), check::count_faults(&grid, answer)), (Ok(()), faults as u64));
            *reports.lock().unwrap() += 1;
            Flow::Continue(())
        };
        Hunt::new(&grid, &control, &report).unwrap().run_for(60 * MILLISECOND, &control);
        assert!(*reports.lock().unwrap() > 0);
    }
}
