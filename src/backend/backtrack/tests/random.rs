//! Small random models, against brute force.

use itertools::Itertools;
use proptest::prop_oneof;

use super::answers;
use crate::backend::backtrack::from_root;
use crate::backend::backtrack::search::{Context, Dfs, Goal, VarOrder};
use crate::model::random::{self, check, models};
use crate::search::{Control, Flow, Incumbent};

#[test]
fn every_way_of_branching_agrees_with_brute_force() {
    let control = Control::default().with_threads(1);
    check(5000, prop_oneof![models(1, 2), models(1, 5), models(1, 90), models(1, 1 << 20)], |model| {
        let (all, objective) = (random::answers(&model), model.objective().unwrap());
        assert_eq!(answers(&model, 1), all.keys().cloned().collect_vec());
        let least = all.values().copied().min_by_key(|&score| objective.sense.cost(score));
        let searched = from_root(
            &model,
            Some(objective),
            &control,
            |_| true,
            |root| {
                for order in VarOrder::all(&root) {
                    let (control, mut dfs) = (control.child(), Dfs::new(root.clone()));
                    let incumbent = Incumbent::new(objective.sense, &control, &|_, _| Flow::Continue(()));
                    dfs.set_order(order);
                    for goal in [Goal::Count, Goal::Improve(&incumbent)] {
                        let context = Context::new(goal, &control, &|_| 1);
                        dfs.restart(&context);
                        dfs.walk(&context, u64::MAX, u64::MAX, None);
                    }
                    assert_eq!((dfs.counter.total(), incumbent.best()), (all.len().into(), least), "{order:?}");
                }
            },
        );
        assert!(searched.is_ok() || all.is_empty());
    });
}
