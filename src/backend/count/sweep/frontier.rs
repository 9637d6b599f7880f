//! The sweep itself: each layer of states is made from the last, which is then dropped. Threads share a layer by hash.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::gauge::Gauge;
use super::layer::{Key, Layer, hash};
use super::plan::{Plan, Step};
use crate::backend::count::tactic::{Progress, Tactic};
use crate::search::{Control, Stat, on_each_thread};

/// The fewest states that are worth a thread.
const STATES_PER_THREAD: usize = 1 << 13;
/// The most work of one thread between two looks at the control and the memory.
const BATCH: u64 = 1 << 22;
/// The work of adding to a count in a layer, besides a step for each word.
const ADDING: u64 = 5;
/// Moves are remembered while at most half of the states need new ones, which is judged after this many.
const MEMO_TRIAL: usize = 128;
/// The most moves that are remembered, so that they stay in the processor's cache.
const MOST_MEMO_MOVES: usize = 1 << 13;

pub(super) fn sweep(plan: Arc<Plan>) -> Box<dyn Tactic> {
    match plan.words {
        1 => Box::new(Frontier::<1>::new(plan)),
        2 => Box::new(Frontier::<2>::new(plan)),
        3..=4 => Box::new(Frontier::<4>::new(plan)),
        5..=8 => Box::new(Frontier::<8>::new(plan)),
        _ => Box::new(Frontier::<{ super::field::MOST_WORDS }>::new(plan)),
    }
}

struct Frontier<const W: usize> {
    plan: Arc<Plan>,
    step: usize,
    /// The states before the step, in shards.
    sources: Vec<Layer<W>>,
    /// One for each shard of the next layer.
    workers: Vec<Worker<W>>,
    gauge: Gauge,
}

#[derive(Default)]
#[repr(align(128))]
struct Worker<const W: usize> {
    next: Layer<W>,
    /// The entries that it has yet to read, for each shard of the sources.
    unread: Vec<Range<usize>>,
    /// For each other worker, what belongs in its shard.
    outboxes: Vec<Vec<Letter<W>>>,
    memo: Memo<W>,
}

struct Letter<const W: usize> {
    key: Key<W>,
    shard: u32,
    entry: u32,
    times: u32,
}

/// What a step makes of the fields that it touches. Most steps touch few, and so meet the same ones over and over.
#[derive(Default)]
struct Memo<const W: usize> {
    known: FxHashMap<Key<W>, Range<usize>>,
    /// New fields, and the number of values that lead to them.
    moves: Vec<(Key<W>, u32)>,
    asked: usize,
    is_off: bool,
}

impl<const W: usize> Memo<W> {
    /// The moves from these fields, and the work of finding them.
    #[inline]
    fn moves(&mut self, step: &Step, fields: Key<W>) -> Option<(&[(Key<W>, u32)], u64)> {
        self.asked += 1;
        self.is_off |= self.known.len() > MEMO_TRIAL.max(self.asked / 2) || self.moves.len() > MOST_MEMO_MOVES;
        if self.is_off {
            self.moves.clear();
        } else if let Some(range) = self.known.get(&fields) {
            return Some((&self.moves[range.clone()], 2));
        }
        let start = self.moves.len();
        let work = step.moves(&fields, &mut [0; W], |_, next| {
            let next: Key<W> = std::array::from_fn(|word| next[word]);
            match self.moves[start..].last_mut() {
                Some((last, times)) if *last == next => *times += 1,
                _ => self.moves.push((next, 1)),
            }
        })?;
        if !self.is_off {
            self.known.insert(fields, start..self.moves.len());
        }
        Some((&self.moves[start..], work))
    }
}

impl<const W: usize> Worker<W> {
    /// Reads states until the quota is spent. Returns the work and their number.
    fn expand(&mut self, own: usize, step: &Step, sources: &[Layer<W>], quota: u64) -> Option<(u64, u64)> {
        let touched: Key<W> = std::array::from_fn(|word| step.touched.get(word).copied().unwrap_or(0));
        let cost = ADDING + W as u64 + step.symmetry.as_ref().map_or(0, |symmetry| symmetry.cost());
        let (shards, mut work, mut states) = (self.outboxes.len() as u64, 0, 0);
        for (shard, (source, unread)) in sources.iter().zip(&mut self.unread).enumerate() {
            while work < quota
                && let Some(entry) = unread.next()
            {
                let (key, count) = source.entry(entry);
                let (moves, finding) = self.memo.moves(step, std::array::from_fn(|word| key[word] & touched[word]))?;
                for &(fields, times) in moves {
                    let mut key = std::array::from_fn(|word| key[word] & !touched[word] | fields[word]);
                    if let Some(symmetry) = &step.symmetry {
                        symmetry.normalise(&mut key);
                    }
                    let hash = hash(&key);
                    match (((hash >> 32) * shards) >> 32) as usize {
                        owner if owner == own => self.next.add(&key, hash, count, times.into()),
                        owner => {
                            self.outboxes[owner].push(Letter { key, shard: shard as u32, entry: entry as u32, times })
                        }
                    }
                }
                work += finding + moves.len() as u64 * (cost + count.len() as u64);
                states += 1;
            }
        }
        Some((work, states))
    }
}

