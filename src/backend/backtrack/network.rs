//! A model compiled to propagators: the part of a search that threads share.

use itertools::Itertools;
use num_integer::Integer;

use super::lists::Lists;
use super::propagators::{
    AllDifferent, AllDifferentWord, AtMostOne, Ceiling, Element, LinearBounds, NotEqual, Pigeonhole, Product,
    Propagator, Table,
};
use super::store::{Conflict, Events, Narrowed, Store};
use crate::model::{Constraint, Domain, IntVar, Linear, Lit, Model, Objective, Relation, Shifted, Test, Value};

/// No domain that spans more values than this has a bitset.
const WIDEST_BITSET: Value = 1 << 16;
/// The bits that all many-word domains together may take.
const BITSET_BUDGET: Value = 1 << 29;

/// A propagator, with what the engine needs to know of it.
pub struct Member {
    pub propagator: Box<dyn Propagator>,
    pub scope: Vec<IntVar>,
    pub cost: u32,
}

/// The objective, as a cost of which less is better.
pub struct Cost {
    pub terms: Vec<(Value, IntVar)>,
    pub constant: Value,
    /// The propagator that keeps the terms' sum under a limit.
    pub ceiling: u32,
    pub limit_cell: usize,
}

pub struct Network<'a> {
    pub model: &'a Model,
    pub members: Vec<Member>,
    /// For each variable, its propagators and the events that wake them.
    pub listeners: Lists<(u32, Events)>,
    /// For each variable, its clauses.
    pub occurrences: Lists<&'a [Lit]>,
    pub cost: Option<Cost>,
}

impl<'a> Network<'a> {
    /// Compiles a model, with the objective if one is given, and makes the first domains.
    pub fn new(model: &'a Model, objective: Option<&Objective>) -> Narrowed<(Self, Store)> {
        let mut builder = Builder { store: first_domains(model)?, propagators: Vec::new() };
        model.constraints().iter().try_for_each(|constraint| builder.post(constraint))?;
        let cost = objective.map(|objective| builder.cost(objective));
        let Builder { store, propagators } = builder;
        let (mut members, mut listeners) = (Vec::new(), Vec::new());
        for (propagator, number) in propagators.into_iter().zip(0..) {
            let triggers = propagator.triggers(&store);
            listeners.extend(triggers.iter().map(|&(var, events)| (var.index(), (number, events))));
            let cost = propagator.cost().unwrap_or(triggers.len()) as u32;
            members.push(Member { propagator, scope: triggers.into_iter().map(|(var, _)| var).collect(), cost });
        }
        let vars = model.vars().len();
        let occurrences = model.clauses().flat_map(|clause| clause.iter().map(move |lit| (lit.var.index(), clause)));
        let (listeners, occurrences) = (Lists::new(vars, listeners.iter().copied()), Lists::new(vars, occurrences));
        Ok((Self { model, members, listeners, occurrences, cost }, store))
    }
}

/// A store with the model's domains, and bitsets for those that can lose values from the middle.
fn first_domains(model: &Model) -> Narrowed<Store> {
    let mut domains = model.vars().map(|var| model.domain(var).clone()).collect_vec();
    let mut wants_holes = domains.iter().map(|domain| !domain.is_range()).collect_vec();
    let mut narrow = |var: IntVar, domain: Domain| domains[var.index()] = domains[var.index()].intersection(&domain);
    for constraint in model.constraints() {
        match constraint {
            Constraint::Element { index, options, .. } => narrow(*index, (0..options.len() as Value).into()),
            Constraint::Table { vars, rows } => {
                for (place, &var) in vars.iter().enumerate() {
                    let column = rows.chunks(vars.len()).map(|row| row[place]);
                    let (min, max) = column.minmax().into_option().ok_or(Conflict)?;
                    narrow(var, (min..=max).into());
                }
            }
            Constraint::Linear(Linear { relation: Relation::Equal | Relation::AtMost, .. })
            | Constraint::Product { .. } => continue,
            _ => {}
        }
        constraint.vars().into_iter().for_each(|var| wants_holes[var.index()] = true);
    }
    for lit in model.clauses().flatten().filter(|lit| matches!(lit.test, Test::Is | Test::IsNot)) {
        wants_holes[lit.var.index()] = true;
    }
    let (mut store, mut budget) = (Store::default(), BITSET_BUDGET);
    for (domain, wants_holes) in domains.iter().zip(wants_holes) {
        if domain.is_empty() {
            return Err(Conflict);
        }
        let span = domain.max() - domain.min();
        let with_holes = wants_holes && span < WIDEST_BITSET.min(budget);
        budget -= if with_holes { span } else { 0 };
        store.add_var(domain, with_holes);
    }
    Ok(store)
}

struct Builder {
    store: Store,
    propagators: Vec<Box<dyn Propagator>>,
}

impl Builder {
    fn add(&mut self, propagator: impl Propagator + 'static) {
        self.propagators.push(Box::new(propagator));
    }

    fn post(&mut self, constraint: &Constraint) -> Narrowed {
        match *constraint {
            Constraint::Linear(ref linear) => self.linear(linear),
            Constraint::AtMostOne(ref lits) => self.add(AtMostOne(lits.clone())),
            Constraint::AllDifferent(ref items) => self.all_different(items),
            Constraint::Table { ref vars, ref rows } => self.table(vars, rows)?,
            Constraint::Element { index, ref options, result } => {
                self.add(Element { index, options: options.clone(), result });
            }
            Constraint::Product { left, right, result } => self.add(Product { left, right, result }),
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
        match linear.relation {
            Relation::NotEqual => self.add(NotEqual { terms, total: limit, guard }),
            relation => self.add(LinearBounds { terms, limit, is_equality: relation == Relation::Equal, guard }),
        }
    }

    fn all_different(&mut self, items: &[Shifted]) {
        if let Some(propagator) = AllDifferentWord::new(items, &mut self.store) {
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
        let table = Table::new(&places.iter().map(|&place| vars[place]).collect_vec(), &possible, &mut self.store)?;
        self.add(table);
        Ok(())
    }

    fn cost(&mut self, objective: &Objective) -> Cost {
        let sum = objective.sum.clone() * objective.sense.cost(1);
        let (terms, limit_cell) = (sum.terms().to_vec(), self.store.add_cells(1, Value::MAX as u64));
        self.add(Ceiling { terms: terms.clone(), limit_cell });
        Cost { terms, constant: sum.constant(), ceiling: self.propagators.len() as u32 - 1, limit_cell }
    }
}
