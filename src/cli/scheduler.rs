//! The [`Scheduler`], which spreads a file's instances over the cores and holds each to its limits.
//!
//! The work starts on the calling thread, and a watchdog looks on from another. Work that outstays a limit or a signal
//! is left behind: its run reports what it knows, and a new thread takes the next instance.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread::{self, Scope};
use std::time::{Duration, Instant};

use super::session::Session;
use super::{allocator, signals};
use crate::report::naming::Batch;
use crate::report::{Error, Exit, Run, Summary};
use crate::search::{Failure, lock, memory};

/// How often the limits are looked at, slow output is flushed and the progress bar is redrawn.
const TICK: Duration = Duration::from_millis(20);
/// While instances take less than this they run side by side. A slower one gains more from having every core.
const QUICK: Duration = Duration::from_millis(500);
/// Work that runs short of memory gets less grace, since it may go on taking more.
const GRACE_WHEN_SHORT: Duration = Duration::from_millis(60);
/// As much as the main thread has.
const STACK_BYTES: usize = 8 << 20;

/// The note on a run that was stopped for want of memory.
pub(super) const SHORT_OF_MEMORY: &str = "memory ran short, so the work was stopped";

type Task<'a, T> = &'a (dyn Fn(&Run, T) -> Result<Summary, Error> + Sync);

pub(super) struct Scheduler<'a, T> {
    session: &'a Session,
    task: Task<'a, T>,
    queue: Mutex<Queue<T>>,
    /// Signalled when a run ends.
    room: Condvar,
}

struct Queue<T> {
    waiting: VecDeque<Result<T, Error>>,
    /// The instances in the file, or 0 while it is being read.
    total: usize,
    inputs: Arc<[PathBuf]>,
    running: Vec<Watched>,
    /// Whether the last run to end was quick.
    are_quick: bool,
    worst: Exit,
}

struct Watched {
    run: Arc<Run>,
    /// When it will be left behind, once it has been told to stop.
    due: Option<Instant>,
}

impl<'a, T: Send> Scheduler<'a, T> {
    pub fn new(session: &'a Session, task: Task<'a, T>) -> Self {
        let (waiting, inputs, running) = Default::default();
        let queue = Queue { waiting, total: 0, inputs, running, are_quick: false, worst: Exit::Yes };
        Self { session, task, queue: queue.into(), room: Condvar::new() }
    }

    /// Loads the instances, runs them and ends the process.
    pub fn run(&self, load: impl FnOnce() -> Result<Batch<T>, Error>) -> ! {
        let reading = Arc::new(self.session.open(0, 1, 1));
        lock(&self.queue).running.push(Watched { run: reading.clone(), due: None });
        thread::scope(|scope| {
            let watchdog = thread::Builder::new().spawn_scoped(scope, || self.watch(scope));
            let watchdog = watchdog.map_err(|error| Error::usage(format!("cannot start a thread: {error}")));
            match watchdog.and_then(|_| contained(load)) {
                Ok(batch) => self.begin(batch, scope),
                Err(error) => self.retire(&reading, reading.close(Err(error))),
            }
        });
        unreachable!("the watchdog never returns")
    }

