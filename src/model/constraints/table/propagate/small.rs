//! A table of a few hundred rows over one-word domains, which is quickest to work out afresh each time.

use super::{Rows, explain};
use crate::model::propagation::bits::{is_single, ones};
use crate::model::propagation::{ANY, Engine, Events, Lazy, Narrowed, Past, Propagator, Status, Store};
use crate::model::{IntVar, Lit, Value};

/// A table of up to `64 * WORDS` rows.
pub struct SmallTable<const WORDS: usize> {
    /// Each variable, with the set of rows for each bit of its domain.
    columns: Vec<(IntVar, Vec<[u64; WORDS]>)>,
}

impl<const WORDS: usize> SmallTable<WORDS> {
    /// `None` if it does not fit. The variables are different, and the rows within their domains.
    pub fn new(vars: &[IntVar], rows: &[Value], store: &Store) -> Option<Self> {
        if rows.len() > 64 * WORDS * vars.len() {
            return None;
        }
        let column = |(place, &var): (usize, _)| {
            let base = store.word_base(var)?;
            let mut supports = vec![[0; WORDS]; (store.max(var) - base) as usize + 1];
            for (number, row) in rows.chunks(vars.len()).enumerate() {
                supports[(row[place] - base) as usize][number / 64] |= 1 << (number % 64);
            }
            Some((var, supports))
        };
        Some(Self { columns: vars.iter().enumerate().map(column).collect::<Option<_>>()? })
    }
}

impl<const WORDS: usize> Propagator for SmallTable<WORDS> {
    fn triggers(&self, _: &Store) -> Vec<(IntVar, Events)> {
        self.columns.iter().map(|&(var, _)| (var, ANY)).collect()
    }

    fn propagate(&self, engine: &mut impl Engine) -> Narrowed<Status> {
        let mut possible = [!0; WORDS];
        for (var, supports) in &self.columns {
            let rows = ones(engine.word(*var))
                .fold([0; WORDS], |rows, bit| std::array::from_fn(|word| rows[word] | supports[bit as usize][word]));
            possible = std::array::from_fn(|word| possible[word] & rows[word]);
        }
        let mut open = 0;
        for (var, supports) in &self.columns {
            let kept = ones(engine.word(*var)).fold(0, |kept, bit| {
                let rows = (0..WORDS).fold(0, |rows, word| rows | possible[word] & supports[bit as usize][word]);
                kept | u64::from(rows != 0) << bit
            });
            engine.keep_word(*var, kept, Lazy(0))?;
            open += usize::from(!is_single(kept));
        }
        Ok(if open <= 1 { Status::Entailed } else { Status::Settled })
    }

    fn explain(&self, lit: Option<Lit>, _: u32, past: &impl Past, why: &mut Vec<Lit>) {
        let columns = self.columns.iter().map(|(var, supports)| {
            let values = past.root().word_base(*var).expect("the domain is one word")..;
            (
                *var,
                values
                    .zip(supports)
                    .flat_map(|(value, rows)| (0..WORDS).map(move |word| (value, Rows { word, bits: rows[word] }))),
            )
        });
        explain(columns, WORDS, lit, past, why);
    }

    fn cost(&self) -> Option<usize> {
        Some(self.columns.iter().map(|(_, supports)| supports.len()).sum::<usize>() / 2)
    }
}
