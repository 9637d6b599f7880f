//! Each tactic, and the counter as a whole, against brute force.

use std::collections::BTreeSet;

use itertools::Itertools;
use num_bigint::BigUint;
use proptest::collection::vec;
use proptest::prelude::*;

use super::components::Components;
use super::cover::cover;
use super::parity::Parity;
use super::sweep::Sweep;
use super::*;
use crate::model::random::{answers, check, models};
use crate::model::{Connected, Domain, Expr, Graph, IntVar, Loop, Role, Value, eq, le, ne};

fn finished(mut tactic: Box<dyn Tactic + '_>, control: &Control) -> Option<BigUint> {
    // Short turns make it pause and go on in every kind of place.
    loop {
        match tactic.advance(tactic.spent() * 2 + 50, control) {
            Progress::Counted(count) => return Some(count),
            Progress::Paused => {}
            Progress::GaveUp => return None,
        }
    }
}

fn count(model: &Model) -> BigUint {
    let control = Control::default().with_threads(2);
    let Progress::Counted(count) = Counting::new(model, &control).finish(&control) else { panic!("it gave up") };
    count
}

/// Requires the expected count of the counter, and one count for each part from every tactic that takes it.
fn all_tactics_count(model: &Model, expected: impl Into<BigUint>) {
    assert_eq!(count(model), expected.into());
    let control = Control::default().with_threads(1);
    for part in parts_of(model, &control).into_iter().flat_map(|parts| parts.parts) {
        let others = [cover(&part), Components::boxed(&part, &control)].into_iter().flatten();
        let mut tactics = Sweep::all_racers(part.clone(), &control);
        tactics.extend(others);
        let by_parity = Parity::of_whole(&part, &control).map(|p| BigUint::from(p.is_solvable) << p.dimension());
        let counts = tactics.into_iter().filter_map(|tactic| finished(tactic, &control)).chain(by_parity).collect_vec();
        assert!(counts.iter().all_equal(), "{counts:?}");
    }
}

fn agrees_with_brute_force(model: Model) {
    let (expected, control) = (answers(&model), Control::default().with_threads(1));
    all_tactics_count(&model, expected.len());
    let column = |position: usize| expected.keys().map(|answer| answer[position]).collect::<Domain>();
    match Counter::supports(&model, &control) {
        Ok(supports) => {
            model.answer_vars().iter().enumerate().for_each(|(at, var)| assert_eq!(supports[var.index()], column(at)))
        }
        Err(ending) => assert!(ending == Ending::Stopped || expected.is_empty()),
    }
    match Counter::draw(&model, &mut fastrand::Rng::with_seed(1), &control) {
        Ok(answer) => assert!(expected.contains_key(&answer)),
        Err(ending) => assert!(ending == Ending::Exhausted && expected.is_empty()),
    }
    for (keeps_all, settled) in [true, false].map(|keeps_all| (keeps_all, settle_parity(&model, keeps_all, &control))) {
        let kept = settled.map_or_else(|| expected.clone(), |settled| answers(&settled));
        assert!(kept.len() == expected.len() || (!keeps_all && !kept.is_empty()));
    }
}

/// Variables with these roles and `values` values, and conditions that `add` makes of a few of them and a number.
fn shaped(
    vars: usize,
    values: Value,
    most: usize,
    add: fn(&mut Model, Vec<IntVar>, Value),
) -> impl Strategy<Value = Model> {
    let conditions = vec((vec(0..vars, 2..=5), 0..60 as Value), 1..=most);
    (vec(0..24, vars), conditions).prop_map(move |(roles, conditions)| {
        let mut model = Model::new();
        let made = roles.iter().map(|&role| model.var(if role == 23 { Role::Hidden } else { Role::Answer }, 0..values));
        let made = made.collect_vec();
        for (members, number) in conditions {
            add(&mut model, members.into_iter().unique().map(|member| made[member]).collect(), number);
        }
        model
    })
}

