//! The global constraints: their published counts, and their truth as a literal.

use itertools::{Itertools, iproduct};

use proptest::collection::vec;
use proptest::prelude::*;

use super::{answers, backends, compare};
use crate::backend::Backend;
use crate::model::random::{self, check, models};
use crate::model::*;
use crate::search::{Control, Tally};

/// The pairs of neighbours in a square grid.
fn sides(size: usize) -> impl Iterator<Item = (usize, usize)> {
    let across = iproduct!(0..size, 1..size).map(move |(row, column)| (row * size + column - 1, row * size + column));
    across.chain((size..size * size).map(move |cell| (cell - size, cell)))
}

fn flags(model: &mut Model, count: usize) -> Vec<Lit> {
    (0..count).map(|_| model.var(Role::Answer, 0..=1).is(1)).collect()
}

fn loops(size: usize, visits_all: bool) -> Model {
    let mut model = Model::new();
    let edges = sides(size).map(|(a, b)| (a, b, model.var(Role::Answer, 0..=1).is(1))).collect_vec();
    for point in (0..size * size).filter(|_| visits_all) {
        model.clause(edges.iter().filter(|edge| edge.0 == point || edge.1 == point).map(|edge| edge.2));
    }
    model.require(Loop::new(size * size, edges));
    model
}

fn connected_sets(size: usize) -> Model {
    let mut model = Model::new();
    let cells = flags(&mut model, size * size);
    model.require(Connected(Graph::of_vertices(cells, sides(size))));
    model
}

fn circuits(size: Value) -> Model {
    let mut model = Model::new();
    let next = (0..size).map(|_| model.var(Role::Answer, 1..=size).shifted(-1)).collect();
    model.require(Circuit(next));
    model
}

fn lines(length: usize, runs: &[usize]) -> Model {
    let mut model = Model::new();
    let cells = flags(&mut model, length);
    model.runs(cells, runs.iter().copied());
    model
}

/// The ways to cut a square into pieces of two cells.
fn dominoes(size: usize) -> Model {
    let mut model = Model::new();
    let (two, joins) = (model.constant(2), flags(&mut model, sides(size).count()));
    let graph = Graph::of_edges(size * size, sides(size).zip(joins).map(|((a, b), lit)| (a, b, lit)));
    model.require(Regions::new(graph, (0..size * size).map(|cell| (cell, two))));
    model
}

#[test]
fn every_back_end_has_the_published_counts() {
    // OEIS A140517, A003763, A059525 with the empty set, 4!, a binomial coefficient, and A004003.
    let counts = [
        (loops(3, false), 13_u32),
        (loops(4, true), 6),
        (connected_sets(3), 219),
        (circuits(5), 24),
        (lines(9, &[2, 0, 1, 2]), 10),
        (dominoes(2), 2),
    ];
    for ((model, count), backend) in iproduct!(&counts, &backends()) {
        assert_eq!(backend.count(model, &Control::default()), Ok(Tally::exact(*count)), "{}", backend.name());
    }
}

/// The back ends that use the propagators.
fn propagating() -> impl Iterator<Item = Box<dyn Backend>> {
    backends().into_iter().filter(|backend| !["cadical", "varisat", "ilp"].contains(&backend.name()))
}

#[test]
fn the_propagators_have_the_larger_published_counts() {
    let counts = [
        (loops(5, false), 9349_u32),
        (loops(6, true), 1072),
        (connected_sets(4), 11_507),
        (circuits(7), 720),
        (lines(80, &[30, 40, 5]), 20),
        (dominoes(4), 36),
    ];
    for (backend, (model, count)) in iproduct!(propagating().collect_vec().iter(), &counts) {
        assert_eq!(backend.count(model, &Control::default()), Ok(Tally::exact(*count)), "{}", backend.name());
    }
}