    fn begin<'s>(&'s self, batch: Batch<T>, scope: &'s Scope<'s, '_>) {
        let mut queue = lock(&self.queue);
        // The watchdog may be about to report that the reading took too long.
        if queue.running[0].due.is_some_and(|due| due <= Instant::now()) {
            return;
        }
        queue.running.clear();
        queue.waiting = batch.instances.into_iter().map(|instance| Ok(instance?)).collect();
        (queue.total, queue.inputs) = (queue.waiting.len(), batch.inputs.into());
        let lanes = if self.session.streams { 1 } else { self.session.root.threads().min(queue.total) };
        drop(queue);
        (1..lanes).for_each(|_| _ = self.add_lane(scope));
        self.work();
    }

    fn add_lane<'s>(&'s self, scope: &'s Scope<'s, '_>) -> std::io::Result<()> {
        thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || self.work()).map(drop)
    }

    /// Runs instances until none is left, or until this thread has been left behind and replaced.
    fn work(&self) {
        while let Some((run, instance)) = self.take_next() {
            let exit = run.close(instance.and_then(|instance| contained(|| (self.task)(&run, instance))));
            if exit.is_none() {
                return;
            }
            self.retire(&run, exit);
        }
    }

    fn take_next(&self) -> Option<(Arc<Run>, Result<T, Error>)> {
        let must_wait = |queue: &mut Queue<T>| !queue.are_quick && !queue.running.is_empty();
        let mut queue = self.room.wait_while(lock(&self.queue), must_wait).unwrap_or_else(PoisonError::into_inner);
        let (left, cores) = (queue.waiting.len(), self.session.root.threads());
        // The first instance runs even after a signal, so that there is something to report.
        if self.session.root.stopped() && left < queue.total {
            self.exit_if_idle(&queue);
            return None;
        }
        let (instance, index) = (queue.waiting.pop_front()?, queue.total - left);
        // The last few get the cores that the others are about to leave.
        let threads = if queue.are_quick { cores / left } else { cores };
        let run = self.session.open(index, queue.total, threads);
        let run = Arc::new(run.of_batch((queue.total > 1).then_some(index + 1), queue.inputs.clone()));
        queue.running.push(Watched { run: run.clone(), due: None });
        Some((run, instance))
    }

    /// Takes a run off the list, if the caller is the one who closed it.
    fn retire(&self, run: &Arc<Run>, exit: Option<Exit>) {
        let Some(exit) = exit else { return };
        let mut queue = lock(&self.queue);
        queue.running.retain(|watched| !Arc::ptr_eq(&watched.run, run));
        queue.worst = queue.worst.max(exit);
        queue.are_quick = !self.session.streams && run.elapsed() < QUICK;
        if queue.waiting.is_empty() || self.session.root.stopped() {
            self.exit_if_idle(&queue);
        }
        self.room.notify_all();
    }

    fn exit_if_idle(&self, queue: &Queue<T>) {
        if queue.running.is_empty() {
            self.session.exit(queue.worst, queue.waiting.is_empty());
        }
    }

    fn watch<'s>(&'s self, scope: &'s Scope<'s, '_>) {
        let (root, out) = (&self.session.root, &self.session.out);
        let mut short_since = None;
        loop {
            thread::sleep(TICK);
            let is_short = allocator::take_starvation() || memory::left() == Some(0);
            short_since = is_short.then(|| short_since.unwrap_or_else(Instant::now));
            // Work that was left behind keeps its memory, and may leave none for the instances after it.
            if short_since.is_some_and(|since| since.elapsed() > self.session.grace) && !root.stopped() {
                out.remark("error: memory is still short, so no more instances are run");
                root.cancel();
            }
            if signals::exit_code().is_some() || out.flush().is_break() {
                root.cancel();
            }
            for run in self.find_overdue(is_short) {
                let exit = run.abandon();
                self.retire(&run, exit);
                if exit.is_some() && self.add_lane(scope).is_err() {
                    root.cancel();
                    self.exit_if_idle(&lock(&self.queue));
                }
            }
        }
    }

    /// Starts the grace of each run that must stop, and returns those whose grace is over.
    fn find_overdue(&self, is_short: bool) -> Vec<Arc<Run>> {
        let (mut queue, now) = (lock(&self.queue), Instant::now());
        if let Some(first) = queue.running.first().filter(|_| queue.total > 0) {
            self.session.out.progress.show(&first.run);
        }
        for watched in &mut queue.running {
            let control = watched.run.control();
            if is_short {
                control.monitor().note(SHORT_OF_MEMORY);
                control.cancel();
            }
            let due = now + if is_short { GRACE_WHEN_SHORT } else { self.session.grace };
            watched.due = control.stopped().then(|| watched.due.map_or(due, |earlier| earlier.min(due)));
        }
        let overdue = queue.running.iter().filter(|watched| watched.due.is_some_and(|due| due <= now));
        overdue.map(|watched| watched.run.clone()).collect()
    }
}

/// Turns a panic, whose message has been printed, into one instance's failure.
fn contained<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(Failure::Broken("gordian crashed".into()).into()))
}
