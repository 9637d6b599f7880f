//! Which literal to try next.

use fastrand::Rng;

use super::code::Code;
use super::restarts::Mode;
use super::trail::{Change, Kind, Trail};
use super::vsids::Vsids;
use crate::model::{Branching, IntVar, Lit, Model, Role, Value, ValueChoice, VarChoice};

pub struct Brancher<'a> {
    pub vsids: Vsids,
    advice: &'a [Branching],
    /// The piece of advice, and the place in it, before which all is fixed.
    advised: (usize, usize),
    /// The variables, for when no open atom has been in a conflict. Those before `settled` are fixed.
    order: Vec<IntVar>,
    settled: usize,
    /// Each atom's last truth value.
    phases: Vec<Option<bool>>,
    /// The truth values in the longest assignment without a conflict, and its length.
    targets: Vec<Option<bool>>,
    longest: usize,
    /// Values to keep near to. It is empty until there is one.
    pub guide: Vec<Option<Value>>,
    prefers_high: Vec<bool>,
    /// Once the order has been shuffled, what picks the values.
    random: Option<Rng>,
}

impl<'a> Brancher<'a> {
    /// `cost` is the sum that should be small.
    pub fn new(model: &'a Model, trail: &Trail, cost: &[(Value, IntVar)]) -> Self {
        let mut prefers_high = vec![false; trail.vars().len()];
        cost.iter().for_each(|&(factor, var)| prefers_high[var.index()] = factor < 0);
        let is_answer = |var: &IntVar| var.index() < model.vars().len() && model.role(*var) == Role::Answer;
        let open = trail.vars().filter(|&var| !trail.is_fixed(var));
        Self {
            vsids: Vsids::new(),
            advice: model.branchings(),
            advised: (0, 0),
            order: open.clone().filter(is_answer).chain(open.filter(|var| !is_answer(var))).collect(),
            settled: 0,
            phases: vec![None; trail.atoms().len()],
            targets: Vec::new(),
            longest: 0,
            guide: Vec::new(),
            prefers_high,
            random: None,
        }
    }

    /// Forgets what conflicts and phases have taught, and goes on in a random order with random values.
    pub fn shuffle(&mut self, mut random: Rng) {
        random.shuffle(&mut self.order);
        self.phases.fill(None);
        (self.vsids, self.random, self.settled) = (Vsids::new(), Some(random), 0);
        self.guide.clear();
        self.forget_targets();
    }

    /// Notes that a literal is no longer true.
    #[inline]
    pub fn reopen(&mut self, code: Code) {
        if code.atom() >= self.phases.len() {
            self.phases.resize(2 * code.atom(), None);
        }
        self.phases[code.atom()] = Some(code.is_positive());
        self.vsids.reopen(code.atom());
        (self.settled, self.advised) = (0, (0, 0));
    }

    /// Remembers the levels below a conflict's, if no assignment has been as long.
    pub fn note_assignment(&mut self, trail: &Trail, level: u32) {
        let length = trail.events().partition_point(|event| event.level < level);
        if length > self.longest && self.guide.is_empty() {
            self.longest = length;
            self.targets.resize(trail.atoms().len(), None);
            for event in &trail.events()[..length] {
                if let Change::Literal(code) = event.change {
                    self.targets[code.atom()] = Some(code.is_positive());
                }
            }
        }
    }

    pub fn forget_targets(&mut self) {
        self.targets.clear();
        self.longest = 0;
    }

    /// An open literal, or `None` if every variable is fixed. Adds its steps to `work`.
    #[inline]
    pub fn pick(&mut self, trail: &mut Trail, mode: Mode, work: &mut u64) -> Option<Code> {
        *work += 40;
        if mode == Mode::Advised
            && let Some(lit) = self.advised(trail, work)
        {
            return trail.code(lit);
        }
        if let Some(atom) = self.vsids.best(|atom| trail.is_open(atom)) {
            return Some(Code::new(atom, self.phase(trail, atom)));
        }
        let skipped = self.order[self.settled..].iter().position(|&var| is_open(trail, var))?;
        *work += 2 * skipped as u64;
        self.settled += skipped;
        let lit = self.first_branch(trail, self.order[self.settled]);
        trail.code(lit)
    }

    #[inline]
    fn phase(&self, trail: &Trail, atom: usize) -> bool {
        let lit = trail.lit(Code::new(atom, true));
        let guided = lit.and_then(|lit| Some(lit.admits((*self.guide.get(lit.var.index())?)?)));
        let saved = |phases: &[Option<bool>]| phases.get(atom).copied().flatten();
        guided.or_else(|| saved(&self.targets)).or_else(|| saved(&self.phases)).unwrap_or(false)
    }

    /// A step towards the value that the variable had before, or else towards a low cost.
    fn first_branch(&mut self, trail: &Trail, var: IntVar) -> Lit {
        let ((min, max), mut atoms) = (trail.range(var), trail.atoms_of(var));
        let saved = atoms.find_map(|atom| match (self.phases[atom]?, trail.atoms()[atom]) {
            (true, own) => trail.is_open(atom).then_some(own.value),
            (false, own) => (own.kind != Kind::Value).then_some(min),
        });
        let value =
            self.guide.get(var.index()).copied().flatten().or(saved).unwrap_or_else(|| match &mut self.random {
                Some(random) => random.i64(min..=max),
                None if self.prefers_high[var.index()] => max,
                None => min,
            });
        towards(trail, var, value)
    }

    fn advised(&mut self, trail: &Trail, work: &mut u64) -> Option<Lit> {
        let (branching, open) = loop {
            let branching = self.advice.get(self.advised.0)?;
            let rest = &branching.vars[self.advised.1..];
            if let Some(skipped) = rest.iter().position(|&var| is_open(trail, var)) {
                *work += 2 * skipped as u64;
                self.advised.1 += skipped;
                break (branching, &rest[skipped..]);
            }
            *work += 2 * rest.len() as u64;
            self.advised = (self.advised.0 + 1, 0);
        };
        let candidates = if branching.pick == VarChoice::InputOrder { &open[..1] } else { open };
        *work += 3 * candidates.len() as u64;
        let var =
            candidates.iter().copied().filter(|&var| is_open(trail, var)).min_by_key(|&var| match branching.pick {
                VarChoice::InputOrder => 0,
                VarChoice::FirstFail => trail.size(var) as Value,
                VarChoice::AntiFirstFail => -(trail.size(var) as Value),
                VarChoice::Smallest => trail.min(var),
                VarChoice::Largest => -trail.max(var),
            })?;
        let (min, max) = trail.range(var);
        let middle = min + (max - min) / 2;
        Some(match branching.value {
            ValueChoice::Min => towards(trail, var, min),
            ValueChoice::Max => towards(trail, var, max),
            ValueChoice::Median => towards(trail, var, middle),
            ValueChoice::Split => var.at_most(middle),
            ValueChoice::ReverseSplit => !var.at_most(middle),
        })
    }
}

#[inline]
fn is_open(trail: &Trail, var: IntVar) -> bool {
    let (min, max) = trail.range(var);
    min < max
}

/// An open literal that leaves the variable at or nearer to a value.
fn towards(trail: &Trail, var: IntVar, value: Value) -> Lit {
    let (min, max) = trail.range(var);
    match value.clamp(min, max) {
        value if !trail.atoms_of(var).is_empty() => var.is(trail.next_value(var, value)),
        value if value == min => var.at_most(min),
        value => var.at_least(value),
    }
}
