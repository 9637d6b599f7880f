//! Finding the sums of a model that are the cost of a tour, however each step's cost was looked up.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::held_karp::{HeldKarp, MOST_COST};
use crate::model::propagation::{Poster, Store};
use crate::model::{Circuit, Constraint, Element, Expr, IntVar, Linear, Relation, Table, Value};

/// The sizes of tour that get a bound. One run takes time in the square of the size.
const SIZES: std::ops::RangeInclusive<usize> = 4..=300;
/// Passes over the constraints: a successor gives an index, which gives a cost, which may be scaled.
const PASSES: usize = 3;

/// A variable that one index's successor decides: that index, and the value for each successor that allows one.
type Function = (usize, Vec<Option<Value>>);

/// Adds a bound for each comparison that limits the cost of a circuit. `ceiling` is one more sum that is at most 0.
pub fn post_tour_bounds<'a>(
    constraints: impl Iterator<Item = &'a Constraint> + Clone,
    ceiling: Option<Expr>,
    poster: &mut impl Poster,
) {
    for constraint in constraints.clone() {
        let Constraint::Circuit(circuit) = constraint else { continue };
        if !SIZES.contains(&circuit.0.len()) {
            continue;
        }
        let successors = |offset: Value| (0..circuit.0.len() as Value).map(|to| Some(to - offset)).collect();
        let mut known: FxHashMap<_, Function> =
            circuit.0.iter().enumerate().map(|(from, item)| (item.var, (from, successors(item.offset)))).collect();
        for constraint in (0..PASSES).flat_map(|_| constraints.clone()) {
            known.extend(derive(constraint, &known, poster.store()));
        }
        let limits = constraints.clone().filter_map(|constraint| {
            let Constraint::Linear(Linear { sum, relation, guard: None }) = constraint else { return None };
            let mut steps = sum.terms().iter().filter(|term| known.contains_key(&term.1));
            match relation {
                Relation::AtMost => Some(sum.clone()),
                // The cost of a tour is mostly wanted low, and its total is on the other side.
                Relation::Equal => steps.next().map(|&(factor, _)| sum.clone() * factor.signum()),
                Relation::NotEqual => None,
            }
        });
        for sum in limits.chain(ceiling.clone()) {
            if let Some(bound) = bound(circuit, &sum, &known, poster.store()) {
                poster.add(bound);
            }
        }
    }
}

/// A new function, if the constraint gives one variable from another that is one already.
fn derive(constraint: &Constraint, known: &FxHashMap<IntVar, Function>, store: &Store) -> Option<(IntVar, Function)> {
    let map = |input: IntVar, output: IntVar, apply: &dyn Fn(Value) -> Option<Value>| {
        let (from, values) = known.get(&input).filter(|_| !known.contains_key(&output))?;
        let values = values.iter().map(|value| value.filter(|&value| store.contains(input, value)).and_then(apply));
        Some((output, (*from, values.collect())))
    };
    if let Constraint::Linear(Linear { sum, relation: Relation::Equal, guard: None }) = constraint
        && let &[one, other] = sum.terms()
    {
        let solve = |(factor, input): (Value, IntVar), (divisor, output): (Value, IntVar)| {
            map(input, output, &|value| Some((-sum.constant() - factor * value) / divisor))
        };
        solve(one, other).or_else(|| solve(other, one))
    } else if let Constraint::Element(Element { index, options, result }) = constraint
        && options.iter().all(|&option| store.is_fixed(option))
    {
        map(*index, *result, &|index| Some(store.min(*options.get(usize::try_from(index).ok()?)?)))
    } else if let Constraint::Table(Table { vars, rows }) = constraint
        && let [one, other] = vars[..]
    {
        let input = usize::from(!known.contains_key(&one));
        let rows = rows.chunks(2).map(|row| (row[input], row[1 - input]));
        (known.contains_key(&one) != known.contains_key(&other) && rows.clone().map(|row| row.0).all_unique())
            .then_some(())?;
        let outputs: FxHashMap<_, _> = rows.collect();
        map(vars[input], vars[1 - input], &|value| outputs.get(&value).copied())
    } else {
        None
    }
}

/// The bound for `sum <= 0`, if that is most of a tour's steps less one variable or none.
fn bound(circuit: &Circuit, sum: &Expr, known: &FxHashMap<IntVar, Function>, store: &mut Store) -> Option<HeldKarp> {
    let size = circuit.0.len();
    let (steps, rest): (Vec<_>, Vec<_>) = sum.terms().iter().copied().partition(|term| known.contains_key(&term.1));
    let (fixed, open): (Vec<_>, Vec<_>) = rest.into_iter().partition(|term| store.is_fixed(term.1));
    let total = match open[..] {
        _ if 2 * steps.len() <= size => return None,
        [] => None,
        [(-1, total)] => Some(total),
        _ => return None,
    };
    let mut costs = vec![0 as Value; size * size];
    for (factor, var) in steps {
        let (from, values) = &known[&var];
        // A successor that allows no value is in no solution, so its cost may be anything.
        for (cost, value) in costs[from * size..].iter_mut().zip(values) {
            *cost += factor * value.filter(|&value| store.contains(var, value)).unwrap_or(store.max(var));
        }
    }
    let constant = sum.constant() + fixed.iter().map(|&(factor, var)| factor * store.min(var)).sum::<Value>();
    let is_small = costs.iter().all(|cost| cost.abs() <= MOST_COST);
    is_small.then(|| HeldKarp::new(circuit.clone(), costs, constant, total, store))
}
