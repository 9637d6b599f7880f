//! Claims about the backtracker alone.

mod random;

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use fastrand::Rng;
use itertools::Itertools;
use num_bigint::BigUint;

use super::{Backtrack, Paced, cubes, narrowed};
use crate::backend::Backend;
use crate::model::{Expr, Model, Role, Sense, Table, Value, eq, le, lt};
use crate::search::{Control, Ending, Flow, Incumbent, Stat, Tally, first_answer};

fn queens(size: Value) -> Model {
    let mut model = Model::new();
    let columns = (0..size).map(|_| model.var(Role::Answer, 0..size)).collect_vec();
    for slope in -1..=1 {
        model.all_different(columns.iter().zip(0..).map(|(column, row)| column.shifted(slope * row)));
    }
    model
}

/// A Golomb ruler, whose optimum is its length.
fn ruler(marks: Value) -> Model {
    let mut model = Model::new();
    let places = (0..marks).map(|mark| model.var(Role::Answer, 0..=marks * marks * mark.min(1))).collect_vec();
    places.iter().tuple_windows().for_each(|(&a, &b)| model.require(lt(a, b)));
    let gaps = places.iter().array_combinations().map(|[&a, &b]| model.define(b - a)).collect_vec();
    gaps.iter().for_each(|&gap| model.restrict(gap, 1..=marks * marks));
    model.all_different(gaps);
    model.optimize(Sense::Minimize, places[places.len() - 1]);
    model
}

fn answers(model: &Model, threads: usize) -> Vec<Vec<Value>> {
    let found = Mutex::new(Vec::new());
    let ending = Backtrack.enumerate(model, &Control::default().with_threads(threads), &|answer| {
        found.lock().unwrap().push(answer.to_vec());
        Flow::Continue(())
    });
    assert_eq!(ending, Ok(Ending::Exhausted));
    found.into_inner().unwrap().into_iter().sorted().collect()
}

fn count(model: &Model) -> Tally {
    Backtrack.count(model, &Control::default().with_threads(3)).unwrap()
}

fn optimum(model: &Model) -> Option<Value> {
    let control = Control::default().with_threads(2);
    let incumbent = Incumbent::new(model.objective().unwrap().sense, &control, &|_, _| Flow::Continue(()));
    let ending = Backtrack.optimize(model, &control, &incumbent).unwrap();
    assert!(ending == Ending::Exhausted || incumbent.is_optimal());
    incumbent.best()
}

#[test]
fn threads_share_a_tree_without_losing_or_repeating_an_answer() {
    // OEIS A000170.
    let alone = answers(&queens(10), 1);
    assert_eq!(alone.len(), 724);
    assert_eq!(answers(&queens(10), 5), alone);
    assert_eq!(count(&queens(11)), Tally::exact(2680u32));
}

#[test]
fn restarts_place_two_hundred_queens() {
    let model = queens(200);
    let (answer, _) = first_answer(|sink| Backtrack.solve(&model, &Control::default(), sink)).unwrap();
    assert!(model.accepts(&answer.unwrap()));
}

#[test]
fn the_shortest_ruler_of_eight_marks_is_found_and_proved() {
    // OEIS A003022.
    assert_eq!(optimum(&ruler(8)), Some(34));
}

#[test]
fn a_wide_range_needs_no_table() {
    let mut model = Model::new();
    let (x, y) = (model.int("x", 0..=1_073_741_826), model.int("y", 0..=1));
    model.require(eq(7 * x + 4 * y, 11));
    assert_eq!(answers(&model, 1), [[1, 1]]);
}

#[test]
fn creeping_bounds_obey_the_time_limit() {
    let mut model = Model::new();
    let [x, y, z] = ["x", "y", "z"].map(|name| model.int(name, 1..=1 << 50));
    model.require(lt(x, y));
    model.require(lt(y, z));
    model.require(lt(z, x));
    let tally = Backtrack.count(&model, &Control::default().within(Duration::from_millis(20))).unwrap();
    assert_eq!(tally.ending, Ending::Stopped);
}

#[test]
fn variables_that_become_free_are_multiplied() {
    let mut model = Model::new();
    let flags = (0..200).map(|_| model.var(Role::Answer, 0..=1).is(1)).collect_vec();
    model.clause(flags);
    assert_eq!(count(&model), Tally::exact(BigUint::from(2u8).pow(200) - 1u8));

    let mut model = Model::new();
    let [x, y] = ["x", "y"].map(|name| model.int(name, 1..=20_000));
    model.require(le(x, y));
    assert_eq!(count(&model), Tally::exact(20_000u64 * 20_001 / 2));
}

#[test]
fn an_answer_with_many_witnesses_comes_once() {
    let mut model = Model::new();
    let sum = model.int("sum", 0..=30);
    let [a, b] = [(); 2].map(|()| model.var(Role::Hidden, 1..=6));
    model.require(eq(a + b, sum));
    assert_eq!(answers(&model, 1).concat(), (2..=12).collect_vec());
    assert_eq!(count(&model), Tally::exact(11u8));
}