/// One global constraint on more variables than a random model has, shaped as puzzles shape it.
fn puzzle(kind: usize, numbers: &[Value]) -> Model {
    let (mut model, mut numbers) = (Model::new(), numbers.iter().cycle());
    let mut below = |count: Value| numbers.next().unwrap() % count;
    let mut interval = |model: &mut Model, starts: Value| {
        let (first, length) = (below(3), below(4));
        let length = if length == 0 { model.var(Role::Answer, 0..=1) } else { model.constant(length) };
        (Interval { start: model.var(Role::Answer, first..first + starts), length }, below(4))
    };
    match kind {
        0 => {
            let tasks = (0..4).map(|_| interval(&mut model, 6).0).collect();
            model.require(Disjunctive(tasks));
        }
        1 => {
            let boxes = (0..3).map(|_| [interval(&mut model, 3).0, interval(&mut model, 3).0]).collect();
            model.require(NoOverlap(boxes));
        }
        2 => {
            let tasks = (0..5).map(|_| interval(&mut model, 4)).collect_vec();
            let tasks = tasks.into_iter().map(|(task, demand)| (task, model.constant(demand))).collect();
            let capacity = model.var(Role::Answer, 3..=4);
            model.require(Cumulative { tasks, capacity });
        }
        3 | 4 => {
            let graph = match kind {
                3 => Graph::of_vertices(flags(&mut model, 9), sides(3)),
                _ => Graph::of_edges(9, sides(3).zip(flags(&mut model, 12)).map(|((a, b), lit)| (a, b, lit))),
            };
            let listed = (0..3).map(|_| below(9) as usize).unique().collect_vec();
            let sizes = listed.into_iter().map(|cell| (cell, below(5), below(2) * Value::from(kind == 3)));
            let regions =
                Regions::new(graph, sizes.map(|(cell, low, more)| (cell, model.var(Role::Answer, low..=low + more))));
            model.require(if below(2) == 0 { regions } else { regions.one_each() });
        }
        _ => {
            let next = (0..5).map(|_| model.var(Role::Answer, 0..5)).collect_vec();
            model.require(Circuit(next.iter().copied().map_into().collect()));
            let mut cost = Expr::default();
            for &next in &next {
                // Two costs for each step are few enough for brute force.
                let (near, far) = (below(20) - 5, below(50));
                let step = model.derived(Domain::from_iter([near, far]));
                model.table([next, step], (0..5).map(|to| [to, if below(2) == 0 { near } else { far }]));
                cost = cost + step;
            }
            model.optimize(Sense::Minimize, cost);
            return model;
        }
    }
    let score: Expr = model.answer_vars().iter().map(|&var| (below(7) - 3) * var).sum();
    model.optimize(Sense::Maximize, score);
    model
}

#[test]
fn the_propagators_agree_with_brute_force_on_small_puzzles() {
    check(48, (0..6_usize, vec(0..600_i64, 41)).prop_map(|(kind, numbers)| puzzle(kind, &numbers)), |model| {
        let expected = random::answers(&model);
        propagating().for_each(|backend| compare(&*backend, &model, &expected, 0).unwrap());
    });
}

#[test]
fn a_reified_global_is_true_exactly_when_it_holds() {
    check(480, models(1, 4), |mut model| {
        let Some(global) = model.take_constraints().into_iter().next() else { return };
        if model.vars().map(|var| model.domain(var).size()).fold(1, u64::saturating_mul) > 300 {
            return;
        }
        let free = random::assignments(&model);
        let expected = free.iter().map(|values| [model.answer_in(values), vec![global.holds(values).into()]].concat());
        let expected = expected.sorted().dedup().collect_vec();
        let holds = match &global {
            Constraint::Automaton(unit) => model.reify_global(unit),
            Constraint::Circuit(unit) => model.reify_global(unit),
            Constraint::Connected(unit) => model.reify_global(unit),
            Constraint::Cumulative(unit) => model.reify_global(unit),
            Constraint::Disjunctive(unit) => model.reify_global(unit),
            Constraint::Loop(unit) => model.reify_global(unit),
            Constraint::NoOverlap(unit) => model.reify_global(unit),
            Constraint::Regions(unit) => model.reify_global(unit),
            Constraint::AllDifferent(_)
            | Constraint::AtMostOne(_)
            | Constraint::Element(_)
            | Constraint::Extremum(_)
            | Constraint::Linear(_)
            | Constraint::Product(_)
            | Constraint::Table(_) => return,
        };
        let truth = model.var(Role::Answer, 0..=1);
        model.require(eq(truth, holds.var));
        assert_eq!(answers(&*backends()[0], &model, &Control::default()), Ok(expected));
    });
}
