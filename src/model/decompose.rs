//! Global constraints in terms of clauses, at-most-one and guarded linear constraints.
//!
//! The pieces go to the encoder as they are made, so that a large constraint is never held whole.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::{Constraint, Domain, Expr, IntVar, Linear, Lit, Shifted, Value, eq, ne};

/// All-different is stated value by value while its items have at most this many values for each item.
const VALUES_PER_ITEM: u64 = 64;
/// A product is stated value by value while its factors have at most this many pairs of values.
const MOST_FACTOR_PAIRS: u64 = 4096;

/// An encoder, as the constraints see it.
pub(crate) trait Primitives {
    /// Why the encoder gave up.
    type Halt;

    /// The values that a variable may take, of which there is at least one.
    fn domain(&self, var: IntVar) -> &Domain;
    /// A new variable for the current constraint alone.
    fn helper(&mut self, domain: Domain) -> Result<IntVar, Self::Halt>;
    /// Warns that at least this many literals are on their way.
    fn expect(&mut self, literals: u64) -> Result<(), Self::Halt>;
    /// Requires at least one of the literals.
    fn clause(&mut self, lits: &[Lit]) -> Result<(), Self::Halt>;
    /// Allows at most one of the literals.
    fn at_most_one(&mut self, lits: &[Lit]) -> Result<(), Self::Halt>;
    /// Requires a comparison, whose arithmetic may need more than 64 bits.
    fn linear(&mut self, linear: &Linear) -> Result<(), Self::Halt>;
}

impl Constraint {
    /// States the constraint in primitives.
    pub(crate) fn decompose<P: Primitives>(&self, out: &mut P) -> Result<(), P::Halt> {
        match self {
            Self::Linear(linear) => out.linear(linear),
            Self::AtMostOne(lits) => out.at_most_one(lits),
            Self::AllDifferent(items) => all_different(items, out),
            Self::Table { vars, rows } => table(vars, rows, out),
            Self::Element { index, options, result } => element(*index, options, *result, out),
            Self::Product { left, right, result } => product(*left, *right, *result, out),
        }
    }
}

/// Whether an all-different over domains of these sizes is stated value by value, and not pair by pair.
pub(crate) fn is_dense(sizes: impl ExactSizeIterator<Item = u64>) -> bool {
    let items = sizes.len() as u64;
    sizes.fold(0, u64::saturating_add) <= VALUES_PER_ITEM * items * items
}

fn all_different<P: Primitives>(items: &[Shifted], out: &mut P) -> Result<(), P::Halt> {
    let domains = items.iter().map(|item| out.domain(item.var).clone()).collect_vec();
    if !is_dense(domains.iter().map(Domain::size)) {
        out.expect((items.len() as u64).pow(2) / 2)?;
        return items
            .iter()
            .array_combinations()
            .try_for_each(|[a, b]| out.linear(&ne(a.var + a.offset, b.var + b.offset)));
    }
    out.expect(domains.iter().map(|domain| domain.size() - 1).sum())?;
    let is_permutation = holders(items, &domains).take(items.len() + 1).count() == items.len();
    for (value, places) in holders(items, &domains) {
        let lits = places.into_iter().map(|place| items[place].var.is(value - items[place].offset)).collect_vec();
        out.at_most_one(&lits)?;
        if is_permutation {
            out.clause(&lits)?;
        }
    }
    Ok(())
}

/// Each value that some item may take, in rising order, with the places of those items.
fn holders(items: &[Shifted], domains: &[Domain]) -> impl Iterator<Item = (Value, Vec<usize>)> {
    // Each item waits at its next value.
    let mut waiting = BTreeMap::<Value, Vec<usize>>::new();
    let mut rests =
        domains.iter().zip(items).map(|(domain, item)| domain.values().map(|value| value + item.offset)).collect_vec();
    for (place, rest) in rests.iter_mut().enumerate() {
        rest.next().into_iter().for_each(|value| waiting.entry(value).or_default().push(place));
    }
    std::iter::from_fn(move || {
        let (value, mut places) = waiting.pop_first()?;
        places.sort();
        // Most items go on to the very next value, and need only one look into the map between them.
        let mut following = Vec::with_capacity(places.len());
        for &place in &places {
            match rests[place].next() {
                Some(next) if next == value + 1 => following.push(place),
                Some(next) => waiting.entry(next).or_default().push(place),
                None => {}
            }
        }
        if !following.is_empty() {
            waiting.entry(value + 1).or_default().extend(following);
        }
        Some((value, places))
    })
}

