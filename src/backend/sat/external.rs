//! A SAT solver that is another program. It gets the whole formula afresh at each call.

use std::fmt;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::str::FromStr;

use itertools::Itertools;

use super::process::Process;
use super::solver::{Solver, Verdict};
use crate::encode::{Assignment, Bit, ClauseWriter, Halt, Reply, clauses_in};
use crate::search::{Control, Failure};

/// Literals written between looks at the control.
const BATCH: usize = 1 << 16;

/// A solver's command line, split into words as a shell would, though no shell runs it.
///
/// The formula's path replaces `{input}` or is appended. The answer is read from `{output}` if that is named, and
/// otherwise from standard output. The seed replaces `{seed}`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SolverCommand {
    program: String,
    arguments: Vec<String>,
}

impl FromStr for SolverCommand {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        // A backslash in a Windows path escapes nothing. No argument has a NUL, so that stands in for it meanwhile.
        let mut kept = text.to_owned();
        for (at, _) in text.match_indices('\\').filter(|&(at, _)| !text[..at].ends_with('\\') || cfg!(windows)) {
            if cfg!(windows) || text[at + 1..].starts_with(char::is_alphanumeric) {
                kept.replace_range(at..=at, "\0");
            }
        }
        let words = shlex::split(&kept).ok_or("the command has a quote that is never closed")?;
        let mut words = words.into_iter().map(|word| word.replace('\0', "\\"));
        let program = words.next().ok_or("name a program, as in 'minisat {input} {output}'")?;
        Ok(Self { program, arguments: words.collect() })
    }
}

impl fmt::Display for SolverCommand {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&[&self.program].into_iter().chain(&self.arguments).join(" "))
    }
}

impl SolverCommand {
    fn names(&self, placeholder: &str) -> bool {
        self.arguments.iter().any(|argument| argument.contains(placeholder))
    }

    fn filled_in(&self, input: &Path, output: &Path, seed: u64) -> Command {
        let mut command = Command::new(&self.program);
        command.args(self.arguments.iter().map(|argument| {
            let argument = argument.replace("{seed}", &seed.to_string());
            argument.replace("{input}", &input.to_string_lossy()).replace("{output}", &output.to_string_lossy())
        }));
        command.args((!self.names("{input}")).then_some(input));
        command
    }
}

pub(super) struct External {
    command: SolverCommand,
    variables: u64,
    clauses: Vec<Bit>,
    assignment: Assignment,
    control: Control,
}

impl External {
    pub fn new(command: SolverCommand, control: Control) -> Self {
        Self { command, variables: 0, clauses: Vec::new(), assignment: Assignment::default(), control }
    }

    fn blame(&self, fault: &str) -> String {
        format!("the solver `{}` {fault}", self.command.program)
    }

    fn write_formula(&self, path: &Path) -> Result<(), Halt> {
        let mut file = BufWriter::new(File::create(path)?);
        writeln!(file, "p cnf {} {}", self.variables, clauses_in(&self.clauses).count())?;
        let mut writer = ClauseWriter::new(&mut file, "");
        for batch in self.clauses.chunks(BATCH) {
            if self.control.stopped() {
                return Err(Halt::Stopped);
            }
            writer.write(batch)?;
        }
        Ok(file.flush()?)
    }

    fn ask(&self) -> Result<Reply, Halt> {
        let folder = tempfile::Builder::new().prefix("gordian-").tempdir()?;
        let [input, output, stdout, stderr] =
            ["input.cnf", "output", "stdout", "stderr"].map(|name| folder.path().join(name));
        self.write_formula(&input)?;
        let mut command = self.command.filled_in(&input, &output, self.control.seed());
        command.stdin(Stdio::null()).stdout(File::create(&stdout)?).stderr(File::create(&stderr)?);
        let mut process = Process::start(command)
            .map_err(|error| Failure::Refused(self.blame(&format!("could not be started: {error}"))))?;
        let status = process.wait(&self.control)?.ok_or(Halt::Stopped)?;

        let read = |path: &Path| String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned();
        let reply = Reply::parse(&read(if self.command.names("{output}") { &output } else { &stdout }), self.variables);
        let fault = match (reply, status.code()) {
            (Ok(Reply::Unsatisfiable), Some(10 | 30)) | (Ok(Reply::Satisfiable(_)), Some(20)) => {
                format!("gave a verdict that its {status} contradicts")
            }
            // Solvers differ in their other codes: clasp's are sums such as 30, and CryptoMiniSat gives up with 15.
            (Ok(reply @ Reply::Unsatisfiable), Some(0 | 20))
            | (Ok(reply @ (Reply::Satisfiable(_) | Reply::Unknown)), Some(_)) => return Ok(reply),
            (Err(fault), Some(0 | 10 | 20 | 30)) => fault,
            _ => format!("crashed ({status})"),
        };
        let complaints = read(&stderr);
        let last_words = complaints.lines().rfind(|line| !line.trim().is_empty());
        let last_words = last_words.map(|line| format!(": {:.200}", line.trim().replace(char::is_control, " ")));
        Err(Failure::Broken(self.blame(&(fault + &last_words.unwrap_or_default()))).into())
    }

    fn judge(&mut self, reply: Reply) -> Result<Verdict, Halt> {
        match reply {
            Reply::Unknown => {
                self.control.monitor().note(self.blame("gave up"));
                Err(Halt::Stopped)
            }
            Reply::Unsatisfiable => {
                self.control.monitor().take_on_trust(&self.blame("says that no other answer exists"));
                Ok(Verdict::Unsatisfiable)
            }
            Reply::Satisfiable(assignment) => {
                let broken =
                    clauses_in(&self.clauses).position(|clause| !clause.iter().any(|&bit| assignment.holds(bit)));
                self.assignment = assignment;
                broken.map_or(Ok(Verdict::Satisfiable), |index| {
                    Err(Failure::Wrong(self.blame(&format!("gave a wrong model: it breaks clause {}", index + 1)))
                        .into())
                })
            }
        }
    }
}

impl Solver for External {
    fn declare(&mut self, variables: u64) {
        self.variables = variables;
    }

    fn add(&mut self, run: &[Bit]) {
        self.clauses.extend(run);
    }

    fn solve(&mut self, assumption: Option<Bit>, _patience: Option<u64>) -> Result<Verdict, Halt> {
        let lasting = self.clauses.len();
        self.clauses.extend(assumption.into_iter().flat_map(|bit| [bit, Bit::END]));
        let verdict = self.ask().and_then(|reply| self.judge(reply));
        self.clauses.truncate(lasting);
        verdict
    }

    fn assignment(&mut self, _variables: u64) -> Assignment {
        std::mem::take(&mut self.assignment)
    }

    fn conflicts(&self) -> Option<u64> {
        None
    }
}