fn sum(vars: impl IntoIterator<Item = IntVar>) -> Expr {
    vars.into_iter().sum()
}

#[test]
fn any_model_is_counted_as_by_brute_force() {
    check(800, models(1, 9), agrees_with_brute_force);
    check(200, models(1 << 40, 1 << 10), agrees_with_brute_force);
}

#[test]
fn clauses_are_counted_as_by_brute_force() {
    let clause = |model: &mut Model, vars: Vec<IntVar>, signs| {
        model.clause(vars.iter().enumerate().map(|(place, var)| var.is(signs >> place & 1)));
    };
    check(150, shaped(10, 2, 40, clause), agrees_with_brute_force);
}

#[test]
fn interchangeable_values_and_rules_are_counted_as_by_brute_force() {
    let colouring = |model: &mut Model, vars: Vec<IntVar>, number| match number % 6 {
        0 => model.clause([vars[0].is_not(number / 6 % 4)]),
        1 => (0..4).for_each(|colour| model.clause(vars.iter().map(|var| var.is_not(colour)))),
        2 => model.require(ne(vars[0], vars[vars.len() - 1])),
        3 => {
            let given = model.constant(number / 6 % 4);
            model.all_different([vars[0], vars[vars.len() - 1], given].into_iter().unique());
        }
        _ => model.all_different(vars.into_iter().take(3)),
    };
    check(150, shaped(5, 4, 6, colouring), agrees_with_brute_force);
    check(100, vec((0..4 as Value, 0..3), 7), |margins| {
        let mut model = Model::new();
        let cells = (0..12).map(|_| model.var(Role::Answer, 0..=1)).collect_vec();
        let lines =
            cells.chunks(4).map(<[_]>::to_vec).chain((0..4).map(|c| cells[c..].iter().copied().step_by(4).collect()));
        for (line, (total, kind)) in lines.zip(margins) {
            model.require(if kind == 0 { eq(sum(line), total) } else { le(sum(line), total) });
        }
        all_tactics_count(&model, answers(&model).len());
    });
}

#[test]
fn covers_and_parities_are_counted_as_by_brute_force() {
    let item = |model: &mut Model, vars: Vec<IntVar>, number| match number % 4 {
        0 => model.at_most_one(vars.iter().map(|var| var.is(1))),
        _ => model.require(eq(sum(vars), 1)),
    };
    check(150, shaped(9, 2, 6, item), agrees_with_brute_force);
    let equation = |model: &mut Model, vars: Vec<IntVar>, number| {
        let half = model.var(Role::Hidden, 0..=if number % 7 == 0 { 1 } else { 2 });
        model.require(eq(sum(vars), 2 * half + number % 2));
    };
    check(60, shaped(6, 2, 4, equation), agrees_with_brute_force);
}

/// The edges between the neighbouring points of a square grid.
fn grid(side: usize) -> Vec<(usize, usize)> {
    let across = (0..side * side).filter(|point| point % side > 0).map(|point| (point - 1, point));
    across.chain((side..side * side).map(|point| (point - side, point))).collect()
}

fn latin_squares(side: usize) -> Model {
    let mut model = Model::new();
    let cells = (0..side * side).map(|_| model.var(Role::Answer, 0..side as Value)).collect_vec();
    for line in 0..side {
        model.all_different(cells[line * side..][..side].iter().copied());
        model.all_different(cells[line..].iter().copied().step_by(side));
    }
    model
}

