//! Spreading work over threads and shards.

use std::panic::resume_unwind;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

use super::{Control, Ending};

/// Runs `work(0)` to `work(threads - 1)` at once, the first on this thread, and gathers the results.
pub fn on_each_thread<T: Send>(threads: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    thread::scope(|scope| {
        let work = &work;
        let others: Vec<_> = (1..threads).map(|index| scope.spawn(move || work(index))).collect();
        let first = work(0);
        let others = others.into_iter().map(|other| other.join().unwrap_or_else(|panic| resume_unwind(panic)));
        std::iter::once(first).chain(others).collect()
    })
}

/// Searches those of the parts `0..parts` that belong to the control's shard, on all its threads.
///
/// Each thread keeps one state from `new_state`, and the states are returned. A part that ends other
/// than exhausted cancels the control that `search` is given. Shards agree only if the numbering of
/// the parts depends on nothing but the instance and the number of shards.
pub fn for_each_part<S: Send>(
    control: &Control,
    parts: usize,
    new_state: impl Fn() -> S + Sync,
    search: impl Fn(&mut S, usize, &Control) -> Ending + Sync,
) -> (Vec<S>, Ending) {
    let team = control.child();
    let next = AtomicUsize::new(0);
    control.monitor().begin(parts.div_ceil(control.shard().total()) as u64);
    let results = on_each_thread(control.threads().min(parts), |_| {
        let mut state = new_state();
        loop {
            let part = next.fetch_add(1, Relaxed);
            if part >= parts {
                return (state, Ending::Exhausted);
            }
            if !control.shard().owns(part) {
                continue;
            }
            let ending = if team.stopped() { Ending::Stopped } else { search(&mut state, part, &team) };
            if ending != Ending::Exhausted {
                team.cancel();
                return (state, ending);
            }
            control.monitor().advance(1);
        }
    });
    let ending = results.iter().fold(Ending::Exhausted, |whole, (_, ending)| whole.max(*ending));
    (results.into_iter().map(|(state, _)| state).collect(), ending)
}

/// Locks a mutex that threads share. A thread's panic reaches its parent anyway, so poisoning is ignored.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
