//! For the counter, the state is the set of the automaton's states, and the letters that were read before their turn.

use itertools::Itertools;

use super::Automaton;
use crate::model::counting::{Countable, Mdd, Reader, Reading};
use crate::model::{Domain, IntVar, Value};

impl Countable for Automaton {
    fn reader(&self, reading: &Reading) -> Option<Box<dyn Reader>> {
        let places = self.vars.iter().filter_map(|&var| reading.place(var));
        let rises = places.clone().tuple_windows().filter(|(a, b)| a < b).count();
        let is_backwards = 2 * rises + 1 < places.count();
        let (mut word, mut transitions) = (self.vars.clone(), self.transitions.clone());
        let (mut first, mut last) = (vec![0], self.is_accepting.iter().positions(|&accepts| accepts).collect_vec());
        if is_backwards {
            word.reverse();
            transitions =
                transitions.into_iter().map(|(from, value, to)| (to, value, from)).sorted_unstable().collect();
            (first, last) = (last, first);
        }
        // After each place, this much of the word is known without a gap.
        let mut known = vec![0; reading.len()];
        let mut latest = 0;
        for (position, &var) in word.iter().enumerate() {
            latest = latest.max(reading.place(var).unwrap_or(0));
            known[latest] = position + 1;
        }
        (1..known.len()).for_each(|place| known[place] = known[place].max(known[place - 1]));
        let last_use = word.iter().copied().zip(0..).collect::<rustc_hash::FxHashMap<IntVar, usize>>();

        Mdd::explore(reading, (first, Vec::<(IntVar, Value)>::new()), |place, (states, early), value| {
            let (mut states, mut early) = (states.clone(), early.clone());
            early.push((reading.vars()[place], value));
            for &var in &word[place.checked_sub(1).map_or(0, |before| known[before])..known[place]] {
                let letter = reading.fixed(var).or_else(|| Some(early.iter().find(|read| read.0 == var)?.1))?;
                let from = |&state: &usize| {
                    let start = transitions.partition_point(|&(from, value, _)| (from, value) < (state, letter));
                    transitions[start..].iter().take_while(move |arc| (arc.0, arc.1) == (state, letter))
                };
                states = states.iter().flat_map(from).map(|arc| arc.2).sorted_unstable().dedup().collect();
            }
            early.retain(|(var, _)| last_use[var] >= known[place]);
            let is_over = place + 1 == reading.len();
            states.iter().any(|state| !is_over || last.contains(state)).then_some((states, early))
        })
    }

    fn ties(&self, domains: &[Domain]) -> Option<Vec<Vec<IntVar>>> {
        let open = self.vars.iter().copied().filter(|var| domains[var.index()].size() > 1);
        Some(open.tuple_windows().map(|(a, b)| vec![a, b]).collect())
    }
}
