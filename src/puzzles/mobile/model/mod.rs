//! The rule as constraints.
//!
//! There is a variable for each unknown, and one for each bar: its load, counted in the steps in
//! which that load can change. A bar is then two short equations over what hangs directly from it.

mod loads;

use itertools::Itertools;
use num_integer::Integer;

use self::loads::{Load, loads};
pub use self::loads::{open_values, too_few};
use super::tree::{Part, Tree, Weight};
use crate::model::{Expr, Model, eq};

pub fn model(mobile: &Tree) -> Model {
    let mut m = Model::new();
    let open = open_values(mobile);
    let unknowns: Vec<_> = mobile.names.iter().map(|name| m.int(name.as_str(), open.clone())).collect();
    if too_few(mobile, &open) {
        m.clause([]);
        return m;
    }
    if mobile.distinct && !unknowns.is_empty() {
        let givens = mobile.givens().filter(|&given| open.contains(given)).unique();
        let givens: Vec<_> = givens.map(|given| m.derived(given..=given)).collect();
        m.all_different(unknowns.iter().chain(&givens).copied());
    }
    let mut bar_loads: Vec<Expr> = Vec::new();
    for (bar, Load { least, greatest, step }) in mobile.bars.iter().zip(loads(mobile, &open)) {
        let load_of = |part: Part| match part {
            Part::Weight(Weight::Unknown(position)) => unknowns[position].into(),
            Part::Weight(Weight::Given(value)) => value.into(),
            Part::Bar(lower) => bar_loads[lower].clone(),
        };
        let load = step * m.derived(Integer::div_ceil(&least, &step)..=greatest / step);
        m.require(eq(bar.arms.iter().map(|arm| arm.at * load_of(arm.holds)).sum::<Expr>(), 0));
        m.require(eq(bar.arms.iter().map(|arm| load_of(arm.holds)).sum::<Expr>(), load.clone()));
        bar_loads.push(load);
    }
    m
}
