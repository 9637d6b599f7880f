//! A model cut into parts that share no variable, once all that is plainly settled has been taken out.

use std::sync::Arc;

use itertools::Itertools;
use petgraph::unionfind::UnionFind;
use smallvec::SmallVec;

use crate::model::counting::{Literals, Reader, Reading};
use crate::model::{Constraint, Domain, Domains, IntVar, Lit, Model, Role, Test, Value, Wide};
use crate::search::{Control, Ending};

/// Passes over the constraints. Bounds can go on creeping for as long as the domains are wide.
const ROUNDS: usize = 8;
/// The most values of a condition's last open variable that are tried one by one.
const MOST_TRIED: u64 = 4096;
/// Conditions looked at between two looks at the control.
const BATCH: usize = 1 << 12;

#[derive(Clone, Copy)]
pub(super) enum Condition<'a> {
    Clause(&'a [Lit]),
    Constraint(&'a Constraint),
}

impl Condition<'_> {
    pub fn vars(self) -> Vec<IntVar> {
        match self {
            Self::Clause(lits) => lits.iter().map(|lit| lit.var).collect(),
            Self::Constraint(constraint) => constraint.vars(),
        }
    }

    pub fn holds(self, assignment: &[Value]) -> bool {
        match self {
            Self::Clause(lits) => lits.iter().any(|lit| lit.holds(assignment)),
            Self::Constraint(constraint) => constraint.holds(assignment),
        }
    }

    fn is_entailed(self, domains: &[Domain]) -> bool {
        match self {
            Self::Clause(lits) => lits.iter().any(|lit| lit.is_certain(&domains[lit.var.index()])),
            Self::Constraint(constraint) => constraint.unit().is_entailed(domains),
        }
    }

    pub fn reader(self, reading: &Reading) -> Option<Box<dyn Reader>> {
        match self {
            Self::Clause(lits) => Some(Box::new(Literals::at_least_one(lits, reading))),
            Self::Constraint(constraint) => constraint.unit().reader(reading),
        }
    }
}

/// Variables of one part, by their numbers in it.
pub(super) type Scope = SmallVec<[u32; 4]>;

/// A condition that still matters.
pub(super) struct Rule<'a> {
    pub condition: Condition<'a>,
    /// Its open variables, rising.
    pub scope: Scope,
}

/// Open variables and the rules that tie them together.
pub(super) struct Part<'a> {
    pub model: &'a Model,
    /// Those of the whole model.
    pub domains: Arc<[Domain]>,
    /// Rising.
    pub vars: Vec<IntVar>,
    pub rules: Vec<Rule<'a>>,
}

impl Part<'_> {
    pub fn domain(&self, var: u32) -> &Domain {
        &self.domains[self.vars[var as usize].index()]
    }

    pub fn role(&self, var: u32) -> Role {
        self.model.role(self.vars[var as usize])
    }

    /// A variable's number in the part, if it is open.
    pub fn number(&self, var: IntVar) -> Option<u32> {
        self.vars.binary_search(&var).ok().map(|found| found as u32)
    }

    pub fn numbers(&self) -> std::ops::Range<u32> {
        0..self.vars.len() as u32
    }

    pub fn has_hidden(&self) -> bool {
        self.numbers().any(|var| self.role(var) == Role::Hidden)
    }

    /// How many variables its rules name in all.
    pub fn size(&self) -> u64 {
        self.rules.iter().map(|rule| rule.scope.len() as u64).sum()
    }

    /// A model of this part alone. The other variables are there, and have one value each.
    pub fn to_model(&self) -> Model {
        let mut model = self.model.clone();
        model.clear_clauses();
        model.take_constraints();
        for (var, domain) in self.model.vars().zip(&*self.domains) {
            model.restrict(
                var,
                self.number(var).map_or_else(|| (domain.min()..=domain.min()).into(), |_| domain.clone()),
            );
        }
        for rule in &self.rules {
            match rule.condition {
                Condition::Clause(lits) => model.clause(lits.iter().copied()),
                Condition::Constraint(constraint) => model.require(constraint.clone()),
            }
        }
        model
    }
}

/// The solutions of a model are those of its parts, in any combination with the values of the other variables.
pub(super) struct Parts<'a> {
    pub domains: Arc<[Domain]>,
    /// The answer variables that are open and in no rule.
    pub free: Vec<IntVar>,
    /// The smallest is first.
    pub parts: Vec<Arc<Part<'a>>>,
}

