//! Global constraints as gates.

use itertools::Itertools;

use super::builder::Builder;
use super::tabulate::Table;
use crate::model::{Constraint, IntVar, Lit, Negate, Value, eq};

/// A condition on the operands of a gate, once they are variables and literals of the model.
pub trait Global: Send + Sync {
    /// States that it holds.
    fn require(&self, builder: &mut Builder, vars: Vec<IntVar>, lits: &[Lit]);

    /// A literal that holds exactly when it does.
    fn reify(&self, builder: &mut Builder, vars: Vec<IntVar>, lits: &[Lit]) -> Lit;
}

impl<F: Fn(&[IntVar], &[Lit]) -> C + Send + Sync, C: Negate + Into<Constraint>> Global for F {
    fn require(&self, builder: &mut Builder, vars: Vec<IntVar>, lits: &[Lit]) {
        builder.model.require(self(&vars, lits));
    }

    fn reify(&self, builder: &mut Builder, vars: Vec<IntVar>, lits: &[Lit]) -> Lit {
        builder.model.reify_global(&self(&vars, lits))
    }
}

/// The rows of a table, end to end.
pub struct Rows(pub Vec<Value>);

impl Global for Rows {
    fn require(&self, builder: &mut Builder, vars: Vec<IntVar>, _: &[Lit]) {
        if vars.iter().all_unique() {
            return builder.table(Table { vars, rows: self.0.clone() });
        }
        builder.model.table(vars.clone(), self.0.chunks(vars.len()));
    }

    fn reify(&self, builder: &mut Builder, vars: Vec<IntVar>, _: &[Lit]) -> Lit {
        let mut misses = Vec::new();
        for row in self.0.chunks(vars.len()) {
            let cells = vars.iter().zip(row).map(|(&var, &value)| builder.literal(&eq(var, value))).collect();
            let is_row = builder.flag(cells);
            misses.push(builder.literal(&eq(is_row, 0)));
        }
        let is_no_row = builder.flag(misses);
        builder.literal(&eq(is_no_row, 0))
    }
}
