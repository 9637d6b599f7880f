//! The system's allocator, except that running out of memory halts one thread and not the process.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use crate::report::Exit;
use crate::search::memory;

/// Linux grants memory that it does not have, and kills the process that then uses it. A request this large could be
/// filled before the watchdog looks again, so it is held against the budget first.
const LARGE_BYTES: usize = 64 << 20;
/// How long the watchdog may be silent before it is taken to be stuck as well.
const PATIENCE: Duration = Duration::from_secs(1);

static IS_STARVED: AtomicBool = AtomicBool::new(false);
static POLLS: AtomicU64 = AtomicU64::new(0);

/// Makes a thread that cannot have its memory wait for ever, so that the program can report "unknown" without it.
pub struct Allocator;

// SAFETY: every block comes from `System` and goes back to it, and nothing here unwinds.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are those that `System` asks for, here and below.
        granted(layout.size(), || unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        granted(layout.size(), || unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        granted(size.saturating_sub(layout.size()), || unsafe { System.realloc(block, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}

#[inline]
fn granted(more_bytes: usize, allocate: impl FnOnce() -> *mut u8) -> *mut u8 {
    if more_bytes >= LARGE_BYTES && memory::left().is_some_and(|left| left < more_bytes as u64) {
        starve();
    }
    let block = allocate();
    if block.is_null() {
        starve();
    }
    block
}

#[cold]
extern "C" fn starve() -> ! {
    IS_STARVED.store(true, Relaxed);
    loop {
        let polls = POLLS.load(Relaxed);
        std::thread::sleep(PATIENCE);
        if POLLS.load(Relaxed) == polls {
            _ = io::stderr().write_all(b"error: memory ran short\n");
            // SAFETY: the call takes no pointer.
            unsafe { libc::_exit(Exit::OutOfTime as i32) }
        }
    }
}

/// Whether a thread was refused memory since the last call. It also tells such threads that someone still watches.
pub(super) fn take_starvation() -> bool {
    POLLS.fetch_add(1, Relaxed);
    IS_STARVED.swap(false, Relaxed)
}

/// Treats CaDiCaL's requests alike, which would otherwise end in an exception that nothing catches.
pub(super) fn cover_cadical() {
    #[cfg(all(feature = "cadical", unix))]
    {
        unsafe extern "C" {
            /// `std::set_new_handler`
            #[link_name = "_ZSt15set_new_handlerPFvvE"]
            safe fn set_new_handler(handler: extern "C" fn() -> !) -> usize;
        }
        set_new_handler(starve);
    }
}
