//! Rules that only say whether a sum is odd. They are equations modulo 2, which Gaussian elimination solves at any
//! width.

use itertools::Itertools;

use super::part::{Condition, Part, Parts, Rule};
use crate::model::{Constraint, Domains, IntVar, Linear, Model, Relation, Role, Value, Wide};
use crate::search::{Control, Ending};

/// The most variables of rules whose whole truth table is looked at.
const MOST_TABULATED: usize = 6;
/// The matrix of a larger part could take over 100 MB.
const MOST_VARS: usize = 1 << 15;

/// Variables of a part that each have two values, and whether an odd number of them take the higher.
type Equation = (Vec<u32>, bool);

/// The equations of a part, in echelon form.
pub(super) struct Parity<'p> {
    part: &'p Part<'p>,
    /// The variable of each column. Those of the answer come last, so that their rows hold no other.
    columns: Vec<u32>,
    /// The row that starts at each column.
    rows: Vec<Option<Row>>,
    pub is_solvable: bool,
    /// Whether the equations say all that the rules do.
    is_whole: bool,
}

/// Its words start with the one that holds its first column, and end with the last that is not 0.
#[derive(Clone)]
struct Row {
    words: Vec<u64>,
    is_odd: bool,
}

impl<'p> Parity<'p> {
    /// `None` unless the part is nothing but equations.
    pub fn of_whole(part: &'p Part<'p>, control: &Control) -> Option<Self> {
        Self::new(part, true, control)
    }

    fn new(part: &'p Part<'p>, must_be_whole: bool, control: &Control) -> Option<Self> {
        (part.vars.len() <= MOST_VARS).then_some(())?;
        let mut uses = vec![0; part.vars.len()];
        part.rules.iter().flat_map(|rule| &rule.scope).for_each(|&var| uses[var as usize] += 1);
        let (mut equations, mut others, mut is_whole) = (Vec::new(), Vec::new(), true);
        for rule in &part.rules {
            match with_quotient(part, rule, &uses) {
                Some(equation) => equations.push(equation),
                None => others.push(rule),
            }
        }
        others.sort_by_key(|rule| &rule.scope);
        let mut assignment = Vec::new();
        for group in others.chunk_by(|a, b| a.scope == b.scope) {
            match tabulated(part, group, &mut assignment) {
                Some(found) => equations.extend(found),
                None if must_be_whole => return None,
                None => is_whole = false,
            }
        }
        let columns = equations
            .iter()
            .flat_map(|(vars, _)| vars)
            .copied()
            .chain(part.numbers().filter(|&var| part.role(var) == Role::Answer && part.domain(var).size() == 2));
        let columns = columns.sorted_by_key(|&var| (part.role(var) == Role::Answer, var)).dedup().collect_vec();
        let mut column_of = vec![0; part.vars.len()];
        columns.iter().enumerate().for_each(|(column, &var)| column_of[var as usize] = column);
        let mut parity = Self { part, rows: vec![None; columns.len()], columns, is_solvable: true, is_whole };
        for (vars, is_odd) in equations {
            (!control.stopped()).then_some(())?;
            parity.insert(vars.into_iter().map(|var| column_of[var as usize]), is_odd);
        }
        Some(parity)
    }

    fn insert(&mut self, columns: impl Iterator<Item = usize>, mut is_odd: bool) {
        let mut words = vec![0_u64; self.columns.len().div_ceil(64)];
        columns.for_each(|column| words[column / 64] ^= 1 << (column % 64));
        for first in 0..words.len() {
            while words[first] != 0 {
                let column = 64 * first + words[first].trailing_zeros() as usize;
                let Some(row) = &self.rows[column] else {
                    let last = words.iter().rposition(|&word| word != 0).unwrap_or(first);
                    return self.rows[column] = Some(Row { words: words[first..=last].to_vec(), is_odd });
                };
                words[first..].iter_mut().zip(&row.words).for_each(|(word, other)| *word ^= other);
                is_odd ^= row.is_odd;
            }
        }
        self.is_solvable &= !is_odd;
    }

    fn free_columns(&self) -> impl Iterator<Item = usize> {
        self.rows.iter().positions(Option::is_none)
    }

    /// The binary logarithm of the number of answers, if there is one.
    pub fn dimension(&self) -> usize {
        self.free_columns().filter(|&column| self.part.role(self.columns[column]) == Role::Answer).count()
    }

    /// Sixty-four solutions side by side, with these bits for the free columns.
    fn solutions(&self, mut free: impl FnMut(usize) -> u64) -> Vec<u64> {
        let mut lanes = vec![0; self.columns.len()];
        for (column, row) in self.rows.iter().enumerate().rev() {
            let Some(Row { words, is_odd }) = row else {
                lanes[column] = free(column);
                continue;
            };
            let mut sum = if *is_odd { u64::MAX } else { 0 };
            for (first, mut word) in (column / 64 * 64..).step_by(64).zip(words.iter().copied()) {
                while word != 0 {
                    sum ^= lanes[first + word.trailing_zeros() as usize];
                    word &= word - 1;
                }
            }
            lanes[column] = sum;
        }
        lanes
    }

