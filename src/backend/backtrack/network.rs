//! A model compiled to propagators: the part of a search that threads share.

use std::collections::BTreeMap;

use itertools::Itertools;
use num_integer::Integer;

use super::lists::Lists;
use super::presolve::{Presolved, presolve};
use super::propagators::{
    AllDifferent, AllDifferentWord, Apart, AtMostOne, Ceiling, DistinctSums, Element, LinearBounds, NotEqual, Ordered,
    Pigeonhole, Product, Propagator, Regin, SmallTable, Sum, Table, WhenFixed,
};
use super::queue::{Listeners, Rank};
use super::store::{Narrowed, Store};
use crate::model::{self, Constraint, IntVar, Linear, Lit, Model, Objective, Relation, Shifted, Value};

/// Propagators that cost more than this wait until the cheaper ones are done.
const CHEAP: u32 = 8;

/// A propagator, with what the engine needs to know of it.
pub struct Member {
    pub propagator: Box<dyn Propagator>,
    pub scope: Vec<IntVar>,
    pub cost: u32,
}

impl Member {
    fn new(propagator: Box<dyn Propagator>, store: &Store) -> Self {
        let scope = propagator.triggers(store).into_iter().map(|(var, _)| var).collect_vec();
        Self { cost: propagator.cost().unwrap_or(scope.len()) as u32, propagator, scope }
    }

    pub fn rank(&self) -> Rank {
        match self.cost {
            _ if self.propagator.is_optional() => Rank::Optional,
            ..=CHEAP => Rank::Cheap,
            _ => Rank::Costly,
        }
    }
}

/// The objective, as a cost of which less is better.
pub struct Cost {
    pub terms: Vec<(Value, IntVar)>,
    pub constant: Value,
    /// The propagator that keeps the terms' sum under a limit.
    pub ceiling: usize,
    pub limit_cell: usize,
}

impl Cost {
    fn new(objective: &Objective, ceiling: usize, store: &mut Store) -> Self {
        let sum = objective.sum.clone() * objective.sense.cost(1);
        let limit_cell = store.add_cells(1, Value::MAX as u64);
        Self { terms: sum.terms().to_vec(), constant: sum.constant(), ceiling, limit_cell }
    }
}

pub struct Network<'a> {
    pub model: &'a Model,
    /// In order of rank.
    pub members: Vec<Member>,
    /// For each variable, its propagators and the events that wake them.
    pub listeners: Lists<Listeners>,
    /// For each variable, its clauses.
    pub occurrences: Lists<&'a [Lit]>,
    /// The members that know of values that some variable must take.
    pub covers: Vec<usize>,
    pub cost: Option<Cost>,
    /// Whether none of the model's variables was presolved away.
    pub has_every_variable: bool,
}

impl<'a> Network<'a> {
    /// Compiles a model, with the objective if one is given, and makes the first domains.
    pub fn new(model: &'a Model, objective: Option<&Objective>) -> Narrowed<(Self, Store)> {
        let Presolved { store, constraints, distinct_sums } = presolve(model)?;
        let mut builder = Builder { store, propagators: Vec::new(), apart: BTreeMap::new() };
        constraints.iter().try_for_each(|constraint| builder.post(constraint))?;
        for items in &distinct_sums {
            let propagator = DistinctSums::new(items, &mut builder.store);
            builder.add(propagator);
        }
        for (var, others) in std::mem::take(&mut builder.apart) {
            builder.add(Apart { var, others });
        }
        let Builder { mut store, propagators, .. } = builder;
        let mut members = propagators.into_iter().map(|propagator| Member::new(propagator, &store)).collect_vec();
        members.sort_by_key(Member::rank);
        // The limit on the cost goes between the cheap and the costly, so it is in order whichever it is.
        let cost = objective.map(|objective| {
            Cost::new(objective, members.partition_point(|member| member.rank() == Rank::Cheap), &mut store)
        });
        if let Some(Cost { terms, ceiling, limit_cell, .. }) = &cost {
            members.insert(
                *ceiling,
                Member::new(Box::new(Ceiling { terms: terms.clone(), limit_cell: *limit_cell }), &store),
            );
        }
        let vars = model.vars().len();
        let triggers = members.iter().enumerate().flat_map(|(number, member)| {
            member.propagator.triggers(&store).into_iter().map(move |(var, events)| (number, var, events))
        });
        let listeners = Listeners::of(vars, triggers);
        let occurrences = model.clauses().flat_map(|clause| clause.iter().map(move |lit| (lit.var.index(), clause)));
        let occurrences = Lists::new(vars, occurrences);
        let covers = members.iter().positions(|member| member.propagator.scarcest(&store).is_some()).collect();
        Ok((
            Self { model, members, listeners, occurrences, covers, cost, has_every_variable: distinct_sums.is_empty() },
            store,
        ))
    }
}