#[test]
fn a_table_may_hold_values_too_far_apart_for_a_bitset() {
    let mut model = Model::new();
    let vars = ["x", "y"].map(|name| model.int(name, -(1 << 40)..=1 << 40));
    let rows = [[-5, 1 << 39], [7, 7], [1 << 30, -3]];
    model.require(Table { vars: vars.into(), rows: rows.concat() });
    assert_eq!(answers(&model, 1), rows);
}

#[test]
fn effort_is_counted_in_dead_ends() {
    let control = Control::default().with_threads(1).with_effort(500);
    assert_eq!(Backtrack.count(&queens(20), &control).unwrap().ending, Ending::Stopped);
    assert_eq!(control.monitor().stats()[&Stat::Conflicts], 500);
}

#[test]
fn every_answer_is_in_exactly_one_cube() {
    let model = queens(8);
    let all = answers(&model, 1);
    for wanted in [1, 2, 7, 50, 5000] {
        let cubes = cubes(&model, wanted);
        assert!(cubes.len() >= wanted.min(all.len()));
        for answer in &all {
            assert_eq!(cubes.iter().filter(|cube| cube.iter().all(|lit| lit.holds(answer))).count(), 1);
        }
    }
}

#[test]
fn a_team_that_grows_and_shrinks_counts_the_same() {
    let calls = AtomicUsize::new(0);
    let pace = |_| [4, 1, 3, 2][calls.fetch_add(1, Relaxed) % 4];
    assert_eq!(Paced(&pace).count(&queens(12), &Control::default()), Ok(Tally::exact(14_200u32)));
    assert!(calls.into_inner() > 4);
}

#[test]
fn local_search_finds_a_magic_square_of_order_twenty() {
    let mut model = Model::new();
    let cells = (0..400).map(|_| model.var(Role::Answer, 1..=400)).collect_vec();
    model.all_different(cells.clone());
    let lines = (0..20).flat_map(|line| [(20 * line, 1), (line, 20)]).chain([(0, 21), (19, 19)]);
    for (start, step) in lines {
        model.require(eq(cells[start..].iter().copied().step_by(step).take(20).sum::<Expr>(), 4010));
    }
    let control = Control::default().with_threads(1).with_effort(100_000);
    let (answer, _) = first_answer(|sink| Backtrack.solve(&model, &control, sink)).unwrap();
    assert!(model.accepts(&answer.unwrap()));
}

#[test]
fn matching_sees_that_two_items_use_up_two_values() {
    let mut model = Model::new();
    let vars = [1..=2, 1..=2, 1..=5, 1..=5, 2..=5].map(|values| model.var(Role::Answer, values));
    model.all_different(vars);
    let narrowed = narrowed(&model, &Control::default());
    assert_eq!(vars.map(|var| narrowed.domain(var).min()), [1, 1, 3, 3, 3]);
}

#[test]
fn a_system_of_equations_is_narrowed_to_its_solutions() {
    let mut model = Model::new();
    let [a, b, total] = ["a", "b", "total"].map(|name| model.int(name, 1..=22));
    model.require(eq(3 * a, 2 * b));
    model.require(eq(a + b, total));
    assert_eq!(narrowed(&model, &Control::default()).domain(total).values().collect_vec(), [5, 10, 15, 20]);
}

#[test]
fn the_relaxation_proves_a_knapsack_of_sixty_items() {
    let mut random = Rng::with_seed(1);
    let items = (0..60).map(|_| random.i64(10..100)).map(|size| (size, size + 10)).collect_vec();
    let mut model = Model::new();
    let taken = items.iter().map(|_| model.var(Role::Answer, 0..=1)).collect_vec();
    let total =
        |amount: fn(&(Value, Value)) -> Value| items.iter().zip(&taken).map(|(item, &x)| amount(item) * x).sum();
    let [size, worth]: [Expr; 2] = [total(|item| item.0), total(|item| item.1)];
    model.require(le(size, 1500));
    model.optimize(Sense::Maximize, worth);
    let mut best = [0; 1501];
    for (size, worth) in items {
        (size as usize..=1500).rev().for_each(|room| best[room] = best[room].max(best[room - size as usize] + worth));
    }
    assert_eq!(optimum(&model), Some(best[1500]));
}

#[test]
fn very_many_different_values_take_memory_in_proportion() {
    let mut model = Model::new();
    let vars = (0..7000).map(|_| model.var(Role::Answer, 1..=7000)).collect_vec();
    model.all_different(vars);
    let control = Control::default().with_threads(64).with_memory(100 << 20);
    let (answer, _) = first_answer(|sink| Backtrack.solve(&model, &control, sink)).unwrap();
    assert!(model.accepts(&answer.unwrap()));
}

#[test]
fn a_trail_that_outgrows_the_memory_stops_the_search_with_a_note() {
    let control = Control::default().with_threads(1).with_memory(1 << 20);
    assert_eq!(Backtrack.count(&queens(400), &control).unwrap().ending, Ending::Stopped);
    assert!(control.monitor().notes()[0].contains("would not fit in memory"));
}
