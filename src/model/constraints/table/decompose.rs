//! The support encoding (Gent, 2002; Bacchus, 2007), on which unit propagation removes every unsupported value.

use itertools::Itertools;

use super::Table;
use crate::model::decompose::{Decompose, Primitives, Use};
use crate::model::{Domain, Halt, IntVar, Model};

impl Decompose for Table {
    fn decompose(&self, out: &mut dyn Primitives) -> Result<(), Halt> {
        let (vars, rows) = (&self.vars[..], self.live_rows(|var| out.domain(var)));
        match *vars {
            [var] => out.clause(&rows.iter().map(|row| var.is(row[0])).collect_vec()),
            [first, second] => {
                out.supports(first, rows.iter().map(|row| (row[0], second.is(row[1]))))?;
                out.supports(second, rows.iter().map(|row| (row[1], first.is(row[0]))))
            }
            _ => {
                out.expect((rows.len() * vars.len()) as u64)?;
                let chosen = out.flags(rows.len())?;
                for (column, &var) in vars.iter().enumerate() {
                    let cells = rows.iter().map(|row| row[column]).zip(chosen.iter().copied());
                    cells.clone().try_for_each(|(value, row)| out.clause(&[!row, var.is(value)]))?;
                    out.supports(var, cells)?;
                }
                Ok(())
            }
        }
    }

    fn uses(&self, _: &[Domain], note: &mut dyn FnMut(IntVar, Use)) {
        self.vars.iter().for_each(|&var| note(var, Use::EachValue));
    }

    fn encoded_size(&self, _: &Model) -> u64 {
        self.rows.len() as u64
    }
}
