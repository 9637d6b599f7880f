//! Conflict-driven search under assumptions, which keeps what it has learnt from one call to the next.

mod search;

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::analysis::Analysis;
use super::brancher::Brancher;
use super::code::Code;
use super::exchange::Shared;
use super::propagation::Propagation;
use super::restarts::{Mode, Restarts};
use super::trail::Cause;
use crate::backend::network::{Cost, Network};
use crate::model::propagation::Past;
use crate::model::{IntVar, Lit, Model, Objective, Role, Test, Value};
use crate::search::Control;

/// Creeping bounds meet no conflict, so an effort also ends at this much work for each conflict that it allows.
const MOST_WORK_PER_CONFLICT: u64 = 1 << 20;
/// The conflicts before the first reduction of the learnt clauses, and how many more each later one waits for.
const REDUCTIONS: (u64, u64) = (2000, 200);

/// How a call ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// There is a solution, which can be read until the next call.
    Solved,
    /// There is none under the assumptions. See [`Solver::core`].
    Refuted,
    /// The control stopped, or the allowance is spent. A call with the same assumptions goes on from here.
    Stopped,
}

/// The most that one call may spend.
#[derive(Clone, Copy)]
pub struct Allowance {
    pub work: u64,
    pub conflicts: u64,
}

impl Allowance {
    /// The control's effort.
    pub fn of(control: &Control) -> Self {
        let conflicts = control.effort().unwrap_or(u64::MAX);
        Self { work: conflicts.saturating_add(1).saturating_mul(MOST_WORK_PER_CONFLICT), conflicts }
    }
}

pub struct Solver<'a> {
    pub(super) model: &'a Model,
    pub(super) state: Propagation,
    pub(super) brancher: Brancher<'a>,
    pub(super) restarts: Restarts,
    pub(super) random: Rng,
    pub(super) conflicts: u64,
    analysis: Analysis,
    /// Whether the model and the added clauses have no solution at all.
    is_refuted: bool,
    /// Each has a level of its own.
    assumptions: Vec<Code>,
    given: Vec<Lit>,
    /// The places of the assumptions that failed, in rising order.
    pub(super) failed: Vec<usize>,
    /// The decision of each level.
    decisions: Vec<Code>,
    /// The literals `var == value` that have been needed for variables with no bitset.
    equalities: FxHashMap<Lit, Code>,
    /// Literals that are held outside the clauses.
    pinned: Vec<Code>,
    /// The short clauses learnt since this was last emptied, if anyone wants them.
    pub(super) outbox: Option<Vec<Shared>>,
    reductions: u64,
    next_reduction: u64,
    buffer: Vec<Code>,
}

/// Stating the problem.
impl<'a> Solver<'a> {
    /// A solver for a valid model. It knows the objective if one is given, but seeks low costs only when told to.
    pub fn new(model: &'a Model, objective: Option<&Objective>, seed: u64) -> Self {
        let compiled = Network::new(model, objective);
        let is_refuted = compiled.is_err();
        let (mut network, store) =
            compiled.or_else(|_| Network::new(&Model::new(), None)).expect("nothing is required");
        let (lits, ends) = std::mem::take(&mut network.clauses);
        let state = Propagation::new(network, store);
        let advised = (!model.branchings().is_empty()).then_some(Mode::Advised);
        let mut solver = Self {
            model,
            brancher: Brancher::new(model, &state.trail, state.network.cost.as_ref().map_or(&[], |cost| &cost.terms)),
            state,
            restarts: Restarts::new(advised.into_iter().chain([Mode::Focused, Mode::Stable]).collect()),
            random: Rng::with_seed(seed),
            conflicts: 0,
            analysis: Analysis::default(),
            is_refuted,
            assumptions: Vec::new(),
            given: Vec::new(),
            failed: Vec::new(),
            decisions: Vec::new(),
            equalities: FxHashMap::default(),
            pinned: Vec::new(),
            outbox: None,
            reductions: 0,
            next_reduction: REDUCTIONS.0,
            buffer: Vec::new(),
        };
        let posted = ends.iter().scan(0, |start, &end| Some(&lits[std::mem::replace(start, end)..end]));
        model.clauses().chain(posted).for_each(|clause| solver.add_clause(clause));
        if seed != 0 {
            solver.shuffle();
        }
        solver
    }

    /// Requires at least one of the literals from now on.
    pub fn add_clause(&mut self, lits: &[Lit]) {
        self.add_with_glue(lits, 0);
    }

    /// The same, for a clause that may be dropped again unless its glue is 0.
    pub(super) fn add_with_glue(&mut self, lits: &[Lit], glue: u32) {
        if self.is_refuted {
            return;
        }
        self.backtrack(0);
        let mut codes = std::mem::take(&mut self.buffer);
        codes.clear();
        for &lit in lits {
            match self.state.trail.code(lit) {
                Some(code) => codes.push(code),
                None if lit.test == Test::Is => codes.push(self.code(lit)),
                None => codes.extend(beside(lit).map(|side| self.code(side))),
            }
        }
        self.add_codes(&mut codes, glue);
        self.buffer = codes;
    }

