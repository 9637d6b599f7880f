//! The model itself: its variables, clauses, constraints and objective.

use std::sync::OnceLock;

use super::int_var::Mark;
use super::{AllDifferent, AtMostOne, Branching, Constraint, Domain, Expr, IntVar, Invalid, Linear, Lit};
use super::{MAX_MAGNITUDE, Sense, Shifted, Unit, Value, eq, ge, le};
use crate::search::Failure;

/// What a variable has to do with the answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Part of the answer. Solutions differ exactly when these differ.
    Answer,
    /// The constraints leave it one value for each answer, so a search may branch on it freely.
    Derived,
    /// It may have several values for one answer, which still counts once.
    Hidden,
}

/// A sum of answer and derived variables to make least or greatest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Objective {
    /// Which way it improves.
    pub sense: Sense,
    /// The simplified sum.
    pub sum: Expr,
}

impl Objective {
    /// The constraint that the sum is `bound` or better.
    pub fn as_good_as(&self, bound: Value) -> Linear {
        match self.sense {
            Sense::Minimize => le(self.sum.clone(), bound),
            Sense::Maximize => ge(self.sum.clone(), bound),
        }
    }
}

/// Variables and the conditions on them. An answer is the values of the answer variables, in the order made.
#[derive(Clone, Debug, Default)]
pub struct Model {
    domains: Vec<Domain>,
    roles: Vec<Role>,
    answer: Vec<IntVar>,
    /// In order of variable. Most variables of a large model have no name.
    names: Vec<(IntVar, Box<str>)>,
    /// All clauses end to end, since there may be millions.
    clause_lits: Vec<Lit>,
    clause_ends: Vec<usize>,
    constraints: Vec<Constraint>,
    objective: Option<Objective>,
    branchings: Vec<Branching>,
    mark: Mark,
    /// The first mistake that was seen as the model was written.
    mistake: Option<Invalid>,
    /// What a look at the variables, constraints and objective found. Whatever changes those must clear it.
    verdict: OnceLock<Result<(), Invalid>>,
}

/// Making variables.
impl Model {
    /// A model with nothing in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// A new variable without a name.
    pub fn var(&mut self, role: Role, domain: impl Into<Domain>) -> IntVar {
        let var = IntVar::marked(self.domains.len(), self.mark);
        self.verdict.take();
        self.domains.push(domain.into());
        self.roles.push(role);
        if role == Role::Answer {
            self.answer.push(var);
        }
        var
    }

    /// A new answer variable. Exports use its name.
    pub fn int(&mut self, name: impl Into<Box<str>>, domain: impl Into<Domain>) -> IntVar {
        let var = self.var(Role::Answer, domain);
        self.names.push((var, name.into()));
        var
    }

    /// A new variable that the caller's constraints will fix for each answer.
    pub fn derived(&mut self, domain: impl Into<Domain>) -> IntVar {
        self.var(Role::Derived, domain)
    }

    /// A variable with one value, for a constraint that takes only variables.
    pub fn constant(&mut self, value: Value) -> IntVar {
        self.derived(value..=value)
    }

    /// A literal that is always true, or always false.
    pub fn truth(&mut self, holds: bool) -> Lit {
        self.constant(holds.into()).is(1)
    }

    /// A variable that equals `sum`.
    pub fn define(&mut self, sum: impl Into<Expr>) -> IntVar {
        let sum = sum.into().simplified();
        let (min, max) = match (self.bounds(&sum), sum.terms(), sum.constant()) {
            (Some(_), &[(1, var)], 0) => return var,
            // A sum that has no bounds is refused by `validate`, whatever the domain.
            (bounds, ..) => bounds.unwrap_or_default(),
        };
        let var = self.var(self.role_over(sum.terms().iter().map(|&(_, var)| var)), min..=max);
        self.require(eq(var, sum));
        var
    }

    /// A variable that is 1 when `lit` holds and 0 when it does not.
    pub fn indicator(&mut self, lit: Lit) -> IntVar {
        if self.owns(lit.var) && *self.domain(lit.var) == Domain::from(0..=1) && lit.admits(1) && !lit.admits(0) {
            return lit.var;
        }
        let flag = self.var(self.role_over([lit.var]), 0..=1);
        self.clause([!lit, flag.is(1)]);
        self.clause([lit, flag.is(0)]);
        flag
    }

