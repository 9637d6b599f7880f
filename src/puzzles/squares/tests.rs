//! The family's own methods against the model, the checker and published counts.

use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;

use super::SquaresPuzzle;
use super::check::count_faults;
use super::grid::{Grid, Shape};
use super::methods::{counting, packing};
use crate::backend::Backtrack;
use crate::engine::{Engine, Status};
use crate::model::random::check;
use crate::puzzle::Solutions;
use crate::puzzles::testing::{BOTH, assert_methods_find, by_model, count, one_thread};
use crate::search::{Control, Tally, Value};

fn blank(rows: usize, cols: usize, colors: usize, shape: Shape) -> Grid {
    Grid { rows, cols, colors, shape, given: vec![None; rows * cols] }
}

fn forbidding(grid: &Grid) -> SquaresPuzzle {
    SquaresPuzzle { grid: grid.clone(), minimize: false }
}

/// Grids in which at most `open` cells are not given, sometimes in a way that a half turn keeps.
fn part_filled(blanks: impl Strategy<Value = Grid>, open: usize) -> impl Strategy<Value = Grid> {
    blanks.prop_flat_map(move |blank| {
        let (cells, colors) = (blank.cells(), blank.colors as u8);
        let given = proptest::sample::subsequence((0..cells).collect_vec(), cells.saturating_sub(open));
        (given, vec(0..colors, cells), proptest::option::of(0..2_u8)).prop_map(move |(given, coloring, turn)| {
            let mut grid = blank.clone();
            for cell in given {
                grid.given[cell] = Some(coloring[cell]);
                turn.into_iter()
                    .for_each(|shift| grid.given[cells - 1 - cell] = Some((coloring[cell] + shift) % colors));
            }
            grid
        })
    })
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
        let puzzle = forbidding(&blank(size, size, 2, Shape::Square));
        for engine in
            [Engine::only("bitboard")].into_iter().chain((size < 6).then(|| Engine::using(crate::backend::Counter)))
        {
            let counted = engine.count(&puzzle, Solutions::All, &Control::default());
            assert_eq!(counted.unwrap().tally, Tally::exact(count));
        }
    }
}

#[test]
fn each_method_finds_the_solutions_of_the_model() {
    let agree = |grid: Grid| {
        let puzzle = forbidding(&grid);
        BOTH.into_iter().for_each(|which| assert_methods_find(&puzzle, which, &by_model(&puzzle, which)));
    };
    let blanks = (1..=5_usize, 1..=5_usize).prop_map(|(rows, cols)| blank(rows, cols, 2, Shape::Square));
    check(100, part_filled(blanks, 10), agree);
    agree(blank(4, 4, 2, Shape::Square));
}

#[test]
fn the_bitboard_counts_what_the_model_does_out_to_its_edges() {
    let mut rng = fastrand::Rng::with_seed(2);
    for (rows, cols) in [(16, 3), (4, 16), (16, 11), (12, 16), (14, 14)] {
        let mut puzzle = forbidding(&blank(rows, cols, 2, Shape::Square));
        let solution = Engine::auto().solve(&puzzle, &one_thread()).unwrap().answer.unwrap();
        puzzle.grid.given = solution.iter().map(|&color| (rng.u8(..5) < 2).then_some(color as u8)).collect();
        let tally = |engine: Engine| engine.count(&puzzle, Solutions::All, &one_thread()).unwrap().tally;
        assert_eq!(tally(Engine::only("bitboard")), tally(Engine::using(Backtrack)), "{:?}", puzzle.grid);
    }
}

#[test]
fn many_shards_share_out_a_count_whatever_the_threads() {
    for (size, total) in [(1, 3), (3, 7), (5, 13), (6, 64)] {
        let puzzle = forbidding(&blank(size, size, 2, Shape::Square));
        let share = |index: usize| {
            let control =
                one_thread().with_threads(1 + index % 3).with_shard(format!("{index}/{total}").parse().unwrap());
            Engine::auto().count(&puzzle, Solutions::All, &control).unwrap().tally.count
        };
        assert_eq!(count(&puzzle, Solutions::All), (1..=total).map(share).sum());
    }
}

#[test]
fn solutions_and_optima_are_those_of_brute_force() {
    let shapes = prop_oneof![Just(Shape::Square), Just(Shape::Rectangle)];
    let blanks = (1..=5_usize, 1..=6_usize, 1..=3_usize, shapes);
    check(
        80,
        part_filled(blanks.prop_map(|(rows, cols, colors, shape)| blank(rows, cols, colors, shape)), 6),
        |grid| {
            let faultless = colorings(&grid).filter(|coloring| count_faults(&grid, coloring) == 0).collect_vec();
            assert_methods_find(&forbidding(&grid), Solutions::All, &faultless);
            let fewest = colorings(&grid).map(|coloring| count_faults(&grid, &coloring)).min().unwrap();
            assert!(counting::least_faults(&grid) <= fewest);
            let best = Engine::auto().solve(&SquaresPuzzle { grid, minimize: true }, &one_thread()).unwrap();
            assert_eq!((best.status, best.objective), (Status::Optimal, Some(fewest as Value)));
        },
    );
}

#[test]
fn a_grid_with_no_solution_in_a_part_has_none() {
    // The three givens of each colour leave the top left cell no colour.
    let mut grid = blank(20, 20, 2, Shape::Square);
    for (side, color) in [(1, 0), (2, 1)] {
        grid.corners(0, side, side)[1..].iter().for_each(|&corner| grid.given[corner] = Some(color));
    }
    let outcome = Engine::only("relaxation").solve(&forbidding(&grid), &one_thread());
    assert_eq!(outcome.unwrap().status, Status::Impossible);
}

#[test]
fn counting_refutes_just_the_impossible_rectangles_of_two_colours() {
    for (rows, cols) in (1..=9).cartesian_product(1..=9) {
        let (short, long) = (usize::min(rows, cols), usize::max(rows, cols));
        let possible = short <= 2 || (short <= 4 && long <= 6);
        assert_eq!(counting::least_faults(&blank(rows, cols, 2, Shape::Rectangle)) == 0, possible, "{rows}×{cols}");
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
    let blanks = [
        (18, 18, 2, Shape::Square),
        (17, 25, 2, Shape::Square),
        (12, 13, 3, Shape::Rectangle),
        (8, 9, 2, Shape::Rectangle),
    ];
    for ((rows, cols, colors, shape), givens) in blanks.into_iter().zip([0, 6, 0, 4]) {
        let mut grid = blank(rows, cols, colors, shape);
        grid.given.iter_mut().step_by(17).take(givens).for_each(|given| *given = Some(1));
        // The engine fails on any improvement whose score is not the checker's.
        let (puzzle, control) = (SquaresPuzzle { grid, minimize: true }, one_thread().with_effort(3000));
        let best = Engine::only("local-search").solve(&puzzle, &control).unwrap().objective.unwrap();
        let by_chance = puzzle.grid.shape_count() / (colors as u64).pow(3);
        assert!((best as u64) < by_chance / 2, "{rows}×{cols}: {best}");
    }
}
