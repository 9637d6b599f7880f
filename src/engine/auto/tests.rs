//! The race against each of its entrants alone, on models too large for brute force.

use std::cell::RefCell;
use std::collections::BTreeSet;

use fastrand::Rng;
use itertools::Itertools;

use super::{Auto, SuitedSat};
use crate::backend::{Backend, Learn};
use crate::model::random::check;
use crate::model::{Element, Expr, Model, Role, Sense, Symmetries, Value, eq, ge, le};
use crate::search::{Control, Ending, Flow, Incumbent};

/// Each job visits each machine in its own order, and a machine does one thing at a time.
fn job_shop(random: &mut Rng) -> Model {
    let (mut model, mut machines) = (Model::new(), vec![Vec::new(); 5]);
    let end = model.var(Role::Answer, 0..=200);
    for _ in 0..6 {
        let (mut order, mut ready) = ((0..machines.len()).collect_vec(), Expr::from(0));
        random.shuffle(&mut order);
        for machine in order {
            let (start, length) = (model.var(Role::Answer, 0..=200), random.i64(1..12));
            model.require(ge(start, std::mem::replace(&mut ready, start + length)));
            machines[machine].push((start, length));
        }
        model.require(le(ready, end));
    }
    for [one, other] in machines.iter().flat_map(|tasks| tasks.iter().array_combinations()) {
        let is_first = model.var(Role::Hidden, 0..=1).is(1);
        model.require(le(one.0 + one.1, other.0).when(is_first));
        model.require(le(other.0 + other.1, one.0).when(!is_first));
    }
    model.optimize(Sense::Minimize, end);
    model
}

/// The lightest amounts that cover random needs: a sum that cores bound well.
fn cover(random: &mut Rng) -> Model {
    let mut model = Model::new();
    let amounts = (0..24).map(|_| model.var(Role::Answer, -1..=random.i64(1..3))).collect_vec();
    for _ in 0..45 {
        let needs = random.choose_multiple(&amounts, 4).into_iter().map(|amount| amount.at_least(random.i64(0..2)));
        model.clause(needs);
    }
    let weight = model.define(amounts.iter().map(|&amount| random.i64(1..5) * amount).sum::<Expr>());
    model.optimize(Sense::Maximize, -1 * weight + 7);
    model
}

/// A permutation whose square has the greatest worth.
fn square(random: &mut Rng) -> Model {
    let mut model = Model::new();
    let [images, twice] = [(); 2].map(|()| (0..7).map(|_| model.var(Role::Answer, 0..7)).collect_vec());
    model.all_different(images.clone());
    for (&index, &result) in images.iter().zip(&twice) {
        model.require(Element { index, options: images.clone(), result });
    }
    model.require(eq(images[0] + images[1] + images[2], random.i64(6..12)));
    model.optimize(Sense::Maximize, twice.iter().map(|&image| random.i64(-4..5) * image).sum::<Expr>());
    model
}

fn optimum(backend: &dyn Backend, model: &Model, control: &Control) -> Option<Value> {
    let incumbent = Incumbent::new(model.objective().unwrap().sense, control, &|_, _| Flow::Continue(()));
    let ending = backend.optimize(model, control, &incumbent).unwrap();
    assert!(ending == Ending::Exhausted || incumbent.is_optimal());
    incumbent.verify().unwrap();
    incumbent.best()
}

#[test]
fn learners_alone_and_together_prove_the_optimum_that_a_sat_solver_does() {
    let (auto, winners) = (Auto::new(Symmetries::default()), RefCell::new(BTreeSet::new()));
    check(9, (0..3_usize, 0..1000_u64), |(kind, seed)| {
        let model = [job_shop, cover, square][kind](&mut Rng::with_seed(seed));
        let expected = optimum(&SuitedSat, &model, &Control::default());
        assert_eq!(optimum(&Learn, &model, &Control::default().with_seed(seed)), expected);
        for threads in [1, 2, 4] {
            let control = Control::default().with_threads(threads);
            assert_eq!(optimum(&auto, &model, &control), expected, "{threads} threads");
            winners.borrow_mut().extend(control.monitor().credited().map(|credit| credit.backend));
        }
    });
    assert!(winners.borrow().contains(Learn.name()));
}

/// A Latin square with some cells given, which is hardest to finish when about 58% are.
fn latin_square(order: usize, random: &mut Rng) -> Model {
    let [rows, columns] = [(); 2].map(|()| (0..order).sorted_by_cached_key(|_| random.u32(..)).collect_vec());
    let mut model = Model::new();
    let mut cell = |value: Value| if random.u8(..100) < 56 { value..=value } else { 0..=order as Value - 1 };
    let cells = rows.iter().cartesian_product(&columns).map(|(row, column)| cell(((row + column) % order) as Value));
    let cells = cells.map(|domain| model.var(Role::Answer, domain)).collect_vec();
    for line in 0..order {
        model.all_different(cells[line * order..][..order].iter().copied());
        model.all_different(cells[line..].iter().copied().step_by(order));
    }
    model
}

#[test]
fn a_race_counts_what_each_entrant_counts() {
    check(3, 0..1000_u64, |seed| {
        let (model, control) = (latin_square(10, &mut Rng::with_seed(seed)), Control::default().with_threads(2));
        let expected = SuitedSat.count(&model, &control);
        assert_eq!(Learn.count(&model, &control), expected);
        let mut with_clause = model.clone();
        with_clause.clause([model.answer_vars()[0].at_most(5), model.answer_vars()[0].at_least(6)]);
        for model in [model, with_clause] {
            assert_eq!(Auto::new(Symmetries::default()).count(&model, &control), expected);
        }
    });
}
