//! Cutting what is left of a formula into components, which share no variable, and choosing where each branches.

use super::formula::Formula;
use super::solver::{Literal, Solver, var};
use crate::backend::count::elimination::Elimination;
use crate::search::Control;

/// Marks a clause that has lost a literal. The others follow from a component's variables, so its key leaves them out.
const SHORTENED: u32 = 1 << 31;
/// The label of what is not open, or not in the component being split.
const SETTLED: u32 = u32::MAX;
const UNMET: u32 = u32::MAX - 1;
/// The most that the root of a tree decomposition outweighs its leaves by.
const HEAVIEST_ROOT: f32 = 1e7;

/// Open variables, and the unsatisfied clauses of over two literals that tie them. Both are rising.
#[derive(Default)]
pub(super) struct Component {
    vars: Vec<u32>,
    clauses: Vec<u32>,
    /// The variable to branch on, which is shown if any is.
    pub pivot: u32,
}

impl Component {
    pub fn bytes(&self) -> usize {
        size_of::<u32>() * (self.vars.capacity() + self.clauses.capacity())
    }

    /// Bytes that only equal components share: the gaps between the numbers, seven bits at a time.
    pub fn write_key(&self, key: &mut Vec<u8>) {
        let mut write = |numbers: &mut dyn Iterator<Item = u32>| {
            let mut previous = 0;
            for number in numbers {
                let mut gap = number + 1 - previous;
                while gap > 0x7f {
                    key.push(gap as u8 | 0x80);
                    gap >>= 7;
                }
                key.push(gap as u8);
                previous = number + 1;
            }
            key.push(0);
        };
        write(&mut self.vars.iter().copied());
        write(&mut self.clauses.iter().filter(|&clause| clause & SHORTENED != 0).map(|clause| clause ^ SHORTENED));
    }
}

pub(super) struct Splitter {
    /// For each variable, those that it shares a clause of two literals with, and its longer clauses.
    partners: Vec<Vec<u32>>,
    uses: Vec<Vec<u32>>,
    /// The longer clauses end to end, and where each starts.
    literals: Vec<Literal>,
    starts: Vec<usize>,
    pub is_shown: Vec<bool>,
    /// How much each variable is preferred for being near the root of a tree decomposition.
    ranks: Vec<f32>,
    var_labels: Vec<u32>,
    clause_labels: Vec<u32>,
    frequencies: Vec<u32>,
    reached: Vec<u32>,
    pub work: u64,
}

impl Splitter {
    pub fn new(Formula { clauses, is_shown, work }: Formula, control: &Control) -> Self {
        let vars = is_shown.len();
        let scopes: Vec<Vec<u32>> = clauses.iter().map(|clause| clause.iter().map(|l| l / 2).collect()).collect();
        let (mut partners, mut uses) = (vec![Vec::new(); vars], vec![Vec::new(); vars]);
        let (mut literals, mut starts) = (Vec::new(), vec![0]);
        for (clause, scope) in clauses.iter().zip(&scopes) {
            if let &[a, b] = &scope[..] {
                partners[a as usize].push(b);
                partners[b as usize].push(a);
            } else {
                scope.iter().for_each(|&var| uses[var as usize].push(starts.len() as u32 - 1));
                literals.extend(clause);
                starts.push(literals.len());
            }
        }
        let used = (0..vars).filter(|&var| !partners[var].is_empty() || !uses[var].is_empty()).count();
        let tree = Elimination::new(vars, scopes.iter(), control);
        Self {
            ranks: tree.as_ref().map_or_else(|| vec![0.0; vars], |tree| ranks(tree, used)),
            var_labels: vec![SETTLED; vars],
            clause_labels: vec![SETTLED; starts.len()],
            frequencies: vec![0; vars],
            reached: Vec::new(),
            work: work + tree.map_or(0, |tree| tree.work),
            partners,
            uses,
            literals,
            starts,
            is_shown,
        }
    }

    pub fn whole(&self) -> Component {
        let (vars, clauses) = (self.is_shown.len() as u32, self.starts.len() as u32 - 1);
        Component { vars: (0..vars).collect(), clauses: (0..clauses).collect(), pivot: 0 }
    }

