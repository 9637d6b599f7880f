//! The checker: gives every variable its value, and evaluates every constraint as the FlatZinc specification defines it.

use itertools::{Itertools, izip};
use petgraph::unionfind::UnionFind;

use super::plan::Plan;
use super::predicate::{Global, Op, SetOp};
use super::program::{Constraint, Datum, Kind, Program, Term, Var};
use crate::model::{Domain, Value};
use crate::puzzle::Fault;

/// A value for every variable.
pub struct State<'a> {
    program: &'a Program,
    values: Vec<Datum>,
}

impl<'a> State<'a> {
    /// Deals out a row that has a number for each free variable, or a bit for each value that a free set may hold.
    ///
    /// A variable that the row does not reach, or whose definition has no value, gets one that [`State::check`] judges.
    pub fn new(program: &'a Program, plan: &Plan, row: &[Value]) -> Self {
        let blank = |kind| if kind == Kind::Set { Datum::Set(Domain::from_iter([])) } else { Datum::Int(0) };
        let mut state = Self { program, values: program.variables.iter().map(|var| blank(var.kind)).collect() };
        let mut row = row.iter().copied();
        for (var, domain) in &plan.free {
            state.values[*var] = match program.variables[*var].kind {
                Kind::Set => {
                    Datum::Set(domain.values().zip(&mut row).filter(|pair| pair.1 == 1).map(|pair| pair.0).collect())
                }
                _ => Datum::Int(row.next().unwrap_or(0)),
            };
        }
        for &(var, index) in &plan.defined {
            if let Some(value) = state.solve_for(var, &program.constraints[index]) {
                state.values[var] = value;
            }
        }
        state
    }

    pub fn check(&self) -> Result<(), Fault> {
        for (var, (variable, value)) in self.program.variables.iter().zip(&self.values).enumerate() {
            let Some(domain) = &variable.domain else { continue };
            let stray = match value {
                Datum::Int(value) => Some(*value).filter(|&value| !domain.contains(value)),
                Datum::Set(set) => set.values().find(|&value| !domain.contains(value)),
            };
            if let Some(stray) = stray {
                return Err(Fault(format!("{stray} is outside the domain of `{}`", self.program.name(var))));
            }
        }
        let holds = |constraint: &&Constraint| {
            let result = self.datum(constraint.result);
            (constraint.is_half_reified && result == Datum::Int(0)) || self.evaluate(constraint) == Some(result)
        };
        match self.program.constraints.iter().find(|constraint| !holds(constraint)) {
            Some(broken) => Err(Fault(format!("{} does not hold", self.program.quote(broken)))),
            None => Ok(()),
        }
    }

    pub fn datum(&self, term: Term) -> Datum {
        match term {
            Term::Int(value) => Datum::Int(value),
            Term::Set(set) => Datum::Set(self.program.sets[set].clone()),
            Term::Var(var) => self.values[var].clone(),
        }
    }

    pub fn int(&self, term: Term) -> Value {
        match term {
            Term::Int(value) => value,
            Term::Var(var) if let Datum::Int(value) = self.values[var] => value,
            _ => unreachable!("the parser has checked the types"),
        }
    }

    fn set(&self, term: Term) -> Domain {
        let Datum::Set(set) = self.datum(term) else { unreachable!("the parser has checked the types") };
        set
    }

    /// The value of a variable that is the constraint's result or a side of its equation, and is still 0.
    fn solve_for(&self, var: Var, constraint: &Constraint) -> Option<Datum> {
        let (arguments, own) = (self.program.arguments(constraint), Term::Var(var));
        let value = match constraint.op {
            _ if constraint.result == own => return self.evaluate(constraint),
            Op::Compare(comparison) => {
                let other = self.int(if arguments[0][0] == own { arguments[1][0] } else { arguments[0][0] });
                if comparison.admits(std::cmp::Ordering::Equal) { other } else { (other == 0).into() }
            }
            _ => {
                let factor =
                    arguments[1].iter().position(|&term| term == own).map_or(-1, |at| self.int(arguments[0][at]));
                self.excess(&arguments)?.checked_mul((-factor).into())?.try_into().ok()?
            }
        };
        Some(Datum::Int(value))
    }

    /// A linear constraint's left side less its right.
    fn excess(&self, arguments: &[&[Term]]) -> Option<i128> {
        let wide = |&term: &Term| i128::from(self.int(term));
        let mut products = arguments[0].iter().zip(arguments[1]).map(|(factor, term)| wide(factor) * wide(term));
        products.try_fold(-wide(&arguments[2][0]), i128::checked_add)
    }

