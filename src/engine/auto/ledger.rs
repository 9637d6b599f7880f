//! Letting two searches list the same answers, of which each is passed on once.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, OnceLock};

use rustc_hash::FxHashSet;

use crate::search::{Ending, Flow, Sink, Value, lock};

/// The most answers that are remembered. A SAT solver is no match for the backtracker on more.
const MOST_ANSWERS: usize = 1 << 14;
/// The most numbers in all of them.
const MOST_VALUES: usize = 1 << 22;

type Answers = FxHashSet<Box<[Value]>>;

/// Remembers answers until there are too many. Then the rival must stop, and the lead goes on in constant memory.
pub(super) struct Ledger<'a> {
    sink: Sink<'a>,
    pages: Mutex<Pages>,
    /// Once the ledger is full: the answers that the rival passed on and the lead had not yet met.
    closed: OnceLock<Answers>,
    /// Whether the sink has told a rival that it wants no more.
    has_enough: AtomicBool,
}

#[derive(Default)]
struct Pages {
    lead: Answers,
    rival: Answers,
}

impl<'a> Ledger<'a> {
    pub fn new(sink: Sink<'a>) -> Self {
        Self { sink, pages: Mutex::default(), closed: OnceLock::new(), has_enough: AtomicBool::new(false) }
    }

    /// The pages, unless they are full.
    fn open(&self, answer: &[Value]) -> Option<MutexGuard<'_, Pages>> {
        let mut pages = self.closed.get().is_none().then(|| lock(&self.pages))?;
        if pages.lead.len() + pages.rival.len() >= MOST_ANSWERS.min(MOST_VALUES / answer.len().max(1)) {
            self.closed.get_or_init(|| std::mem::take(&mut *pages).rival);
        }
        self.closed.get().is_none().then_some(pages)
    }

    /// Takes an answer from the search that will list them all, each once.
    pub fn for_lead(&self, answer: &[Value]) -> Flow {
        let is_new = match self.open(answer) {
            Some(mut pages) => pages.lead.insert(answer.into()) && !pages.rival.remove(answer),
            None => self.closed.get().is_none_or(|listed| !listed.contains(answer)),
        };
        if is_new { (self.sink)(answer) } else { Flow::Continue(()) }
    }

    /// Takes an answer from another search, which must stop if the ledger has filled up.
    pub fn for_rival(&self, answer: &[Value]) -> Flow {
        let is_new = match self.open(answer) {
            Some(mut pages) => !pages.lead.contains(answer) && pages.rival.insert(answer.into()),
            None => return Flow::Break(()),
        };
        let flow = if is_new { (self.sink)(answer) } else { Flow::Continue(()) };
        self.has_enough.fetch_or(flow.is_break(), Relaxed);
        flow
    }

    /// How such a search has really ended: as stopped, if only the ledger has had enough.
    pub fn rival_ending(&self, ending: Ending) -> Ending {
        if ending == Ending::Enough && !self.has_enough.load(Relaxed) { Ending::Stopped } else { ending }
    }
}

#[test]
fn each_answer_is_passed_on_once_even_when_the_ledger_fills_up() {
    for total in [100, 3 * MOST_ANSWERS as Value] {
        let passed = Mutex::new(Vec::new());
        let sink = |answer: &[Value]| {
            passed.lock().unwrap().push(answer[0]);
            Flow::Continue(())
        };
        let ledger = Ledger::new(&sink);
        (0..50).for_each(|value| _ = ledger.for_lead(&[value]));
        let is_whole = (0..total).rev().all(|value| ledger.for_rival(&[value]).is_continue());
        assert_eq!((is_whole, ledger.rival_ending(Ending::Enough)), (total == 100, Ending::Stopped));
        (50..total).for_each(|value| _ = ledger.for_lead(&[value]));
        let mut passed = passed.lock().unwrap();
        passed.sort_unstable();
        assert_eq!(*passed, Vec::from_iter(0..total));
    }
}
