//! Lists the ways in which one bar balances.
//!
//! A bar is two equations over what hangs from it and its own load, so trying the values of all but two of its
//! variables gives those two.

use itertools::Itertools;
use num_integer::Integer;

use crate::model::Value;
use crate::puzzles::mobile::tree::{Part, Tree, Weight};

/// With no load above this, and no variable pulling harder, the equations are solved within 64 bits.
pub const GREATEST: Value = 1 << 24;
/// Likewise the most times that one unknown hangs from one bar.
const MOST_HANGS: Value = 64;

/// What one unit of a variable adds to a bar's torque, and to the sum that must equal the bar's load.
#[derive(Clone, Copy)]
pub struct Term {
    pub var: usize,
    torque: Value,
    load: Value,
}

/// A bar's two equations. Each sum of terms and its constant add up to zero.
pub struct Equations {
    /// The bar's own load is last.
    pub terms: Vec<Term>,
    torque: Value,
    load: Value,
}

impl Equations {
    pub fn of(mobile: &Tree, bar: usize) -> Option<Self> {
        let unknowns = mobile.names.len();
        let mut this = Self { terms: Vec::new(), torque: 0, load: 0 };
        for arm in &mobile.bars[bar].arms {
            let var = match arm.holds {
                Part::Weight(Weight::Unknown(position)) => position,
                Part::Bar(lower) => unknowns + lower,
                Part::Weight(Weight::Given(value)) => {
                    (this.torque, this.load) = (this.torque + arm.at * value, this.load + value);
                    continue;
                }
            };
            this.terms.push(Term { var, torque: arm.at, load: 1 });
        }
        this.terms.push(Term { var: unknowns + bar, torque: 0, load: -1 });
        this.terms.sort_by_key(|term| term.var);
        this.terms.dedup_by(|later, first| {
            let same = later.var == first.var;
            if same {
                (first.torque, first.load) = (first.torque + later.torque, first.load + later.load);
            }
            same
        });
        this.terms.iter().all(|term| term.torque.abs() <= GREATEST && term.load <= MOST_HANGS).then_some(this)
    }
}

/// The values that a variable still has.
pub struct Values {
    pub list: Vec<Value>,
    least: Value,
    /// The choice for each number from `least` on, or [`ABSENT`].
    choices: Vec<u32>,
}

const ABSENT: u32 = u32::MAX;

impl Values {
    pub fn new(list: Vec<Value>, first_choice: usize) -> Self {
        let least = list.first().copied().unwrap_or_default();
        let mut choices = vec![ABSENT; list.last().map_or(0, |last| last - least + 1) as usize];
        (first_choice as u32..).zip(&list).for_each(|(choice, value)| choices[(value - least) as usize] = choice);
        Self { list, least, choices }
    }

    pub fn choice(&self, value: Value) -> u32 {
        self.choices.get((value - self.least) as usize).copied().unwrap_or(ABSENT)
    }

    pub fn retain(&mut self, keep: impl Fn(u32) -> bool) {
        self.list.retain(|value| {
            let choice = &mut self.choices[(value - self.least) as usize];
            if !keep(*choice) {
                *choice = ABSENT;
            }
            *choice != ABSENT
        });
    }
}

/// Which terms of a bar are tried, and which two then follow from the equations.
pub struct Plan {
    tried: Vec<usize>,
    /// There are none if nothing that varies turns the bar.
    solved: Option<(usize, usize)>,
    pub tries: u64,
}

impl Plan {
    pub fn new(Equations { terms, .. }: &Equations, values: &[Values]) -> Self {
        let size = |place: &usize| values[terms[*place].var].list.len() as u64;
        let mut tried = (0..terms.len()).sorted_by_key(size).collect_vec();
        let largest = tried[tried.len() - 1];
        let partner = tried.iter().rev().find(|&&other| determinant(terms[largest], terms[other]) != 0);
        let solved = partner.map(|&other| (largest, other));
        tried.retain(|&place| solved.is_none_or(|(one, other)| place != one && place != other));
        Self { tries: tried.iter().map(size).fold(1, u64::saturating_mul), tried, solved }
    }
}

/// The rows of a bar's table, or `None` if they have `most` entries or more. Variables below `differing` all differ.
pub fn rows(equations: &Equations, plan: &Plan, values: &[Values], differing: usize, most: usize) -> Option<Vec<u32>> {
    let row = vec![(0, 0); equations.terms.len()];
    let mut filler = Filler { equations, plan, values, differing, row, rows: Vec::new(), most };
    filler.fill(0, equations.torque, equations.load);
    (filler.rows.len() < most).then_some(filler.rows)
}

fn determinant(one: Term, other: Term) -> Value {
    one.torque * other.load - other.torque * one.load
}

struct Filler<'a> {
    equations: &'a Equations,
    plan: &'a Plan,
    values: &'a [Values],
    differing: usize,
    /// A value and its choice for each term.
    row: Vec<(Value, u32)>,
    rows: Vec<u32>,
    most: usize,
}

impl Filler<'_> {
    /// Tries the terms from number `depth` of the plan on, when those before it have made these sums.
    fn fill(&mut self, depth: usize, torque: Value, load: Value) {
        let Some(&place) = self.plan.tried.get(depth) else { return self.finish(torque, load) };
        let term = self.equations.terms[place];
        for &value in &self.values[term.var].list {
            self.row[place] = (value, self.values[term.var].choice(value));
            let (torque, load) = (torque + term.torque * value, load + term.load * value);
            if depth + 1 == self.plan.tried.len() {
                self.finish(torque, load)
            } else {
                self.fill(depth + 1, torque, load)
            }
        }
    }

    #[inline(always)]
    fn finish(&mut self, torque: Value, load: Value) {
        let terms = &self.equations.terms;
        match self.plan.solved {
            None if (torque, load) != (0, 0) => return,
            None => {}
            Some((first, second)) => {
                for (place, other) in [(second, terms[first]), (first, terms[second])] {
                    let divisor = determinant(terms[place], other);
                    let (value, rest) = (other.torque * load - torque * other.load).div_rem(&divisor);
                    let choice = self.values[terms[place].var].choice(value);
                    if rest != 0 || choice == ABSENT {
                        return;
                    }
                    self.row[place] = (value, choice);
                }
            }
        }
        let weights = &self.row[..terms.iter().take_while(|term| term.var < self.differing).count()];
        let repeats = (1..weights.len()).any(|end| weights[..end].iter().any(|weight| weight.0 == weights[end].0));
        if !repeats && self.rows.len() < self.most {
            self.rows.extend(self.row.iter().map(|&(_, choice)| choice));
        }
    }
}
