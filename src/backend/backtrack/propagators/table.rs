//! Compact table: the rows that are still possible are a bitset, and a value lives while one of its rows does.

use itertools::Itertools;

use super::{Propagator, Status};
use crate::backend::backtrack::bits::below;
use crate::backend::backtrack::lists::Lists;
use crate::backend::backtrack::store::{ANY, Conflict, Events, Narrowed, Store};
use crate::model::{Domain, IntVar, Value};

/// Some of the 64 rows in one word of the bitset.
#[derive(Clone, Copy)]
struct Rows {
    word: usize,
    bits: u64,
}

struct Column {
    var: IntVar,
    values: Vec<Value>,
    /// Each value's rows. Empty words are left out, so a table takes room in proportion to its rows.
    supports: Lists<Rows>,
    /// Cells with the values' numbers, the live ones first.
    order: usize,
    /// The cell that says how many are live.
    live: usize,
    /// A cell for each value: which of its supports last had a possible row.
    residues: usize,
}

pub struct Table {
    columns: Vec<Column>,
    /// The first cell of the bitset of possible rows.
    possible: usize,
    /// As many scratch cells, which are zero between runs.
    mask: usize,
    words: usize,
}

impl Column {
    fn new(var: IntVar, entries: impl Iterator<Item = Value> + Clone, store: &mut Store) -> Narrowed<Self> {
        let (min, max) = entries.clone().minmax().into_option().ok_or(Conflict)?;
        store.set_bounds(var, min, max)?;
        let (values, numbers): (Vec<_>, Vec<_>) = if store.has_bitset(var) {
            let mut number = vec![None; (max - min) as usize + 1];
            entries.clone().for_each(|value| number[(value - min) as usize] = Some(0));
            let mut values = Vec::new();
            for (value, number) in (min..).zip(&mut number) {
                match number {
                    Some(number) => {
                        *number = values.len();
                        values.push(value);
                    }
                    None => store.remove(var, value)?,
                }
            }
            (values, entries.filter_map(|value| number[(value - min) as usize]).collect())
        } else {
            let domain: Domain = entries.clone().collect();
            (domain.values().collect(), entries.map(|value| domain.rank(value) as usize).collect())
        };
        let (mut supports, mut latest) = (Vec::<(usize, Rows)>::new(), vec![usize::MAX; values.len()]);
        for (row, number) in numbers.into_iter().enumerate() {
            match supports.get_mut(latest[number]) {
                Some((_, rows)) if rows.word == row / 64 => rows.bits |= 1 << (row % 64),
                _ => {
                    latest[number] = supports.len();
                    supports.push((number, Rows { word: row / 64, bits: 1 << (row % 64) }));
                }
            }
        }
        Ok(Self {
            var,
            supports: Lists::new(values.len(), supports.iter().copied()),
            order: store.add_numbered_cells(values.len()),
            live: store.add_cells(1, values.len() as u64),
            residues: store.add_cells(values.len(), 0),
            values,
        })
    }

    /// Moves the live values that `dies` picks behind the others, and returns how many were and are live.
    #[inline]
    fn sift(&self, store: &mut Store, dies: impl Fn(&Store, usize) -> bool) -> (usize, usize) {
        let before = store.cell(self.live) as usize;
        let mut live = before;
        for place in (0..before).rev() {
            if dies(store, store.cell(self.order + place) as usize) {
                live -= 1;
                store.cells_mut().swap(self.order + place, self.order + live);
            }
        }
        if live != before {
            store.set_cell(self.live, live as u64);
        }
        (before, live)
    }
}

