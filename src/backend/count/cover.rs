//! Exact cover: choose options so that each item is in one of them, or for a secondary item in at most one.
//!
//! It branches on the item with the fewest options left, as Knuth's Algorithm X does, and remembers the counts for
//! large sets of open items. An option is a set of bits, so taking one is a filter over those that were left.

use std::sync::Mutex;

use itertools::Itertools;
use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::part::{Condition, Part, Rule};
use super::tactic::{Progress, Tactic};
use crate::model::{Lit, Relation, Role, Sums, Value};
use crate::search::{Control, Stat, lock, on_each_thread};

/// The search is cut into about this many branches, which threads share and from which its length is guessed.
const BRANCHES: usize = 1 << 11;
/// The branches that must be done before there is a guess.
const FEWEST_SAMPLES: usize = 32;
/// A count is remembered if it took this much work, and looked for if this many options are left.
const WORTH_KEEPING: u64 = 1 << 10;
const WORTH_A_LOOK: usize = 32;
/// The most counts that a thread remembers.
const MOST_KEPT: usize = 1 << 21;
/// The binary digits of the counters that tally all items' options at once.
const PLANES: usize = 3;

type Items<const W: usize> = [u64; W];

/// The tactic for a part that is an exact cover.
pub(super) fn cover(part: &Part) -> Option<Box<dyn Tactic>> {
    let items = items(part)?;
    match items.len().div_ceil(64) {
        ..=2 => Cover::<2>::boxed(part.vars.len(), &items),
        _ => Cover::<8>::boxed(part.vars.len(), &items),
    }
}

/// Whether a part is an exact cover in which every item is primary.
pub(super) fn is_tiling(part: &Part) -> bool {
    items(part).is_some_and(|items| items.iter().all(|&(_, is_primary)| is_primary))
}

/// The options of each item and whether it is primary, if the part is an exact cover whose items fit in eight words.
fn items<'p>(part: &'p Part) -> Option<Vec<(&'p [u32], bool)>> {
    part.numbers().all(|var| part.domain(var).size() == 2 && part.role(var) != Role::Hidden).then_some(())?;
    let mut items = Vec::new();
    for group in part.rules.iter().sorted_by_key(|rule| &rule.scope).as_slice().chunk_by(|a, b| a.scope == b.scope) {
        let limits: Option<Vec<_>> = group.iter().map(|rule| limits(part, rule)).collect();
        let (least, most) = limits?.into_iter().reduce(|a, b| (a.0.max(b.0), a.1.min(b.1)))?;
        (most == 1 && least <= 1).then_some(())?;
        items.push((&group[0].scope[..], least == 1));
    }
    (items.len() <= 8 * 64).then_some(items)
}

/// The variables of a rule by which just one of them, each having two values, takes the higher.
pub(super) fn choice<'p>(part: &'p Part) -> Option<&'p [u32]> {
    let is_flag = |&var: &u32| part.domain(var).size() == 2 && part.role(var) != Role::Hidden;
    let is_choice =
        |rule: &&Rule| rule.scope.len() > 1 && rule.scope.iter().all(is_flag) && limits(part, rule) == Some((1, 1));
    part.rules.iter().filter(is_choice).map(|rule| &rule.scope[..]).min_by_key(|scope| scope.len())
}

/// How many of its variables a rule needs and allows at their higher values, if it says no more than that.
fn limits(part: &Part, rule: &Rule) -> Option<(Value, Value)> {
    let (domain, size) = (|lit: &Lit| &part.domains[lit.var.index()], rule.scope.len() as Value);
    let all_say = |lits: &[Lit], is_higher: bool| {
        let live = lits.iter().filter(|lit| !(!**lit).is_certain(domain(lit))).collect_vec();
        let says =
            |lit: &&Lit| lit.admits(domain(lit).max()) == is_higher && lit.admits(domain(lit).min()) != is_higher;
        live.len() == rule.scope.len() && live.iter().all(says) && live.iter().map(|lit| lit.var).all_unique()
    };
    let sums = match rule.condition {
        Condition::Clause(lits) if all_say(lits, true) => return Some((1, size)),
        Condition::Clause(lits) => return all_say(lits, false).then_some((0, size - 1)),
        Condition::Constraint(constraint) => constraint.unit().as_sums()?,
    };
    match sums {
        Sums::AtMostOne(lits) => all_say(lits, true).then_some((0, 1)),
        Sums::Distinct(_) => None,
        Sums::Compared(linear) => {
            let terms = linear.sum.terms().iter().map(|&(factor, var)| (factor, &part.domains[var.index()]));
            let slack = -linear.sum.constant() - terms.clone().map(|(factor, d)| factor * d.min()).sum::<Value>();
            let rises = terms.filter(|(_, d)| d.size() > 1).map(|(factor, d)| factor * (d.max() - d.min()));
            match (linear.relation, rises.into_iter().all_equal_value().ok()?) {
                (Relation::Equal, rise @ (1 | -1)) => Some((slack * rise, slack * rise)),
                (Relation::AtMost, 1) => Some((0, slack)),
                (Relation::AtMost, -1) => Some((-slack, size)),
                _ => None,
            }
        }
    }
}

