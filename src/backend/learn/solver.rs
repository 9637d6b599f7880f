//! Conflict-driven search under assumptions, which keeps what it has learnt from one call to the next.

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::analysis::Analysis;
use super::brancher::Brancher;
use super::code::Code;
use super::exchange::Shared;
use super::propagation::{Interruption, Propagation};
use super::restarts::{Mode, Restarts};
use super::trail::Cause;
use crate::backend::network::{Cost, Network};
use crate::model::propagation::Past;
use crate::model::{IntVar, Lit, Model, Objective, Role, Test, Value};
use crate::search::{Control, Stat};

/// The work between looks at the control: well under a millisecond.
const WORK_PER_POLL: u64 = 1 << 17;
/// Creeping bounds meet no conflict, so an effort also ends at this much work for each conflict that it allows.
const MOST_WORK_PER_CONFLICT: u64 = 1 << 20;
/// Creeping bounds lengthen the trail without end, so the search starts again when it has this many events,
/// and a few for each atom.
const LONGEST_TRAIL: usize = 1 << 21;
/// The conflicts before the first reduction of the learnt clauses, and how many more each later one waits for.
const REDUCTIONS: (u64, u64) = (2000, 200);

/// The most levels and literals of a clause that other searches are given.
const SHARED: (u32, usize) = (4, 30);

/// What is left of the scores after each conflict: in the focused mode, and in the others.
const DECAYS: (f64, f64) = (0.92, 0.95);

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

