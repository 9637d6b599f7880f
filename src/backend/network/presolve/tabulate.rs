//! Turning small systems of linear equations into tables.
//!
//! Bounds say little about `3a = 2b` and `a + b = c`, while a table of their common solutions says everything. Each
//! table narrows the domains that the next is built from, so a chain of such systems stays small.

use std::borrow::Cow;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::clashes::Groups;
use super::remove_marked;
use crate::model::propagation::{Conflict, Narrowed};
use crate::model::{Constraint, Domain, Expr, IntVar, Linear, Model, Relation, Table, Value};

/// The most variables in one system.
const MOST_VARS: usize = 6;
/// The most combinations of values that are tried for one table.
const MOST_TRIES: u64 = 1 << 18;
/// The most that are tried for all tables of a model.
const EFFORT: u64 = 1 << 22;
const MOST_ROWS: usize = 1 << 15;

/// Equations of which each has two variables in common with an earlier one.
#[derive(Default)]
struct System<'a> {
    vars: Vec<IntVar>,
    /// Each equation's number among the constraints, and its sum, which must be zero.
    equations: Vec<(usize, &'a Expr)>,
}

/// An equation that gives `var` from variables that no equation gives: `factor * var == rest`.
struct Solved {
    var: IntVar,
    factor: Value,
    rest: Expr,
}

/// Puts a table in the place of each system that is worth one, and narrows the domains to it.
/// The constraints must still be numbered as in the model.
pub fn tabulate(
    model: &Model,
    groups: &Groups,
    constraints: &mut Vec<Cow<Constraint>>,
    domains: &mut [Domain],
) -> Narrowed {
    let mut tabulator = Tabulator { model, groups, assignment: vec![0; domains.len()], effort_left: EFFORT };
    let mut is_gone = vec![false; constraints.len()];
    for system in systems(model).into_iter().filter(System::is_beyond_bounds) {
        let Some(rows) = tabulator.rows(&system, domains) else { continue };
        if rows.is_empty() {
            return Err(Conflict);
        }
        for (place, var) in system.vars.iter().enumerate() {
            domains[var.index()] = rows.chunks(system.vars.len()).map(|row| row[place]).collect();
        }
        system.equations[1..].iter().for_each(|&(number, _)| is_gone[number] = true);
        constraints[system.equations[0].0] = Cow::Owned(Table { vars: system.vars, rows }.into());
    }
    remove_marked(constraints, is_gone);
    Ok(())
}

fn systems(model: &Model) -> Vec<System<'_>> {
    let (mut systems, mut with_pair) = (Vec::<System>::new(), FxHashMap::<[IntVar; 2], usize>::default());
    for (number, constraint) in model.constraints().iter().enumerate() {
        let Constraint::Linear(Linear { sum, relation: Relation::Equal, guard: None }) = constraint else { continue };
        if !(1..=MOST_VARS).contains(&sum.terms().len()) {
            continue;
        }
        let vars = sum.terms().iter().map(|term| term.1);
        let joined = |system: &System| system.vars.iter().copied().merge(vars.clone()).dedup().collect_vec();
        let mut neighbours = vars.clone().array_combinations().filter_map(|pair| with_pair.get(&pair).copied());
        let home = neighbours.find(|&home| joined(&systems[home]).len() <= MOST_VARS).unwrap_or_else(|| {
            systems.push(System::default());
            systems.len() - 1
        });
        systems[home].vars = joined(&systems[home]);
        systems[home].equations.push((number, sum));
        with_pair.extend(vars.array_combinations().map(|pair| (pair, home)));
    }
    systems
}

impl System<'_> {
    /// Whether a table would know much more than the equations' own propagators.
    fn is_beyond_bounds(&self) -> bool {
        match self.equations[..] {
            [(_, sum)] => self.vars.len() <= 3 && sum.terms().iter().any(|term| term.0.abs() > 1),
            _ => true,
        }
    }

    /// Gaussian elimination, which solves for the variables with the most values. `None` if the numbers grow too
    /// large or the equations contradict each other, which the propagators are left to find.
    fn solved(&self, model: &Model, domains: &[Domain]) -> Option<Vec<Solved>> {
        let coefficient = |sum: &Expr, var| sum.terms().iter().find(|term| term.1 == var).map_or(0, |term| term.0);
        let mut sums = self.equations.iter().map(|&(_, sum)| sum.clone().simplified()).collect_vec();
        let mut pivots = Vec::new();
        for place in 0..sums.len() {
            let own = sums[place].clone();
            let Some(&(factor, var)) = own.terms().iter().max_by_key(|term| domains[term.1.index()].size()) else {
                (own.constant() == 0).then_some(())?;
                continue;
            };
            for other in (0..sums.len()).filter(|&other| other != place) {
                let multiple = coefficient(&sums[other], var);
                if multiple != 0 {
                    sums[other] = (sums[other].clone() * factor - own.clone() * multiple).simplified();
                    model.bounds(&sums[other])?;
                }
            }
            pivots.push((place, var));
        }
        let solve = |(place, var): (usize, IntVar)| {
            let factor = coefficient(&sums[place], var);
            Solved { var, factor, rest: (factor * var - sums[place].clone()).simplified() }
        };
        Some(pivots.into_iter().map(solve).collect())
    }
}

struct Tabulator<'a> {
    model: &'a Model,
    groups: &'a Groups,
    assignment: Vec<Value>,
    effort_left: u64,
}

impl Tabulator<'_> {
    /// The system's solutions that break no all-different constraint, end to end, unless they are too many.
    fn rows(&mut self, system: &System, domains: &[Domain]) -> Option<Vec<Value>> {
        let solved = system.solved(self.model, domains)?;
        let free = system.vars.iter().filter(|&&var| solved.iter().all(|equation| equation.var != var));
        let free = free.map(|var| (var.index(), &domains[var.index()])).collect_vec();
        let tries = free.iter().map(|(_, domain)| domain.size()).fold(1, u64::saturating_mul);
        self.effort_left = self.effort_left.checked_sub(tries).filter(|_| tries <= MOST_TRIES)?;
        let (clashes, values) = (self.groups.clashes(&system.vars), &mut self.assignment);
        let (mut rows, mut ranks) = (Vec::new(), vec![0; free.len()]);
        free.iter().for_each(|&(var, domain)| values[var] = domain.min());
        for _ in 0..tries {
            let is_solution = solved.iter().all(|&Solved { var, factor, ref rest }| {
                let rest = rest.value(values);
                values[var.index()] = rest / factor;
                rest % factor == 0 && domains[var.index()].contains(rest / factor)
            });
            if is_solution {
                let start = rows.len();
                rows.extend(system.vars.iter().map(|var| values[var.index()]));
                if !clashes.allow(&rows[start..]) {
                    rows.truncate(start);
                }
                (rows.len() <= MOST_ROWS * system.vars.len()).then_some(())?;
            }
            for (rank, &(var, domain)) in ranks.iter_mut().zip(&free) {
                *rank = if *rank + 1 == domain.size() { 0 } else { *rank + 1 };
                values[var] = domain.nth(*rank);
                if *rank != 0 {
                    break;
                }
            }
        }
        Some(rows)
    }
}