/// The rows of a table whose values are all in their variables' domains.
pub(crate) fn live_rows<'a>(vars: &[IntVar], rows: &'a [Value], out: &impl Primitives) -> Vec<&'a [Value]> {
    let is_live = |row: &&[Value]| vars.iter().zip(*row).all(|(&var, &value)| out.domain(var).contains(value));
    rows.chunks(vars.len()).filter(is_live).collect()
}

/// The support encoding (Gent, 2002; Bacchus, 2007), on which unit propagation removes every unsupported value.
fn table<P: Primitives>(vars: &[IntVar], rows: &[Value], out: &mut P) -> Result<(), P::Halt> {
    let rows = live_rows(vars, rows, out);
    match *vars {
        [var] => out.clause(&rows.iter().map(|row| var.is(row[0])).collect_vec()),
        [first, second] => {
            supports(first, rows.iter().map(|row| (row[0], second.is(row[1]))), out)?;
            supports(second, rows.iter().map(|row| (row[1], first.is(row[0]))), out)
        }
        _ => {
            out.expect((rows.len() * vars.len()) as u64)?;
            let chosen: Vec<_> = rows.iter().map(|_| Ok(out.helper((0..=1).into())?.is(1))).try_collect()?;
            for (column, &var) in vars.iter().enumerate() {
                let cells = rows.iter().map(|row| row[column]).zip(chosen.iter().copied());
                cells.clone().try_for_each(|(value, row)| out.clause(&[!row, var.is(value)]))?;
                supports(var, cells, out)?;
            }
            Ok(())
        }
    }
}

/// Lets `var` take a value only if one of the literals paired with that value holds.
fn supports<P: Primitives>(var: IntVar, pairs: impl Iterator<Item = (Value, Lit)>, out: &mut P) -> Result<(), P::Halt> {
    let pairs = pairs.sorted_unstable().dedup().collect_vec();
    let mut supported = Vec::new();
    for group in pairs.chunk_by(|a, b| a.0 == b.0) {
        let taken = var.is(group[0].0);
        out.clause(&group.iter().map(|&(_, support)| support).chain([!taken]).collect_vec())?;
        supported.push(taken);
    }
    if (supported.len() as u64) < out.domain(var).size() { out.clause(&supported) } else { Ok(()) }
}

fn element<P: Primitives>(index: IntVar, options: &[IntVar], result: IntVar, out: &mut P) -> Result<(), P::Halt> {
    let numbered = (0..).zip(options.iter().copied());
    if options.iter().all(|&option| out.domain(option).size() == 1) {
        let rows = numbered.flat_map(|(place, option)| [place, out.domain(option).min()]).collect_vec();
        return table(&[index, result], &rows, out);
    }
    out.clause(&[index.at_least(0)])?;
    out.clause(&[index.at_most(options.len() as Value - 1)])?;
    numbered.into_iter().try_for_each(|(place, option)| out.linear(&eq(result, option).when(index.is(place))))
}

fn product<P: Primitives>(left: IntVar, right: IntVar, result: IntVar, out: &mut P) -> Result<(), P::Halt> {
    let (narrow, wide) =
        if out.domain(left).size() <= out.domain(right).size() { (left, right) } else { (right, left) };
    let (few, many) = (out.domain(narrow).clone(), out.domain(wide).clone());
    let pairs = if narrow == wide { few.size() } else { few.size().saturating_mul(many.size()) };
    if few.size() <= 4 || pairs <= MOST_FACTOR_PAIRS {
        return few.values().try_for_each(|value| {
            let multiple = if narrow == wide { Expr::from(value * value) } else { value * wide };
            out.linear(&eq(result, multiple).when(narrow.is(value)))
        });
    }
    // Long multiplication: each binary digit of the narrow factor selects a copy of the wide one.
    let (mut digits, mut total) = (Expr::from(few.min()), few.min() * wide);
    for place in 0..=few.max().abs_diff(few.min()).ilog2() {
        let digit = out.helper((0..=1).into())?;
        let copy = out.helper((many.min().min(0)..=many.max().max(0)).into())?;
        out.linear(&eq(copy, wide).when(digit.is(1)))?;
        out.linear(&eq(copy, 0).when(digit.is(0)))?;
        digits = digits + (1 << place) * digit;
        total = total + (1 << place) * copy;
    }
    out.linear(&eq(narrow, digits))?;
    out.linear(&eq(result, total))
}
