//! Working out which rule a word obeys.

use itertools::Itertools;

use crate::puzzles::hanging::clauses::Clauses;
use crate::puzzles::hanging::nails::{Nails, Names};
use crate::puzzles::hanging::word::{Letter, nails_in, reduced, without};

/// The most letters read, and sets compared, before giving up.
const MAX_STEPS: usize = 200_000_000;

/// The rule of a word that hangs, as a rule is written. `None` if it has too many cases.
pub fn rule_of(word: &[Letter], names: &Names) -> Option<String> {
    let word = reduced(word.iter().copied());
    let drops = Clauses::from_minimal(smallest_drops(&word, nails_in(&word), &mut 0)?);
    let (nails, need) = (drops.nails(), drops.sets().first()?.len());
    let is_threshold = drops.sets().iter().all(|set| set.len() == need)
        && num_integer::binomial(num_bigint::BigUint::from(nails.len()), need.into()) == drops.sets().len().into();
    if is_threshold && (2..nails.len()).contains(&need) {
        return Some(format!("{need} of ({})", names.join(nails, ", ")));
    }
    let as_and = drops.dual().ok().map(|clauses| spell(&clauses, " and ", " or ", names));
    [spell(&drops, " or ", " and ", names)].into_iter().chain(as_and).min_by_key(String::len)
}

/// The smallest sets of `open` nails that drop the picture.
fn smallest_drops(word: &[Letter], open: Nails, steps: &mut usize) -> Option<Vec<Nails>> {
    *steps += 3 * word.len() + 1;
    if *steps > MAX_STEPS {
        return None;
    }
    if word.is_empty() {
        return Some(vec![Nails::NONE]);
    }
    let open = open & nails_in(word);
    let Some(nail) = open.first().map(Nails::only).filter(|_| without(word, open).is_empty()) else {
        return Some(Vec::new());
    };
    let mut drops = smallest_drops(word, open - nail, steps)?;
    let mut with_nail = smallest_drops(&without(word, nail), open - nail, steps)?;
    *steps += drops.len() * with_nail.len();
    (*steps <= MAX_STEPS).then(|| {
        with_nail.retain(|&set| !drops.iter().any(|other| other.is_within(set)));
        drops.extend(with_nail.into_iter().map(|set| set | nail));
        drops
    })
}

fn spell(groups: &Clauses, between: &str, within: &str, names: &Names) -> String {
    let in_order = groups.sets().iter().sorted_by_cached_key(|group| group.iter().collect_vec());
    in_order
        .map(|&group| match names.join(group, within) {
            text if group.len() > 1 && groups.sets().len() > 1 => format!("({text})"),
            text => text,
        })
        .join(between)
}
