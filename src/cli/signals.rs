//! Ctrl-C and its kin, which stop the work and leave time to report it.

use std::ffi::c_int;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

/// A shell reports an end by signal N as this plus N, and so do we.
pub(super) const SIGNALLED: c_int = 128;
/// After a signal, the seconds until we end even if nobody takes our output.
#[cfg(unix)]
const LAST_SECONDS: u32 = 3;

static CAUGHT: AtomicI32 = AtomicI32::new(0);

/// The exit code for the first signal that came, if one did.
pub(super) fn exit_code() -> Option<c_int> {
    Some(CAUGHT.load(Relaxed)).filter(|&signal| signal != 0).map(|signal| SIGNALLED + signal)
}

/// From now on these signals are only noted.
pub(super) fn listen() {
    handle(libc::SIGINT, note);
    handle(libc::SIGTERM, note);
    #[cfg(unix)]
    {
        extern "C" fn pass(_: c_int) {}
        // A write past `ulimit -f` then fails like any other.
        handle(libc::SIGXFSZ, pass);
        if handle(libc::SIGHUP, note) == libc::SIG_IGN {
            // SAFETY: this restores what `nohup` asked for.
            unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
        }
    }
}

fn handle(signal: c_int, handler: extern "C" fn(c_int)) -> libc::sighandler_t {
    // SAFETY: each handler here only uses an atomic and makes calls that are safe in one.
    unsafe { libc::signal(signal, handler as libc::sighandler_t) }
}

/// A second signal changes nothing, since `timeout` sends each twice.
extern "C" fn note(signal: c_int) {
    if CAUGHT.compare_exchange(0, signal, Relaxed, Relaxed).is_ok() {
        #[cfg(unix)]
        {
            extern "C" fn give_up(_: c_int) {
                // SAFETY: the call takes no pointer.
                unsafe { libc::_exit(SIGNALLED + CAUGHT.load(Relaxed)) }
            }
            handle(libc::SIGALRM, give_up);
            // SAFETY: the call takes no pointer.
            unsafe { libc::alarm(LAST_SECONDS) };
        }
    }
}
