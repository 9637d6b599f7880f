//! States that differ only by an exchange which the unread part of the model cannot tell, so that one stands for all.
//!
//! Nothing is assumed of the part already read. So givens, or a diagonal that is ruled out, stop mattering once passed.

use std::hash::BuildHasher;

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::field::Field;
use super::plan::{Course, Step};
use crate::model::counting::{Coding, State};
use crate::model::{Role, Value};

/// A variable in more rules is taken to be like no other.
const MOST_RULES: usize = 8;
/// Values are compared only where there are no more than this.
const MOST_VALUES: usize = 128;
/// Merging states that differ by an exchange of two values saves less than it costs.
const FEWEST_VALUES: usize = 3;
/// Sorting rules upsets the order of the values and the reverse. More rounds merge little more.
const ROUNDS: usize = 2;

type Groups<K, V> = IndexMap<K, Vec<V>, FxBuildHasher>;

#[derive(Default)]
pub(super) struct Symmetry {
    /// Classes of open rules that can be exchanged, together with their unread variables.
    twins: Vec<Vec<Field>>,
    /// Classes of values that can be exchanged, each value with the positions of the bits that speak of it.
    values: Vec<Vec<Vec<u32>>>,
}

impl Symmetry {
    /// Replaces a key by one that has equally many completions, and is the same for most such keys.
    pub fn normalise(&self, key: &mut [u64]) {
        for _ in 0..if self.twins.is_empty() || self.values.is_empty() { 1 } else { ROUNDS } {
            self.values.iter().for_each(|class| sort_values(class, key));
            self.twins.iter().for_each(|class| sort_twins(class, key));
        }
    }

    /// The work of [`Symmetry::normalise`].
    pub fn cost(&self) -> u64 {
        (3 * self.twins.iter().flatten().count() + self.values.iter().flatten().flatten().count()) as u64
    }
}

fn sort_twins(class: &[Field], key: &mut [u64]) {
    let mut states: SmallVec<[State; 16]> = class.iter().map(|field| field.get(key)).collect();
    if !states.is_sorted() {
        states.sort_unstable();
        class.iter().zip(&states).for_each(|(field, state)| field.toggle(key, field.get(key) ^ state));
    }
}

fn sort_values(class: &[Vec<u32>], key: &mut [u64]) {
    let bit = |&position: &u32| key[position as usize / 64] >> (position % 64) & 1;
    let column = |positions: &Vec<u32>| positions.iter().rev().fold(0, |column, at| column << 1 | State::from(bit(at)));
    let columns: SmallVec<[State; 16]> = class.iter().map(column).collect();
    if columns.is_sorted() {
        return;
    }
    let mut sorted = columns.clone();
    sorted.sort_unstable();
    for ((positions, old), new) in class.iter().zip(&columns).zip(&sorted) {
        let mut changed = old ^ new;
        while changed != 0 {
            let position = positions[changed.trailing_zeros() as usize];
            key[position as usize / 64] ^= 1 << (position % 64);
            changed &= changed - 1;
        }
    }
}

/// The symmetry after each step of a path. `open` has the rules that are open before each.
pub(super) fn symmetries(
    steps: &[Step],
    courses: &[Course],
    touching: &[Vec<usize>],
    open: &[Vec<usize>],
) -> Vec<Option<Symmetry>> {
    let (twins, mut values) = (Twins::new(steps, courses, touching), Values::new(steps, courses));
    let mut found = Vec::from_iter([None]);
    for step in (1..steps.len()).rev() {
        values = values.and_then(|values| values.before(&steps[step], step, &touching[step]));
        let values = values.as_ref().map(|values| values.classes(&open[step])).unwrap_or_default();
        let symmetry = Symmetry { twins: twins.classes(step, &open[step]), values };
        found.push((symmetry.cost() > 0).then_some(symmetry));
    }
    found.reverse();
    found
}

/// Two rules are twins if their unread variables pair off, and each pair plays one part in every other rule.
struct Twins<'a> {
    courses: &'a [Course],
    /// For each rule, a number for each variable that its partners share, from the last back to one that has none.
    kinds: Vec<Vec<usize>>,
    /// Running sums of the hashes of those numbers.
    digests: Vec<Vec<u64>>,
}

impl<'a> Twins<'a> {
    fn new(steps: &[Step], courses: &'a [Course], touching: &[Vec<usize>]) -> Self {
        let mut known = IndexSet::<_, FxBuildHasher>::default();
        let mut kind = |rule: usize, step: usize| {
            let part = |other: usize| courses[other].reader.part(courses[other].place_at(step));
            let own = part(rule).filter(|_| touching[step].len() <= MOST_RULES && steps[step].role != Role::Hidden)?;
            let others = touching[step].iter().filter(|&&other| other != rule);
            let others: Option<SmallVec<[_; 2]>> = others.map(|&other| Some((other, part(other)?.1))).collect();
            Some(known.insert_full((&steps[step].domain, own, courses[rule].reader.bits(), others?)).0)
        };
        let of_rule = |(rule, course): (usize, &Course)| {
            course.steps[1..].iter().rev().map_while(|&step| kind(rule, step)).collect_vec()
        };
        let kinds = courses.iter().enumerate().map(of_rule).collect_vec();
        let add = |sum: &mut u64, kind| {
            *sum = sum.wrapping_add(FxBuildHasher.hash_one(kind).swap_bytes());
            Some(*sum)
        };
        Self { courses, digests: kinds.iter().map(|kinds| kinds.iter().scan(0, add).collect()).collect(), kinds }
    }

