//! A model compiled to propagators, for the backtracker or for the learning search.

mod builder;
mod presolve;
mod queue;

use itertools::Itertools;

use self::builder::Builder;
use self::presolve::{Presolved, presolve};
pub use self::queue::Queue;
use self::queue::{Listeners, Rank};
use crate::model::constraints::all_different::propagate::DistinctSums;
use crate::model::constraints::circuit::propagate::post_tour_bounds;
use crate::model::constraints::dispatch;
use crate::model::propagation::{Lists, Narrowed, Poster, Propagate, Propagator, Store};
use crate::model::{Expr, IntVar, Lit, Model, Objective, Value, le};

/// The trait object through which one kind of search runs any propagator.
pub trait Boxed {
    const LEARNS: bool;

    fn boxed(propagator: impl Propagator + 'static) -> Box<Self>;
}

/// A propagator, with what a search needs to know of it.
pub struct Member<P: ?Sized> {
    pub propagator: Box<P>,
    pub scope: Box<[IntVar]>,
    pub cost: u32,
    /// The same for the propagators that enforce one constraint between them.
    pub group: u32,
    rank: Rank,
}

/// The objective, as a cost of which less is better.
pub struct Cost {
    pub terms: Vec<(Value, IntVar)>,
    pub constant: Value,
    /// The one term, or else a new variable that the terms' sum cannot pass.
    ceiling: (Value, IntVar),
}

impl Cost {
    fn post(objective: &Objective, model: &Model, poster: &mut impl Poster) -> Narrowed<Self> {
        let sum = objective.sum.clone() * objective.sense.cost(1);
        let (terms, constant) = (sum.terms().to_vec(), sum.constant());
        if let &[ceiling] = &terms[..] {
            return Ok(Self { terms, constant, ceiling });
        }
        let sum: Expr = sum - constant;
        let (min, max) = model.bounds(&sum).expect("a valid model's objective has bounds");
        let var = poster.store().add_var(&(min..=max).into(), max - min < 2);
        le(sum, var).post(poster)?;
        Ok(Self { terms, constant, ceiling: (1, var) })
    }

    /// The terms less their ceiling, which is at most 0.
    fn excess(&self) -> Expr {
        let terms: Expr = self.terms.iter().map(|&(factor, var)| factor * var).sum();
        (terms - self.ceiling.0 * self.ceiling.1).simplified()
    }

    /// The literal that allows no cost above `most`.
    pub fn at_most(&self, most: Value) -> Lit {
        let ((factor, var), most) = (self.ceiling, most.saturating_sub(self.constant));
        if factor > 0 { var.at_most(most.div_euclid(factor)) } else { var.at_least(-most.div_euclid(-factor)) }
    }

    /// The least and the greatest cost that are still allowed, given the bounds of any variable.
    pub fn range(&self, bounds: impl Fn(IntVar) -> (Value, Value)) -> (Value, Value) {
        let (factor, (min, max)) = (self.ceiling.0, bounds(self.ceiling.1));
        (self.constant + (factor * min).min(factor * max), self.constant + (factor * min).max(factor * max))
    }
}

/// What all the threads of a search share.
pub struct Network<P: ?Sized> {
    /// In order of rank.
    pub members: Vec<Member<P>>,
    /// For each variable, its propagators and the events that wake them.
    pub listeners: Lists<Listeners>,
    pub cost: Option<Cost>,
    /// Whether none of the model's variables was presolved away.
    pub has_every_variable: bool,
    /// The clauses that the constraints have added to the model's, end to end, and where each ends.
    pub clauses: (Vec<Lit>, Vec<usize>),
}

impl<P: Boxed + ?Sized> Network<P> {
    /// Compiles a model, with the objective if one is given, and makes the first domains. They are those of the model's
    /// variables, and then of any that the constraints have added.
    pub fn new(model: &Model, objective: Option<&Objective>) -> Narrowed<(Self, Store)> {
        let Presolved { store, constraints, combinations, distinct_sums } = presolve(model, P::LEARNS)?;
        let mut builder = Builder::new(store);
        for constraint in &constraints {
            dispatch!(&**constraint, unit => unit.post(builder.next_group()))?;
        }
        combinations.into_iter().for_each(|propagator| builder.next_group().add(propagator));
        for items in &distinct_sums {
            let propagator = DistinctSums::new(items, builder.store());
            builder.next_group().add(propagator);
        }
        let cost = objective.map(|objective| Cost::post(objective, model, builder.next_group())).transpose()?;
        let ceiling = cost.as_ref().map(Cost::excess);
        post_tour_bounds(constraints.iter().map(|constraint| &**constraint), ceiling, builder.next_group());
        Ok(builder.finish(cost, distinct_sums.is_empty()))
    }

    /// A queue in which every propagator is due.
    pub fn queue(&self) -> Queue {
        Queue::new(&self.members.iter().map(|member| member.rank).collect_vec())
    }
}
