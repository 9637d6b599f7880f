//! The global constraints: their published counts, and their truth as a literal.

use itertools::{Itertools, iproduct};

use super::{answers, backends};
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

#[test]
fn a_reified_global_is_true_exactly_when_it_holds() {
    check(1500, models(1, 4), |mut model| {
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