    fn classes(&self, step: usize, open: &[usize]) -> Vec<Vec<Field>> {
        let unread = |rule: usize| self.courses[rule].steps.len() - self.courses[rule].place_at(step);
        let digests = open.iter().filter_map(|&rule| Some((*self.digests[rule].get(unread(rule) - 1)?, rule)));
        let mut classes = Groups::default();
        for alike in digests.sorted_unstable().as_slice().chunk_by(|a, b| a.0 == b.0).filter(|alike| alike.len() > 1) {
            for &(_, rule) in alike {
                let kinds = self.kinds[rule][..unread(rule)].iter().sorted_unstable().collect_vec();
                classes.entry(kinds).or_default().push(self.courses[rule].field);
            }
        }
        classes.into_values().filter(|class| class.len() > 1).collect()
    }
}

/// Two values are interchangeable if every unread variable has both or neither, and every rule treats them alike.
struct Values<'a> {
    courses: &'a [Course],
    classes: Vec<Vec<Value>>,
    /// For each rule that speaks of one value, a number that it shares with its like for the other values.
    forms: Vec<Option<(usize, Value)>>,
}

impl<'a> Values<'a> {
    fn new(steps: &[Step], courses: &'a [Course]) -> Option<Self> {
        let sizes = steps.iter().map(|step| step.domain.size() as usize);
        sizes.max().filter(|largest| (FEWEST_VALUES..=MOST_VALUES).contains(largest))?;
        let all = steps.iter().flat_map(|step| step.domain.values()).sorted_unstable().dedup().collect_vec();
        let mut known = IndexSet::<_, FxBuildHasher>::default();
        let mut form = |course: &'a Course| {
            let coding @ (Coding::Satisfied(value) | Coding::Seen(value)) = course.reader.part(0)?.0 else {
                return None;
            };
            let tests = (0..course.steps.len()).map(|place| Some(course.reader.part(place)?.1)).collect_vec();
            let is_test_of_one = |test: &Option<Value>| test.is_some_and(Coding::is_equality);
            let number = known
                .insert_full((std::mem::discriminant(&coding), &course.steps, course.reader.start(), tests.clone()))
                .0;
            tests.iter().all(is_test_of_one).then_some((number, value))
        };
        let forms = courses.iter().map(&mut form).collect();
        (all.len() <= MOST_VALUES).then(|| Self { courses, classes: vec![all], forms })
    }

    /// Takes in one more unread variable, and its rules.
    fn before(mut self, step: &Step, number: usize, rules: &[usize]) -> Option<Self> {
        let (mut named, mut givens) = (Groups::default(), Vec::new());
        for &rule in rules {
            let (reader, place) = (&self.courses[rule].reader, self.courses[rule].place_at(number));
            match (self.forms[rule], reader.part(place)?) {
                (Some((form, value)), _) => named.entry(value).or_default().push(form),
                (None, (Coding::Taken(base), 0)) => {
                    givens.extend(reader.start().filter(|_| place == 0).map(|set| (base, set)))
                }
                (None, _) => return None,
            }
        }
        named.values_mut().for_each(|forms| forms.sort_unstable());
        let mut finer = Groups::default();
        for (class, values) in self.classes.into_iter().enumerate() {
            for value in values {
                let is_given = |&(base, set): &(Value, State)| {
                    (0..State::BITS.into()).contains(&(value - base)) && set >> (value - base) & 1 == 1
                };
                let given: SmallVec<[bool; 8]> = givens.iter().map(is_given).collect();
                finer.entry((class, step.domain.contains(value), named.get(&value), given)).or_default().push(value);
            }
        }
        self.classes = finer.into_values().filter(|class| class.len() >= FEWEST_VALUES).collect();
        (!self.classes.is_empty()).then_some(self)
    }

    fn classes(&self, open: &[usize]) -> Vec<Vec<Vec<u32>>> {
        let by_form = open.iter().copied().sorted_by_key(|&rule| self.forms[rule]).collect_vec();
        let positions = |class: &[Value], value: Value| {
            let position = |&rule: &usize| {
                let Course { reader, field, steps } = &self.courses[rule];
                match (self.forms[rule], reader.part(steps.len() - 1)?.0) {
                    (Some((_, named)), _) => (named == value).then(|| field.position(0)),
                    // A rule that has no bit for one value of a class has no unread variable that can take any.
                    (None, Coding::Taken(base)) => {
                        let has_all = class[0] >= base && class[class.len() - 1] < base + Value::from(field.bits());
                        has_all.then(|| field.position((value - base) as u32))
                    }
                    (None, _) => None,
                }
            };
            by_form.iter().filter_map(position).collect_vec()
        };
        let classes = self.classes.iter().map(|class| class.iter().map(|&value| positions(class, value)).collect_vec());
        classes.filter(|class| (1..=State::BITS as usize).contains(&class[0].len())).collect()
    }
}
