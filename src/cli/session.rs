//! One run of the program: its limits, Ctrl-C, and the loop over the instances of a file.

use std::cell::Cell;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Once};
use std::time::{Duration, Instant};

use super::exit::{Error, Exit};
use super::files::write_file;
use super::naming::Named;
use super::options::Common;
use super::printer::Printer;
use super::summary::Summary;
use crate::puzzle::{Detail, Entry, Puzzle};
use crate::search::{Control, Value};

/// How often slow output is flushed and the progress bar redrawn.
const TICK: Duration = Duration::from_millis(50);

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub(super) struct Session {
    options: Common,
    root: Control,
    out: Arc<Printer>,
    helpers: Once,
    /// When work on the current instance began. For the first, that includes reading the file.
    began: Cell<Instant>,
    /// The current instance's number from 1, if the file has several.
    number: Cell<Option<usize>>,
}

/// The work on one instance.
pub(super) struct Job<'a> {
    pub family: &'static Entry,
    pub puzzle: Box<dyn Puzzle>,
    pub control: Control,
    session: &'a Session,
}

impl Session {
    pub fn new(options: Common) -> Self {
        let root = Control::default().with_seed(options.seed);
        Self {
            root: options.threads.map_or_else(|| root.clone(), |threads| root.with_threads(threads.into())),
            out: Arc::new(Printer::new(options.json)),
            helpers: Once::new(),
            began: Instant::now().into(),
            number: None.into(),
            options,
        }
    }

    pub fn out(&self) -> &Printer {
        &self.out
    }

    /// Runs `task` on each instance. An error in one is reported, and the rest still run.
    pub fn each(
        &self,
        instances: Vec<Named>,
        mut task: impl FnMut(Named) -> Result<Exit, Error>,
    ) -> Result<Exit, Error> {
        let total = instances.len();
        let mut worst = Exit::Yes;
        for (number, named) in (1..).zip(instances).take_while(|_| !self.root.stopped()) {
            if total > 1 && !self.out.is_json() {
                self.out.remark(format_args!("instance {number} of {total}"));
            }
            self.number.set((total > 1).then_some(number));
            worst = worst.max(task(named).unwrap_or_else(|error| self.report(&error)));
            self.began.set(Instant::now());
        }
        Ok(worst)
    }

    /// Builds the puzzle and starts its clock.
    pub fn start(&self, named: Named) -> Result<Job<'_>, Error> {
        let puzzle = named.family.build(named.instance)?;
        for note in puzzle.notes() {
            self.out.remark(format_args!("note: {note}"));
        }
        let control = self.control(puzzle.default_time_limit());
        Ok(Job { family: named.family, puzzle, control, session: self })
    }

    /// The limit that `-t` sets, or else the default.
    pub fn time_limit(&self, default: Option<Duration>) -> Option<Duration> {
        self.options.time_limit.map_or(default, |limit| limit.0)
    }

    /// The control for one piece of work.
    pub fn control(&self, default_limit: Option<Duration>) -> Control {
        let control = self.unlimited_control();
        match self.time_limit(default_limit) {
            Some(limit) => control.within(limit.saturating_sub(self.began.get().elapsed())),
            None => control,
        }
    }

    /// A control that ignores `-t`. From now on Ctrl-C stops the search and not the process.
    pub fn unlimited_control(&self) -> Control {
        self.helpers.call_once(|| self.start_helpers());
        let control = self.root.with_own_monitor();
        self.out.progress().watch(&control);
        control
    }

    fn start_helpers(&self) {
        let root = self.root.clone();
        // Without a handler Ctrl-C still ends the process, so failing to set one is no error.
        _ = ctrlc::set_handler(move || {
            if INTERRUPTED.swap(true, Relaxed) {
                std::process::exit(Exit::Interrupted as i32);
            }
            root.cancel();
        });
        let (root, out) = (self.root.clone(), self.out.clone());
        std::thread::spawn(move || {
            while out.flush().is_continue() {
                out.progress().tick();
                std::thread::sleep(TICK);
            }
            root.cancel();
        });
    }

    fn report(&self, error: &Error) -> Exit {
        self.out.progress().clear();
        self.out.remark(error.render());
        error.exit()
    }

    /// Reports any error, writes the last output and gives the process's exit.
    pub fn close(&self, result: Result<Exit, Error>) -> Exit {
        let exit = result.unwrap_or_else(|error| self.report(&error));
        self.out.progress().clear();
        _ = self.out.flush();
        match self.out.take_error() {
            _ if INTERRUPTED.load(Relaxed) => Exit::Interrupted,
            // The reader has all that it wanted, as in `| head -1`.
            Some(error) if error.kind() == io::ErrorKind::BrokenPipe => Exit::Yes,
            Some(error) => {
                _ = writeln!(io::stderr(), "error: cannot write the results: {error}");
                Exit::BadInput
            }
            None => exit,
        }
    }
}

impl Job<'_> {
    pub fn out(&self) -> &Printer {
        self.session.out()
    }

    /// Lifts the family's own time limit, which is meant for an open-ended search. The user's stays.
    pub fn without_default_limit(self) -> Self {
        Self { control: self.session.control(None), ..self }
    }

    /// Prints the only answer, if there is one.
    pub fn show(&self, answer: Option<&[Value]>) {
        _ = answer.map(|answer| self.out().solution(&*self.puzzle, answer, Detail::Full));
    }

    /// Prints the solvers' notes and the summary, and gives the summary's exit.
    pub fn finish(&self, summary: Summary) -> Exit {
        self.out().progress().clear();
        for note in self.control.monitor().notes() {
            self.out().remark(format_args!("note: {note}"));
        }
        let details = self.session.options.stats.then(|| self.puzzle.details());
        summary.print(self.out(), self.control.monitor(), self.session.began.get().elapsed(), details)
    }

    /// The path of an output file, numbered if there are several instances, so that none overwrites another's.
    pub fn own_path(&self, path: &Path) -> PathBuf {
        let Some(number) = self.session.number.get() else { return path.into() };
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}"));
        path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default())
    }

    /// Does what `--svg` asks, if it was given.
    pub fn draw(&self, path: Option<&Path>, answer: Option<&[Value]>) -> Result<(), Error> {
        match (path, answer.filter(|_| path.is_some()).map(|answer| self.puzzle.draw(answer))) {
            (None, _) => {}
            (Some(path), None) => {
                self.out().remark(format_args!("note: there is no answer to draw in {}", path.display()))
            }
            (Some(_), Some(None)) => {
                return Err(Error::usage(format!("this {} answer has no picture", self.family.name)));
            }
            (Some(path), Some(Some(picture))) => {
                write_file(&self.own_path(path), |file| Ok(writeln!(file, "{picture}")))?;
            }
        }
        Ok(())
    }
}
