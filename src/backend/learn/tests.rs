//! Claims about the learning search alone.

use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;

use super::{Learn, Solver, Verdict};
use crate::backend::Backend;
use crate::model::random::{answers, assignments, check, models};
use crate::model::{Expr, IntVar, Lit, Model, Role, Sense, Value, eq, le, lt};
use crate::search::{Control, Ending, Flow, Incumbent, Stat, Tally};

fn optimum(model: &Model, control: &Control) -> Option<Value> {
    let control = control.child();
    let incumbent = Incumbent::new(model.objective().unwrap().sense, &control, &|_, _| Flow::Continue(()));
    let ending = Learn.optimize(model, &control, &incumbent).unwrap();
    assert!(ending == Ending::Exhausted || incumbent.is_optimal());
    incumbent.verify().unwrap();
    incumbent.best()
}

/// Models whose domains are held in every way.
fn any_model() -> impl Strategy<Value = Model> {
    prop_oneof![3 => models(1, 1), 1 => models(7, 1), 1 => models(1, 40), 1 => models(1, 1 << 20)]
}

#[test]
fn counts_and_optima_agree_with_brute_force_from_any_seed() {
    check(2000, (any_model(), 0..4_u64), |(model, seed)| {
        let (expected, control) = (answers(&model), Control::default().with_seed(seed));
        assert_eq!(Learn.count(&model, &control), Ok(Tally::exact(expected.len())));
        let sense = model.objective().unwrap().sense;
        assert_eq!(optimum(&model, &control), expected.into_values().min_by_key(|&score| sense.cost(score)));
    });
}

#[test]
fn a_warm_solver_meets_its_assumptions_or_gives_a_core_that_fails() {
    let calls = vec((vec((0..9_usize, 0..4_usize, 0..9_u64), 0..5), 0..5_u8), 1..12);
    check(1000, (any_model(), calls), |(model, calls)| {
        let (mut left, mut solver) = (assignments(&model), Solver::new(&model, None, 0));
        let lit = |(var, test, rank): (usize, usize, u64)| {
            let var = IntVar::from_index(var % model.vars().len());
            let value = model.domain(var).nth(rank % model.domain(var).size().max(1)) + Value::from(rank == 8);
            [IntVar::is, IntVar::is_not, IntVar::at_most, IntVar::at_least][test](var, value)
        };
        let meets = |values: &[Value], lits: &[Lit]| lits.iter().all(|lit| lit.holds(values));
        for (lits, action) in calls {
            let lits = lits.into_iter().map(lit).collect_vec();
            if action == 0 && !lits.is_empty() {
                solver.add_clause(&lits);
                left.retain(|values| lits.iter().any(|lit| lit.holds(values)));
            } else if solver.solve(&lits, &Control::default()) == Verdict::Solved {
                let values = model.vars().map(|var| solver.value(var)).collect_vec();
                assert!(left.contains(&values) && meets(&values, &lits));
            } else {
                let core = solver.core();
                assert!(core.iter().all(|lit| lits.contains(lit)) && !left.iter().any(|values| meets(values, &core)));
            }
        }
    });
}

#[test]
fn the_shortest_ruler_of_seven_marks_is_proved() {
    let mut model = Model::new();
    let places = (0..7).map(|mark| model.var(Role::Answer, 0..=100 * mark.min(1))).collect_vec();
    places.iter().tuple_windows().for_each(|(&a, &b)| model.require(lt(a, b)));
    let gaps = places.iter().array_combinations().map(|[&a, &b]| model.define(b - a)).collect_vec();
    model.all_different(gaps);
    model.optimize(Sense::Minimize, places[6]);
    // OEIS A003022.
    assert_eq!(optimum(&model, &Control::default()), Some(25));
}

#[test]
fn a_count_outlives_reductions_of_its_clauses() {
    let mut model = Model::new();
    let columns = (0..10).map(|_| model.var(Role::Answer, 0..10)).collect_vec();
    (-1..=1).for_each(|slope| model.all_different(columns.iter().zip(0..).map(|(x, row)| x.shifted(slope * row))));
    let control = Control::default();
    // OEIS A000170.
    assert_eq!(Learn.count(&model, &control), Ok(Tally::exact(724_u32)));
    assert!(control.monitor().stats()[&Stat::Conflicts] > 2000);
}

#[test]
fn sums_of_different_digits_are_counted_as_their_sets() {
    for (cells, total) in [(2, 3), (3, 15), (4, 12), (4, 21), (3, 25)] {
        let mut model = Model::new();
        let digits = (0..cells).map(|_| model.var(Role::Answer, 1..=9)).collect_vec();
        model.all_different(digits.clone());
        model.require(eq(digits.iter().copied().sum::<Expr>(), total));
        model.require(le(digits[0], digits[1] + 2));
        assert_eq!(Learn.count(&model, &Control::default().with_seed(1)), Ok(Tally::exact(answers(&model).len())));
    }
}

#[test]
fn creeping_bounds_obey_the_effort() {
    let mut model = Model::new();
    let vars = ["x", "y", "z"].map(|name| model.int(name, 1..=1 << 50));
    vars.iter().circular_tuple_windows().for_each(|(&a, &b)| model.require(lt(a, b)));
    assert_eq!(Learn.count(&model, &Control::default().with_effort(2)).unwrap().ending, Ending::Stopped);
}

#[test]
#[cfg(debug_assertions)]
#[should_panic = "does not imply"]
fn a_reason_that_is_too_weak_is_caught() {
    use crate::model::propagation::{Engine, Events, MIN, Narrowed, Propagator, Status, Store};

    /// `x < y`, with a reason that is off by one.
    struct Careless(IntVar, IntVar);

    impl Propagator for Careless {
        fn triggers(&self, _: &Store) -> Vec<(IntVar, Events)> {
            vec![(self.0, MIN), (self.1, 0)]
        }

        fn propagate(&self, engine: &mut impl Engine) -> Narrowed<Status> {
            let min = engine.min(self.0);
            engine.set_min(self.1, min + 1, [self.0.at_least(min - 1)])?;
            Ok(Status::Settled)
        }
    }

    let mut model = Model::new();
    let [x, y] = ["x", "y"].map(|name| model.int(name, 0..=9));
    model.require(lt(x, y));
    let mut solver = Solver::new(&model, None, 0);
    solver.state.network.members[0].propagator = Box::new(Careless(x, y));
    solver.solve(&[x.at_least(3)], &Control::default());
}