    /// The components of what is left of one, the smallest last, and the number of shown variables that are in none.
    pub fn split(&mut self, parent: &Component, solver: &Solver) -> (Vec<Component>, usize) {
        for &var in &parent.vars {
            self.var_labels[var as usize] = if solver.truth(2 * var) == 0 { UNMET } else { SETTLED };
            self.frequencies[var as usize] = 0;
        }
        parent.clauses.iter().for_each(|&clause| self.clause_labels[(clause & !SHORTENED) as usize] = UNMET);
        let (mut components, mut free) = (Vec::new(), 0);
        for &var in &parent.vars {
            if self.var_labels[var as usize] == UNMET {
                let clauses = self.reach(var, components.len() as u32, solver);
                if let [_] = self.reached[..] {
                    self.var_labels[var as usize] = SETTLED;
                    free += usize::from(self.is_shown[var as usize]);
                } else {
                    let (vars, clauses) = (Vec::with_capacity(self.reached.len()), Vec::with_capacity(clauses));
                    components.push(Component { vars, clauses, pivot: self.pivot(solver) });
                }
            }
        }
        for &var in &parent.vars {
            let label = std::mem::replace(&mut self.var_labels[var as usize], SETTLED);
            components.get_mut(label as usize).into_iter().for_each(|component| component.vars.push(var));
        }
        for clause in parent.clauses.iter().map(|clause| clause & !SHORTENED) {
            let label = std::mem::replace(&mut self.clause_labels[clause as usize], SETTLED);
            if let Some(component) = components.get_mut((label & !SHORTENED) as usize) {
                component.clauses.push(clause | label & SHORTENED);
            }
        }
        self.work += 100 + 3 * (parent.vars.len() + parent.clauses.len()) as u64;
        components.sort_by_key(|component| std::cmp::Reverse(component.vars.len()));
        (components, free)
    }

    /// Labels all that is tied to a variable, and returns the number of its long clauses.
    fn reach(&mut self, start: u32, label: u32, solver: &Solver) -> usize {
        self.reached.clear();
        self.reached.push(start);
        self.var_labels[start as usize] = label;
        let (mut next, mut clauses) = (0, 0);
        while let Some(own) = self.reached.get(next).map(|&own| own as usize) {
            next += 1;
            let mut meet = |other: usize| {
                if self.var_labels[other] == UNMET {
                    self.var_labels[other] = label;
                    self.reached.push(other as u32);
                }
                self.frequencies[other] += 1;
                self.var_labels[other] != SETTLED
            };
            self.partners[own].iter().for_each(|&other| _ = meet(other as usize));
            for clause in self.uses[own].iter().map(|&clause| clause as usize) {
                if self.clause_labels[clause] != UNMET {
                    continue;
                }
                let literals = &self.literals[self.starts[clause]..self.starts[clause + 1]];
                self.work += 2 * literals.len() as u64;
                self.clause_labels[clause] = SETTLED;
                if literals.iter().all(|&literal| solver.truth(literal) <= 0) {
                    let open = literals.iter().filter(|&&literal| meet(var(literal))).count();
                    self.clause_labels[clause] = if open < literals.len() { label | SHORTENED } else { label };
                    clauses += 1;
                }
            }
            self.work += (self.partners[own].len() + self.uses[own].len()) as u64;
        }
        clauses
    }

    /// Of the variables just reached, the best by rank, clauses and recent conflicts together.
    fn pivot(&self, solver: &Solver) -> u32 {
        let merit = |&&var: &&u32| {
            let var = var as usize;
            let score = self.ranks[var] + self.frequencies[var] as f32 + solver.activity[var];
            // The bits of a positive float rise with it.
            (self.is_shown[var], score.to_bits())
        };
        *self.reached.iter().max_by_key(merit).expect("a component has variables")
    }
}

/// The narrower the decomposition is for its size, the more it weighs (Korhonen and Järvisalo, 2021).
fn ranks(tree: &Elimination, vars: usize) -> Vec<f32> {
    let (depths, vars) = (tree.depths(), vars.max(1) as f32);
    let deepest = depths.iter().copied().fold(1, u32::max) as f32;
    let weight = (100.0 * (vars / tree.width().max(1) as f32).exp() / vars).min(HEAVIEST_ROOT);
    depths.into_iter().map(|depth| weight * (1.0 - depth as f32 / deepest)).collect()
}
