//! Which propagators are due to run.
//!
//! Every set of propagators is a bitset, so one change wakes up to 64 of them with no branch to mispredict.

use itertools::Itertools;

use crate::model::IntVar;
use crate::model::propagation::bits::{above, ones};
use crate::model::propagation::{ANY, Events, FIXED, Lists, MAX, MIN};

/// The propagators in one word of a set that listen to one variable.
#[derive(Clone, Copy)]
pub struct Listeners {
    word: usize,
    on_min: u64,
    on_max: u64,
    on_fixed: u64,
    on_any: u64,
}

/// All ones if `events` has one of the `wanted`.
#[inline]
fn mask_if(events: Events, wanted: Events) -> u64 {
    u64::from(events & wanted != 0).wrapping_neg()
}

impl Listeners {
    /// Each variable's listeners, from triggers in rising order of propagator.
    pub fn of(vars: usize, triggers: impl Iterator<Item = (usize, IntVar, Events)>) -> Lists<Self> {
        let (mut all, mut latest) = (Vec::<(usize, Self)>::new(), vec![usize::MAX; vars]);
        for (member, var, events) in triggers.filter(|trigger| trigger.2 != 0) {
            let (word, latest) = (member / 64, &mut latest[var.index()]);
            if all.get(*latest).is_none_or(|(_, listeners)| listeners.word != word) {
                *latest = all.len();
                all.push((var.index(), Self { word, on_min: 0, on_max: 0, on_fixed: 0, on_any: 0 }));
            }
            let Self { on_min, on_max, on_fixed, on_any, .. } = &mut all[*latest].1;
            for (set, event) in [(on_min, MIN), (on_max, MAX), (on_fixed, FIXED), (on_any, ANY)] {
                *set |= mask_if(events, event) & 1 << (member % 64);
            }
        }
        Lists::new(vars, all.iter().copied())
    }
}

/// A propagator runs only when none of a lower rank is due.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Cheap,
    Costly,
    Optional,
}

/// 64 propagators' bits.
#[derive(Clone, Copy)]
struct Word {
    due: u64,
    /// Those that are not entailed.
    alive: u64,
    /// Those that care when a value goes from between the bounds.
    minding_holes: u64,
}

/// Propagators are numbered in order of rank, and those of one rank run in rounds.
#[derive(Clone)]
pub struct Queue {
    words: Vec<Word>,
    /// The words in which any is due.
    summary: Vec<u64>,
    /// Where each rank starts, and where the last ends.
    starts: [usize; 4],
    /// Where each rank's round has got to.
    cursors: [usize; 4],
    entailed: Vec<usize>,
}

impl Queue {
    /// With every propagator due.
    pub fn new(ranks: &[Rank]) -> Self {
        let (members, start) = (ranks.len(), |rank| ranks.partition_point(|&other| other < rank));
        let starts = [0, start(Rank::Costly), start(Rank::Optional), members];
        let words = (0..=members / 64).map(|_| Word { due: 0, alive: !0, minding_holes: !0 }).collect_vec();
        let mut queue =
            Self { summary: vec![0; words.len() / 64 + 1], words, starts, cursors: starts, entailed: Vec::new() };
        (0..members).for_each(|member| queue.wake(member));
        queue
    }

    #[inline]
    pub fn wake(&mut self, member: usize) {
        self.mark_due(member / 64, 1 << (member % 64));
    }

    #[inline]
    fn mark_due(&mut self, word: usize, members: u64) {
        self.words[word].due |= members;
        self.summary[word / 64] |= u64::from(members != 0) << (word % 64);
    }

    /// Wakes the listeners that care about what has happened to their variable.
    #[inline]
    pub fn notify(&mut self, listeners: &[Listeners], events: Events) {
        for listeners in listeners {
            let word = &self.words[listeners.word];
            let woken = listeners.on_min & mask_if(events, MIN)
                | listeners.on_max & mask_if(events, MAX)
                | listeners.on_fixed & mask_if(events, FIXED)
                | listeners.on_any & (word.minding_holes | mask_if(events, MIN | MAX));
            self.mark_due(listeners.word, woken & word.alive);
        }
    }

    /// The next propagator to run. It stays due until it is dismissed.
    #[inline]
    pub fn next(&mut self, with_optional: bool) -> Option<usize> {
        let Some(first) = self.first_in_words_from(0).filter(|&first| with_optional || first < self.starts[2]) else {
            self.cursors = self.starts;
            return None;
        };
        let rank = usize::from(first >= self.starts[1]) + usize::from(first >= self.starts[2]);
        let member =
            self.first_from(self.cursors[rank]).filter(|&member| member < self.starts[rank + 1]).unwrap_or(first);
        debug_assert!(self.words[member / 64].due >> (member % 64) & 1 != 0, "the summary agrees with the words");
        self.cursors[rank] = member + 1;
        Some(member)
    }

    #[inline]
    fn first_from(&self, member: usize) -> Option<usize> {
        match self.words[member / 64].due & above(member) {
            0 if self.words.len() == 1 => None,
            0 => self.first_in_words_from(member / 64 + 1),
            due => Some(member / 64 * 64 + due.trailing_zeros() as usize),
        }
    }

    #[inline]
    fn first_in_words_from(&self, word: usize) -> Option<usize> {
        let (mut group, mut words) = (word / 64, self.summary[word / 64] & above(word));
        while words == 0 {
            group += 1;
            words = *self.summary.get(group)?;
        }
        let word = 64 * group + words.trailing_zeros() as usize;
        Some(64 * word + self.words[word].due.trailing_zeros() as usize)
    }

    /// Lets a propagator sleep.
    #[inline]
    pub fn dismiss(&mut self, member: usize, minds_holes: bool) {
        let (word, others) = (&mut self.words[member / 64], !(1 << (member % 64)));
        word.due &= others;
        word.minding_holes = word.minding_holes & others | u64::from(minds_holes) << (member % 64);
        self.summary[member / 4096] &= !(u64::from(word.due == 0) << (member / 64 % 64));
    }

    /// Keeps a propagator asleep until this is undone.
    #[inline]
    pub fn entail(&mut self, member: usize) {
        debug_assert!(!self.is_entailed(member), "an entailed propagator does not run");
        self.words[member / 64].alive &= !(1 << (member % 64));
        self.entailed.push(member);
    }

    pub fn is_entailed(&self, member: usize) -> bool {
        self.words[member / 64].alive >> (member % 64) & 1 == 0
    }

    #[inline]
    pub fn are_entailed(&self, listeners: &[Listeners]) -> bool {
        listeners
            .iter()
            .all(|set| (set.on_min | set.on_max | set.on_fixed | set.on_any) & self.words[set.word].alive == 0)
    }

    /// A mark to [`undo`](Self::undo) to.
    #[inline]
    pub fn mark(&self) -> usize {
        self.entailed.len()
    }

    /// Leaves none due, and revives those entailed since the mark.
    #[inline]
    pub fn undo(&mut self, mark: usize) {
        for (group, words) in self.summary.iter_mut().enumerate() {
            ones(std::mem::take(words)).for_each(|word| self.words[64 * group + word as usize].due = 0);
        }
        self.cursors = self.starts;
        for member in self.entailed.drain(mark..) {
            self.words[member / 64].alive |= 1 << (member % 64);
        }
    }
}
