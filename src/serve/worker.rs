//! The process that does one request: it reads it from standard input, and stops when that is closed.

use std::io::{self, BufRead, Read};
use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

use serde_json::json;

use super::events::{Events, send};
use super::request::{Request, Task};
use crate::engine::{Engine, Question};
use crate::puzzle::{Detail, Solutions, Source};
use crate::puzzles::{with_new_nail, without_nail};
use crate::report::{self, Error, Exit, Job, Named, Run, Solve, Summary, Verdict, answers};
use crate::search::{Control, memory};

/// The name of the hidden command.
pub(crate) const COMMAND: &str = "serve-worker";

const MOST_MEGABYTES: u32 = 2000;
const PROGRESS_TICK: Duration = Duration::from_millis(100);
/// A search gives way to the short jobs that follow the pointer.
#[cfg(unix)]
const SEARCH_NICENESS: i32 = 10;

/// What each job may use.
#[derive(Clone, Copy)]
pub(crate) struct Limits {
    pub time: Duration,
    pub threads: usize,
}

impl Limits {
    /// The only program that the server starts: itself. Nothing in the command comes from a request.
    pub(super) fn worker(&self) -> io::Result<Command> {
        let mut command = Command::new(std::env::current_exe()?);
        command.args([COMMAND, &format!("--threads={}", self.threads)]);
        Ok(command)
    }
}

/// Does the request, and ends the process without waiting for anything that its search left running.
pub(crate) fn work(control: &Control) -> ! {
    // Where the system has no such limit, the job still ends when memory runs short.
    _ = memory::limit(MOST_MEGABYTES);
    let request = receive().map_err(|error| Error::usage(format!("the request cannot be read: {error}")));
    let seed = request.as_ref().map_or(0, |request| request.seed);
    let run = Run::new(Events::default(), &control.with_seed(seed), None, Instant::now());
    thread::scope(|scope| {
        scope.spawn(|| {
            _ = io::stdin().read(&mut [0]);
            control.cancel();
        });
        scope.spawn(|| tell_progress(&run));
        let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| perform(&request?, &run)));
        let exit = result.ok().and_then(|result| run.close(result));
        std::process::exit(exit.unwrap_or(Exit::SolverWrong) as i32)
    })
}

/// The request's length comes first, since the input stays open after it.
fn receive() -> io::Result<Request> {
    let (mut input, mut length) = (io::stdin().lock(), String::new());
    input.read_line(&mut length)?;
    Ok(serde_json::from_reader(input.take(length.trim().parse().map_err(io::Error::other)?))?)
}

fn tell_progress(run: &Run) {
    loop {
        thread::sleep(PROGRESS_TICK);
        if memory::left() == Some(0) {
            std::process::exit(Exit::OutOfTime as i32);
        }
        let (done, steps) = run.control().monitor().progress();
        _ = send("progress", json!({"done": done, "steps": steps}));
    }
}

fn perform(request: &Request, run: &Run) -> Result<Summary, Error> {
    let named = request.named()?;
    _ = send("echo", json!({"instance": named.to_json(), "command": request.command_line(&named)}));
    let claims = request.answer.as_ref().map(|answer| answers::for_each_of(1, &Source::new("answer", answer)));
    let claims = claims.transpose()?.unwrap_or_default().concat();
    let named = named.inferring_from(&claims)?;
    #[cfg(unix)]
    if matches!(request.task, Task::Solve | Task::Count | Task::Generate) {
        // SAFETY: the call takes no pointer.
        unsafe { libc::nice(SEARCH_NICENESS) };
    }
    let (engine, done) = (Engine::auto(), Summary::new(Verdict::Written));
    match &request.task {
        Task::Solve => solve(&run.start(named)?, &engine),
        Task::Count => report::count(&run.start(named)?, &engine, Solutions::All, None),
        Task::Unique => report::unique(&run.start(named)?, &engine),
        Task::Hint => report::hint(&run.start(named)?, claims.first()),
        Task::Generate => report::generate(run, named, None),
        Task::Export(name) => report::export(run, named, name.format().1, Question::default(), None),
        Task::Check => report::check(&run.start(named)?, &claims),
        Task::Read => run.start(named).map(|_| done),
        Task::Draw => {
            let (job, claim) = (run.start(named)?, claims.first().ok_or(Error::usage("there is no answer to draw"))?);
            let answer = job.puzzle.read_answer(claim)?;
            job.puzzle.drawable(Some(&answer)).map_err(Error::usage)?;
            _ = run.audience.solution(&*job.puzzle, &answer, Detail::Full);
            Ok(done)
        }
        Task::Preview => {
            let preview = run.start(named)?.puzzle.preview(&request.work);
            let preview = preview.ok_or(Error::usage("this instance is too large to draw, or has no picture"))?;
            Ok(done.with("picture", preview.picture.to_string()).with("faults", preview.faults))
        }
        Task::AddNail => Ok(done.with("rule", with_new_nail(&rule(&named))?)),
        Task::RemoveNail(name) => Ok(done.with("rule", without_nail(&rule(&named), name)?)),
    }
}

/// Shows each improvement as it comes, and then the best in full.
fn solve(job: &Job, engine: &Engine) -> Result<Summary, Error> {
    let each = job.puzzle.sense().is_some();
    let summary = Solve { each, ..Solve::default() }.run(job, engine, None)?;
    if let Some(best) = summary.answer.as_ref().filter(|_| each) {
        _ = job.run.audience.solution(&*job.puzzle, best, Detail::Full);
    }
    Ok(summary)
}

fn rule(named: &Named) -> Source {
    Source::new("rule", named.instance.fields().get("rule").and_then(|rule| rule.as_str()).unwrap_or_default())
}
