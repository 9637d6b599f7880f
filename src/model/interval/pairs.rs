//! Keeping boxes apart two at a time.

use itertools::Itertools;

use super::{Boxes, Interval, Task};
use crate::model::propagation::{Engine, Events, Narrowed, Poster, Propagate, Propagator, Status, Store, because};
use crate::model::{IntVar, Lit, le};

/// With more boxes than this, a flag for each pair would take too long to set up.
const MOST_FLAGGED: usize = 200;

impl<const N: usize> Boxes<'_, N> {
    pub fn post(&self, poster: &mut impl Poster) -> Narrowed {
        self.intervals().try_for_each(|interval| poster.store().set_min(interval.length, 0))?;
        if !poster.learns() || self.0.len() > MOST_FLAGGED {
            poster.add(Pairs(self.0.to_vec()));
            return Ok(());
        }
        // Which of two comes first is what a search does best to branch on and learn about.
        for [one, other] in self.0.iter().array_combinations() {
            let store = poster.store();
            let orders = one.iter().zip(other).flat_map(|(&a, &b)| [(a, b), (b, a)]);
            if orders.clone().any(|(a, b)| store.max(a.start) + store.max(a.length) <= store.min(b.start)) {
                continue;
            }
            let orders =
                orders.filter(|&(a, b)| Task::new(a, store).earliest_end() <= store.max(b.start)).collect_vec();
            let empty = one.iter().chain(other).map(|interval| interval.length.at_most(0));
            let mut ways = empty.filter(|&lit| store.truth(lit) != Some(false)).collect_vec();
            if let ([], [_, _]) = (&ways[..], &orders[..]) {
                let flag = poster.flag();
                ways = vec![!flag, flag];
            } else {
                ways.extend(orders.iter().map(|_| poster.flag()));
                poster.clause(ways.iter().copied());
            }
            for ((first, second), &way) in orders.into_iter().zip(ways.iter().rev()) {
                le(first.end(), second.start).when(way).post(poster)?;
            }
        }
        Ok(())
    }
}

/// When two boxes have only one way left to be apart, takes it.
struct Pairs<const N: usize>(Vec<[Interval; N]>);

impl<const N: usize> Pairs<N> {
    fn part(one: [Interval; N], other: [Interval; N], engine: &mut impl Engine) -> Narrowed {
        let (one, other) = (one.map(|side| Task::new(side, engine)), other.map(|side| Task::new(side, engine)));
        let orders = || one.into_iter().zip(other).flat_map(|(a, b)| [(a, b), (b, a)]);
        let is_possible = |(first, second): &(Task, Task)| first.earliest_end() <= second.latest;
        let Ok(way) = orders().filter(is_possible).at_most_one() else { return Ok(()) };
        if orders().any(|(task, _)| task.length == 0) {
            return Ok(());
        }
        let no_other_way = |why: &mut Vec<Lit>| {
            why.extend(orders().map(|(task, _)| task.lasts()));
            for (first, second) in orders().filter(|order| !is_possible(order)) {
                why.extend([first.starts_from(second.latest - first.length + 1), second.starts_by(second.latest)]);
            }
        };
        let Some((first, second)) = way else { return Err(engine.fail(because(|_, why| no_other_way(why)))) };
        for (first, second) in [(first, second), (second.mirrored(), first.mirrored())] {
            let reason = because(|_, why| {
                no_other_way(why);
                why.push(first.starts_from(first.earliest));
            });
            engine.enforce(second.starts_from(first.earliest_end()), reason)?;
        }
        Ok(())
    }
}

impl<const N: usize> Propagator for Pairs<N> {
    fn triggers(&self, _: &Store) -> Vec<(IntVar, Events)> {
        self.0.as_flattened().iter().copied().flat_map(Task::triggers).collect()
    }

    fn propagate(&self, engine: &mut impl Engine) -> Narrowed<Status> {
        for (place, &one) in self.0.iter().enumerate() {
            self.0[..place].iter().try_for_each(|&other| Self::part(one, other, engine))?;
        }
        Ok(Status::Unsettled)
    }

    fn cost(&self) -> Option<usize> {
        Some(N * self.0.len().pow(2))
    }
}