    /// The result of a constraint's operation, if it has one.
    fn evaluate(&self, constraint: &Constraint) -> Option<Datum> {
        let arguments = self.program.arguments(constraint);
        let (int, set) = (|at: usize| self.int(arguments[at][0]), |at: usize| self.set(arguments[at][0]));
        let list = |at: usize| arguments[at].iter().map(|&term| self.int(term));
        let mut all = (0..arguments.len()).flat_map(list);
        let is_subset = |inner: Domain, outer: Domain| inner.values().all(|value| outer.contains(value));
        Some(Datum::Int(match constraint.op {
            Op::Compare(comparison) => comparison.admits(int(0).cmp(&int(1))).into(),
            Op::Linear(comparison) => comparison.admits(self.excess(&arguments)?.cmp(&0)).into(),
            Op::Plus => int(0).checked_add(int(1))?,
            Op::Times => int(0).checked_mul(int(1))?,
            Op::Div => int(0).checked_div(int(1))?,
            Op::Mod => int(0).checked_rem(int(1))?,
            Op::Pow => power(int(0), int(1))?,
            Op::Abs => int(0).checked_abs()?,
            Op::Min => all.min()?,
            Op::Max => all.max()?,
            Op::All => all.all(|value| value == 1).into(),
            Op::Any => all.any(|value| value == 1).into(),
            Op::Clause => (list(0).contains(&1) || list(1).contains(&0)).into(),
            Op::Parity => (all.filter(|&value| value == 1).count() % 2) as Value,
            Op::Element => return Some(self.datum(*arguments[1].get(index(int(0), 1)?)?)),
            Op::Member => set(1).contains(int(0)).into(),
            Op::Card => set(0).size() as Value,
            Op::CompareSets(comparison) => comparison.admits(set(0).values().cmp(set(1).values())).into(),
            Op::Subset => is_subset(set(0), set(1)).into(),
            Op::Superset => is_subset(set(1), set(0)).into(),
            Op::Combine(op) => return Some(Datum::Set(combine(op, &set(0), &set(1)))),
            Op::Global(global) => {
                holds(global, &(0..arguments.len()).map(|at| list(at).collect()).collect_vec()).into()
            }
        }))
    }
}

/// A negative exponent gives `1 div` the power.
fn power(base: Value, exponent: Value) -> Option<Value> {
    match base {
        0 if exponent < 0 => None,
        0 => Some((exponent == 0).into()),
        1 | -1 => Some(if exponent % 2 == 0 { 1 } else { base }),
        _ if exponent < 0 => Some(0),
        _ => base.checked_pow(exponent.try_into().ok()?),
    }
}

fn combine(op: SetOp, left: &Domain, right: &Domain) -> Domain {
    let is_kept = |&value: &Value| match op {
        SetOp::Union => true,
        SetOp::Intersection => left.contains(value) && right.contains(value),
        SetOp::Difference => !right.contains(value),
        SetOp::SymmetricDifference => left.contains(value) != right.contains(value),
    };
    left.values().chain(right.values()).filter(is_kept).collect()
}

/// The place in a list of an index that counts from `first`.
fn index(value: Value, first: Value) -> Option<usize> {
    value.checked_sub(first)?.try_into().ok()
}

fn holds(global: Global, arguments: &[Vec<Value>]) -> bool {
    let spans = |starts: usize, lengths: usize| {
        let pairs = arguments[starts].iter().zip(&arguments[lengths]);
        pairs.map(|(&start, &length)| start..start.saturating_add(length)).collect_vec()
    };
    let overlap = |a: &std::ops::Range<Value>, b: &std::ops::Range<Value>| a.start.max(b.start) < a.end.min(b.end);
    let none_is_negative = |from: usize| arguments[from..].iter().flatten().all(|&value| value >= 0);
    let items = &arguments[0];
    match global {
        Global::AllDifferent => items.iter().all_unique(),
        Global::Table => arguments[1].chunks(items.len()).contains(&items[..]),
        Global::Automaton => {
            let step = |states: Vec<Value>, &symbol: &Value| {
                let taken = arguments[2].chunks(3).filter(|arc| arc[1] == symbol && states.contains(&arc[0]));
                taken.map(|arc| arc[2]).unique().collect()
            };
            items.iter().fold(arguments[1].clone(), step).iter().any(|state| arguments[3].contains(state))
        }
        Global::Circuit => {
            let next = |&at: &usize| index(*items.get(at)?, arguments[1][0]);
            let tour = std::iter::successors(Some(0), next).skip(1).take(items.len()).collect_vec();
            items.is_empty() || (tour.len() == items.len() && tour.iter().all_unique() && tour.ends_with(&[0]))
        }
        Global::Inverse => {
            let undoes = |forth: usize, back: usize| {
                let image = |value| arguments[back].get(index(value, arguments[back + 1][0])?).copied();
                arguments[forth].iter().zip(arguments[forth + 1][0]..).all(|(&value, at)| image(value) == Some(at))
            };
            undoes(0, 2) && undoes(2, 0)
        }
        Global::Disjunctive => {
            none_is_negative(1) && spans(0, 1).iter().array_combinations().all(|[a, b]| !overlap(a, b))
        }
        Global::Cumulative => {
            let tasks = spans(0, 1);
            let load = |time| tasks.iter().zip(&arguments[2]).filter(move |(task, _)| task.contains(time));
            let fits = |time| load(time).map(|(_, &demand)| i128::from(demand)).sum::<i128>() <= arguments[3][0].into();
            none_is_negative(1) && items.iter().all(fits)
        }
        Global::NoOverlap => {
            let boxes = spans(0, 2).into_iter().zip(spans(1, 3)).collect_vec();
            none_is_negative(2)
                && boxes.iter().array_combinations().all(|[a, b]| !overlap(&a.0, &b.0) || !overlap(&a.1, &b.1))
        }
        Global::Connected => {
            let (vertices, mut pieces) = (&arguments[2], UnionFind::new(arguments[2].len()));
            for (&from, &to, &edge) in izip!(items, &arguments[1], &arguments[3]) {
                let [from, to] = [from, to].map(|end| end as usize - 1);
                if [edge, vertices[from], vertices[to]] == [1; 3] {
                    pieces.union(from, to);
                }
            }
            vertices.iter().positions(|&vertex| vertex == 1).map(|vertex| pieces.find(vertex)).all_equal()
        }
    }
}
