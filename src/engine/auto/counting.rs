//! The counter's place in the portfolio: it takes turns with the backtracker, and the shorter forecast gets the more.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Auto;
use crate::backend::{Backend, Counter, Counting, Outlook, Progress};
use crate::model::Model;
use crate::search::{Census, Control, Credit, Ending, Failure, Flow, Portfolio, Solutions, Tally, Task, lock};

/// The counter gets one part in this many of the backtracker's whole search, or more if its own forecast is the
/// shorter. It runs ahead of the backtracker by no more than this factor.
const ODDS: u64 = 32;
/// A sweep's early forecasts run short. For about a second, they must beat the backtracker's by this factor.
const CAUTION: u64 = 16;
const SHORT_SEARCH: u64 = 1 << 29;
/// A count that is forecast to lose, or to take days, gets about half a second and little more, which spares the
/// memory.
const FOR_EVER: f64 = 1e14;
const LONG_SHOT: u64 = 1 << 28;
/// A search for one solution is joined only after about 30 ms, and once the counter's share covers setting it up.
const SOLVING_DELAY: u64 = 1 << 24;
const SETTING_UP: u64 = 1 << 10;
/// The most solutions that a SAT solver lists before clauses are counted, and the conflicts that it may take.
const FEW: u64 = 100;
const FEW_EFFORT: u64 = 20_000;

impl Auto {
    /// Counts each part that the counter does not settle at once by a race of its own.
    pub(super) fn count_by_parts(&self, model: &Model, census: &Census, control: &Control) -> Result<Ending, Failure> {
        let Some((mut product, hard)) = Counter::separate(model, control) else {
            return self.count_whole(model, census, control);
        };
        control.monitor().credit(Credit::backend(Counter.name()));
        let mut ending = Ending::Exhausted;
        // One part with no solution would make it a waste to count the others, and their product no lower bound.
        if hard.len() > 1 {
            match self.solve(model, control, &|_| Flow::Break(()))? {
                Ending::Enough => {}
                settled => return Ok(settled),
            }
        }
        for part in &hard {
            let tally = Census::take(|census| self.count_whole(part, census, control))?;
            product *= tally.count.max((hard.len() > 1).into());
            ending = tally.ending;
            if ending != Ending::Exhausted {
                break;
            }
        }
        census.record(Tally { count: product, ending })
    }

    fn count_whole(&self, model: &Model, census: &Census, control: &Control) -> Result<Ending, Failure> {
        if model.constraints().is_empty() && self.count_few(model, census, control)? == Ending::Exhausted {
            return Ok(Ending::Exhausted);
        }
        self.contest(model, Task::Count(Solutions::All, census), control)
    }

    /// A SAT solver is by far the best at clauses that have few solutions or none.
    fn count_few(&self, model: &Model, census: &Census, control: &Control) -> Result<Ending, Failure> {
        control.monitor().credit(Credit::backend(self.sat.name()));
        let listed = AtomicU64::new(0);
        let note = |_: &[_]| if listed.fetch_add(1, Relaxed) + 1 < FEW { Flow::Continue(()) } else { Flow::Break(()) };
        let effort = control.effort().map_or(FEW_EFFORT, |effort| effort.min(FEW_EFFORT));
        let ending = match self.sat.enumerate(model, &control.with_effort(effort), &note) {
            Err(Failure::Refused(_) | Failure::Broken(_)) => Ending::Stopped,
            result => result?,
        };
        census.record(Tally { count: listed.into_inner().into(), ending })
    }
}

/// The counter beside another search. It can also settle whether there is a solution.
pub(super) struct CounterTurns<'a> {
    model: &'a Model,
    task: Task<'a>,
    state: Mutex<State<'a>>,
}

enum State<'a> {
    Waiting,
    Counting(Counting<'a>),
    Over,
}

impl<'a> CounterTurns<'a> {
    pub fn new(model: &'a Model, task: Task<'a>) -> Self {
        Self { model, task, state: Mutex::new(State::Waiting) }
    }

    /// Lets the counter catch up with its share of the work.
    pub fn take(&self, outlook: Outlook, portfolio: &Portfolio) {
        let (mut state, control) = (lock(&self.state), portfolio.control());
        if matches!(*state, State::Waiting) && self.share(outlook, None, control) > self.entry_fee() {
            *state = State::Counting(Counting::new(self.model, control));
        }
        let State::Counting(counting) = &mut *state else { return };
        let until = self.share(outlook, counting.forecast(), control);
        let progress = if until > counting.spent() { counting.advance(until, control) } else { Progress::Paused };
        match progress {
            Progress::Paused if until > outlook.elapsed => counting.report(control),
            Progress::Paused => {}
            Progress::GaveUp => *state = State::Over,
            Progress::Counted(count) => {
                let effort = Counter::effort_of(counting.spent());
                *state = State::Over;
                portfolio.enter(Some(Credit::backend(Counter.name())), || match self.task {
                    Task::Count(_, census) => census.record(Tally::exact(count)),
                    _ if count == 0_u8.into() => Ok(Ending::Exhausted),
                    task => task.by_listing(|_, sink| {
                        let mut random = fastrand::Rng::with_seed(control.seed());
                        let answer = Counter::draw(self.model, &mut random, &control.with_effort(effort));
                        Ok(if answer.is_ok_and(|answer| sink(&answer).is_break()) {
                            Ending::Enough
                        } else {
                            Ending::Stopped
                        })
                    }),
                });
            }
        }
    }

    fn entry_fee(&self) -> u64 {
        let size = self.model.vars().len() + self.model.clauses().len() + self.model.constraints().len();
        if matches!(self.task, Task::Count(..)) { 0 } else { SETTING_UP * size as u64 }
    }

    /// The work that the counter may have done by now.
    fn share(&self, outlook: Outlook, forecast: Option<f64>, control: &Control) -> u64 {
        let done = outlook.elapsed.saturating_mul(control.threads() as u64);
        let left = outlook.expected.map(|expected| expected.saturating_sub(done));
        let caution = if done < SHORT_SEARCH { CAUTION } else { 1 };
        let long_shot = LONG_SHOT + done / (ODDS * ODDS);
        match (self.task, forecast, left) {
            (Task::List(..) | Task::Optimize(_), ..) => 0,
            (Task::Solve(_), ..) if outlook.elapsed < SOLVING_DELAY => 0,
            (Task::Solve(_), Some(own), _) if own < done as f64 => done / 4,
            (Task::Solve(_), Some(_), _) => (outlook.elapsed / ODDS).min(long_shot),
            (Task::Solve(_), None, _) => outlook.elapsed / ODDS,
            (Task::Count(..), Some(own), None) if own * (caution as f64) < done as f64 * ODDS as f64 => {
                done.saturating_mul(ODDS / caution)
            }
            (Task::Count(..), _, None) => done,
            (Task::Count(..), _, Some(left)) => {
                let (ahead, total) = (done.saturating_mul(ODDS), done.saturating_add(left));
                ahead.min(match forecast {
                    Some(own) if own > FOR_EVER.min(left as f64) => long_shot.min(total / ODDS),
                    Some(own) if own * (caution as f64) < left as f64 => total / caution,
                    _ => total / ODDS,
                })
            }
        }
    }
}