    /// The same, in the solver's own terms.
    pub(super) fn add_codes(&mut self, codes: &mut Vec<Code>, glue: u32) {
        self.backtrack(0);
        let trail = &mut self.state.trail;
        if codes.iter().any(|&code| trail.is_true(code)) {
            return;
        }
        codes.retain(|code| trail.is_open(code.atom()));
        codes.sort_unstable();
        codes.dedup();
        self.state.clauses.grow(trail.atoms().len());
        self.state.work += 16 + 4 * codes.len() as u64;
        match codes[..] {
            [] => self.is_refuted = true,
            [unit] => trail.assign_code(unit, Cause::Decision),
            _ if codes.windows(2).any(|pair| pair[0] == !pair[1]) => {}
            _ => _ = self.state.clauses.add(codes, glue),
        }
    }

    /// The literal in the solver's own terms. If that needs new clauses, it goes back to the root.
    pub(super) fn code(&mut self, lit: Lit) -> Code {
        if let Some(code) = self.state.trail.code(lit) {
            return code;
        }
        let equal = lit.var.is(lit.value);
        let code = self.equalities.get(&equal).copied().unwrap_or_else(|| {
            self.backtrack(0);
            let ([below, above], code) = (beside(equal).map(|side| self.code(side)), self.state.trail.free_literal());
            for mut clause in [vec![!code, !below], vec![!code, !above], vec![code, below, above]] {
                self.add_codes(&mut clause, 0);
            }
            self.equalities.insert(equal, code);
            code
        });
        if lit.test == Test::Is { code } else { !code }
    }

    /// Keeps a literal's meaning, even while no clause has it.
    pub(super) fn pin(&mut self, code: Code) {
        self.pinned.push(code);
    }

    /// Has the search try this value first, until it is shuffled.
    pub fn set_phase(&mut self, var: IntVar, value: Value) {
        self.brancher.guide.resize(self.state.trail.vars().len(), None);
        if let Some(guide) = self.brancher.guide.get_mut(var.index()) {
            *guide = Some(value);
        }
    }

    /// Searches on in a new random order, with random values.
    pub fn shuffle(&mut self) {
        self.backtrack(0);
        self.brancher.shuffle(self.random.fork());
    }
}

/// The literals that put a variable below and above a literal's value.
fn beside(lit: Lit) -> [Lit; 2] {
    [lit.var.at_most(lit.value.saturating_sub(1)), !lit.var.at_most(lit.value)]
}

/// Reading the result.
impl Solver<'_> {
    /// The variable's least and greatest value, where the last call left off.
    pub fn bounds(&self, var: IntVar) -> (Value, Value) {
        self.state.trail.range(var)
    }

    /// The variable's value in the solution.
    pub fn value(&self, var: IntVar) -> Value {
        self.bounds(var).0
    }

    /// The solution's answer.
    pub fn answer(&self) -> Vec<Value> {
        self.model.answer_vars().iter().map(|&var| self.value(var)).collect()
    }

    /// A clause that rules out the solution's answer, and no other that meets the assumptions.
    pub fn other_than_last(&self) -> Vec<Lit> {
        let trail = &self.state.trail;
        // Decisions on what the answer determines tell it from all others, and are far fewer than its variables.
        let decided = self.decisions.iter().filter(|&&code| code != Code::TRUE).map(|code| {
            let lit = trail.lit(!*code)?;
            let is_visible = lit.var.index() < self.model.vars().len() && self.model.role(lit.var) != Role::Hidden;
            is_visible.then_some(lit)
        });
        let differing = || self.model.answer_vars().iter().map(|&var| var.is_not(self.value(var))).collect();
        decided.collect::<Option<_>>().unwrap_or_else(differing)
    }

    /// After a refutation: some of the assumptions that cannot all hold. None if there is no solution at all.
    pub fn core(&self) -> Vec<Lit> {
        self.failed.iter().map(|&place| self.given[place]).collect()
    }

    /// The variable's least and greatest value in any solution, as far as is known.
    pub(super) fn root_bounds(&self, var: IntVar) -> (Value, Value) {
        let root = self.state.trail.before(1);
        (root.min(var), root.max(var))
    }

    /// Literals that together say `var == value`, and that need no clauses of their own.
    pub(super) fn as_bounds(&self, lit: Lit) -> impl Iterator<Item = Lit> + use<> {
        let has_atom = !self.state.trail.atoms_of(lit.var).is_empty();
        if has_atom { [Some(lit), None] } else { beside(lit).map(|side| Some(!side)) }.into_iter().flatten()
    }

    pub(super) fn cost(&self) -> Option<&Cost> {
        self.state.network.cost.as_ref()
    }

    /// The least cost that the root allows.
    pub(super) fn least_cost(&self) -> Value {
        self.cost().map_or(0, |cost| cost.range(|var| self.root_bounds(var)).0)
    }

    pub(super) fn work(&self) -> u64 {
        self.state.work
    }

    pub(super) fn is_refuted(&self) -> bool {
        self.is_refuted
    }
}
