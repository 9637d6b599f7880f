//! Standard output, buffered and shared by all threads.

use std::cell::RefCell;
use std::fmt::Display;
use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard};

use super::answers::SEPARATOR;
use super::progress::Progress;
use crate::puzzle::{Detail, Puzzle};
use crate::search::{Flow, Value, lock};

const BUFFER_BYTES: usize = 1 << 16;

/// Results and notes, kept in order and clear of the progress bar.
pub(super) struct Printer {
    json: bool,
    state: Mutex<State>,
    progress: Progress,
}

#[derive(Default)]
struct State {
    buffer: Vec<u8>,
    error: Option<io::Error>,
}

impl Printer {
    pub fn new(json: bool) -> Self {
        Self { json, state: Mutex::default(), progress: Progress::default() }
    }

    pub fn is_json(&self) -> bool {
        self.json
    }

    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    pub fn line(&self, line: impl Display) {
        self.bytes(format!("{line}\n").as_bytes());
    }

    pub fn bytes(&self, bytes: &[u8]) {
        _ = self.push(bytes);
    }

    /// Prints a solution, and says whether anyone still reads.
    pub fn solution(&self, puzzle: &dyn Puzzle, answer: &[Value], detail: Detail) -> Flow {
        // Each thread writes into a buffer of its own, so that the lock covers only a copy.
        thread_local!(static SCRATCH: RefCell<(Vec<u8>, String)> = RefCell::default());
        SCRATCH.with_borrow_mut(|(json, text)| {
            if self.json {
                json.clear();
                write_json_line(puzzle, answer, json)
                    .expect("a solution has only text keys, and memory takes any write");
                return self.push(json);
            }
            text.clear();
            puzzle.write_text(answer, detail, text);
            if detail == Detail::Brief && text.trim_end().contains('\n') {
                text.extend([SEPARATOR, "\n"]);
            }
            self.push(text.as_bytes())
        })
    }

    fn push(&self, bytes: &[u8]) -> Flow {
        let mut state = self.state();
        state.buffer.extend_from_slice(bytes);
        if state.buffer.len() >= BUFFER_BYTES { self.drain(&mut state) } else { state.flow() }
    }

    /// Writes what is buffered, and says whether anyone still reads.
    pub fn flush(&self) -> Flow {
        self.drain(&mut self.state())
    }

    fn drain(&self, state: &mut State) -> Flow {
        if state.error.is_none() && !state.buffer.is_empty() {
            let mut out = io::stdout().lock();
            state.error = self.progress.aside(|| out.write_all(&state.buffer).and_then(|()| out.flush())).err();
        }
        state.buffer.clear();
        state.flow()
    }

    /// Writes a line to standard error, after the results so far.
    pub fn remark(&self, line: impl Display) {
        if self.flush().is_continue() {
            _ = self.progress.aside(|| writeln!(io::stderr(), "{line}"));
        }
    }

    /// The error that ended the output, if one did.
    pub fn take_error(&self) -> Option<io::Error> {
        self.state().error.take()
    }
}

/// The error itself stays with the printer, and is reported once, when the session closes.
impl Write for &Printer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.push(bytes).continue_value().map(|()| bytes.len()).ok_or(io::ErrorKind::BrokenPipe.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Printer::flush(self).continue_value().ok_or(io::ErrorKind::BrokenPipe.into())
    }
}

impl State {
    fn flow(&self) -> Flow {
        if self.error.is_some() { Flow::Break(()) } else { Flow::Continue(()) }
    }
}

fn write_json_line(puzzle: &dyn Puzzle, answer: &[Value], line: &mut Vec<u8>) -> serde_json::Result<()> {
    line.extend_from_slice(b"{\"solution\":");
    puzzle.write_json(answer, line)?;
    if let Some(score) = puzzle.score(answer) {
        line.extend_from_slice(b",\"objective\":");
        serde_json::to_writer(&mut *line, &score)?;
    }
    line.extend_from_slice(b"}\n");
    Ok(())
}
