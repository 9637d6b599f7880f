//! Small random models that shrink, and their solutions by brute force.

mod maker;

use std::collections::BTreeMap;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use self::maker::Maker;
use super::{Constraint, IntVar, Linear, Model, Relation, Role, Value};

/// Runs a property on seeded cases, and panics with the smallest failure. `GORDIAN_SEEDS` multiplies the cases.
#[track_caller]
pub fn check<S: Strategy>(cases: u32, strategy: S, property: impl Fn(S::Value)) {
    let cases = cases * std::env::var("GORDIAN_SEEDS").map_or(1, |multiple| multiple.parse().unwrap());
    let config = Config { cases, rng_seed: RngSeed::Fixed(1), max_shrink_iters: 20_000, ..Config::default() };
    let outcome = TestRunner::new(Config { failure_persistence: None, ..config }).run(&strategy, |case| {
        property(case);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

/// Valid models with an objective, which may use every kind of domain, literal and constraint. Coefficients are up
/// to a few times `scale`, and the values of a domain may be `spread` apart.
///
/// Each part is read from its own tape of choices, in which 0 is the simplest. So a failure loses whole variables
/// and conditions first, and then what is left gets simpler.
pub fn models(scale: Value, spread: Value) -> impl Strategy<Value = Model> {
    let tape = |length| vec(any::<u8>(), length);
    let parts = (any::<u8>(), vec(tape(10), 1..=9), vec(tape(101), 1..=5), tape(24));
    let build = move |(style, vars, conditions, objective): (u8, Vec<_>, Vec<_>, _)| {
        let mut maker = Maker::new(scale, spread);
        vars.into_iter().for_each(|tape| maker.reading(tape).variable(style % 3 == 2));
        conditions.into_iter().for_each(|tape| maker.reading(tape).condition());
        maker.reading(objective).objective();
        maker.model
    };
    parts.prop_map(build).prop_filter("too large", |model| model.validate().is_ok())
}

/// Every full assignment that the model accepts, in dictionary order.
pub fn assignments(model: &Model) -> Vec<Vec<Value>> {
    let mut partial = vec![Vec::new()];
    for var in model.vars() {
        let definition = definition(model, var);
        let extend = |values: Vec<Value>| {
            let with = |value| [&values[..], &[value]].concat();
            match definition {
                Some(equation) => vec![with(-equation.sum.value(&with(0)))],
                None => model.domain(var).values().map(with).collect(),
            }
        };
        partial = partial.into_iter().flat_map(extend).collect();
    }
    partial.into_iter().filter(|values| model.accepts(values)).collect()
}

/// Each answer, with its objective or 0.
pub fn answers(model: &Model) -> BTreeMap<Vec<Value>, Value> {
    let score = |values: &[Value]| model.objective().map_or(0, |objective| objective.sum.value(values));
    assignments(model).iter().map(|values| (model.answer_in(values), score(values))).collect()
}

/// The equation that gives a derived variable from earlier ones, which saves trying all its values.
fn definition(model: &Model, var: IntVar) -> Option<&Linear> {
    model.constraints().iter().filter(|_| model.role(var) != Role::Answer).find_map(|constraint| {
        let Constraint::Linear(linear @ Linear { relation: Relation::Equal, guard: None, sum }) = constraint else {
            return None;
        };
        (sum.terms().last() == Some(&(1, var))).then_some(linear)
    })
}

#[test]
fn most_models_have_a_solution_and_every_constraint_occurs() {
    let (solvable, kinds) = (std::cell::Cell::new(0), std::cell::RefCell::new(std::collections::HashSet::new()));
    let total = std::cell::Cell::new(0);
    check(400, models(1, 9), |model| {
        total.update(|count| count + 1);
        solvable.update(|count| count + u32::from(!answers(&model).is_empty()));
        kinds.borrow_mut().extend(model.constraints().iter().map(std::mem::discriminant));
    });
    assert!((50..98).contains(&(100 * solvable.get() / total.get())), "{solvable:?} of {total:?}");
    assert_eq!(kinds.borrow().len(), Constraint::KINDS);
}
