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
use super::counting::CounterTurns;
use super::price::Price;
use crate::backend::{Backend, Backtrack, Exchange, Learn, Learner, Outlook, Paced};
use crate::model::{Constraint, Model};
use crate::search::{Control, Credit, Ending, Failure, Method, Portfolio, TaskKind, lock};

/// The work, about a millisecond, before other threads are started.
const ALONE: u64 = 1 << 19;
/// The work before the backtracker is set up.
const BEFORE_BACKTRACKING: u64 = 1 << 25;
/// The learner then works this many times as long as the backtracker, while that has no end in sight.
const LEARNER_SHARE: u64 = 6;
/// When listing or counting, this many solutions start the backtracker at once, and turn those shares round.
const FRUITFUL: u64 = 4;
/// The work between a learner's looks at its share.
const SLICE: u64 = 1 << 22;
/// A learner that takes this much work for a conflict learns too slowly to pay, and gets half the backtracker's work.
const DEAR_CONFLICT: u64 = 1 << 18;
/// The SAT solver's first turn comes after this much of a learner's work, or that of encoding if it is more.
const BEFORE_SAT: u64 = 1 << 26;
/// How many times that work the turn takes, as a fraction: on the only thread, and on a second one. The solver is the
/// better bet for that thread on a model that a learner has not soon settled.
const SAT_SHARES: [(u64, u64); 2] = [(1, 2), (32, 1)];
/// The SAT solver starts afresh each time, so it is started again only after this many times the work.
const GROWTH: u64 = 8;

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
    /// The learner's work at the SAT solver's next turn, and that turn's conflicts.
    sat: Option<(u64, u64)>,
}

impl<'a> Seat<'a> {
    pub fn new(learner: Option<Learner<'a>>) -> Self {
        Self { learner, sat: None }
    }

    fn host_sat(&mut self, price: Price, (times, parts): (u64, u64)) {
        let due = BEFORE_SAT.max(price.encoding);
        self.sat = Some((due, due.saturating_mul(times) / parts / price.conflict));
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
        if let Some((due, conflicts)) = self.sat.filter(|&(due, _)| !is_over && learner.work() >= due) {
            portfolio.round(&[contest.sat], conflicts, 1);
            self.sat = Some((due.saturating_mul(GROWTH), conflicts.saturating_mul(GROWTH)));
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
            seat.host_sat(price, SAT_SHARES[1]);
        }
        while seat.advance(SLICE, contest, &portfolio).is_some() {
            while is_paused.load(Relaxed) && !team.stopped() {
                thread::sleep(Duration::from_millis(1));
            }
        }
    };
    thread::scope(|scope| {
        let _cancel = portfolio.cancel_on_drop();
        // If no thread can be had, the others go on without it.
        (1..=helpers).for_each(|number| _ = thread::Builder::new().spawn_scoped(scope, move || help(number)));
        match &mut first.learner {
            Some(learner) if helpers > 0 => learner.join(&exchange, 0),
            _ => first.host_sat(price, SAT_SHARES[0]),
        }
        let solutions = if lists { FRUITFUL } else { u64::MAX };
        while first
            .learner
            .as_ref()
            .is_some_and(|learner| learner.work() < BEFORE_BACKTRACKING && learner.solutions() < solutions)
        {
            first.advance(ALONE, contest, &portfolio);
        }
        let (start, first) = (first.work(), Mutex::new(first));
        let counter = CounterTurns::new(model, task);
        let pace = |outlook: Outlook| {
            counter.take(outlook, &portfolio);
            let mut first = lock(&first);
            let is_near = outlook.expected.is_some_and(|expected| expected <= first.work());
            let yields = is_near || lists && !price.lists_faster(outlook);
            let solutions = first.learner.as_ref().map_or(0, Learner::solutions);
            let is_fruitful = lists && solutions.max(outlook.solutions) >= FRUITFUL;
            let is_slow =
                first.learner.as_ref().is_some_and(|learner| learner.conflicts() < learner.work() / DEAR_CONFLICT);
            let share = match outlook.elapsed {
                _ if yields => 0,
                elapsed if is_fruitful => elapsed / LEARNER_SHARE,
                elapsed if is_slow => elapsed / 2,
                elapsed => elapsed * LEARNER_SHARE,
            };
            is_paused.store(yields || is_fruitful, Relaxed);
            while first.work() < start.saturating_add(share) && first.advance(SLICE, contest, &portfolio).is_some() {}
            if yields || is_fruitful { control.threads() } else { control.threads() - helpers }
        };
        portfolio.enter(Some(Credit::backend(Backtrack.name())), || Paced(&pace).run(model, task, team));
        // The backtracker has spent the effort or the memory that was allowed, and the learners may go on.
        is_paused.store(false, Relaxed);
        while lock(&first).advance(SLICE, contest, &portfolio).is_some() {}
    });
    portfolio.finish()
}
