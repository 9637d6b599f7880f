//! Every back end and encoding against brute force, and the promises that all back ends make.

mod globals;

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::Duration;

use itertools::Itertools;
use num_bigint::BigUint;
use proptest::{option::of, prop_oneof, sample::select};

use super::{Backend, Backtrack, Ilp, Learn, Milp, Sat, SatSolver};
use crate::encode::{AmoEncoding, Encoding, Formulation, IntEncoding, SumEncoding};
use crate::model::random::{self, check, models};
use crate::model::{Expr, Model, Product, Role, Sense, Value, eq, ge, le};
use crate::search::{Control, Ending, Failure, Flow, Incumbent, Tally, first_answer};

/// Each back end, with the default encoding.
fn backends() -> Vec<Box<dyn Backend>> {
    let sats = SatSolver::linked().into_iter().map(|solver| Box::new(Sat::new(solver, Encoding::default())) as _);
    // Diving would settle a small model before microlp had a turn.
    let eager = Milp::new(Formulation::default()).without_head_start();
    sats.chain([Box::new(eager) as _, Box::new(Ilp) as _, Box::new(Backtrack) as _, Box::new(Learn) as _]).collect()
}

fn answers(backend: &dyn Backend, model: &Model, control: &Control) -> Result<Vec<Vec<Value>>, Failure> {
    let found = Mutex::new(Vec::new());
    let ending = backend.enumerate(model, control, &|answer| {
        found.lock().unwrap().push(answer.to_vec());
        Flow::Continue(())
    })?;
    assert_eq!(ending, Ending::Exhausted);
    Ok(found.into_inner().unwrap().into_iter().sorted().collect())
}

/// Lists, counts, solves and optimises, and asserts that each result is the expected one.
fn compare(
    backend: &dyn Backend,
    model: &Model,
    expected: &BTreeMap<Vec<Value>, Value>,
    seed: u64,
) -> Result<(), Failure> {
    let control = Control::default().with_threads(1).with_seed(seed % 3);
    let context = backend.name();
    assert_eq!(answers(backend, model, &control)?, expected.keys().cloned().collect_vec(), "{context}");
    if seed.is_multiple_of(4) {
        assert_eq!(backend.count(model, &control)?, Tally::exact(expected.len()), "{context}");
    }

    let (answer, ending) = first_answer(|sink| backend.solve(model, &control, sink))?;
    let is_right =
        answer.map_or(expected.is_empty() && ending == Ending::Exhausted, |answer| expected.contains_key(&answer));
    assert!(is_right, "{context}");

    let sense = model.objective().unwrap().sense;
    let optimum = expected.values().copied().min_by_key(|&score| sense.cost(score));
    let on_improvement = |answer: &[Value], score| {
        assert_eq!(expected.get(answer), Some(&score), "{context}");
        Flow::Continue(())
    };
    let incumbent = Incumbent::new(sense, &control, &on_improvement);
    let ending = backend.optimize(model, &control, &incumbent)?;
    assert!(ending == Ending::Exhausted || incumbent.is_optimal(), "{context}");
    assert_eq!(incumbent.best(), optimum, "{context}");
    Ok(())
}

#[test]
fn every_back_end_agrees_with_brute_force() {
    check(600, (models(1, 9), 0..4_u64), |(model, seed)| {
        let expected = random::answers(&model);
        backends().iter().for_each(|backend| compare(&**backend, &model, &expected, seed).unwrap());
    });
}

#[test]
fn every_combination_of_encodings_agrees_with_brute_force() {
    let encodings = (of(select(IntEncoding::ALL)), of(select(AmoEncoding::ALL)), of(select(SumEncoding::ALL)));
    let scaled = prop_oneof![5 => models(1, 9), 1 => models(37, 9), 1 => models(1 << 40, 9)];
    check(2400, (scaled, encodings, 0..12_u64), |(model, (int, amo, sum), seed)| {
        let solver = SatSolver::linked().into_iter().cycle().nth(seed as usize / 6).unwrap();
        compare(&Sat::new(solver, Encoding { int, amo, sum }), &model, &random::answers(&model), seed).unwrap();
    });
}

