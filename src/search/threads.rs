//! Starting threads.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, Builder};

use super::Control;

/// Works on each item in a thread of its own, the first in this one, and gathers the results in order.
///
/// A panic cancels `control` at once, and is passed on when the other threads have returned. An item whose thread
/// the system refuses to start is worked on here, after the first.
pub(crate) fn on_each_thread<I: Send, T: Send>(
    control: &Control,
    items: impl IntoIterator<Item = I>,
    work: impl Fn(I) -> T + Sync,
) -> Vec<T> {
    spread(Builder::new, items, |item, _| work(item), || (), || control.cancel())
}

/// `on_refusal` is called for each thread that does not start, and `work` is later told that its item is one of those.
pub(super) fn spread<I: Send, T: Send>(
    builder: impl Fn() -> Builder,
    items: impl IntoIterator<Item = I>,
    work: impl Fn(I, bool) -> T + Sync,
    on_refusal: impl Fn(),
    on_panic: impl Fn() + Sync,
) -> Vec<T> {
    // A refused thread drops its closure, so the items must live outside the closures.
    let slots: Vec<_> = items.into_iter().map(|item| Mutex::new(Some(item))).collect();
    let run = |slot: &Mutex<Option<I>>, was_refused| {
        let item = lock(slot).take().expect("each item is worked on once");
        catch_unwind(AssertUnwindSafe(|| work(item, was_refused))).unwrap_or_else(|panic| {
            on_panic();
            resume_unwind(panic)
        })
    };
    let Some((first, others)) = slots.split_first() else { return Vec::new() };
    thread::scope(|scope| {
        let start = |slot| builder().spawn_scoped(scope, move || run(slot, false)).inspect_err(|_| on_refusal());
        let threads: Vec<_> = others.iter().map(start).collect();
        let mut results = vec![run(first, false)];
        for (slot, thread) in others.iter().zip(threads) {
            results.push(match thread {
                Ok(thread) => thread.join().unwrap_or_else(|panic| resume_unwind(panic)),
                Err(_) => run(slot, true),
            });
        }
        results
    })
}

/// Locks a mutex that threads share. A thread's panic reaches its parent anyway, so poisoning is ignored.
pub(crate) fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
