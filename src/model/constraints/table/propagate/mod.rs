//! Choosing the propagator for a table, and the reasons that both give.

mod compact;
mod small;

use itertools::Itertools;

use self::compact::CompactTable;
use self::small::SmallTable;
use super::Table;
use crate::model::propagation::{Narrowed, Past, Poster, Propagate};
use crate::model::{IntVar, Lit, Value};

/// Some of the 64 rows in one word of a bitset.
#[derive(Clone, Copy)]
struct Rows {
    word: usize,
    bits: u64,
}

impl Propagate for Table {
    fn post(&self, poster: &mut impl Poster) -> Narrowed {
        let (Self { vars, rows }, store) = (self, poster.store());
        let firsts = vars.iter().map(|var| vars.iter().take_while(|&other| other != var).count()).collect_vec();
        let places = firsts.iter().copied().unique().collect_vec();
        let mut possible = Vec::with_capacity(rows.len());
        for row in rows.chunks(vars.len()) {
            if (0..vars.len()).all(|place| row[place] == row[firsts[place]] && store.contains(vars[place], row[place]))
            {
                possible.extend(places.iter().map(|&place| row[place]));
            }
        }
        let vars = places.iter().map(|&place| vars[place]).collect_vec();
        if let &[left, right] = &vars[..]
            && vars.iter().all(|&var| store.has_bitset(var))
            && poster.learns()
        {
            let pairs = possible.iter().copied().tuples();
            post_supports(left, right, pairs.clone().collect(), poster)?;
            return post_supports(right, left, pairs.map(|(a, b)| (b, a)).collect(), poster);
        }
        let store = poster.store();
        if let Some(table) = SmallTable::<1>::new(&vars, &possible, store) {
            poster.add(table);
        } else if let Some(table) = SmallTable::<4>::new(&vars, &possible, store) {
            poster.add(table);
        } else if let Some(table) = SmallTable::<8>::new(&vars, &possible, store) {
            poster.add(table);
        } else {
            let table = CompactTable::new(&vars, &possible, store)?;
            poster.add(table);
        }
        Ok(())
    }
}

/// The support encoding (Gent, 2002): each value of `var` needs one of the values of `other` that it is paired with.
fn post_supports(var: IntVar, other: IntVar, mut pairs: Vec<(Value, Value)>, poster: &mut impl Poster) -> Narrowed {
    pairs.sort_unstable();
    for value in poster.store().values(var).collect_vec() {
        let partners = pairs[pairs.partition_point(|pair| pair.0 < value)..].iter().take_while(|pair| pair.0 == value);
        if partners.clone().next().is_some() {
            poster.clause(partners.map(|pair| other.is(pair.1)).chain([var.is_not(value)]));
        } else {
            poster.store().remove(var, value)?;
        }
    }
    Ok(())
}

/// Names a lost value for each row that goes against `lit`. A column lists each value's rows, value by value.
fn explain<C: Iterator<Item = (Value, Rows)>>(
    columns: impl Iterator<Item = (IntVar, C)> + Clone,
    words: usize,
    lit: Option<Lit>,
    past: &impl Past,
    why: &mut Vec<Lit>,
) {
    let is_own = |column: &(IntVar, C)| lit.is_some_and(|lit| lit.var == column.0);
    let mut against = vec![if lit.is_some() { 0 } else { !0 }; words];
    for (value, rows) in columns.clone().filter(is_own).flat_map(|column| column.1) {
        against[rows.word] |= if lit.is_some_and(|lit| lit.admits(value)) { 0 } else { rows.bits };
    }
    for (var, column) in columns.clone().filter(|column| !is_own(column)).chain(columns.filter(is_own)) {
        let start = why.len();
        for (value, rows) in column {
            if against[rows.word] & rows.bits != 0 && !past.contains(var, value) {
                against[rows.word] &= !rows.bits;
                if past.root().contains(var, value) && why.last() != Some(&var.is_not(value)) {
                    why.push(var.is_not(value));
                }
            }
        }
        if let Some(value) = past.value(var).filter(|_| why.len() > start + 1) {
            why.truncate(start);
            why.push(var.is(value));
        }
    }
}
