//! One run of the program: its options, its output and its exit code.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::options::Common;
use super::printer::Printer;
use super::scheduler::Scheduler;
use super::signals;
use super::terminal::{Style, Terminal};
use crate::report::naming::Batch;
use crate::report::{Error, Exit, Run, Summary};
use crate::search::Control;

/// How long work has to report once it is told to stop. With the watchdog's ticks, that is well within half a second.
const GRACE: Duration = Duration::from_millis(250);
const SIGPIPE: i32 = 13;

/// A command ends the process itself, so that it need not wait for work that is stuck. Only an early error returns.
pub(super) type Refusal = Result<std::convert::Infallible, Error>;

/// A command may adjust the public fields before it hands over its work.
pub(super) struct Session {
    pub options: Common,
    pub style: Style,
    /// Whether the output may be endless. Instances then take turns, and a reader may leave once it has had enough.
    pub streams: bool,
    pub grace: Duration,
    pub root: Control,
    pub out: Arc<Printer>,
    pub began: Instant,
}

impl Session {
    pub fn new(options: Common) -> Self {
        let root = Control::default().with_seed(options.seed.unwrap_or(0));
        Self {
            root: options.threads.map_or_else(|| root.clone(), |threads| root.with_threads(threads.into())),
            style: if options.json { Style::Json } else { Style::Text },
            streams: false,
            grace: GRACE,
            out: Arc::default(),
            began: Instant::now(),
            options,
        }
    }

    /// Loads the instances and runs `task` on each. An error in one is reported, and the rest still run.
    pub fn each<T: Send>(
        &self,
        load: impl FnOnce() -> Result<Batch<T>, Error>,
        task: impl Fn(&Run, T) -> Result<Summary, Error> + Sync,
    ) -> ! {
        signals::listen();
        Scheduler::new(self, &task).run(load)
    }

    /// Does a command that has one result, and reads these files.
    pub fn once(&self, inputs: Vec<PathBuf>, task: impl Fn(&Run) -> Result<Summary, Error> + Sync) -> ! {
        self.each(|| Ok(Batch::single((), inputs)), |run, ()| task(run))
    }

    /// Prints the whole output of a command that has no work to do.
    pub fn print(&self, text: &str) -> ! {
        self.out.line(text.trim_end_matches('\n'));
        self.exit(Exit::Yes, true)
    }

    /// Opens the run of the instance at `index`, of `total`.
    pub fn open(&self, index: usize, total: usize, threads: usize) -> Run {
        let terminal = Terminal::new(self.out.clone(), self.style, self.options.stats, index, total);
        // The first instance's time includes reading the file.
        let began = if index == 0 { self.began } else { Instant::now() };
        let run = Run::new(terminal, &self.root.with_threads(threads), self.options.time_limit, began);
        if self.options.threads.is_some_and(|asked| usize::from(asked) > self.root.threads()) {
            let threads = self.root.threads();
            run.control().monitor().note(format!("the limit on memory leaves room for only {threads} threads"));
        }
        run
    }

    /// Writes the last output and ends the process. `worst` is the greatest exit of the instances that were run.
    pub fn exit(&self, worst: Exit, has_run_all: bool) -> ! {
        self.out.progress.clear();
        _ = self.out.flush();
        let worst = if has_run_all { worst } else { worst.max(Exit::OutOfTime) };
        let code = match self.out.take_error() {
            None => worst as i32,
            Some(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                _ = writeln!(io::stderr(), "error: cannot write the results: {error}");
                worst.max(Exit::BadInput) as i32
            }
            // A verdict holds whether or not anyone reads it.
            Some(_) if worst != Exit::OutOfTime => worst as i32,
            // The reader has all that it wanted, as in `| head -1`.
            Some(_) if self.streams => Exit::Yes as i32,
            Some(_) => signals::SIGNALLED + SIGPIPE,
        };
        std::process::exit(signals::exit_code().unwrap_or(code))
    }
}
