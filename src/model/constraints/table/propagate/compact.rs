//! Compact table: the rows that are still possible are a bitset, and a value lives while one of its rows does.

use itertools::Itertools;

use super::{Rows, explain};
use crate::model::propagation::bits::below;
use crate::model::propagation::{
    ANY, Conflict, Engine, Events, Lazy, Lists, Narrowed, Past, Propagator, Status, Store,
};
use crate::model::{Domain, IntVar, Lit, Value};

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

pub struct CompactTable {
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
    fn sift(&self, engine: &mut impl Engine, dies: impl Fn(&Store, usize) -> bool) -> (usize, usize) {
        let before = engine.cell(self.live) as usize;
        let mut live = before;
        for place in (0..before).rev() {
            if dies(engine, engine.cell(self.order + place) as usize) {
                live -= 1;
                engine.cells_mut().swap(self.order + place, self.order + live);
            }
        }
        if live != before {
            engine.set_cell(self.live, live as u64);
        }
        (before, live)
    }
}

impl CompactTable {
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
    fn drop_rows<E: Engine>(&self, column: &Column, engine: &mut E) -> bool {
        if engine.has_bitset(column.var) && engine.size(column.var) == engine.cell(column.live) {
            return false;
        }
        let (before, live) = column.sift(engine, |engine, number| !engine.contains(column.var, column.values[number]));
        let mut dropped = false;
        let mut keep = |engine: &mut E, word: usize, bits: u64| {
            let possible = engine.cell(self.possible + word);
            if possible & !bits != 0 {
                engine.set_cell(self.possible + word, possible & bits);
                dropped = true;
            }
        };
        if before - live <= live {
            for place in live..before {
                for rows in &column.supports[engine.cell(column.order + place) as usize] {
                    keep(engine, rows.word, !rows.bits);
                }
            }
        } else {
            for place in 0..live {
                for rows in &column.supports[engine.cell(column.order + place) as usize] {
                    engine.cells_mut()[self.mask + rows.word] |= rows.bits;
                }
            }
            for word in 0..self.words {
                let bits = std::mem::take(&mut engine.cells_mut()[self.mask + word]);
                keep(engine, word, bits);
            }
        }
        dropped
    }

    /// Removes a column's values that have no row left.
    fn drop_values(&self, column: &Column, engine: &mut impl Engine) -> Narrowed {
        let is_possible = |store: &Store, rows: &Rows| store.cell(self.possible + rows.word) & rows.bits != 0;
        let residue = |store: &Store, number| &column.supports[number][store.cell(column.residues + number) as usize];
        for place in 0..engine.cell(column.live) as usize {
            let number = engine.cell(column.order + place) as usize;
            if !is_possible(engine, residue(engine, number))
                && let Some(found) = column.supports[number].iter().position(|rows| is_possible(engine, rows))
            {
                engine.cells_mut()[column.residues + number] = found as u64;
            }
        }
        let (before, live) = column.sift(engine, |engine, number| !is_possible(engine, residue(engine, number)));
        let value = |store: &Store, place| column.values[store.cell(column.order + place) as usize];
        if before - live > live || !engine.has_bitset(column.var) {
            let Some((min, max)) = (0..live).map(|place| value(engine, place)).minmax().into_option() else {
                return Err(engine.fail(Lazy(0)));
            };
            engine.set_bounds(column.var, min, max, Lazy(0))?;
        }
        (live..before).try_for_each(|place| engine.remove(column.var, value(engine, place), Lazy(0)))
    }
}

impl Propagator for CompactTable {
    fn triggers(&self, _: &Store) -> Vec<(IntVar, Events)> {
        self.columns.iter().map(|column| (column.var, ANY)).collect()
    }

    fn propagate(&self, engine: &mut impl Engine) -> Narrowed<Status> {
        let (mut changed, mut last) = (0, 0);
        for (place, column) in self.columns.iter().enumerate() {
            if self.drop_rows(column, engine) {
                (changed, last) = (changed + 1, place);
            }
        }
        let mut open = 0;
        for (place, column) in self.columns.iter().enumerate() {
            let has_bitset = engine.has_bitset(column.var);
            // A column's values keep their rows when no other column has dropped any.
            if changed > 1 || changed == 1 && place != last || !has_bitset {
                self.drop_values(column, engine)?;
            }
            open += usize::from(!engine.is_fixed(column.var)) * if has_bitset { 1 } else { 2 };
        }
        Ok(if open <= 1 { Status::Entailed } else { Status::Settled })
    }

    fn explain(&self, lit: Option<Lit>, _: u32, past: &impl Past, why: &mut Vec<Lit>) {
        let columns = self.columns.iter().map(|column| {
            let values = column.values.iter().enumerate();
            (
                column.var,
                values.flat_map(|(number, &value)| column.supports[number].iter().map(move |&rows| (value, rows))),
            )
        });
        explain(columns, self.words, lit, past, why);
    }

    fn cost(&self) -> Option<usize> {
        Some(self.words + self.columns.iter().map(|column| column.values.len()).sum::<usize>() / 2)
    }
}
