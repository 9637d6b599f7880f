//! Small random models, against brute force.

use fastrand::Rng;
use itertools::Itertools;

use super::answers;
use crate::backend::backtrack::from_root;
use crate::backend::backtrack::search::{Goal, Task, VarOrder, Worker};
use crate::model::{Constraint, Domain, Expr, IntVar, Model, Role, Sense, Shifted, Value, eq, le, ne};
use crate::search::{Control, Flow, Incumbent};

/// A few variables, whose domains are held in every way, and constraints of the forms that have code of their own.
fn random_model(random: &mut Rng) -> Model {
    let mut model = Model::new();
    let (spread, size) = ([2, 3, 5, 5, 90, 1 << 20][random.usize(..6)], random.usize(2..7));
    let mut domain = || (0..random.usize(2..6)).map(|_| random.i64(..) % spread).collect::<Domain>();
    let vars = (0..size).map(|_| model.var(Role::Answer, domain())).collect_vec();
    // Most constraints are made to hold here, since otherwise there would seldom be a solution.
    let planted =
        vars.iter().map(|&var| random.choice(model.domain(var).values().collect_vec()).unwrap()).collect_vec();
    let sum = |random: &mut Rng| {
        let (reach, length) = ([1, 1, 4][random.usize(..3)], random.usize(2..5));
        let terms = random.choose_multiple(&vars, length).into_iter();
        terms.map(|&var| random.i64(1..=reach) * [1, -1][random.usize(..2)] * var).sum::<Expr>()
    };
    for _ in 0..random.usize(1..5) {
        let (sum, var) = (sum(random), vars[random.usize(..size)]);
        let value = sum.value(&planted);
        match random.u8(..10) {
            0 => model.require(eq(sum, value)),
            1 => model.require(ne(sum, value + random.i64(1..3))),
            2 => model.require(eq(sum, value + random.i64(0..2)).when(var.at_most(0))),
            3 => {
                let defined: IntVar = model.define(sum);
                model.all_different([defined, var]);
            }
            4 => {
                let items = (0..random.usize(2..6)).map(|_| vars[random.usize(..size)].shifted(random.i64(0..3)));
                model.all_different(items.collect::<Vec<Shifted>>());
            }
            5 => model.all_different(vars.clone()),
            6 => {
                let pairs = random.choose_multiple(vars.iter().array_combinations(), 4);
                let mut signed = |var: IntVar| [1, -1][random.usize(..2)] * var;
                let sums = pairs.into_iter().map(|[&x, &y]| model.define(signed(x) + signed(y) + 1)).collect_vec();
                model.restrict(sums[0], -spread..=spread / 2);
                model.all_different(sums.into_iter().chain([var]));
            }
            7 => {
                let other = vars[random.usize(..size)];
                (-4..4).for_each(|level| model.clause([var.at_most(level), other.at_least(level - random.i64(0..3))]));
            }
            _ => model.require(le(sum, value + random.i64(0..3))),
        }
    }
    model.optimize(Sense::Minimize, sum(random) + sum(random));
    model
}

/// The full assignments that a model accepts, if each derived variable is defined by the first equation that has it.
fn brute_force(model: &Model) -> Vec<Vec<Value>> {
    let complete = |mut values: Vec<Value>| {
        for var in model.vars().skip(values.len()) {
            let definition = model.constraints().iter().find(|constraint| constraint.vars().contains(&var));
            let Some(Constraint::Linear(linear)) = definition else { unreachable!() };
            values.push(0);
            values[var.index()] = -linear.sum.value(&values);
        }
        values
    };
    let rows = model.answer_vars().iter().map(|&var| model.domain(var).values()).multi_cartesian_product();
    rows.map(complete).filter(|values| model.accepts(values)).collect()
}

#[test]
fn every_way_of_branching_agrees_with_brute_force() {
    let control = Control::default().with_threads(1);
    for seed in 0..5000 {
        let model = random_model(&mut Rng::with_seed(seed));
        let (all, objective) = (brute_force(&model), model.objective().unwrap());
        assert_eq!(answers(&model, 1), all.iter().map(|values| model.answer_in(values)).collect_vec(), "seed {seed}");
        let least = all.iter().map(|values| objective.sum.value(values)).min();
        let searched = from_root(
            &model,
            Some(objective),
            &control,
            |_| true,
            |root| {
                for order in VarOrder::all(&root) {
                    let (control, mut worker) = (control.child(), Worker::new(root.clone()));
                    let incumbent = Incumbent::new(Sense::Minimize, &control, &|_, _| Flow::Continue(()));
                    worker.set_order(order);
                    for goal in [Goal::Count, Goal::Improve(&incumbent)] {
                        let task = Task::new(goal, &control, &|_| 1);
                        worker.restart(&task);
                        worker.walk(&task, u64::MAX, u64::MAX, None);
                    }
                    assert_eq!(
                        (worker.counter.total(), incumbent.best()),
                        (all.len().into(), least),
                        "{seed} {order:?}"
                    );
                }
            },
        );
        assert!(searched.is_ok() || all.is_empty(), "seed {seed}");
    }
}