impl<const W: usize> Frontier<W> {
    fn new(plan: Arc<Plan>) -> Self {
        let mut start = Layer::default();
        start.reset(1, 1);
        start.add(&[0; W], hash(&[0; W]), &[1], 1);
        let mut frontier = Self { plan, step: 0, sources: vec![start], workers: Vec::new(), gauge: Gauge::default() };
        frontier.begin_step(1);
        frontier
    }

    fn states(&self) -> usize {
        self.sources.iter().map(Layer::len).sum()
    }

    fn begin_step(&mut self, threads: usize) {
        let states = self.states();
        self.gauge.observe(&self.plan, self.step, states);
        // No count can pass the largest so far times the number of moves.
        let moves = u128::from(self.plan.steps[self.step].domain.size().max(1)) * states as u128;
        let bits = self.sources.iter().map(Layer::count_bits).max().unwrap_or(0) + moves.ilog2() as usize + 1;
        let shards = (states / STATES_PER_THREAD).clamp(1, threads);
        self.workers.resize_with(shards, Worker::default);
        for (own, worker) in self.workers.iter_mut().enumerate() {
            worker.next.reset(bits.div_ceil(64), states / shards);
            let share = |source: &Layer<W>| source.len() * own / shards..source.len() * (own + 1) / shards;
            worker.unread = self.sources.iter().map(share).collect();
            worker.outboxes.resize_with(shards, Vec::new);
            worker.memo.known.clear();
            worker.memo.moves.clear();
            (worker.memo.asked, worker.memo.is_off) = (0, false);
        }
    }

    /// Has each worker do some work, and then take in what the others found for it.
    fn batch(&mut self, quota: u64, control: &Control) -> Option<()> {
        let (step, sources) = (&self.plan.steps[self.step], &self.sources);
        let done = match &mut self.workers[..] {
            [only] => vec![only.expand(0, step, sources, quota)],
            all => on_each_thread(control, all.iter_mut().enumerate(), |(own, w)| w.expand(own, step, sources, quota)),
        };
        for (work, states) in done.into_iter().collect::<Option<Vec<_>>>()? {
            self.gauge.spent += work;
            self.gauge.states += states;
        }
        if self.workers.len() > 1 {
            let (layers, post): (Vec<_>, Vec<_>) = self.workers.iter_mut().map(|w| (&mut w.next, &w.outboxes)).unzip();
            on_each_thread(control, layers.into_iter().enumerate(), |(own, next)| {
                for Letter { key, shard, entry, times } in post.iter().flat_map(|outboxes| &outboxes[own]) {
                    next.add(key, hash(key), sources[*shard as usize].entry(*entry as usize).1, (*times).into());
                }
            });
            self.workers.iter_mut().flat_map(|worker| &mut worker.outboxes).for_each(Vec::clear);
        }
        Some(())
    }

    /// Whether the next layer may double. Its entries are numbered in 32 bits.
    fn has_room(&self, control: &Control) -> bool {
        let sizes = self.workers.iter().map(|worker| (worker.next.len(), worker.next.entry_bytes())).collect_vec();
        let bytes = sizes.iter().map(|(entries, each)| entries * each).sum::<usize>();
        sizes.iter().all(|&(entries, _)| entries < 1 << 30) && control.affords(2 * bytes)
    }
}

impl<const W: usize> Tactic for Frontier<W> {
    fn advance(&mut self, until: u64, control: &Control) -> Progress {
        let before = self.gauge.states;
        let progress = loop {
            if self.gauge.spent >= until || control.stopped() {
                break Progress::Paused;
            }
            if self.batch(BATCH.min(until - self.gauge.spent), control).is_none() || !self.has_room(control) {
                break Progress::GaveUp;
            }
            if self.workers.iter().flat_map(|worker| &worker.unread).all(Range::is_empty) {
                self.sources.resize_with(self.workers.len(), Layer::default);
                self.sources
                    .iter_mut()
                    .zip(&mut self.workers)
                    .for_each(|(old, new)| std::mem::swap(old, &mut new.next));
                if self.step + 1 == self.plan.steps.len() || self.states() == 0 {
                    break Progress::Counted(self.sources.iter().map(Layer::total).sum());
                }
                self.step += 1;
                self.begin_step(control.threads());
            }
        };
        control.monitor().add(Stat::Nodes, self.gauge.states - before);
        progress
    }

    fn spent(&self) -> u64 {
        self.gauge.spent
    }

    fn forecast(&self) -> Option<f64> {
        Some(self.gauge.forecast(&self.plan, self.step))
    }

    fn plan(&self) -> Option<Arc<Plan>> {
        Some(self.plan.clone())
    }
}
