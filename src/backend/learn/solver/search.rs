//! The main loop: propagate, then learn from a conflict or else decide.

use super::{Allowance, REDUCTIONS, Solver, Verdict};
use crate::backend::learn::code::Code;
use crate::backend::learn::propagation::{Interruption, Propagation};
use crate::backend::learn::restarts::Mode;
use crate::backend::learn::trail::Cause;
use crate::model::Lit;
use crate::search::{Control, Stat};

/// The work between looks at the control: well under a millisecond.
const WORK_PER_POLL: u64 = 1 << 17;
/// Creeping bounds lengthen the trail without end, so the search starts again when it has this many events,
/// and a few for each atom.
const LONGEST_TRAIL: usize = 1 << 21;
/// The most levels and literals of a clause that other searches are given.
const SHARED: (u32, usize) = (4, 30);
/// What is left of the scores after each conflict: in the focused mode, and in the others.
const DECAYS: (f64, f64) = (0.92, 0.95);

impl Solver<'_> {
    /// Looks for a solution in which the assumptions hold. Those that the last call began with are not propagated again.
    pub fn solve(&mut self, assumptions: &[Lit], control: &Control) -> Verdict {
        self.assume(assumptions);
        self.search(Allowance::of(control), control)
    }

    /// Sets the assumptions for [`search`](Self::search).
    pub fn assume(&mut self, assumptions: &[Lit]) {
        if !self.is_refuted {
            let codes = assumptions.iter().map(|&lit| self.code(lit)).collect();
            self.assume_codes(codes);
            assumptions.clone_into(&mut self.given);
        }
    }

    pub fn assume_codes(&mut self, codes: Vec<Code>) {
        if codes != self.assumptions {
            self.backtrack(codes.iter().zip(&self.assumptions).take_while(|(new, old)| new == old).count());
            self.state.work += 4 * codes.len() as u64;
            self.assumptions = codes;
        }
    }

    pub fn search(&mut self, allowance: Allowance, control: &Control) -> Verdict {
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
    pub fn backtrack(&mut self, level: usize) {
        if level < self.state.trail.level() {
            let before = self.state.trail.events().len();
            self.state.backtrack(level, |code| self.brancher.reopen(code));
            self.state.work += 8 * (before - self.state.trail.events().len()) as u64;
            self.decisions.truncate(level);
        }
    }
}
