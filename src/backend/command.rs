//! Another program that solves a file.

use std::fmt;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::str::FromStr;

use itertools::Itertools;

use super::Process;
use crate::encode::Halt;
use crate::search::{Control, Failure};

/// The programs that read no DIMACS, and the arguments that they need unless the command has a placeholder for a file.
const KNOWN: [(&str, Language, &[&str]); 4] = [
    ("highs", Language::Lp, &["{input}", "--solution_file", "{output}"]),
    ("cbc", Language::Lp, &["{input}", "solve", "solution", "{output}"]),
    ("glpsol", Language::Lp, &["--lp", "{input}", "-o", "{output}"]),
    ("rc2", Language::Wcnf, &["-vv", "{input}"]),
];

/// The kind of file that a solver reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// Clauses.
    Dimacs,
    /// Hard and weighted clauses.
    Wcnf,
    /// An integer program.
    Lp,
}

/// A solver's command line, split into words as a shell would, though no shell runs it.
///
/// The file's path replaces `{input}`, `{wcnf}` or `{lp}`, or is appended. The answer is read from `{output}` if that is
/// named, and otherwise from standard output. The seed replaces `{seed}`.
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

/// What a solver left behind.
pub(super) struct Finished {
    pub reply: String,
    pub status: ExitStatus,
    complaints: String,
}

impl SolverCommand {
    /// What its placeholder asks for, or else what its program is known to read, or else DIMACS.
    pub fn language(&self) -> Language {
        match self.known() {
            _ if self.names("{lp}") => Language::Lp,
            _ if self.names("{wcnf}") => Language::Wcnf,
            known => known.map_or(Language::Dimacs, |(language, _)| language),
        }
    }

    fn known(&self) -> Option<(Language, &'static [&'static str])> {
        let stem = Path::new(&self.program).file_stem()?;
        KNOWN.iter().find(|(name, ..)| stem.eq_ignore_ascii_case(name)).map(|&(_, language, needs)| (language, needs))
    }

    fn names(&self, placeholder: &str) -> bool {
        self.arguments.iter().any(|argument| argument.contains(placeholder))
    }

    /// A sentence about it, given without its subject.
    pub(super) fn blame(&self, fault: &str) -> String {
        format!("the solver `{}` {fault}", self.program)
    }

    /// Runs it on the file that `write` writes.
    pub(super) fn run(
        &self,
        control: &Control,
        write: impl FnOnce(&mut dyn Write) -> Result<(), Halt>,
    ) -> Result<Finished, Halt> {
        const INPUTS: [&str; 3] = ["{input}", "{wcnf}", "{lp}"];
        let folder = tempfile::Builder::new().prefix("gordian-").tempdir()?;
        let input = match self.language() {
            Language::Dimacs => "input.cnf",
            Language::Wcnf => "input.wcnf",
            Language::Lp => "input.lp",
        };
        let [input, output, stdout, stderr] =
            [input, "output", "stdout", "stderr"].map(|name| folder.path().join(name));
        let mut file = BufWriter::new(File::create(&input)?);
        write(&mut file)?;
        file.flush()?;

        let added = match self.known() {
            _ if INPUTS.iter().any(|placeholder| self.names(placeholder)) => &[],
            Some((_, needs)) if !self.names("{output}") => needs,
            _ => &INPUTS[..1],
        };
        let arguments = self.arguments.iter().map(String::as_str).chain(added.iter().copied());
        let has_output = arguments.clone().any(|argument| argument.contains("{output}"));
        let filled_in = |argument: &str| {
            let argument = INPUTS
                .iter()
                .fold(argument.to_owned(), |argument, name| argument.replace(name, &input.to_string_lossy()));
            argument.replace("{seed}", &control.seed().to_string()).replace("{output}", &output.to_string_lossy())
        };
        let mut command = Command::new(&self.program);
        command.args(arguments.map(filled_in));
        command.stdin(Stdio::null()).stdout(File::create(&stdout)?).stderr(File::create(&stderr)?);
        let mut process = Process::start(command)
            .map_err(|error| Failure::Refused(self.blame(&format!("could not be started: {error}"))))?;
        let status = process.wait(control)?.ok_or(Halt::Stopped)?;
        let read = |path: &Path| String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned();
        Ok(Finished { reply: read(if has_output { &output } else { &stdout }), status, complaints: read(&stderr) })
    }
}

impl Finished {
    /// The fault, with the last line of the solver's standard error.
    pub fn failure(&self, command: &SolverCommand, fault: &str) -> Failure {
        let last_words = self.complaints.lines().rfind(|line| !line.trim().is_empty());
        let last_words = last_words.map(|line| format!(": {:.200}", line.trim().replace(char::is_control, " ")));
        Failure::Broken(command.blame(&format!("{fault}{}", last_words.unwrap_or_default())))
    }
}
