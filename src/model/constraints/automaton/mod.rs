//! A word that a finite automaton accepts.

mod count;
mod decompose;
mod propagate;

use itertools::Itertools;

use crate::model::{Domain, Domains, IntVar, Invalid, Lit, Model, Sums, Unit, Value};

/// The variables, in order, spell a word that leads from the start to an accepting state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Automaton {
    pub(crate) vars: Vec<IntVar>,
    /// The states are numbered without gaps, and the start is 0.
    pub(crate) is_accepting: Vec<bool>,
    /// In order, and each once.
    pub(crate) transitions: Vec<(usize, Value, usize)>,
}

impl Automaton {
    /// A transition leads from a state, by a value, to a state. There may be several for one state and value, or none.
    pub fn new(
        vars: impl IntoIterator<Item = IntVar>,
        start: usize,
        transitions: impl IntoIterator<Item = (usize, Value, usize)>,
        accepting: impl IntoIterator<Item = usize>,
    ) -> Self {
        let transitions = transitions.into_iter().collect_vec();
        let others = transitions.iter().flat_map(|&(from, _, to)| [from, to]).filter(|&state| state != start);
        let others = others.sorted_unstable().dedup().collect_vec();
        let number = |state| if state == start { Some(0) } else { others.binary_search(&state).ok().map(|at| at + 1) };
        let mut is_accepting = vec![false; others.len() + 1];
        accepting.into_iter().filter_map(number).for_each(|state| is_accepting[state] = true);
        let renumbered = transitions.iter().filter_map(|&(from, value, to)| Some((number(from)?, value, number(to)?)));
        Self {
            vars: vars.into_iter().collect(),
            is_accepting,
            transitions: renumbered.sorted_unstable().dedup().collect(),
        }
    }

    /// The variables are 0 or 1, and the stretches of 1 have these lengths, in order. A length of 0 is passed over.
    pub fn runs(vars: impl IntoIterator<Item = IntVar>, lengths: impl IntoIterator<Item = usize>) -> Self {
        let (vars, mut transitions, mut state) = (vars.into_iter().collect_vec(), vec![(0, 0, 0)], 0_usize);
        for length in lengths.into_iter().filter(|&length| length > 0) {
            if state.saturating_add(length) > vars.len() {
                return Self::new(vars, 0, [], []);
            }
            let gap = state + length + 1;
            transitions.extend((state..gap - 1).map(|from| (from, 1, from + 1)));
            transitions.extend([(gap - 1, 0, gap), (gap, 0, gap)]);
            state = gap;
        }
        Self::new(vars, 0, transitions, [state.saturating_sub(1), state])
    }

    pub(crate) fn states(&self) -> usize {
        self.is_accepting.len()
    }

    /// The states that a transition leads to from one of `states`, by a value that `allows` allows.
    fn step(&self, states: &[bool], allows: impl Fn(Value) -> bool) -> Vec<bool> {
        let mut next = vec![false; self.states()];
        self.transitions.iter().for_each(|&(from, value, to)| next[to] |= states[from] && allows(value));
        next
    }

    fn start(&self) -> Vec<bool> {
        (0..self.states()).map(|state| state == 0).collect()
    }
}

impl Model {
    /// Requires that the stretches of true literals have these lengths, in order.
    pub fn runs(&mut self, line: impl IntoIterator<Item = Lit>, lengths: impl IntoIterator<Item = usize>) {
        let vars = line.into_iter().map(|lit| self.indicator(lit)).collect_vec();
        self.require(Automaton::runs(vars, lengths));
    }
}

impl Unit for Automaton {
    fn holds(&self, assignment: &[Value]) -> bool {
        let read = |states: Vec<bool>, var: &IntVar| self.step(&states, |value| value == assignment[var.index()]);
        self.vars
            .iter()
            .fold(self.start(), read)
            .into_iter()
            .zip(&self.is_accepting)
            .any(|(is_in, &accepts)| is_in && accepts)
    }

    fn vars(&self) -> Vec<IntVar> {
        self.vars.clone()
    }

    fn validate(&self, _: &Model) -> Result<(), Invalid> {
        self.transitions.iter().try_for_each(|transition| Invalid::unless_small(transition.1))
    }

    fn narrow(&self, domains: &mut Domains) {
        let alphabet = self.transitions.iter().map(|transition| transition.1).collect();
        self.vars.iter().for_each(|&var| domains.keep(var, &alphabet));
    }

    fn makes_holes(&self, _: &[Domain]) -> bool {
        true
    }

    fn as_sums(&self) -> Option<Sums<'_>> {
        None
    }
}