impl Table {
    /// A table over different variables, whose rows lie end to end.
    pub fn new(vars: &[IntVar], rows: &[Value], store: &mut Store) -> Narrowed<Self> {
        let column = |(place, &var): (usize, _)| Column::new(var, rows.chunks(vars.len()).map(|row| row[place]), store);
        let columns = vars.iter().enumerate().map(column).collect::<Narrowed<_>>()?;
        let count = rows.len() / vars.len();
        let words = count.div_ceil(64);
        let possible = store.add_cells(words, !0);
        store.cells_mut()[possible + words - 1] = below(count - 1);
        Ok(Self { columns, possible, mask: store.add_cells(words, 0), words })
    }

    /// Drops the rows of the values that have left a column's domain. Says whether there were any.
    fn drop_rows(&self, column: &Column, store: &mut Store) -> bool {
        if store.has_bitset(column.var) && store.size(column.var) == store.cell(column.live) {
            return false;
        }
        let (before, live) = column.sift(store, |store, number| !store.contains(column.var, column.values[number]));
        let mut dropped = false;
        let mut keep = |store: &mut Store, word: usize, bits: u64| {
            let possible = store.cell(self.possible + word);
            if possible & !bits != 0 {
                store.set_cell(self.possible + word, possible & bits);
                dropped = true;
            }
        };
        if before - live <= live {
            for place in live..before {
                for rows in &column.supports[store.cell(column.order + place) as usize] {
                    keep(store, rows.word, !rows.bits);
                }
            }
        } else {
            for place in 0..live {
                for rows in &column.supports[store.cell(column.order + place) as usize] {
                    store.cells_mut()[self.mask + rows.word] |= rows.bits;
                }
            }
            for word in 0..self.words {
                let bits = std::mem::take(&mut store.cells_mut()[self.mask + word]);
                keep(store, word, bits);
            }
        }
        dropped
    }

    /// Removes a column's values that have no row left.
    fn drop_values(&self, column: &Column, store: &mut Store) -> Narrowed {
        let is_possible = |store: &Store, rows: &Rows| store.cell(self.possible + rows.word) & rows.bits != 0;
        let residue = |store: &Store, number| &column.supports[number][store.cell(column.residues + number) as usize];
        for place in 0..store.cell(column.live) as usize {
            let number = store.cell(column.order + place) as usize;
            if !is_possible(store, residue(store, number))
                && let Some(found) = column.supports[number].iter().position(|rows| is_possible(store, rows))
            {
                store.cells_mut()[column.residues + number] = found as u64;
            }
        }
        let (before, live) = column.sift(store, |store, number| !is_possible(store, residue(store, number)));
        let value = |store: &Store, place| column.values[store.cell(column.order + place) as usize];
        if before - live > live || !store.has_bitset(column.var) {
            let (min, max) = (0..live).map(|place| value(store, place)).minmax().into_option().ok_or(Conflict)?;
            store.set_bounds(column.var, min, max)?;
        }
        (live..before).try_for_each(|place| store.remove(column.var, value(store, place)))
    }
}

impl Propagator for Table {
    fn triggers(&self, _: &Store) -> Vec<(IntVar, Events)> {
        self.columns.iter().map(|column| (column.var, ANY)).collect()
    }

    fn propagate(&self, store: &mut Store) -> Narrowed<Status> {
        let (mut changed, mut last) = (0, 0);
        for (place, column) in self.columns.iter().enumerate() {
            if self.drop_rows(column, store) {
                (changed, last) = (changed + 1, place);
            }
        }
        let mut open = 0;
        for (place, column) in self.columns.iter().enumerate() {
            let has_bitset = store.has_bitset(column.var);
            // A column's values keep their rows when no other column has dropped any.
            if changed > 1 || changed == 1 && place != last || !has_bitset {
                self.drop_values(column, store)?;
            }
            open += usize::from(!store.is_fixed(column.var)) * if has_bitset { 1 } else { 2 };
        }
        Ok(if open <= 1 { Status::Entailed } else { Status::Settled })
    }

    fn cost(&self) -> Option<usize> {
        Some(self.words + self.columns.iter().map(|column| column.values.len()).sum::<usize>() / 2)
    }
}
