//! Looking for a solution that some symmetries leave unchanged.
//!
//! Such a solution has a fraction of the unknowns, so it is often found at once where the whole
//! search would take minutes. Finding none proves nothing.

use std::sync::Mutex;

use itertools::Itertools;
use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::backend::Backend;
use crate::model::{Lit, Model, Pair, Symmetries, Test};
use crate::search::{Control, Ending, Failure, Sink, lock};

/// Above this many pairs, working out the subgroups costs more than they are likely to save.
const MOST_PAIRS: usize = 20_000;
/// Subgroups are made from one or two of this many symmetries.
const MOST_SYMMETRIES: usize = 32;

/// For each pair, the first pair of its orbit under a subgroup. The index past the last pair stands
/// for all pairs outside the domains, which no solution has.
type Orbits = Vec<usize>;

/// The subgroups that are still worth a try on one model, largest first.
pub(super) struct FixedModels<'a> {
    model: &'a Model,
    pairs: Vec<Pair>,
    open: Mutex<Vec<Orbits>>,
}

impl<'a> FixedModels<'a> {
    pub fn new(model: &'a Model, symmetries: &Symmetries) -> Self {
        let pairs: Vec<_> = model.pairs().take(if symmetries.is_trivial() { 0 } else { MOST_PAIRS + 1 }).collect();
        let open = if pairs.len() > MOST_PAIRS { Vec::new() } else { subgroups(&pairs, symmetries) };
        Self { model, pairs, open: Mutex::new(open) }
    }

    pub fn is_empty(&self) -> bool {
        lock(&self.open).is_empty()
    }

    /// Spends the control's effort on each open subgroup, and closes those that fix no solution.
    pub fn try_each(&self, backend: &dyn Backend, control: &Control, sink: Sink) -> Result<Ending, Failure> {
        let mut open = lock(&self.open);
        for orbits in std::mem::take(&mut *open) {
            if control.stopped() {
                break;
            }
            match backend.solve(&self.fixed_by(&orbits), control, sink) {
                Ok(Ending::Enough) => {
                    control.monitor().credit(backend.name(), Some("a solution fixed by a symmetry"));
                    return Ok(Ending::Enough);
                }
                Ok(Ending::Stopped) => open.push(orbits),
                Ok(Ending::Exhausted) | Err(Failure::Refused(_) | Failure::Broken(_)) => {}
                Err(wrong) => return Err(wrong),
            }
        }
        Ok(Ending::Stopped)
    }

    /// The model of the solutions that have all of an orbit's pairs or none.
    fn fixed_by(&self, orbits: &Orbits) -> Model {
        let mut fixed = self.model.clone();
        fixed.clear_clauses();
        let mut stand_in = FxHashMap::default();
        for (&pair, &first) in self.pairs.iter().zip(orbits) {
            let (own, first_of_orbit) = (fixed.has(pair), fixed.has(self.pairs[first]));
            if first == orbits[self.pairs.len()] {
                fixed.clause([!own]);
            } else if own != first_of_orbit {
                fixed.clause([!own, first_of_orbit]);
                fixed.clause([own, !first_of_orbit]);
                stand_in.insert(own, first_of_orbit);
            }
        }
        // Written on the first pair of each orbit, the symmetric copies of a clause become one.
        let rewrite = |&lit: &Lit| match lit.test {
            Test::IsNot => stand_in.get(&!lit).map_or(lit, |&first| !first),
            _ => stand_in.get(&lit).copied().unwrap_or(lit),
        };
        let mut seen = FxHashSet::default();
        for clause in self.model.clauses() {
            let clause: Vec<_> = clause.iter().map(rewrite).sorted_unstable().dedup().collect();
            if !seen.contains(&clause) {
                fixed.clause(clause.iter().copied());
                seen.insert(clause);
            }
        }
        fixed
    }
}

/// The orbits of each subgroup made by one or two symmetries that could fix a solution, fewest orbits first.
fn subgroups(pairs: &[Pair], symmetries: &Symmetries) -> Vec<Orbits> {
    let index = |pair: Pair| pairs.binary_search(&pair).unwrap_or(pairs.len());
    let elements = symmetries.elements(pairs, MOST_SYMMETRIES);
    let maps = elements.iter().map(|element| pairs.iter().map(|&pair| index(element.apply(pair))).collect_vec());
    let viable = |orbits: &Orbits| leaves_a_value(pairs, orbits);
    let cyclic = maps.map(|map| orbits_of(pairs.len(), &[&map])).unique().filter(viable).collect_vec();
    let joined = cyclic.iter().array_combinations().map(|[first, second]| orbits_of(pairs.len(), &[first, second]));
    let all = joined.filter(viable).chain(cyclic.iter().cloned()).unique();
    all.sorted_by_cached_key(|orbits| orbits.iter().enumerate().filter(|&(pair, &first)| pair == first).count())
        .collect()
}

/// The classes that arise from joining each pair with its image under each map.
fn orbits_of(pairs: usize, maps: &[&Vec<usize>]) -> Orbits {
    let mut classes = UnionFind::new(pairs + 1);
    for (pair, &image) in maps.iter().flat_map(|map| map.iter().enumerate()) {
        classes.union(pair, image);
    }
    let mut first_of_class = vec![None; pairs + 1];
    classes
        .into_labeling()
        .into_iter()
        .enumerate()
        .map(|(pair, class)| *first_of_class[class].get_or_insert(pair))
        .collect()
}

/// An orbit that gives one position two values is in no solution. Each position needs another.
fn leaves_a_value(pairs: &[Pair], orbits: &Orbits) -> bool {
    let mut clashing = vec![false; orbits.len()];
    clashing[orbits[pairs.len()]] = true;
    let mut last_position = vec![None; orbits.len()];
    for (&(position, _), &orbit) in pairs.iter().zip(orbits) {
        clashing[orbit] |= last_position[orbit].replace(position) == Some(position);
    }
    let by_position = pairs.iter().zip(orbits).chunk_by(|&(&(position, _), _)| position);
    by_position.into_iter().all(|(_, mut values)| values.any(|(_, &orbit)| !clashing[orbit]))
}