    /// A literal that holds exactly when `comparison` does.
    pub fn reify(&mut self, comparison: Linear) -> Lit {
        let role = self.role_over(comparison.sum.terms().iter().map(|&(_, var)| var));
        let holds = self.var(role, 0..=1).is(1);
        self.require(comparison.clone().when(holds));
        self.require((!comparison).when(!holds));
        holds
    }

    /// The role of a variable that is a function of `inputs`.
    pub(super) fn role_over(&self, inputs: impl IntoIterator<Item = IntVar>) -> Role {
        if inputs.into_iter().any(|var| self.roles.get(var.index()) == Some(&Role::Hidden)) {
            Role::Hidden
        } else {
            Role::Derived
        }
    }
}

/// Stating conditions.
impl Model {
    /// Requires a constraint, such as `eq(4 * a, b)`.
    pub fn require(&mut self, constraint: impl Into<Constraint>) {
        self.verdict.take();
        self.constraints.push(constraint.into());
    }

    /// Requires at least one of the literals. With none, the model has no solution.
    pub fn clause(&mut self, lits: impl IntoIterator<Item = Lit>) {
        let start = self.clause_lits.len();
        self.clause_lits.extend(lits);
        self.record(Invalid::Foreign.unless(self.clause_lits[start..].iter().all(|lit| self.owns(lit.var))));
        self.clause_ends.push(self.clause_lits.len());
    }

    /// Allows at most one of the literals.
    pub fn at_most_one(&mut self, lits: impl IntoIterator<Item = Lit>) {
        self.require(AtMostOne(lits.into_iter().collect()));
    }

    /// Requires that no two of the items are equal.
    pub fn all_different(&mut self, items: impl IntoIterator<Item = impl Into<Shifted>>) {
        self.require(AllDifferent(items.into_iter().map(Into::into).collect()));
    }

    /// Removes the variable's values that are not in `domain`.
    pub fn restrict(&mut self, var: IntVar, domain: impl Into<Domain>) {
        if !self.owns(var) {
            return self.record(Err(Invalid::Foreign));
        }
        self.verdict.take();
        self.domains[var.index()] = self.domain(var).intersection(&domain.into());
    }

    /// Asks for the least or greatest `sum`.
    pub fn optimize(&mut self, sense: Sense, sum: impl Into<Expr>) {
        self.verdict.take();
        self.objective = Some(Objective { sense, sum: sum.into().simplified() });
    }

    /// Advises a search to fix some variables in this way, after those of earlier advice.
    pub fn prefer(&mut self, branching: Branching) {
        let vars = branching.vars.into_iter().filter(|var| var.index() < self.domains.len()).collect();
        self.branchings.push(Branching { vars, ..branching });
    }

    /// Removes the objective and returns it.
    pub fn take_objective(&mut self) -> Option<Objective> {
        self.verdict.take();
        self.objective.take()
    }

    /// Removes the clauses, for a pass that rewrites them.
    pub fn clear_clauses(&mut self) {
        self.clause_lits.clear();
        self.clause_ends.clear();
    }

    /// Removes the constraints other than clauses and returns them, for a pass that rewrites them.
    pub fn take_constraints(&mut self) -> Vec<Constraint> {
        self.verdict.take();
        std::mem::take(&mut self.constraints)
    }

    /// The same model, in which an answer is a full assignment.
    pub(crate) fn with_every_var_in_answer(&self) -> Self {
        Self { roles: vec![Role::Answer; self.roles.len()], answer: self.vars().collect(), ..self.clone() }
    }

    /// Keeps a mistake for [`Self::validate`] to report.
    pub(super) fn record(&mut self, checked: Result<(), Invalid>) {
        self.mistake = self.mistake.or(checked.err());
    }
}

/// Reading a model.
impl Model {
    /// Every variable, in the order made.
    pub fn vars(&self) -> impl ExactSizeIterator<Item = IntVar> + Clone + use<> {
        let mark = self.mark;
        (0..self.domains.len()).map(move |index| IntVar::marked(index, mark))
    }

    /// The answer variables, in the order of an answer.
    pub fn answer_vars(&self) -> &[IntVar] {
        &self.answer
    }

    /// The variable's values.
    pub fn domain(&self, var: IntVar) -> &Domain {
        &self.domains[var.index()]
    }

