//! The [`Jobs`] under way, each a worker process whose lines are passed on to the browser.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::Stdio;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::events::closing_error;
use super::guard::HEADERS;
use super::worker::Limits;
use crate::backend::Process;
use crate::report::Exit;
use crate::search::{Control, lock};

const MOST_JOBS: usize = 8;
/// How long a job waits for a place. One that the page has just given up leaves within this time.
const PATIENCE: Duration = Duration::from_secs(1);
/// A silent job sends an empty line this often, since only a write shows that the browser has gone.
const HEARTBEAT: Duration = Duration::from_millis(100);
/// How long a worker has to report once it must stop, before it is killed.
const GRACE: Duration = Duration::from_millis(500);
const MOST_REPLY_BYTES: u64 = 64_000_000;

pub(super) struct Jobs {
    limits: Limits,
    /// Each job's ticket, by which the page can stop it, and its switch.
    running: Mutex<Vec<Arc<(String, Control)>>>,
    room: Condvar,
    root: Control,
}

/// A place among the jobs, which is given back when it is dropped.
pub(super) struct Job<'a> {
    jobs: &'a Jobs,
    entry: Arc<(String, Control)>,
}

impl Jobs {
    pub fn new(limits: Limits) -> Self {
        Self { limits, running: Mutex::default(), room: Condvar::new(), root: Control::default() }
    }

    /// `None` if there is no place.
    pub fn enter(&self, ticket: &str) -> Option<Job<'_>> {
        let waited = self.room.wait_timeout_while(lock(&self.running), PATIENCE, |running| running.len() >= MOST_JOBS);
        let (mut running, wait) = waited.unwrap_or_else(PoisonError::into_inner);
        if wait.timed_out() {
            return None;
        }
        let entry = Arc::new((ticket.to_owned(), self.root.child().within(self.limits.time)));
        running.push(entry.clone());
        Some(Job { jobs: self, entry })
    }

    /// Asks a job to report what it has.
    pub fn stop(&self, ticket: &str) {
        lock(&self.running).iter().filter(|entry| entry.0 == ticket).for_each(|entry| entry.1.cancel());
    }
}

impl Drop for Job<'_> {
    fn drop(&mut self) {
        lock(&self.jobs.running).retain(|entry| !Arc::ptr_eq(entry, &self.entry));
        self.jobs.room.notify_one();
    }
}

impl Job<'_> {
    /// Writes the whole response. `tiny_http` would hold lines back until they fill its buffer.
    pub fn run(self, request: &[u8], mut browser: impl Write) -> io::Result<()> {
        write!(browser, "HTTP/1.1 200 OK\r\nContent-Type: application/x-ndjson\r\nTransfer-Encoding: chunked\r\n")?;
        HEADERS.iter().try_for_each(|(name, value)| write!(browser, "{name}: {value}\r\n"))?;
        write!(browser, "\r\n")?;
        let mut send = |line: &[u8]| {
            browser.write_all(&[format!("{:x}\r\n", line.len()).as_bytes(), line, b"\r\n"].concat())?;
            browser.flush()
        };
        match self.relay(request, &mut send) {
            Ok(None) => {}
            Ok(Some(reason)) => send(closing_error(reason).as_bytes())?,
            Err(error) => send(closing_error(&format!("the job could not be run: {error}")).as_bytes())?,
        }
        send(b"")
    }

    /// Passes on the worker's lines, and says why if they end without its report. The worker does not outlive this.
    fn relay(&self, request: &[u8], send: &mut dyn FnMut(&[u8]) -> io::Result<()>) -> io::Result<Option<&'static str>> {
        let ((stdin, mut leash), (replies, stdout)) = (io::pipe()?, io::pipe()?);
        let mut command = self.jobs.limits.worker()?;
        command.stdin(stdin).stdout(stdout).stderr(Stdio::inherit());
        let mut worker = Process::start(command)?;
        leash.write_all(&[format!("{}\n", request.len()).as_bytes(), request].concat())?;

        let (sender, lines) = mpsc::sync_channel(1);
        thread::Builder::new().spawn(move || {
            let (mut replies, mut line) = (BufReader::new(replies.take(MOST_REPLY_BYTES)), Vec::new());
            while replies.read_until(b'\n', &mut line).is_ok() && line.ends_with(b"\n") {
                _ = sender.send(std::mem::take(&mut line));
            }
        })?;
        let (mut leash, mut due) = (Some(leash), None);
        loop {
            match lines.recv_timeout(HEARTBEAT) {
                Ok(line) if line.starts_with(b"{\"report\":") => return send(&line).map(|()| None),
                Ok(line) => send(&line)?,
                Err(RecvTimeoutError::Timeout) => send(b"\n")?,
                Err(RecvTimeoutError::Disconnected) => break,
            }
            // Closing its input asks the worker to stop.
            if self.entry.1.stopped() && leash.take().is_some() {
                due = Some(Instant::now() + GRACE);
            }
            if due.is_some_and(|due| due <= Instant::now()) {
                return Ok(Some("stopped before it was settled"));
            }
        }
        Ok(Some(match worker.wait(&self.jobs.root.within(GRACE))?.map(|status| status.code()) {
            Some(Some(code)) if code == Exit::OutOfTime as i32 => "this needs more memory than the page allows",
            None | Some(Some(0)) => "the result is too large for the page: use the command line",
            Some(_) => "the job crashed",
        }))
    }
}