struct Cover<const W: usize> {
    options: Vec<Items<W>>,
    primary: Items<W>,
    /// The items that each branch has covered, and the ways in which it has.
    branches: Vec<(Items<W>, BigUint)>,
    total: BigUint,
    done: usize,
    searches: Vec<Search<W>>,
}

#[derive(Default)]
struct Search<const W: usize> {
    /// The options left at each depth, end to end.
    left: Vec<Items<W>>,
    known: FxHashMap<Items<W>, u128>,
    spent: u64,
    nodes: u64,
    has_overflowed: bool,
}

fn meets<const W: usize>(a: &Items<W>, b: &Items<W>) -> bool {
    (0..W).fold(0, |common, word| common | a[word] & b[word]) != 0
}

fn union<const W: usize>(a: &Items<W>, b: &Items<W>) -> Items<W> {
    std::array::from_fn(|word| a[word] | b[word])
}

fn only<const W: usize>(item: usize) -> Items<W> {
    std::array::from_fn(|word| u64::from(word == item / 64) << (item % 64))
}

/// The open primary item with the fewest options, or `None` if all are covered.
fn scarcest<const W: usize>(options: &[Items<W>], primary: &Items<W>, covered: &Items<W>) -> Option<Items<W>> {
    let (mut planes, mut many) = ([[0; W]; PLANES], [0; W]);
    for mut carry in options.iter().copied() {
        for plane in &mut planes {
            (*plane, carry) =
                (std::array::from_fn(|w| plane[w] ^ carry[w]), std::array::from_fn(|w| plane[w] & carry[w]));
        }
        many = union(&many, &carry);
    }
    let mut fewest: Items<W> = std::array::from_fn(|word| primary[word] & !covered[word]);
    if (0..W).all(|word| fewest[word] & !many[word] == 0) {
        let open = (0..64 * W).filter(|item| fewest[item / 64] >> (item % 64) & 1 == 1).map(only);
        return open.min_by_key(|item| options.iter().filter(|option| meets(option, item)).count());
    }
    for plane in std::iter::once(&many).chain(planes.iter().rev()) {
        let lower = std::array::from_fn(|word| fewest[word] & !plane[word]);
        fewest = if lower == [0; W] { fewest } else { lower };
    }
    let word = fewest.iter().position(|&word| word != 0)?;
    Some(only(64 * word + fewest[word].trailing_zeros() as usize))
}

impl<const W: usize> Search<W> {
    /// The covers by the options from `start` on, or `None` if `may_go_on` says no or the number is too large.
    fn count(
        &mut self,
        start: usize,
        covered: Items<W>,
        primary: &Items<W>,
        may_go_on: &impl Fn(u64) -> bool,
    ) -> Option<u128> {
        let (end, before) = (self.left.len(), self.spent);
        if end - start >= WORTH_A_LOOK
            && let Some(&count) = self.known.get(&covered)
        {
            return Some(count);
        }
        self.nodes += 1;
        self.spent += 16 + ((end - start) * W / 2) as u64;
        let Some(item) = scarcest(&self.left[start..], primary, &covered) else { return Some(1) };
        let mut count = 0_u128;
        for chosen in start..end {
            let option = self.left[chosen];
            if meets(&option, &item) {
                self.keep_apart_from(&option, start, end);
                let below = self.count(end, union(&covered, &option), primary, may_go_on)?;
                self.has_overflowed |= count.checked_add(below).is_none();
                count = count.checked_add(below)?;
            }
        }
        if self.spent - before >= WORTH_KEEPING && self.known.len() < MOST_KEPT {
            self.known.insert(covered, count);
        }
        (self.spent - before < 64 * WORTH_KEEPING || may_go_on(self.spent)).then_some(count)
    }