impl<'a> Parts<'a> {
    /// The parts within some domains. The error is `Exhausted` if there proves to be no solution.
    pub fn new(model: &'a Model, mut domains: Domains, control: &Control) -> Result<Self, Ending> {
        let clauses = model.clauses().map(Condition::Clause);
        let conditions = clauses.chain(model.constraints().iter().map(Condition::Constraint));
        let open = Narrowing::new(conditions.collect(), &mut domains, control)?.run(control)?;
        let domains: Arc<[Domain]> = domains.all.into();

        let mut linked = UnionFind::<u32>::new(domains.len());
        let mut is_used = vec![false; domains.len()];
        for (_, scope) in &open {
            for &var in scope {
                linked.union(scope[0], var);
                is_used[var as usize] = true;
            }
        }
        let labels = linked.into_labeling();
        let (mut parts, mut part_of, mut numbers) = (Vec::new(), vec![None; labels.len()], vec![0; labels.len()]);
        for var in model.vars().filter(|var| is_used[var.index()]) {
            let part = *part_of[labels[var.index()] as usize].get_or_insert_with(|| {
                parts.push(Part { model, domains: domains.clone(), vars: Vec::new(), rules: Vec::new() });
                parts.len() as u32 - 1
            });
            numbers[var.index()] = parts[part as usize].vars.len() as u32;
            parts[part as usize].vars.push(var);
        }
        for (condition, scope) in open {
            let part = part_of[labels[scope[0] as usize] as usize].expect("a variable of a rule is in a part");
            let scope = scope.into_iter().map(|var| numbers[var as usize]).collect();
            parts[part as usize].rules.push(Rule { condition, scope });
        }
        parts.sort_by_key(|part| part.vars.len());
        let is_free = |var: &IntVar| !is_used[var.index()] && domains[var.index()].size() > 1;
        let free = model.answer_vars().iter().copied().filter(is_free).collect();
        Ok(Self { domains, free, parts: parts.into_iter().map(Arc::new).collect() })
    }
}

/// Cuts down domains by bounds, and by each condition that has one open variable left.
struct Narrowing<'a, 'd> {
    domains: &'d mut Domains,
    /// Each condition that still matters, with its variables that were open when it was last looked at.
    conditions: Vec<Option<(Condition<'a>, Scope)>>,
    /// The value of each fixed variable.
    assignment: Vec<Value>,
}

impl<'a, 'd> Narrowing<'a, 'd> {
    fn new(conditions: Vec<Condition<'a>>, domains: &'d mut Domains, control: &Control) -> Result<Self, Ending> {
        let mut scoped = Vec::with_capacity(conditions.len());
        for (number, condition) in conditions.into_iter().enumerate() {
            if number % BATCH == 0 && control.stopped() {
                return Err(Ending::Stopped);
            }
            let scope = condition.vars().into_iter().map(|var| var.index() as u32).sorted_unstable().dedup();
            scoped.push(Some((condition, scope.collect())));
        }
        Ok(Self { assignment: vec![0; domains.all.len()], domains, conditions: scoped })
    }

    fn run(mut self, control: &Control) -> Result<Vec<(Condition<'a>, Scope)>, Ending> {
        // The last pass changes no domain, so that it leaves every scope true.
        for round in (0..=ROUNDS).rev() {
            self.domains.changed = false;
            for turn in 0..self.conditions.len() {
                if turn % BATCH == 0 && control.stopped() {
                    return Err(Ending::Stopped);
                }
                // Back and forth, since a chain of consequences may run either way.
                self.revise(if round % 2 == 0 { turn } else { self.conditions.len() - 1 - turn }, round > 0);
            }
            if self.domains.is_wiped_out {
                return Err(Ending::Exhausted);
            }
            if !self.domains.changed {
                break;
            }
        }
        Ok(self.conditions.into_iter().flatten().collect())
    }

    fn revise(&mut self, number: usize, may_narrow: bool) {
        let Some((condition, mut scope)) = self.conditions[number].take() else { return };
        if let (Condition::Constraint(constraint), true) = (condition, may_narrow) {
            constraint.unit().narrow(self.domains);
        }
        scope.iter().for_each(|&var| self.assignment[var as usize] = self.domains.all[var as usize].min());
        scope.retain(|var| self.domains.all[*var as usize].size() > 1);
        match (&scope[..], condition) {
            ([], _) => return self.domains.is_wiped_out |= !condition.holds(&self.assignment),
            _ if condition.is_entailed(&self.domains.all) => return,
            (&[var], _) if may_narrow && self.domains.all[var as usize].size() <= MOST_TRIED => {
                let mut kept = Vec::new();
                for value in self.domains.all[var as usize].values() {
                    self.assignment[var as usize] = value;
                    kept.extend(condition.holds(&self.assignment).then_some(value));
                }
                self.domains.keep(IntVar::from_index(var as usize), &kept.into_iter().collect());
                return self.assignment[var as usize] = self.domains.all[var as usize].min();
            }
            (_, Condition::Clause(&[Lit { var, test, value }])) if may_narrow => match test {
                Test::Is => self.domains.cut(var, value.into(), value.into()),
                Test::AtMost => self.domains.cut(var, Wide::MIN, value.into()),
                Test::Above => self.domains.cut(var, Wide::from(value) + 1, Wide::MAX),
                Test::IsNot => {}
            },
            _ => {}
        }
        self.conditions[number] = Some((condition, scope));
    }
}
