//! Threads that search one tree between them.

use num_bigint::BigUint;

use super::counter::Counter;
use super::estimate::Survey;
use super::job::Pool;
use super::{Goal, Halt, Task, VarOrder, Worker};
use crate::backend::backtrack::pace::SPELL;
use crate::search::Ending;

/// The work that one thread does alone, about half a millisecond, before others are started.
const TINY: u64 = 1 << 18;
/// The work before ways of branching are first compared. They are compared again each time the work has doubled.
const FIRST_SURVEY: u64 = 1 << 20;
/// The search does this much work for each unit that goes on comparing.
const WORK_PER_SURVEY: u64 = 24;
/// A search starts again in a better order if it has done less than one part in this many.
const BARELY_BEGUN: u64 = 16;
/// The steps of the progress bar.
const PROGRESS_STEPS: u64 = 1_000_000;

pub struct Team<'a> {
    workers: Vec<Worker<'a>>,
    /// How many of the workers are in use.
    size: usize,
    pool: Pool,
    /// The estimated part of the tree that has been searched.
    covered: f64,
    /// The work done on the tree, by all the workers together.
    work: u64,
    survey: Survey,
    /// The work after which to survey the tree again.
    next_survey: u64,
}

impl<'a> Team<'a> {
    pub fn new(mut leader: Worker<'a>) -> Self {
        if leader.state.relaxation.is_some() {
            leader.set_order(VarOrder::Relaxed);
        }
        let survey = Survey::new(VarOrder::all(&leader.state));
        Self {
            workers: vec![leader],
            size: 1,
            pool: Pool::new(Vec::new()),
            covered: 0.0,
            work: 0,
            survey,
            next_survey: 0,
        }
    }

    /// The first worker, at the root. The others are dismissed, and will be copies of it.
    pub fn leader(&mut self) -> &mut Worker<'a> {
        self.workers.truncate(1);
        self.size = 1;
        self.workers[0].abandon();
        &mut self.workers[0]
    }

    /// A new worker at the root, which knows what the first has learnt.
    pub fn copy_of_leader(&self) -> Worker<'a> {
        let mut copy = self.workers[0].clone();
        copy.abandon();
        (copy.leaves, copy.counter) = (0, Counter::default());
        copy
    }

    /// The threads of the last spell.
    pub fn size(&self) -> usize {
        self.size
    }

    pub fn order(&self) -> VarOrder {
        self.workers[0].brancher.order
    }

    /// The work of the whole tree, if there is an estimate to trust.
    pub fn expected(&self) -> Option<u64> {
        self.survey.expected()
    }

    /// Starts the search of a new tree.
    pub fn restart(&mut self, task: &Task) {
        (self.work, self.next_survey) = (0, FIRST_SURVEY);
        self.survey = Survey::new(VarOrder::all(&self.workers[0].state));
        self.rewind(task);
    }

    fn rewind(&mut self, task: &Task) {
        let leader = self.leader();
        (leader.leaves, leader.counter, leader.covered) = (0, Counter::default(), 0.0);
        leader.restart(task);
        (self.pool, self.covered) = (Pool::new(Vec::new()), 0.0);
        task.control.monitor().begin(PROGRESS_STEPS);
    }

    /// The solutions counted since the start.
    pub fn count(&self) -> BigUint {
        self.workers.iter().map(|worker| worker.counter.total()).sum()
    }

    fn leaves(&self) -> u64 {
        self.workers.iter().map(|worker| worker.leaves).sum()
    }

    /// Searches to the end.
    pub fn finish(&mut self, task: &Task) -> Ending {
        self.advance(task, u64::MAX).ending().unwrap_or(Ending::Stopped)
    }

    /// Searches on, for about this much work by each thread.
    pub fn advance(&mut self, task: &Task, mut work: u64) -> Halt {
        loop {
            if self.work >= self.next_survey
                && let Err(halt) = self.choose_order(task)
            {
                return halt;
            }
            if self.work >= TINY {
                self.resize(task.ask_for_threads(self.expected(), self.leaves()));
            }
            let spell = work.min((self.work / self.size as u64).clamp(TINY, SPELL));
            let halt = self.spell(task, spell);
            self.record(task, spell);
            work -= spell;
            if halt != Halt::Paused || work == 0 {
                return halt;
            }
        }
    }

    /// Takes note of a spell's work, and reports progress.
    fn record(&mut self, task: &Task, spell: u64) {
        task.pass_time(spell);
        self.work += spell * self.size as u64;
        self.survey.charge(self.order(), spell * self.size as u64);
        let steps = |covered: f64| (covered.min(1.0) * PROGRESS_STEPS as f64) as u64;
        let before = steps(self.covered);
        self.covered += self.workers.iter_mut().map(|worker| std::mem::take(&mut worker.covered)).sum::<f64>();
        task.control.monitor().advance(steps(self.covered) - before);
    }

    /// Compares the ways of branching, and has the workers go on in the best.
    fn choose_order(&mut self, task: &Task) -> Result<(), Halt> {
        let work = self.work / WORK_PER_SURVEY / self.size as u64;
        self.survey.extend(&mut self.copy_of_leader(), task, work.clamp(FIRST_SURVEY / 2, 8 * SPELL))?;
        self.next_survey = 2 * self.work;
        let order = self.survey.best_order().unwrap_or(self.order());
        if order != self.order() {
            self.workers.iter_mut().for_each(|worker| worker.set_order(order));
            let has_listed = matches!(task.goal, Goal::List(_)) && self.leaves() > 0;
            let is_early =
                self.work <= 8 * SPELL && self.expected().is_none_or(|expected| expected > BARELY_BEGUN * self.work);
            if is_early && !has_listed {
                self.rewind(task);
            }
        }
        Ok(())
    }

    fn resize(&mut self, size: usize) {
        while self.workers.len() < size {
            self.workers.push(self.copy_of_leader());
        }
        self.workers[size..].iter_mut().for_each(|worker| worker.hand_over(&self.pool));
        self.size = size;
    }

    /// Runs the workers until the tree is searched or one of them has done this much work.
    fn spell(&mut self, task: &Task, work: u64) -> Halt {
        let pool = &self.pool;
        let halts = pool.run(task.control, &mut self.workers[..self.size], |worker| {
            let last_work = worker.state.work + work;
            loop {
                let halt = worker.walk(task, last_work.saturating_sub(worker.state.work), u64::MAX, Some(pool));
                if halt != Halt::Exhausted {
                    pool.close();
                    return halt;
                }
                let Some(job) = pool.take() else { return halt };
                worker.start(job, task);
            }
        });
        halts.into_iter().fold(Halt::Exhausted, Halt::max)
    }
}
