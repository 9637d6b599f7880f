//! Gathering pairs of literals that exclude each other into cliques.
//!
//! One row for a clique is far tighter than one for each pair, which all its literals at a half would satisfy.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::model::Lit;

/// A clique grows from this many neighbours at most, which keeps the work linear in the pairs.
const MOST_CANDIDATES: usize = 100;

/// Greedy cliques that between them hold every pair. The two of a pair must differ.
pub(super) fn cover(pairs: &[[Lit; 2]]) -> Vec<Vec<Lit>> {
    let key = |a: Lit, b: Lit| (a.min(b), a.max(b));
    let mut is_covered: FxHashMap<_, _> = pairs.iter().map(|&[a, b]| (key(a, b), false)).collect();
    let neighbours = pairs.iter().flat_map(|&[a, b]| [(a, b), (b, a)]).into_group_map();
    let mut cliques = Vec::new();
    for &[a, b] in pairs {
        if is_covered[&key(a, b)] {
            continue;
        }
        let mut clique = vec![a, b];
        for &candidate in
            std::cmp::min_by_key(&neighbours[&a], &neighbours[&b], |all| all.len()).iter().take(MOST_CANDIDATES)
        {
            if clique.iter().all(|&member| is_covered.contains_key(&key(member, candidate))) {
                clique.push(candidate);
            }
        }
        is_covered.extend(clique.iter().array_combinations().map(|[&a, &b]| (key(a, b), true)));
        cliques.push(clique);
    }
    cliques
}
