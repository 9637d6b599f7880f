//! A model as the backtracker reads it: the part of a search that threads share.

use std::ops::Deref;

use itertools::Itertools;

use crate::backend::network::{Boxed, Network};
use crate::model::propagation::{Lists, Narrowed, Plain, Propagator, Status, Store};
use crate::model::{Lit, Model, Objective};

/// A propagator whose reasons are compiled away.
pub trait Unexplained: Send + Sync {
    fn run(&self, store: &mut Plain) -> Narrowed<Status>;

    /// See [`Propagator::scarcest`].
    fn scarcest_place(&self, store: &Store) -> Option<(Lit, u64)>;
}

impl<P: Propagator> Unexplained for P {
    fn run(&self, store: &mut Plain) -> Narrowed<Status> {
        self.propagate(store)
    }

    fn scarcest_place(&self, store: &Store) -> Option<(Lit, u64)> {
        self.scarcest(store)
    }
}

impl Boxed for dyn Unexplained {
    const LEARNS: bool = false;

    fn boxed(propagator: impl Propagator + 'static) -> Box<Self> {
        Box::new(propagator)
    }
}

pub struct Problem<'a> {
    pub model: &'a Model,
    network: Network<dyn Unexplained>,
    /// For each variable, its clauses.
    pub occurrences: Lists<&'a [Lit]>,
    /// The members that know of values that some variable must take.
    pub covers: Vec<usize>,
}

impl<'a> Problem<'a> {
    /// See [`Network::new`].
    pub fn new(model: &'a Model, objective: Option<&Objective>) -> Narrowed<(Self, Store)> {
        let (network, store) = Network::<dyn Unexplained>::new(model, objective)?;
        let occurrences = model.clauses().flat_map(|clause| clause.iter().map(move |lit| (lit.var.index(), clause)));
        let occurrences = Lists::new(store.vars().len(), occurrences);
        let covers =
            network.members.iter().positions(|member| member.propagator.scarcest_place(&store).is_some()).collect();
        Ok((Self { model, network, occurrences, covers }, store))
    }
}

impl Deref for Problem<'_> {
    type Target = Network<dyn Unexplained>;

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.network
    }
}
