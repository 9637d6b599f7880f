//! A machine that is written out in full and then made minimal: a multi-valued decision diagram.

use std::hash::Hash;

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::{Reader, Reading, State, bits_for};
use crate::model::{Unit, Value};

/// The most arcs that are tried for one constraint.
const MOST_ARCS: u64 = 1 << 19;

/// The values that lead on from a state, rising, each with the next state.
type Arcs = Vec<(Value, u32)>;

/// The states before each place. Every one of them leads to a solution, and no two to the same ones.
pub(crate) struct Mdd(Vec<Vec<Arcs>>);

impl Mdd {
    /// The machine that `read` describes, as [`Reader::read`] does but with states of any type.
    pub fn explore<S: Hash + Eq>(
        reading: &Reading,
        start: S,
        read: impl Fn(usize, &S, Value) -> Option<S>,
    ) -> Option<Box<dyn Reader>> {
        let (mut layers, mut allowance) = (Vec::new(), MOST_ARCS);
        let mut states = IndexSet::<S, FxBuildHasher>::from_iter([start]);
        for (place, &var) in reading.vars().iter().enumerate() {
            let domain = reading.domain(var);
            allowance = allowance.checked_sub(domain.size().saturating_mul(states.len() as u64))?;
            let mut layer = vec![Arcs::new(); states.len()];
            for (state, arcs) in std::mem::take(&mut states).iter().zip(&mut layer) {
                for value in domain.values() {
                    if let Some(next) = read(place, state, value) {
                        arcs.push((value, states.insert_full(next).0 as u32));
                    }
                }
            }
            layers.push(layer);
        }
        Some(Self::minimal(layers, states.len()))
    }

    /// The machine that takes just these rows, which have a value for each place.
    pub fn of_rows(reading: &Reading, mut rows: Vec<Vec<Value>>) -> Box<dyn Reader> {
        rows.sort_unstable();
        // A state is a run of rows that agree so far.
        let (mut layers, mut runs) = (Vec::new(), vec![&rows[..]]);
        for place in 0..reading.len() {
            let mut layer = vec![Arcs::new(); runs.len()];
            for (run, arcs) in std::mem::take(&mut runs).into_iter().zip(&mut layer) {
                for next in run.chunk_by(|a, b| a[place] == b[place]) {
                    arcs.push((next[0][place], runs.len() as u32));
                    runs.push(next);
                }
            }
            layers.push(layer);
        }
        Self::minimal(layers, runs.len())
    }

    /// The machine of any constraint whose variables have few enough combinations of values to try them all.
    pub fn by_meaning(unit: &dyn Unit, reading: &Reading) -> Option<Box<dyn Reader>> {
        let domains = reading.vars().iter().map(|&var| reading.domain(var));
        domains.clone().try_fold(1_u64, |rows, domain| rows.checked_mul(domain.size()).filter(|&n| n <= MOST_ARCS))?;
        let mut assignment = vec![0; unit.vars().iter().max()?.index() + 1];
        unit.vars().into_iter().for_each(|var| assignment[var.index()] = reading.domain(var).min());
        let mut rows = Vec::new();
        for row in domains.map(|domain| domain.values()).multi_cartesian_product() {
            reading.vars().iter().zip(&row).for_each(|(var, &value)| assignment[var.index()] = value);
            if unit.holds(&assignment) {
                rows.push(row);
            }
        }
        Some(Self::of_rows(reading, rows))
    }

    /// Drops dead states and merges equal ones, from the last place back. All the states after that place accept.
    fn minimal(mut layers: Vec<Vec<Arcs>>, accepting: usize) -> Box<dyn Reader> {
        let mut numbers = vec![Some(0); accepting];
        for layer in layers.iter_mut().rev() {
            let mut distinct = IndexSet::<Arcs, FxBuildHasher>::default();
            let later = std::mem::take(&mut numbers);
            for arcs in layer.drain(..) {
                let arcs = arcs.into_iter().filter_map(|(value, to)| Some((value, later[to as usize]?))).collect_vec();
                numbers.push((!arcs.is_empty()).then(|| distinct.insert_full(arcs).0 as u32));
            }
            layer.extend(distinct);
        }
        Box::new(Self(layers))
    }
}

impl Reader for Mdd {
    fn start(&self) -> Option<State> {
        (!self.0[0].is_empty()).then_some(0)
    }

    fn bits(&self) -> u32 {
        bits_for(self.0.iter().map(|layer| layer.len().saturating_sub(1)).max().unwrap_or(0) as State)
    }

    fn read(&self, place: usize, state: State, value: Value) -> Option<State> {
        let arcs = &self.0[place][state as usize];
        arcs.binary_search_by_key(&value, |&(value, _)| value).ok().map(|found| arcs[found].1.into())
    }

    fn range(&self, place: usize, state: State) -> (Value, Value) {
        let arcs = &self.0[place][state as usize];
        (arcs[0].0, arcs[arcs.len() - 1].0)
    }

    fn breadth(&self, place: usize) -> f64 {
        self.0.get(place + 1).map_or(0.0, |layer| (layer.len().max(1) as f64).log2())
    }
}