struct Builder {
    store: Store,
    propagators: Vec<Box<dyn Propagator>>,
    /// What each variable must differ from.
    apart: BTreeMap<IntVar, Vec<Shifted>>,
}

impl Builder {
    fn add(&mut self, propagator: impl Propagator + 'static) {
        self.propagators.push(Box::new(propagator));
    }

    fn post(&mut self, constraint: &Constraint) -> Narrowed {
        match *constraint {
            Constraint::Linear(ref linear) => self.linear(linear),
            Constraint::AtMostOne(model::AtMostOne(ref lits)) => self.add(AtMostOne(lits.clone())),
            Constraint::AllDifferent(model::AllDifferent(ref items)) => self.all_different(items),
            Constraint::Table(model::Table { ref vars, ref rows }) => self.table(vars, rows)?,
            Constraint::Element(model::Element { index, ref options, result }) => {
                self.add(Element { index, options: options.clone(), result });
            }
            Constraint::Product(model::Product { left, right, result }) => self.add(Product { left, right, result }),
            Constraint::Automaton(_)
            | Constraint::Circuit(_)
            | Constraint::Connected(_)
            | Constraint::Cumulative(_)
            | Constraint::Disjunctive(_)
            | Constraint::Extremum(_)
            | Constraint::Loop(_)
            | Constraint::NoOverlap(_)
            | Constraint::Regions(_) => self.add(WhenFixed(constraint.clone())),
        }
        Ok(())
    }

    fn linear(&mut self, linear: &Linear) {
        let sum = linear.sum.clone().simplified();
        let divisor = sum.terms().iter().fold(0, |divisor, term| term.0.gcd(&divisor)).max(1);
        let mut terms = sum.terms().iter().map(|&(coefficient, var)| (coefficient / divisor, var)).collect_vec();
        let (mut limit, remainder) = (-sum.constant()).div_mod_floor(&divisor);
        if remainder != 0 && linear.relation != Relation::AtMost {
            // The two sides are never equal, just as 0 is never 1.
            (terms, limit) = (Vec::new(), 1);
        }
        let guard = linear.guard;
        if guard.is_none() && terms.len() <= 3 {
            let has_bitsets = terms.iter().all(|&(_, var)| self.store.has_bitset(var));
            terms.sort_by_key(|&(coefficient, _)| coefficient);
            match (linear.relation, &terms[..]) {
                (Relation::AtMost, &[(-1, upper), (1, lower)]) => {
                    return self.add(Ordered { lower, upper, offset: limit });
                }
                _ if !has_bitsets => {}
                (Relation::NotEqual, &[(-1, y), (1, x)]) => {
                    self.apart.entry(x).or_default().push(y.shifted(limit));
                    return self.apart.entry(y).or_default().push(x.shifted(-limit));
                }
                (Relation::Equal, &[(-1, total), (1, left), (1, right)]) => {
                    return self.add(Sum { left, right, total, offset: limit });
                }
                (Relation::Equal, &[(-1, left), (-1, right), (1, total)]) => {
                    return self.add(Sum { left, right, total, offset: -limit });
                }
                _ => {}
            }
        }
        match linear.relation {
            Relation::NotEqual => self.add(NotEqual { terms, total: limit, guard }),
            relation => self.add(LinearBounds { terms, limit, is_equality: relation == Relation::Equal, guard }),
        }
    }

    fn all_different(&mut self, items: &[Shifted]) {
        if let Some(propagator) = AllDifferentWord::new(items, &mut self.store) {
            if let Some(matching) = Regin::beside(&propagator, &mut self.store) {
                self.add(matching);
            }
            return self.add(propagator);
        }
        let propagator = AllDifferent::new(items.to_vec(), &mut self.store);
        self.add(propagator);
        if let Some(propagator) = Pigeonhole::new(items, &mut self.store) {
            self.add(propagator);
        }
    }

    fn table(&mut self, vars: &[IntVar], rows: &[Value]) -> Narrowed {
        let firsts = vars.iter().map(|var| vars.iter().take_while(|&other| other != var).count()).collect_vec();
        let places = firsts.iter().copied().unique().collect_vec();
        let mut possible = Vec::with_capacity(rows.len());
        for row in rows.chunks(vars.len()) {
            if (0..vars.len())
                .all(|place| row[place] == row[firsts[place]] && self.store.contains(vars[place], row[place]))
            {
                possible.extend(places.iter().map(|&place| row[place]));
            }
        }
        let vars = places.iter().map(|&place| vars[place]).collect_vec();
        if let Some(table) = SmallTable::<1>::new(&vars, &possible, &self.store) {
            self.add(table);
        } else if let Some(table) = SmallTable::<4>::new(&vars, &possible, &self.store) {
            self.add(table);
        } else if let Some(table) = SmallTable::<8>::new(&vars, &possible, &self.store) {
            self.add(table);
        } else {
            let table = Table::new(&vars, &possible, &mut self.store)?;
            self.add(table);
        }
        Ok(())
    }
}
