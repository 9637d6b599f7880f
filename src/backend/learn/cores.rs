//! Core-guided search, which raises the bound on a sum from below: OLL (Morgado, Dodaro and Marques-Silva, 2014), with
//! the heaviest terms first and new counts put off until a solution is found.
//!
//! It assumes that every term is at its least. Each set of terms that cannot all be so adds its smallest weight to the
//! bound, and is replaced by a count of how many of them rise.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::code::Code;
use super::solver::{Allowance, Solver, Verdict};
use super::totalizer::Totalizer;
use crate::model::{Constraint, Expr, IntVar, Linear, Model, Relation, Value};
use crate::search::Control;

/// How many layers of equations are looked through to find the terms of the cost.
const LAYERS: usize = 3;
/// The conflicts that may go on showing that a core needs one of its literals, and the work on a whole core.
const SHRINKING: Allowance = Allowance { work: 1 << 22, conflicts: 30 };

/// One step of a term or of a count, which costs something if its literal is true.
struct Soft {
    code: Code,
    /// What it adds to the bound, less what cores have taken.
    weight: Value,
    /// The next step, until it is made.
    next: Option<Step>,
}

#[derive(Clone, Copy)]
enum Step {
    /// `factor * var` rises from where `var` is `from`.
    Term { factor: Value, var: IntVar, from: Value },
    /// More than `count` of a totalizer's literals are true.
    Count { totalizer: usize, count: usize, weight: Value },
}

pub struct Cores {
    /// No solution that the solver still allows costs less.
    pub bound: Value,
    softs: Vec<Soft>,
    totalizers: Vec<Totalizer>,
    postponed: Vec<Step>,
    /// Lighter softs than this are not assumed yet.
    stratum: Value,
}

/// The cost as a sum in which no variable merely names another sum.
fn expanded(model: &Model, mut sum: Expr) -> Expr {
    let mut definitions = FxHashMap::default();
    for constraint in model.constraints() {
        let Constraint::Linear(Linear { sum, relation: Relation::Equal, guard: None }) = constraint else { continue };
        let width =
            |&&(factor, var): &&(Value, IntVar)| factor.abs() * (model.domain(var).max() - model.domain(var).min());
        if let Some(&(sign @ (1 | -1), var)) = sum.terms().iter().max_by_key(width).filter(|term| width(term) > 1) {
            definitions.entry(var).or_insert((sign, sum));
        }
    }
    for _ in 0..LAYERS {
        let defined =
            sum.terms().iter().filter_map(|&(factor, var)| Some((factor, definitions.remove(&var)?))).collect_vec();
        let zeros = defined.into_iter().map(|(factor, (sign, zero))| zero.clone() * (-factor * sign));
        let next = (sum.clone() + zeros.sum::<Expr>()).simplified();
        if model.bounds(&next).is_some() {
            sum = next;
        }
    }
    sum
}

impl Cores {
    /// `None` if the cost is not a sum of several terms.
    pub fn new(solver: &mut Solver) -> Option<Self> {
        let cost = solver.cost()?;
        let sum =
            expanded(solver.model, cost.terms.iter().map(|&(factor, var)| factor * var).sum::<Expr>() + cost.constant);
        let mut cores = Self {
            bound: sum.constant(),
            softs: Vec::new(),
            totalizers: Vec::new(),
            postponed: Vec::new(),
            stratum: 0,
        };
        for &(factor, var) in sum.terms() {
            let (min, max) = solver.root_bounds(var);
            let from = if factor > 0 { min } else { max };
            cores.bound += factor * from;
            cores.add(Step::Term { factor, var, from }, solver);
        }
        cores.stratum = cores.softs.iter().map(|soft| soft.weight).max()?;
        (cores.softs.len() > 1).then_some(cores)
    }

