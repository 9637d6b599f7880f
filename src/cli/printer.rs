//! Standard output and standard error, shared by all threads and kept in the order of the instances.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, Write};
use std::sync::Mutex;

use super::progress::Progress;
use crate::search::{Flow, lock};

const BUFFER_BYTES: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stream {
    Results,
    Remarks,
}

/// Text for one of the two streams.
pub(super) type Piece = (Stream, Vec<u8>);

/// Prints each instance's output once those before it are closed, clear of the progress bar.
#[derive(Default)]
pub(super) struct Printer {
    state: Mutex<State>,
    pub progress: Progress,
}

#[derive(Default)]
struct State {
    buffer: Vec<u8>,
    error: Option<io::Error>,
    /// The index of the instance whose turn it is.
    current: usize,
    later: BTreeMap<usize, Held>,
}

/// The output of an instance whose turn has not come.
#[derive(Default)]
struct Held {
    pieces: Vec<Piece>,
    is_closed: bool,
}

impl Printer {
    /// Writes a line of results at once, for a command that has no instances to keep apart.
    pub fn line(&self, line: impl Display) {
        self.emit(&mut lock(&self.state), Stream::Results, format!("{line}\n").as_bytes());
    }

    /// The same, on standard error.
    pub fn remark(&self, line: impl Display) {
        self.emit(&mut lock(&self.state), Stream::Remarks, format!("{line}\n").as_bytes());
    }

    /// Adds to an instance's output, and says whether anyone still reads.
    pub fn push(&self, index: usize, stream: Stream, bytes: &[u8]) -> Flow {
        let mut state = lock(&self.state);
        if index < state.current || state.later.get(&index).is_some_and(|held| held.is_closed) {
            return Flow::Break(());
        }
        if index == state.current {
            self.emit(&mut state, stream, bytes);
        } else {
            state.later.entry(index).or_default().pieces.push((stream, bytes.into()));
        }
        state.flow()
    }

    /// Ends an instance's output with these pieces, which nothing can come between.
    pub fn close(&self, index: usize, last: Vec<Piece>) {
        let state = &mut *lock(&self.state);
        let held = state.later.entry(index).or_default();
        held.pieces.extend(last);
        held.is_closed = true;
        while let Some(Held { pieces, is_closed }) = state.later.remove(&state.current) {
            pieces.iter().for_each(|(stream, bytes)| self.emit(state, *stream, bytes));
            state.current += usize::from(is_closed);
        }
    }

    fn emit(&self, state: &mut State, stream: Stream, bytes: &[u8]) {
        if stream == Stream::Results {
            state.buffer.extend_from_slice(bytes);
        }
        if stream == Stream::Remarks || state.buffer.len() >= BUFFER_BYTES {
            self.drain(state);
        }
        if stream == Stream::Remarks {
            _ = self.progress.aside(|| io::stderr().write_all(bytes));
        }
    }

    /// Writes what is buffered, and says whether anyone still reads.
    pub fn flush(&self) -> Flow {
        let mut state = lock(&self.state);
        self.drain(&mut state);
        state.flow()
    }

    fn drain(&self, state: &mut State) {
        if state.error.is_none() && !state.buffer.is_empty() {
            let mut out = io::stdout().lock();
            state.error = self.progress.aside(|| out.write_all(&state.buffer).and_then(|()| out.flush())).err();
        }
        state.buffer.clear();
    }

    /// The error that ended the output, if one did.
    pub fn take_error(&self) -> Option<io::Error> {
        lock(&self.state).error.take()
    }
}

impl State {
    fn flow(&self) -> Flow {
        if self.error.is_some() { Flow::Break(()) } else { Flow::Continue(()) }
    }
}
