//! Different values with a given sum, as in Kakuro: the values are one of a short list of sets.

use smallvec::SmallVec;

use crate::model::propagation::bits::{is_single, ones, shifted_down};
use crate::model::propagation::{ANY, Engine, Events, Lazy, Narrowed, Past, Propagator, Status, Store};
use crate::model::{IntVar, Lit, Value};

/// The most values that the variables may have between them. Their subsets are walked through to find the sets.
const MOST_VALUES: u32 = 12;
/// With more sets than this, nearly every value is in one of them.
const MOST_SETS: usize = 128;

/// A domain for each variable, lined up.
type Words = SmallVec<[u64; MOST_VALUES as usize]>;

/// Different variables, with different values and a given sum. It infers what two propagators apart could not.
pub struct Combinations {
    /// Each variable, and how far its word is shifted to line up with the others.
    vars: Vec<(IntVar, u32)>,
    /// The value of bit 0, once they are lined up.
    origin: Value,
    sets: Vec<u64>,
}

/// Adds to `sets` each way to extend `chosen` by `count` members of `left` that add up to `total`.
fn extend(sets: &mut Vec<u64>, chosen: u64, left: u64, count: u32, total: Value) {
    if count == 0 {
        return sets.extend((total == 0).then_some(chosen));
    }
    let most = left.checked_ilog2().map_or(0, Value::from);
    for bit in ones(left).take_while(|&bit| bit * Value::from(count) <= total) {
        if total - bit <= most * Value::from(count - 1) {
            extend(sets, chosen | 1 << bit, left & !1 << bit, count - 1, total - bit);
        }
    }
}

impl Combinations {
    /// `None` if the variables have too many values or sets of them.
    pub fn new(vars: &[IntVar], total: Value, store: &Store) -> Option<Self> {
        let bases: Vec<_> = vars.iter().map(|&var| store.word_base(var)).collect::<Option<_>>()?;
        let origin = *bases.iter().min()?;
        vars.iter().all(|&var| store.max(var) - origin < 64).then_some(())?;
        let vars: Vec<_> = vars.iter().zip(bases).map(|(&var, base)| (var, (base - origin) as u32)).collect();
        let values = vars.iter().fold(0, |values, &(var, shift)| values | store.word(var) << shift);
        (values.count_ones() <= MOST_VALUES).then_some(())?;
        let mut sets = Vec::new();
        extend(&mut sets, 0, values, vars.len() as u32, total.checked_sub(origin.checked_mul(vars.len() as Value)?)?);
        (sets.len() <= MOST_SETS).then_some(Self { vars, origin, sets })
    }

    /// The values that each variable has in some set that still fits. Fewer values in give no more values out.
    fn supported(&self, words: &[u64]) -> Words {
        let mut kept = Words::from_elem(0, words.len());
        let (all, fixed) = words
            .iter()
            .fold((0, 0), |(all, fixed), &word| (all | word, fixed | if is_single(word) { word } else { 0 }));
        for &set in self.sets.iter().filter(|&&set| set & !all == 0 && fixed & !set == 0) {
            // The set's values that are some variable's only one, and those that two variables or more can take.
            let (mut taken, mut once, mut twice, mut fits) = (0, 0, 0, true);
            for own in words.iter().map(|word| word & set) {
                if is_single(own) {
                    fits &= own & !taken != 0;
                    taken |= own;
                }
                twice |= once & own;
                once |= own;
            }
            if fits && words.iter().all(|word| is_single(word & set & !twice)) {
                for (kept, own) in kept.iter_mut().zip(words.iter().map(|word| word & set)) {
                    let needed = own & !twice;
                    *kept |= if is_single(own) {
                        own
                    } else if needed != 0 {
                        needed
                    } else {
                        own & !taken
                    };
                }
            }
        }
        kept
    }
}

impl Propagator for Combinations {
    fn triggers(&self, _: &Store) -> Vec<(IntVar, Events)> {
        self.vars.iter().map(|&(var, _)| (var, ANY)).collect()
    }

    fn propagate(&self, engine: &mut impl Engine) -> Narrowed<Status> {
        let words: Words = self.vars.iter().map(|&(var, shift)| engine.word(var) << shift).collect();
        for (&(var, shift), kept) in self.vars.iter().zip(self.supported(&words)) {
            engine.keep_word(var, kept >> shift, Lazy(0))?;
        }
        Ok(if words.iter().all(|&word| is_single(word)) { Status::Entailed } else { Status::Unsettled })
    }

    /// Gives each variable its lost values back, all at once or else one by one, while the inference still follows.
    fn explain(&self, lit: Option<Lit>, _: u32, past: &impl Past, why: &mut Vec<Lit>) {
        let lit = lit.expect("it fails only by emptying a domain");
        let mut words: Words = self.vars.iter().map(|&(var, shift)| past.word(var) << shift).collect();
        let own = self.vars.iter().position(|&(var, _)| var == lit.var).expect("it narrows its own variables");
        words[own] = shifted_down(1, self.origin - lit.value);
        for (place, &(var, shift)) in self.vars.iter().enumerate().filter(|&(place, _)| place != own) {
            let lost = past.root().word(var) << shift & !words[place];
            let singly = ones(if is_single(words[place]) { 0 } else { lost }).map(|bit| 1 << bit);
            for back in [lost].into_iter().chain(singly) {
                let before = words[place];
                words[place] |= back;
                if words[place] != before && !self.supported(&words).contains(&0) {
                    words[place] = before;
                }
            }
            past.confine(var, words[place] >> shift, why);
        }
    }

    fn cost(&self) -> Option<usize> {
        Some(self.vars.len() * (2 + self.sets.len()))
    }
}
