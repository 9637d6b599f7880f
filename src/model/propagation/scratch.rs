//! Working space for propagators, which threads share and which must not allocate as they run.

use std::cell::Cell;
use std::thread::LocalKey;

/// Lends this thread's scratch space. It holds whatever its last user left.
#[inline]
pub fn with_scratch<T: Default, R>(key: &'static LocalKey<Cell<T>>, work: impl FnOnce(&mut T) -> R) -> R {
    let mut scratch = key.take();
    let result = work(&mut scratch);
    key.set(scratch);
    result
}

/// Makes a scratch list hold `length` copies of `value`.
#[inline]
pub fn refill<T: Clone>(list: &mut Vec<T>, length: usize, value: T) {
    list.clear();
    list.resize(length, value);
}
