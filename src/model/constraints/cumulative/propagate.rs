//! Time-tabling: no task may run where the parts of others that are already certain leave no room for it.
//!
//! The reasons follow Schutt, Feydy, Stuckey and Wallace, "Explaining the Cumulative Propagator", Constraints, 2011.

use std::cell::Cell;
use std::ops::Range;

use super::Cumulative;
use crate::model::interval::Task;
use crate::model::propagation::{
    Engine, Events, MAX, MIN, Narrowed, Poster, Propagate, Propagator, Status, Store, because, with_scratch,
};
use crate::model::{IntVar, Interval, Lit, Value, le};

/// A task is pushed past a stretch one length at a time, which gives the most general reasons, if this many steps do.
const MOST_STEPS: Value = 8;

#[derive(Clone, Copy)]
pub(crate) enum Capacity {
    Fixed(Value),
    Variable(IntVar),
}

pub(crate) struct TimeTable {
    pub tasks: Vec<(Interval, IntVar)>,
    pub capacity: Capacity,
}

impl Propagate for Cumulative {
    fn post(&self, poster: &mut impl Poster) -> Narrowed {
        self.amounts().try_for_each(|var| poster.store().set_min(var, 0))?;
        let mut tasks = self.tasks.clone();
        tasks.retain(|&(interval, demand)| poster.store().max(interval.length) > 0 && poster.store().max(demand) > 0);
        for &(interval, demand) in &tasks {
            if poster.store().max(demand) > poster.store().min(self.capacity) {
                le(demand, self.capacity).when(interval.length.at_least(1)).post(poster)?;
            }
        }
        // A reason names tasks in this order until it has enough.
        tasks.sort_by_key(|&(_, demand)| -poster.store().min(demand));
        poster.add(TimeTable { tasks, capacity: Capacity::Variable(self.capacity) });
        Ok(())
    }
}

/// A task with its least demand.
#[derive(Clone, Copy)]
struct Load {
    task: Task,
    demand: Value,
    var: IntVar,
}

impl Load {
    /// Whether it runs all through `times`, wherever it starts.
    fn covers(&self, times: &Range<Value>) -> bool {
        self.task.latest <= times.start && times.end <= self.task.earliest_end()
    }
}

#[derive(Default)]
struct Profile {
    loads: Vec<Load>,
    changes: Vec<(Value, Value)>,
    /// The stretches of time in which some demand is certain, in order, each with that demand.
    stretches: Vec<(Range<Value>, Value)>,
}

thread_local!(static PROFILE: Cell<Profile> = Cell::default());

impl Profile {
    fn build(&mut self) {
        self.changes.clear();
        for Load { task, demand, .. } in self.loads.iter().filter(|load| load.task.latest < load.task.earliest_end()) {
            self.changes.extend([(task.latest, *demand), (task.earliest_end(), -demand)]);
        }
        self.changes.sort_unstable_by_key(|change| change.0);
        self.stretches.clear();
        let mut height = 0;
        for pair in self.changes.windows(2) {
            height += pair[0].1;
            if pair[0].0 < pair[1].0 && height > 0 {
                self.stretches.push((pair[0].0..pair[1].0, height));
            }
        }
    }

    fn mirror(&mut self) {
        self.loads.iter_mut().for_each(|load| load.task = load.task.mirrored());
        self.stretches.reverse();
        self.stretches.iter_mut().for_each(|(times, _)| *times = -times.end..-times.start);
    }

    /// Says why more than `room` is in use all through `times`.
    fn exceeds(&self, mut room: Value, times: Range<Value>, why: &mut Vec<Lit>) {
        for Load { task, demand, var } in self.loads.iter().filter(|load| load.covers(&times)) {
            if room < 0 {
                break;
            }
            room -= demand;
            let (start, end) = (task.starts_by(times.start), task.starts_from(times.end - task.length));
            why.extend([start, end, task.lasts(), var.at_least(*demand)]);
        }
    }

    /// Raises a task's earliest start. `limit` says that the capacity is at most `most`.
    fn push(&self, load: &Load, most: Value, limit: Option<Lit>, engine: &mut impl Engine) -> Narrowed {
        let (Load { task, demand, var }, mut start) = (*load, load.task.earliest);
        for (times, height) in &self.stretches[self.stretches.partition_point(|(times, _)| times.end <= start)..] {
            if times.start >= start + task.length {
                break;
            }
            while start < times.end && height + demand > most && !load.covers(times) {
                let first = times.end.min(start + task.length) - 1;
                start = if (times.end - first) / task.length < MOST_STEPS { first + 1 } else { times.end };
                let reason = because(|_, why| {
                    self.exceeds(most - demand, first..start, why);
                    why.extend([task.starts_from(first + 1 - task.length), task.lasts(), var.at_least(demand)]);
                    why.extend(limit);
                });
                engine.enforce(task.starts_from(start), reason)?;
            }
        }
        Ok(())
    }
}

impl TimeTable {
    fn narrow(&self, engine: &mut impl Engine, profile: &mut Profile) -> Narrowed {
        let load = |&(interval, var): &_| Load { task: Task::new(interval, engine), demand: engine.min(var), var };
        profile.loads.clear();
        profile.loads.extend(self.tasks.iter().map(load).filter(|load| load.task.length > 0 && load.demand > 0));
        profile.build();
        let Some((times, peak)) = profile.stretches.iter().max_by_key(|stretch| stretch.1).cloned() else {
            return Ok(());
        };
        let (most, limit) = match self.capacity {
            Capacity::Fixed(most) => (most, None),
            Capacity::Variable(var) => (engine.max(var), Some(var.at_most(engine.max(var)))),
        };
        let (middle, needed) = (times.start.midpoint(times.end - 1), peak.min(most + 1));
        let reason = || because(|_, why| profile.exceeds(needed - 1, middle..middle + 1, why));
        match self.capacity {
            Capacity::Fixed(_) if peak > most => return Err(engine.fail(reason())),
            Capacity::Fixed(_) => {}
            Capacity::Variable(var) => engine.set_min(var, needed, reason())?,
        }
        for _ in 0..2 {
            for load in
                profile.loads.iter().filter(|load| load.task.earliest < load.task.latest && peak + load.demand > most)
            {
                profile.push(load, most, limit, engine)?;
            }
            profile.mirror();
        }
        Ok(())
    }
}

impl Propagator for TimeTable {
    fn triggers(&self, _: &Store) -> Vec<(IntVar, Events)> {
        let of_tasks = self
            .tasks
            .iter()
            .flat_map(|&(interval, demand)| Task::triggers(interval).into_iter().chain([(demand, MIN)]));
        of_tasks.chain(if let Capacity::Variable(var) = self.capacity { Some((var, MAX)) } else { None }).collect()
    }

    fn propagate(&self, engine: &mut impl Engine) -> Narrowed<Status> {
        with_scratch(&PROFILE, |profile| self.narrow(engine, profile))?;
        Ok(Status::Unsettled)
    }

    fn cost(&self) -> Option<usize> {
        Some(8 * self.tasks.len())
    }
}
