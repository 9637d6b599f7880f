//! Gathering what the constraints post.

use std::collections::BTreeMap;
use std::ops::Range;

use super::queue::{Listeners, Rank};
use super::{Boxed, Cost, Member, Network};
use crate::model::constraints::linear::propagate::Apart;
use crate::model::propagation::{Events, Poster, Propagator, Store};
use crate::model::{IntVar, Lit, Shifted};

/// Propagators that cost more than this wait until the cheaper ones are done.
const CHEAP: u32 = 8;

pub struct Builder<P: ?Sized> {
    store: Store,
    /// Each with its part of `triggers`.
    members: Vec<(Member<P>, Range<usize>)>,
    triggers: Vec<(IntVar, Events)>,
    group: u32,
    /// What each variable must differ from.
    apart: BTreeMap<IntVar, Vec<Shifted>>,
    clauses: (Vec<Lit>, Vec<usize>),
}

impl<P: Boxed + ?Sized> Builder<P> {
    pub fn new(store: Store) -> Self {
        let (members, triggers, apart, clauses) = Default::default();
        Self { store, members, triggers, group: 0, apart, clauses }
    }

    /// The same builder, for the next constraint.
    pub fn next_group(&mut self) -> &mut Self {
        self.group += 1;
        self
    }

    pub fn finish(mut self, cost: Option<Cost>, has_every_variable: bool) -> (Network<P>, Store) {
        for (var, others) in std::mem::take(&mut self.apart) {
            self.next_group().add(Apart { var, others });
        }
        let Self { mut store, mut members, triggers, clauses, .. } = self;
        // Every propagator runs at first, whatever has changed.
        while store.next_change().is_some() {}
        members.sort_by_key(|(member, _)| member.rank);
        let numbered = members.iter().enumerate().flat_map(|(number, (_, own))| {
            triggers[own.clone()].iter().map(move |&(var, events)| (number, var, events))
        });
        let listeners = Listeners::of(store.vars().len(), numbered);
        let members = members.into_iter().map(|(member, _)| member).collect();
        (Network { members, listeners, cost, has_every_variable, clauses }, store)
    }
}

impl<P: Boxed + ?Sized> Poster for Builder<P> {
    fn store(&mut self) -> &mut Store {
        &mut self.store
    }

    fn add(&mut self, propagator: impl Propagator + 'static) {
        let start = self.triggers.len();
        self.triggers.extend(propagator.triggers(&self.store));
        let scope: Box<[_]> = self.triggers[start..].iter().map(|&(var, _)| var).collect();
        let cost = u32::try_from(propagator.cost().unwrap_or(scope.len())).unwrap_or(u32::MAX);
        let rank = match cost {
            _ if propagator.is_optional() => Rank::Optional,
            ..=CHEAP => Rank::Cheap,
            _ => Rank::Costly,
        };
        let member = Member { propagator: P::boxed(propagator), scope, cost, group: self.group, rank };
        self.members.push((member, start..self.triggers.len()));
    }

    fn differ(&mut self, var: IntVar, other: Shifted) {
        self.apart.entry(var).or_default().push(other);
        self.apart.entry(other.var).or_default().push(var.shifted(-other.offset));
    }

    fn learns(&self) -> bool {
        P::LEARNS
    }

    fn flag(&mut self) -> Lit {
        assert!(P::LEARNS, "the backtracker branches on the model's variables alone");
        self.store.add_var(&(0..=1).into(), true).is(1)
    }

    fn clause(&mut self, lits: impl IntoIterator<Item = Lit>) {
        assert!(P::LEARNS, "the backtracker reads the model's clauses alone");
        self.clauses.0.extend(lits);
        self.clauses.1.push(self.clauses.0.len());
    }
}