/// Searching.
impl Solver<'_> {
    /// Looks for a solution in which the assumptions hold. Those that the last call began with are not propagated again.
    pub fn solve(&mut self, assumptions: &[Lit], control: &Control) -> Verdict {
        self.assume(assumptions);
        self.search(Allowance::of(control), control)
    }

    /// Sets the assumptions for [`search`](Self::search).
    pub(super) fn assume(&mut self, assumptions: &[Lit]) {
        if !self.is_refuted {
            let codes = assumptions.iter().map(|&lit| self.code(lit)).collect();
            self.assume_codes(codes);
            assumptions.clone_into(&mut self.given);
        }
    }

    pub(super) fn assume_codes(&mut self, codes: Vec<Code>) {
        if codes != self.assumptions {
            self.backtrack(codes.iter().zip(&self.assumptions).take_while(|(new, old)| new == old).count());
            self.state.work += 4 * codes.len() as u64;
            self.assumptions = codes;
        }
    }

    pub(super) fn search(&mut self, allowance: Allowance, control: &Control) -> Verdict {
        let (conflicts, mut nodes) = (self.conflicts, 0);
        let last_work = self.state.work.saturating_add(allowance.work);
        let mut next_poll = last_work.min(self.state.work + WORK_PER_POLL);
        self.failed.clear();
        let verdict = loop {
            if self.is_refuted {
                break Verdict::Refuted;
            }
            if self.state.work >= next_poll {
                if self.state.work >= last_work || control.stopped() {
                    break Verdict::Stopped;
                }
                next_poll = last_work.min(self.state.work + WORK_PER_POLL);
            }
            match self.state.propagate(next_poll) {
                Err(Interruption::Conflict) => {
                    self.learn();
                    if self.conflicts - conflicts >= allowance.conflicts && !self.is_refuted {
                        break Verdict::Stopped;
                    }
                }
                Err(Interruption::Paused) if self.is_creeping() => self.backtrack(0),
                Err(Interruption::Paused) => {}
                Ok(()) if self.conflicts >= self.next_reduction => self.reduce(),
                Ok(()) if self.restarts.is_due(self.state.work) => self.restart(),
                Ok(()) => match self.decide() {
                    Some(verdict) => break verdict,
                    None => nodes += 1,
                },
            }
        };
        control.monitor().add(Stat::Conflicts, self.conflicts - conflicts);
        control.monitor().add(Stat::Nodes, nodes);
        verdict
    }

    fn is_creeping(&self) -> bool {
        let trail = &self.state.trail;
        trail.events().len() > LONGEST_TRAIL + 4 * (trail.atoms().len() + trail.vars().len())
    }

    /// Opens a level for the next assumption or decision, unless that shows the verdict.
    #[inline]
    fn decide(&mut self) -> Option<Verdict> {
        let Propagation { trail, work, .. } = &mut self.state;
        let code = match self.assumptions.get(trail.level()) {
            Some(&code) if trail.is_true(!code) => {
                self.state.conflict = vec![trail.fact(!code)];
                self.failed =
                    self.analysis.decisions(&mut self.state).iter().map(|&level| level as usize - 1).collect();
                self.failed.reverse();
                self.failed.push(self.state.trail.level());
                return Some(Verdict::Refuted);
            }
            Some(&code) => {
                if trail.is_true(code) {
                    Code::TRUE
                } else {
                    code
                }
            }
            None => match self.brancher.pick(trail, self.restarts.mode(), work) {
                Some(code) => code,
                None => return Some(Verdict::Solved),
            },
        };
        self.state.push_level();
        self.decisions.push(code);
        if code != Code::TRUE {
            self.state.trail.assign_code(code, Cause::Decision);
        }
        None
    }

    /// Learns a clause from the conflict, and jumps back to where it implies something.
    fn learn(&mut self) {
        self.conflicts += 1;
        let trail = &self.state.trail;
        let level = self
            .state
            .conflict
            .iter()
            .filter(|_| trail.level() > 0)
            .map(|fact| trail.events()[fact.position as usize].level)
            .max();
        let Some(level) = level.filter(|&level| level > 0) else { return self.is_refuted = true };
        let mode = self.restarts.mode();
        if mode == Mode::Stable {
            self.brancher.note_assignment(trail, level);
        }
        self.analysis.learn(&mut self.state, level, &mut self.brancher.vsids);
        self.brancher.vsids.decay(if mode == Mode::Focused { DECAYS.0 } else { DECAYS.1 });
        self.restarts.note_conflict(self.analysis.glue);
        self.backtrack(self.analysis.clause.get(1).map_or(0, |&code| self.state.trail.level_of(code) as usize));
        let (clause, Propagation { trail, clauses, .. }) = (&self.analysis.clause, &mut self.state);
        clauses.grow(trail.atoms().len());
        if let Some(outbox) =
            self.outbox.as_mut().filter(|_| self.analysis.glue <= SHARED.0 && clause.len() <= SHARED.1)
        {
            let lits = clause.iter().map(|&code| trail.lit(code)).collect::<Option<_>>();
            outbox.extend(lits.map(|lits| (lits, self.analysis.glue)));
        }
        let cause = if clause.len() > 1 { clauses.add(clause, self.analysis.glue) } else { Cause::Decision };
        trail.assign_code(clause[0], cause);
    }

    /// Goes back as far as the decisions would not be made again (van der Tak, Ramos and Heule, 2011).
    fn restart(&mut self) {
        let (is_new_mode, mut level) = (self.restarts.restart(self.state.work), self.assumptions.len());
        if is_new_mode {
            self.brancher.forget_targets();
        } else if self.restarts.mode() == Mode::Focused {
            let (vsids, trail) = (&mut self.brancher.vsids, &self.state.trail);
            let next = vsids.best(|atom| trail.is_open(atom)).map_or(0.0, |atom| vsids.score(atom));
            level += self.decisions.iter().skip(level).take_while(|code| vsids.score(code.atom()) > next).count();
        }
        self.backtrack(level);
    }

    /// Drops learnt clauses, and rungs that no clause has. That is done at the root's fixed point, so it goes there first.
    fn reduce(&mut self) {
        if self.state.trail.level() > 0 {
            return self.backtrack(0);
        }
        self.reductions += 1;
        self.next_reduction = self.conflicts + REDUCTIONS.0 + REDUCTIONS.1 * self.reductions;
        let Propagation { trail, clauses, work, .. } = &mut self.state;
        *work += 3 * clauses.size() as u64 + 8 * trail.atoms().len() as u64;
        let mut is_used = clauses.reduce(trail);
        self.assumptions.iter().chain(&self.pinned).for_each(|code| is_used[code.atom()] = true);
        trail.drop_rungs(&is_used, |atom| self.brancher.vsids.forget(atom));
    }

    #[inline]
    pub(super) fn backtrack(&mut self, level: usize) {
        if level < self.state.trail.level() {
            let before = self.state.trail.events().len();
            self.state.backtrack(level, |code| self.brancher.reopen(code));
            self.state.work += 8 * (before - self.state.trail.events().len()) as u64;
            self.decisions.truncate(level);
        }
    }
}
