//! Tables for gates and conditions over a few small variables, which lose no inference and need no helper variable.

use itertools::Itertools;

use super::circuit::Circuit;
use super::gate::{Gate, Op};
use crate::model::{Domain, IntVar, Lit, Model, Value};

/// The most variables that are not yet fixed in one table, besides a gate's result.
const MAX_COLUMNS: usize = 3;
/// The most combinations of values that are tried for one table.
const MAX_ROWS: u64 = 4096;
/// The most wires behind a tabulated condition.
const MAX_WIRES: usize = 64;
/// The gates evaluated for all tables of a model. After that, other constraints say the same.
const EFFORT: u64 = 8_000_000;

pub struct Table {
    pub vars: Vec<IntVar>,
    /// End to end.
    pub rows: Vec<Value>,
}

#[derive(Default)]
pub struct Tabulator {
    assignment: Vec<Value>,
    effort_spent: u64,
}

impl Tabulator {
    /// The values of a gate's variables, each row followed by the result.
    pub fn function(&mut self, model: &Model, gate: &Gate) -> Option<Table> {
        let vars = gate.inputs().unique().take(MAX_COLUMNS + 1).collect_vec();
        let domains = vars.iter().map(|&var| model.domain(var)).collect_vec();
        // A look-up in a list takes no more rows than the list has members.
        self.afford(
            &domains,
            MAX_ROWS.max(gate.sums.len() as u64),
            if gate.op == Op::Element { 2 } else { gate.sums.len() },
        )?;
        self.assignment.resize(self.assignment.len().max(model.vars().len()), 0);
        let mut rows = Vec::new();
        for_each_combination(&vars, &domains, &mut self.assignment, &mut |assignment| {
            if let Some(result) = gate.value(assignment) {
                rows.extend(vars.iter().map(|var| assignment[var.index()]).chain([result]));
            }
        });
        Some(Table { vars, rows })
    }

    /// The values of unknowns for which a fact holds, unless it is as well stated as it stands.
    pub fn relation<'a>(
        &mut self,
        circuit: &Circuit,
        fact: Lit,
        domain: impl Fn(IntVar) -> &'a Domain,
    ) -> Option<Table> {
        let own = circuit.gate(fact.var).filter(|_| !circuit.prefers_propagators)?;
        let is_direct = matches!(own.op, Op::Sum | Op::All | Op::Distinct);
        if is_direct && (own.op == Op::Distinct || own.inputs().all(|wire| circuit.gate(wire).is_none())) {
            return None;
        }
        let (unknowns, gates): (Vec<_>, Vec<_>) =
            cone(circuit, fact.var)?.into_iter().partition(|&wire| circuit.gate(wire).is_none());
        let gates = gates.into_iter().filter_map(|wire| Some((wire, circuit.gate(wire)?))).collect_vec();
        let vars = unknowns.iter().copied().filter(|&wire| domain(wire).size() > 1).collect_vec();
        let domains = vars.iter().map(|&wire| domain(wire)).collect_vec();
        self.afford(&domains, MAX_ROWS, gates.len())?;
        self.assignment.resize(self.assignment.len().max(circuit.wires().vars().len()), 0);
        for wire in unknowns {
            self.assignment[wire.index()] = domain(wire).min();
        }
        let mut rows = Vec::new();
        for_each_combination(&vars, &domains, &mut self.assignment, &mut |assignment| {
            for (wire, gate) in &gates {
                assignment[wire.index()] = gate.value(assignment).unwrap_or(0);
            }
            if fact.holds(assignment) {
                rows.extend(vars.iter().map(|var| assignment[var.index()]));
            }
        });
        Some(Table { vars, rows })
    }

    fn afford(&mut self, domains: &[&Domain], most_rows: u64, effort_per_row: usize) -> Option<()> {
        let rows = domains.iter().map(|domain| domain.size()).fold(1, u64::saturating_mul);
        if !(1..=MAX_COLUMNS).contains(&domains.len()) || rows > most_rows {
            return None;
        }
        self.effort_spent = Some(self.effort_spent + rows * effort_per_row as u64).filter(|&spent| spent <= EFFORT)?;
        Some(())
    }
}

/// A wire and all that it is computed from, earliest first, if they are few.
fn cone(circuit: &Circuit, root: IntVar) -> Option<Vec<IntVar>> {
    let (mut wires, mut next) = (vec![root], 0);
    while let Some(&wire) = wires.get(next) {
        if circuit.global_of(wire).is_some() {
            return None;
        }
        for input in circuit.gate(wire).into_iter().flat_map(Gate::inputs) {
            if !wires.contains(&input) {
                wires.push(input);
            }
            if wires.len() > MAX_WIRES {
                return None;
            }
        }
        next += 1;
    }
    wires.sort_unstable();
    Some(wires)
}

fn for_each_combination(
    vars: &[IntVar],
    domains: &[&Domain],
    assignment: &mut [Value],
    visit: &mut impl FnMut(&mut [Value]),
) {
    let Some(var) = vars.first() else { return visit(assignment) };
    for value in domains[0].values() {
        assignment[var.index()] = value;
        for_each_combination(&vars[1..], &domains[1..], assignment, visit);
    }
}