    fn add(&mut self, step: Step, solver: &mut Solver) {
        let (code, weight, next) = match step {
            Step::Term { factor, var, from } => {
                let (min, max) = solver.root_bounds(var);
                let least = if factor > 0 { min.max(from) } else { max.min(from) };
                self.bound += factor * (least - from);
                let from = least + factor.signum();
                let code = solver.code(if factor > 0 { var.at_least(from) } else { var.at_most(from) });
                (code, factor.abs(), Step::Term { factor, var, from })
            }
            Step::Count { totalizer, count, weight } => {
                let code = self.totalizers[totalizer].more_than(count, solver).unwrap_or(Code::FALSE);
                (code, weight, Step::Count { totalizer, count: count + 1, weight })
            }
        };
        if code != Code::FALSE {
            solver.pin(code);
            self.softs.push(Soft { code, weight, next: Some(next) });
        }
    }

    /// Looks for a core or a solution. `best` is the cost that the solver must beat. Refuted means that nothing does.
    pub fn advance(
        &mut self,
        solver: &mut Solver,
        best: Option<Value>,
        allowance: Allowance,
        control: &Control,
    ) -> Verdict {
        if best.is_some_and(|best| self.bound >= best) {
            return Verdict::Refuted;
        }
        // A step that would take the cost up to the best is ruled out for good.
        for soft in self.softs.extract_if(.., |soft| best.is_some_and(|best| soft.weight >= best - self.bound)) {
            solver.add_codes(&mut vec![!soft.code], 0);
        }
        self.softs.sort_by_key(|soft| Reverse(soft.weight));
        let assumed = self.softs.iter().take_while(|soft| soft.weight >= self.stratum);
        solver.assume_codes(assumed.map(|soft| !soft.code).collect());
        match solver.search(allowance, control) {
            Verdict::Refuted if !solver.is_refuted() => {
                let core = self.shrunk(solver, control);
                self.relax(&core, solver);
                Verdict::Stopped
            }
            verdict => verdict,
        }
    }

    /// After a solution has been dealt with: brings in the counts that were put off, or else lighter softs.
    pub fn widen(&mut self, solver: &mut Solver) {
        if self.postponed.is_empty() {
            let lighter = self.softs.iter().map(|soft| soft.weight).filter(|&weight| weight < self.stratum).max();
            self.stratum = lighter.map_or(1, |weight| weight.min(self.stratum / 2).max(1));
        }
        std::mem::take(&mut self.postponed).into_iter().for_each(|step| self.add(step, solver));
    }

    /// The places of the softs that have just failed, less those that a short search shows to be needless.
    fn shrunk(&self, solver: &mut Solver, control: &Control) -> Vec<usize> {
        let (mut core, mut needed, last_work) = (solver.failed.clone(), 0, solver.work() + SHRINKING.work);
        while needed < core.len() && core.len() > 1 && solver.work() < last_work && !control.stopped() {
            let mut rest = core.clone();
            let left_out = rest.pop().expect("the core is not empty");
            solver.assume_codes(rest.iter().map(|&place| !self.softs[place].code).collect());
            if solver.search(SHRINKING, control) != Verdict::Refuted {
                rest.insert(needed, left_out);
                (core, needed) = (rest, needed + 1);
            } else if solver.is_refuted() {
                break;
            } else {
                needed = solver.failed.partition_point(|&place| place < needed);
                core = solver.failed.iter().map(|&place| rest[place]).collect();
            }
        }
        core
    }

    /// Moves the core's smallest weight from each of its softs to the bound.
    fn relax(&mut self, core: &[usize], solver: &mut Solver) {
        let weight = core.iter().map(|&place| self.softs[place].weight).min().expect("a core is not empty");
        let mut codes = core.iter().map(|&place| self.softs[place].code).collect_vec();
        self.bound += weight;
        if core.len() > 1 {
            self.postponed.push(Step::Count { totalizer: self.totalizers.len(), count: 1, weight });
            self.totalizers.push(Totalizer::new(&codes));
        }
        solver.add_codes(&mut codes, 0);
        for &place in core {
            self.softs[place].weight -= weight;
            match self.softs[place].next.take() {
                Some(step) if core.len() == 1 => self.add(step, solver),
                step => self.postponed.extend(step),
            }
        }
        self.softs.retain(|soft| soft.weight > 0);
    }
}
