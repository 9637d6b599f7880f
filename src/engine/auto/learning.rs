//! Sharing the machine when the learning search leads.
//!
//! It starts alone. Then each other thread gets a learner of its own, which trades short clauses with the rest, and
//! later the backtracker and the SAT solver take turns with them. All of this is measured in work and not in time, so
//! one thread gives the same answer on every run.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use super::Contest;
use super::price::Price;
use crate::backend::{Backend, Backtrack, Exchange, Learn, Learner, Outlook, Paced};
use crate::model::{Constraint, Model};
use crate::search::{Control, Credit, Ending, Entrant, Failure, Method, Portfolio, TaskKind, lock};

/// The work, about a millisecond, before other threads are started.
const ALONE: u64 = 1 << 19;
/// The work before the backtracker is set up to find one solution or the best.
const BEFORE_BACKTRACKING: u64 = 1 << 25;
/// The learner then works this many times as long as the backtracker, while that has no end in sight.
const LEARNER_SHARE: u64 = 4;
/// When listing or counting, the backtracker starts after this much work, or this many solutions.
const BEFORE_LISTING: (u64, u64) = (1 << 23, 4);
/// The work between a learner's looks at its share.
const SLICE: u64 = 1 << 22;
/// The SAT solver's first turn comes when a learner has done this many times the work of encoding, and no sooner than
/// this.
const BEFORE_SAT: (u64, u64) = (8, 1 << 28);
/// The SAT solver starts afresh each time, so it is started again only after this many times the work.
const GROWTH: u64 = 3;
/// A turn is this small a part of the work so far.
const SAT_SHARE: u64 = 4;

/// Whether learning is likely to beat plain backtracking. It is where conflicts have short reasons: in models with
/// clauses, guards or global constraints, or of truth values alone. Sums, tables and permutations are quicker searched.
pub(super) fn suits(model: &Model, task: TaskKind) -> bool {
    let is_logical = |constraint: &Constraint| {
        constraint.unit().as_sums().is_none() && !matches!(constraint, Constraint::Table(_) | Constraint::Product(_))
    };
    let is_boolean = || model.vars().all(|var| model.domain(var).size() <= 2);
    model.clauses().any(|clause| clause.len() > 1)
        || model.constraints().iter().any(is_logical)
        || task != TaskKind::Optimize && is_boolean()
}

/// One thread's learner, and the SAT solver if that takes its turns there.
pub(super) struct Seat<'a> {
    learner: Option<Learner<'a>>,
    /// With the learner's work at its next turn.
    sat: Option<(Entrant<'a>, Price, u64)>,
}

impl<'a> Seat<'a> {
    pub fn new(learner: Option<Learner<'a>>) -> Self {
        Self { learner, sat: None }
    }

    fn host(&mut self, sat: Entrant<'a>, price: Price) {
        self.sat = Some((sat, price, BEFORE_SAT.1.max(BEFORE_SAT.0.saturating_mul(price.encoding))));
    }

    pub fn work(&self) -> u64 {
        self.learner.as_ref().map_or(u64::MAX, Learner::work)
    }

    /// Searches on for about this much work, and returns `None` once it has no more to do.
    pub fn advance(&mut self, work: u64, contest: &Contest, portfolio: &Portfolio) -> Option<()> {
        let learner = self.learner.as_mut()?;
        let mut is_over = true;
        portfolio.enter(Some(Credit::backend(Learn.name())), || {
            let result = learner.advance(work, portfolio.control());
            is_over = result.is_some();
            result.unwrap_or(Ok(Ending::Stopped)).map(contest.rival_ending)
        });
        if let Some((sat, price, due)) = self.sat.as_mut().filter(|sat| !is_over && learner.work() >= sat.2) {
            portfolio.round(&[*sat], *due / SAT_SHARE / price.conflict, 1);
            *due = due.saturating_mul(GROWTH);
        }
        self.learner.take_if(|_| is_over).is_none().then_some(())
    }
}

/// Gives a task to the learning search, until it or a rival settles the question.
pub(super) fn race_learners(contest: &Contest, control: &Control) -> Result<Ending, Failure> {
    let Contest { model, task, .. } = *contest;
    let (portfolio, exchange) = (Portfolio::new(task.kind(), control), Exchange::new(control.threads()));
    let team = portfolio.control();
    control.monitor().credit(Credit::backend(Learn.name()));
    let mut first = Seat::new(Some(Learner::new(model, contest.rival_task, 0, control)?));
    first.advance(ALONE, contest, &portfolio);
    if team.stopped() {
        return portfolio.finish();
    }
    let (price, is_paused) = (Price::of(model), AtomicBool::new(false));
    let lists = matches!(task.kind(), TaskKind::List | TaskKind::Count);
    let bytes = first.learner.as_ref().map_or(0, Learner::bytes);
    let helpers =
        (0..control.threads()).rfind(|helpers| control.affords(bytes.saturating_mul(2 * helpers))).unwrap_or(0);
    let help = |number: usize| {
        // With threads to spare, the SAT solver has one of its own.
        if number == 2 {
            return portfolio.enter(contest.sat.credit, || (contest.sat.search)(&team.with_threads(1)));
        }
        let mut seat = Seat::new(Learner::new(model, contest.rival_task, number, team).ok());
        seat.learner.iter_mut().for_each(|learner| learner.join(&exchange, number));
        if helpers == 1 {
            seat.host(contest.sat, price);
        }
        while seat.advance(SLICE, contest, &portfolio).is_some() {
            while is_paused.load(Relaxed) && !team.stopped() {
                thread::sleep(Duration::from_millis(1));
            }
        }
    };
    thread::scope(|scope| {
        let _cancel = portfolio.cancel_on_drop();
        // Learners that list would each go through every solution, so the backtracker has the other threads then.
        let helpers = if lists { 0 } else { helpers };
        // If no thread can be had, the others go on without it.
        (1..=helpers).for_each(|number| _ = thread::Builder::new().spawn_scoped(scope, move || help(number)));
        match &mut first.learner {
            Some(learner) if helpers > 0 => learner.join(&exchange, 0),
            _ => first.host(contest.sat, price),
        }
        let (work, solutions) = if lists { BEFORE_LISTING } else { (BEFORE_BACKTRACKING, u64::MAX) };
        while first.learner.as_ref().is_some_and(|learner| learner.work() < work && learner.solutions() < solutions) {
            first.advance(ALONE, contest, &portfolio);
        }
        let (start, first) = (first.work(), Mutex::new(first));
        let pace = |outlook: Outlook| {
            let mut first = lock(&first);
            let is_near = outlook.expected.is_some_and(|expected| expected <= first.work().saturating_mul(2));
            let yields = is_near || lists && !price.lists_faster(outlook);
            is_paused.store(yields, Relaxed);
            let share = if yields {
                0
            } else if lists {
                outlook.elapsed
            } else {
                LEARNER_SHARE * outlook.elapsed
            };
            while first.work() < start.saturating_add(share) && first.advance(SLICE, contest, &portfolio).is_some() {}
            if yields || lists { control.threads() } else { control.threads() - helpers }
        };
        portfolio.enter(Some(Credit::backend(Backtrack.name())), || Paced(&pace).run(model, task, team));
        // The backtracker has spent the effort or the memory that was allowed, and the learners may go on.
        is_paused.store(false, Relaxed);
        while lock(&first).advance(SLICE, contest, &portfolio).is_some() {}
    });
    portfolio.finish()
}