#[test]
fn published_counts_are_met() {
    // OEIS A140517, less the empty loop.
    let mut model = Model::new();
    let edges = grid(7).into_iter().map(|(a, b)| (a, b, model.var(Role::Answer, 0..=1).is(1))).collect_vec();
    model.require(Loop::new(49, edges));
    assert_eq!(count(&model), 487_150_371_u32.into());
    // OEIS A059525, and the empty set.
    let mut model = Model::new();
    let cells = (0..36).map(|_| model.var(Role::Answer, 0..=1).is(1)).collect_vec();
    model.require(Connected(Graph::of_vertices(cells, grid(6))));
    assert_eq!(count(&model), (1_732_082_741_u32 + 1).into());
    // OEIS A007341: the spanning trees are the connected sets of so many edges.
    let mut model = Model::new();
    let edges = grid(5).into_iter().map(|(a, b)| (a, b, model.var(Role::Answer, 0..=1).is(1))).collect_vec();
    model.require(eq(sum(edges.iter().map(|edge| edge.2.var)), 24));
    model.require(Connected(Graph::of_edges(25, edges)));
    assert_eq!(count(&model), 557_568_000_u32.into());
    // OEIS A002860.
    assert_eq!(count(&latin_squares(6)), 812_851_200_u32.into());
}

#[test]
fn free_variables_and_independent_parts_are_multiplied() {
    let mut model = Model::new();
    let flags = (0..270).map(|_| model.var(Role::Answer, 0..=1)).collect_vec();
    flags[70..].chunks(2).for_each(|pair| model.clause(pair.iter().map(|flag| flag.is(1))));
    assert_eq!(count(&model), BigUint::from(2u8).pow(70) * BigUint::from(3u8).pow(100));
}

#[test]
fn a_tree_is_counted_piece_by_piece() {
    let mut model = Model::new();
    let nodes = (0..255).map(|_| model.var(Role::Answer, 0..40)).collect_vec();
    (1..nodes.len()).for_each(|node| model.require(ne(nodes[node], nodes[(node - 1) / 2])));
    assert_eq!(count(&model), BigUint::from(39_u8).pow(254) * 40_u8);
}

#[test]
fn threads_share_wide_layers_and_memory_is_respected() {
    // The subsets of one half that an equal half copies: 2 to the 16, by way of as many states.
    let mut model = Model::new();
    let bits = (0..32).map(|_| model.var(Role::Answer, 0..=1)).collect_vec();
    let number = |bits: &[IntVar]| bits.iter().enumerate().map(|(place, &bit)| (1 << place) * bit).sum::<Expr>();
    model.require(eq(number(&bits[..16]), number(&bits[16..])));
    let control = Control::default().with_threads(3);
    let part = parts_of(&model, &control).unwrap().parts.remove(0);
    let declared = || Sweep::all_racers(part.clone(), &control).remove(0);
    assert_eq!(finished(declared(), &control), Some(65_536_u32.into()));
    assert_eq!(finished(declared(), &control.with_memory(1 << 16)), None);
}

#[test]
fn draws_are_uniform() {
    let mut hidden = Model::new();
    let [a, b, c] = ["a", "b", "c"].map(|name| hidden.int(name, 0..=3));
    let witness = hidden.var(Role::Hidden, 0..=9);
    hidden.require(le(a + b + witness, 2 * c));
    let mut star = Model::new();
    let [centre, leaves @ ..] = ["a", "b", "c", "d"].map(|name| star.int(name, 0..=2));
    leaves.into_iter().for_each(|leaf| star.require(le(leaf, centre)));
    let (control, mut random) = (Control::default().with_threads(1), fastrand::Rng::with_seed(7));
    for model in [hidden, star, latin_squares(3)] {
        let expected = answers(&model).into_keys().collect::<BTreeSet<_>>();
        let drawn = (0..30 * expected.len()).map(|_| Counter::draw(&model, &mut random, &control).unwrap()).counts();
        assert_eq!(drawn.keys().cloned().collect::<BTreeSet<_>>(), expected);
        // Pearson's statistic has the mean n - 1 and the variance 2(n - 1).
        let statistic: f64 = drawn.values().map(|&times| (times as f64 - 30.0).powi(2) / 30.0).sum();
        let freedom = (expected.len() - 1) as f64;
        assert!(statistic < freedom + 4.0 * (2.0 * freedom).sqrt(), "{statistic} for {freedom}");
    }
}