    /// Each variable's value in the solution that has these bits for the free columns.
    pub fn solution(&self, mut free: impl FnMut() -> bool) -> Vec<(IntVar, Value)> {
        let value = |(&var, lanes): (&u32, u64)| (self.part.vars[var as usize], self.part.domain(var).nth(lanes & 1));
        self.columns.iter().zip(self.solutions(|_| free().into())).map(value).collect()
    }

    /// The values that all solutions share.
    pub fn forced(&self) -> Vec<(IntVar, Value)> {
        let (base, mut varies) = (self.solutions(|_| 0), vec![false; self.columns.len()]);
        for batch in self.free_columns().collect_vec().chunks(64) {
            let lanes = self.solutions(|column| batch.binary_search(&column).map_or(0, |lane| 1 << lane));
            (0..base.len()).for_each(|column| varies[column] |= lanes[column] != base[column]);
        }
        self.solution(|| false).into_iter().zip(varies).filter(|&(_, varies)| !varies).map(|(pair, _)| pair).collect()
    }
}

/// The helpers that an equation has twice of.
fn quotients<'a>(model: &'a Model, constraint: &'a Constraint) -> impl Iterator<Item = (&'a Linear, Value, IntVar)> {
    let equation = match constraint {
        Constraint::Linear(linear @ Linear { relation: Relation::Equal, guard: None, .. }) => Some(linear),
        _ => None,
    };
    let terms =
        equation.into_iter().flat_map(|linear| linear.sum.terms().iter().map(move |term| (linear, term.0, term.1)));
    terms.filter(|&(_, factor, var)| factor.abs() == 2 && model.role(var) != Role::Answer)
}

/// The equation of `sum == 2 * q`, where nothing else names `q` and it has room for any even sum.
fn with_quotient(part: &Part, rule: &Rule, uses: &[u32]) -> Option<Equation> {
    let Condition::Constraint(constraint) = rule.condition else { return None };
    let is_own = |var| part.number(var).is_some_and(|var| uses[var as usize] == 1 && part.domain(var).is_range());
    let (linear, double, quotient) = quotients(part.model, constraint).find(|&(.., var)| is_own(var))?;
    let (mut vars, mut lowest) = (Vec::new(), Wide::from(linear.sum.constant()));
    let mut span = (lowest, lowest);
    for &(factor, var) in linear.sum.terms().iter().filter(|&&(_, var)| var != quotient) {
        let domain = Some(&part.domains[var.index()]).filter(|domain| domain.size() <= 2)?;
        let (low, high) = domain.span(factor.into());
        (lowest, span) = (lowest + Wide::from(factor * domain.min()), (span.0 + low, span.1 + high));
        vars.extend(part.number(var).filter(|_| (high - low) % 2 == 1));
    }
    let (low, high) = part.domains[quotient.index()].span((-double).into());
    (low <= span.0 + 1 && high >= span.1 - 1).then_some((vars, lowest % 2 != 0))
}

/// Equations that say just what some rules over the same few variables do.
fn tabulated(part: &Part, rules: &[&Rule], assignment: &mut Vec<Value>) -> Option<Vec<Equation>> {
    let scope = &rules[0].scope;
    (scope.len() <= MOST_TABULATED && scope.iter().all(|&var| part.domain(var).size() == 2)).then_some(())?;
    assignment.resize(part.domains.len(), 0);
    for var in rules.iter().flat_map(|rule| rule.condition.vars()) {
        assignment[var.index()] = part.domains[var.index()].min();
    }
    let (all, mut solutions) = (1_u64 << scope.len(), Vec::new());
    for row in 0..all {
        for (bit, &var) in scope.iter().enumerate() {
            assignment[part.vars[var as usize].index()] = part.domain(var).nth(row >> bit & 1);
        }
        solutions.extend(rules.iter().all(|rule| rule.condition.holds(assignment)).then_some(row));
    }
    solutions.len().is_power_of_two().then_some(())?;
    let parity = |subset: u64| solutions.iter().map(|row| (row & subset).count_ones() % 2 == 1).all_equal_value().ok();
    let members = |subset: u64| (0..scope.len()).filter(|bit| subset >> bit & 1 == 1).map(|bit| scope[bit]).collect();
    let equations = (0..all).filter_map(|subset| Some((members(subset), parity(subset)?))).collect_vec();
    (equations.len() * solutions.len() == all as usize).then_some(equations)
}

/// The model with the values fixed that its remainders by 2 force, if it has any. Unless it `keeps_all` solutions, a
/// part that has no other rules is fixed at one solution.
pub(crate) fn settle_parity(model: &Model, keeps_all: bool, control: &Control) -> Option<Model> {
    model.constraints().iter().flat_map(|constraint| quotients(model, constraint)).nth(1)?;
    let mut settled = model.clone();
    let parts = match Parts::new(model, Domains::new(model, 1), control) {
        Ok(parts) => parts.parts,
        Err(Ending::Exhausted | Ending::Stopped | Ending::Enough) => return None,
    };
    for parity in parts.iter().filter_map(|part| Parity::new(part, false, control)) {
        if !parity.is_solvable {
            settled.clause([]);
        }
        let values = if parity.is_whole && !keeps_all { parity.solution(|| false) } else { parity.forced() };
        values.into_iter().for_each(|(var, value)| settled.restrict(var, value..=value));
    }
    Some(settled)
}