#[test]
fn every_formulation_agrees_with_brute_force() {
    check(1200, (models(1, 9), select(Formulation::ALL), 0..8_u64), |(model, formulation, seed)| {
        let milp = if seed < 4 { Milp::new(formulation) } else { Milp::new(formulation).without_head_start() };
        compare(&milp, &model, &random::answers(&model), seed).unwrap();
    });
}

#[test]
fn with_large_coefficients_only_ilp_may_refuse_and_none_is_wrong() {
    let refusals = Cell::new(0);
    for scale in [1000, 30_000, 249_999, 10_000_000, 1 << 45] {
        check(40, models(scale, 9), |model| {
            for backend in backends() {
                if let Err(failure) = compare(&*backend, &model, &random::answers(&model), 0) {
                    assert!(backend.name() == "ilp" && matches!(failure, Failure::Refused(_)), "{failure}");
                    refusals.set(refusals.get() + 1);
                }
            }
        });
    }
    assert!(refusals.get() > 0);
}

#[test]
fn long_multiplication_finds_every_pair_of_factors() {
    let mut model = Model::new();
    let (x, y) = (model.int("x", -66..=-1), model.int("y", 1..=70));
    let product = model.derived(-1 << 30..=1 << 30);
    model.require(Product { left: x, right: y, result: product });
    model.require(eq(product, -(29 * 37)));
    model.all_different([x, product]);
    for backend in backends() {
        let found = answers(&*backend, &model, &Control::default()).unwrap();
        assert_eq!(found, [[-37, 29], [-29, 37]], "{}", backend.name());
    }
}

#[test]
fn unconstrained_variables_are_multiplied_in() {
    let mut model = Model::new();
    let flags = (0..72).map(|_| model.var(Role::Answer, 0..=1)).collect_vec();
    model.clause([flags[5].is(1), flags[40].is(1)]);
    for backend in backends() {
        assert_eq!(backend.count(&model, &Control::default()), Ok(Tally::exact(BigUint::from(3_u8) << 70)));
    }
}

/// Market split (Cornuéjols and Dawande): small, and far beyond every back end.
fn market_split() -> Model {
    let (mut model, mut rng) = (Model::new(), fastrand::Rng::with_seed(1));
    let flags = (0..70).map(|_| model.var(Role::Answer, 0..=1)).collect_vec();
    for _ in 0..8 {
        let weights = flags.iter().map(|_| rng.i64(1..5000)).collect_vec();
        let sum: Expr = weights.iter().zip(&flags).map(|(&weight, &flag)| weight * flag).sum();
        model.require(eq(sum, weights.iter().sum::<Value>() / 2));
    }
    model.optimize(Sense::Minimize, flags.into_iter().sum::<Expr>());
    model
}

#[test]
fn a_time_limit_or_an_effort_stops_every_back_end_without_a_verdict() {
    let model = market_split();
    for backend in backends() {
        let limited = Control::default().within(Duration::from_millis(50));
        assert_eq!(backend.count(&model, &limited).unwrap().ending, Ending::Stopped, "{}", backend.name());
        let weary = Control::default().with_effort(200);
        assert_eq!(first_answer(|sink| backend.solve(&model, &weary, sink)), Ok((None, Ending::Stopped)));
        let incumbent = Incumbent::new(Sense::Minimize, &weary, &|_, _| Flow::Continue(()));
        assert_eq!(backend.optimize(&model, &weary, &incumbent), Ok(Ending::Stopped), "{}", backend.name());
    }
}

#[test]
fn an_optimum_among_many_booleans_is_found_and_proved() {
    // Covering a cycle of 31 takes 16 of its vertices.
    let mut model = Model::new();
    let flags = (0..31).map(|_| model.var(Role::Answer, 0..=1)).collect_vec();
    flags.iter().circular_tuple_windows().for_each(|(&a, &b)| model.require(ge(a + b, 1)));
    model.require(le(flags[0], flags[1]));
    model.optimize(Sense::Minimize, flags.into_iter().sum::<Expr>());
    for backend in backends() {
        let control = Control::default();
        let incumbent = Incumbent::new(Sense::Minimize, &control, &|_, _| Flow::Continue(()));
        let ending = backend.optimize(&model, &control, &incumbent).unwrap();
        assert!(incumbent.best() == Some(16) && (ending == Ending::Exhausted || incumbent.is_optimal()));
    }
}