    /// Puts after `end` the options between `start` and `end` that have no item of this one.
    fn keep_apart_from(&mut self, option: &Items<W>, start: usize, end: usize) {
        self.left.resize(2 * end - start, [0; W]);
        let (options, kept) = self.left[start..].split_at_mut(end - start);
        let mut length = 0;
        // A branch here would be mispredicted half the time.
        for other in &*options {
            kept[length] = *other;
            length += usize::from(!meets(other, option));
        }
        self.left.truncate(end + length);
        self.spent += ((end - start) * W / 2) as u64;
    }
}

impl<const W: usize> Cover<W> {
    /// `None` if some option has no primary item, so that no branch would take it.
    fn boxed(options: usize, items: &[(&[u32], bool)]) -> Option<Box<dyn Tactic>> {
        let (mut options, mut primary) = (vec![[0; W]; options], [0; W]);
        for (item, &(members, is_primary)) in items.iter().enumerate() {
            members.iter().for_each(|&option| options[option as usize] = union(&options[option as usize], &only(item)));
            primary = if is_primary { union(&primary, &only(item)) } else { primary };
        }
        options.iter().all(|option| meets(option, &primary)).then_some(())?;
        let branches = vec![([0; W], 1_u8.into())];
        let mut cover = Self { options, primary, branches, total: BigUint::ZERO, done: 0, searches: Vec::new() };
        while (1..BRANCHES).contains(&cover.branches.len()) {
            cover.deepen();
        }
        fastrand::Rng::with_seed(0).shuffle(&mut cover.branches);
        Some(Box::new(cover))
    }

    fn deepen(&mut self) {
        let mut next = FxHashMap::<_, BigUint>::default();
        for (covered, ways) in std::mem::take(&mut self.branches) {
            let left = self.options.iter().copied().filter(|option| !meets(option, &covered)).collect_vec();
            let Some(item) = scarcest(&left, &self.primary, &covered) else {
                self.total += ways;
                continue;
            };
            for option in left.iter().filter(|option| meets(option, &item)) {
                *next.entry(union(&covered, option)).or_default() += &ways;
            }
        }
        self.branches.extend(next);
    }
}

impl<const W: usize> Tactic for Cover<W> {
    fn advance(&mut self, until: u64, control: &Control) -> Progress {
        self.searches.resize_with(self.searches.len().max(control.threads()), Search::default);
        let (share, waiting) = (until.saturating_sub(self.spent()) / control.threads() as u64, self.branches.len());
        let (branches, total) = (Mutex::new(&mut self.branches), Mutex::new(&mut self.total));
        let next = || lock(&branches).pop();
        on_each_thread(control, &mut self.searches[..control.threads()], |search| {
            let pause = search.spent + share;
            // A branch that is broken off is soon caught up with, by the counts remembered.
            let may_go_on = |spent| spent < pause + share && !control.stopped();
            while search.spent <= pause
                && let Some((covered, ways)) = next()
            {
                search.left.clear();
                search.left.extend(self.options.iter().filter(|option| !meets(option, &covered)));
                match search.count(0, covered, &self.primary, &may_go_on) {
                    Some(count) => **lock(&total) += ways * count,
                    None => return lock(&branches).push((covered, ways)),
                }
            }
        });
        self.done += waiting - self.branches.len();
        control
            .monitor()
            .add(Stat::Nodes, self.searches.iter_mut().map(|search| std::mem::take(&mut search.nodes)).sum());
        let bytes =
            self.searches.iter().map(|search| search.known.len()).sum::<usize>() * size_of::<(Items<W>, u128)>();
        match self.branches.len() {
            0 => Progress::Counted(self.total.clone()),
            _ if self.searches.iter().any(|search| search.has_overflowed) || !control.affords(4 * bytes) => {
                Progress::GaveUp
            }
            _ => Progress::Paused,
        }
    }

    fn spent(&self) -> u64 {
        self.searches.iter().map(|search| search.spent).sum()
    }

    fn forecast(&self) -> Option<f64> {
        (self.done >= FEWEST_SAMPLES).then(|| self.spent() as f64 / self.done as f64 * self.branches.len() as f64)
    }
}