    /// What the variable has to do with the answer.
    pub fn role(&self, var: IntVar) -> Role {
        self.roles[var.index()]
    }

    /// The variable's name, if it has one.
    pub fn name(&self, var: IntVar) -> Option<&str> {
        self.names.binary_search_by_key(&var, |&(named, _)| named).ok().map(|found| &*self.names[found].1)
    }

    /// The clauses.
    pub fn clauses(&self) -> impl ExactSizeIterator<Item = &[Lit]> + Clone {
        self.clause_ends.iter().enumerate().map(|(index, &end)| {
            let start = index.checked_sub(1).map_or(0, |previous| self.clause_ends[previous]);
            &self.clause_lits[start..end]
        })
    }

    /// The constraints other than clauses.
    pub fn constraints(&self) -> &[Constraint] {
        &self.constraints
    }

    /// The advice on how to search, in order.
    pub fn branchings(&self) -> &[Branching] {
        &self.branchings
    }

    /// The objective, if there is one.
    pub fn objective(&self) -> Option<&Objective> {
        self.objective.as_ref()
    }

    /// The least and greatest value of `sum`, or `None` if its terms together pass [`MAX_MAGNITUDE`].
    pub fn bounds(&self, sum: &Expr) -> Option<(Value, Value)> {
        let (mut min, mut max) = (sum.constant(), sum.constant());
        let mut magnitude = sum.constant().checked_abs()?;
        for &(coefficient, var) in sum.terms() {
            let domain = self.domains.get(var.index()).filter(|_| self.owns(var))?;
            let (low, high) = (coefficient.checked_mul(domain.min())?, coefficient.checked_mul(domain.max())?);
            magnitude =
                magnitude.checked_add(low.checked_abs()?.max(high.checked_abs()?).max(coefficient.checked_abs()?))?;
            (min, max) = (min + low.min(high), max + low.max(high));
        }
        (magnitude <= MAX_MAGNITUDE && !sum.overflowed()).then_some((min, max))
    }

    /// Refuses a model that has a malformed constraint, a variable of another model, or arithmetic that could pass
    /// [`MAX_MAGNITUDE`]. Every back end asks this first, and the verdict is kept until the model changes.
    pub fn validate(&self) -> Result<(), Failure> {
        Ok(self.mistake.map_or_else(|| *self.verdict.get_or_init(|| self.examine()), Err)?)
    }

    fn examine(&self) -> Result<(), Invalid> {
        self.domains.iter().flat_map(|domain| [domain.min(), domain.max()]).try_for_each(Invalid::unless_small)?;
        for constraint in &self.constraints {
            self.examine_unit(constraint.unit())?;
        }
        let Some(Objective { sum, .. }) = &self.objective else { return Ok(()) };
        Invalid::Foreign.unless(sum.terms().iter().all(|&(_, var)| self.owns(var)))?;
        Invalid::HiddenObjective.unless(sum.terms().iter().all(|&(_, var)| self.role(var) != Role::Hidden))?;
        Invalid::Overflow.unless(self.bounds(sum).is_some())
    }

    pub(super) fn examine_unit(&self, unit: &dyn Unit) -> Result<(), Invalid> {
        for var in unit.vars() {
            Invalid::Foreign.unless(self.owns(var))?;
            [self.domain(var).min(), self.domain(var).max()].into_iter().try_for_each(Invalid::unless_small)?;
        }
        unit.validate(self)
    }

    pub(super) fn owns(&self, var: IntVar) -> bool {
        var.index() < self.domains.len() && var.may_belong_to(self.mark)
    }

    /// Whether a value for every variable satisfies the whole model. Nothing satisfies one that is not valid.
    pub fn accepts(&self, assignment: &[Value]) -> bool {
        self.validate().is_ok()
            && assignment.len() == self.domains.len()
            && self.domains.iter().zip(assignment).all(|(domain, &value)| domain.contains(value))
            && self.clauses().all(|clause| clause.iter().any(|lit| lit.holds(assignment)))
            && self.constraints.iter().all(|constraint| constraint.holds(assignment))
    }

    /// The answer within a full assignment.
    pub fn answer_in(&self, assignment: &[Value]) -> Vec<Value> {
        self.answer.iter().map(|var| assignment[var.index()]).collect()
    }
}
