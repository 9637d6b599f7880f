//! Overload checking and edge finding (Carlier and Pinson, 1989), in the quadratic form of Nuijten (1994).

use std::cell::Cell;

use super::Disjunctive;
use crate::model::interval::Task;
use crate::model::propagation::{
    Engine, Events, Narrowed, Poster, Propagate, Propagator, Status, Store, because, with_scratch,
};
use crate::model::{IntVar, Interval, Lit, Value};

impl Propagate for Disjunctive {
    fn post(&self, poster: &mut impl Poster) -> Narrowed {
        self.boxes().post(poster)?;
        if self.0.len() > 2 {
            poster.add(EdgeFinder(self.0.clone()));
        }
        Ok(())
    }
}

struct EdgeFinder(Vec<Interval>);

thread_local!(static TASKS: Cell<Vec<Task>> = Cell::default());

/// Looks at the tasks that must end by `deadline`. One that cannot end before the last of them comes after them all.
/// The tasks are in order of their earliest starts.
fn find_edges(tasks: &[Task], deadline: Value, engine: &mut impl Engine) -> Narrowed {
    let is_due = |task: &&Task| task.latest_end() <= deadline;
    // The earliest time at which all can be done, and the start of the run of tasks that shows it.
    let (mut work, mut done, mut run) = (0, Value::MIN, 0);
    for task in tasks.iter().rev().filter(is_due) {
        work += task.length;
        if task.earliest + work > done {
            (done, run) = (task.earliest + work, task.earliest);
        }
    }
    let due_from = |window: Value, end: Value, why: &mut Vec<Lit>| {
        for task in tasks.iter().filter(is_due).filter(|task| task.earliest >= window) {
            let from = if task.earliest >= run { run } else { window };
            why.extend([task.starts_from(from), task.starts_by(end - task.length), task.lasts()]);
        }
    };
    if done > deadline {
        return Err(engine.fail(because(|_, why| due_from(run, done - 1, why))));
    }
    // The same for the runs that start no later than the task in hand.
    let mut busiest = (Value::MIN, 0);
    for task in tasks.iter().take_while(|task| task.earliest < done) {
        let here = busiest.max((task.earliest + work, task.earliest));
        if is_due(&task) {
            (busiest, work) = (here, work - task.length);
        } else if here.0 + task.length > deadline {
            let window = here.1.min(run);
            let reason = because(|_, why| {
                due_from(window, here.0 + task.length - 1, why);
                why.extend([task.starts_from(window), task.lasts()]);
            });
            engine.enforce(task.starts_from(done), reason)?;
        }
    }
    Ok(())
}

impl Propagator for EdgeFinder {
    fn triggers(&self, _: &Store) -> Vec<(IntVar, Events)> {
        self.0.iter().copied().flat_map(Task::triggers).collect()
    }

    fn propagate(&self, engine: &mut impl Engine) -> Narrowed<Status> {
        with_scratch(&TASKS, |tasks| {
            tasks.clear();
            tasks.extend(self.0.iter().map(|&interval| Task::new(interval, engine)).filter(|task| task.length > 0));
            for _ in 0..2 {
                tasks.sort_unstable_by_key(|task| task.earliest);
                tasks.iter().try_for_each(|task| find_edges(tasks, task.latest_end(), engine))?;
                tasks.iter_mut().for_each(|task| *task = task.mirrored());
            }
            Ok(Status::Unsettled)
        })
    }

    fn cost(&self) -> Option<usize> {
        Some(4 * self.0.len().pow(2))
    }

    fn is_optional(&self) -> bool {
        true
    }
}
