//! Running the binary and reading what it says.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value as Json;

/// Every back end of this build, `auto` included.
pub const BACKENDS: &[&str] = &[
    "auto",
    "backtrack",
    #[cfg(feature = "cadical")]
    "cadical",
    "varisat",
    "ilp",
];

/// A finished run.
#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

/// The program with these arguments, started in the project's folder.
pub fn command(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gordian"));
    command.args(args).current_dir(env!("CARGO_MANIFEST_DIR"));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// Runs the program with nothing on standard input.
pub fn gordian(args: &[&str]) -> Run {
    piped("", args)
}

/// Runs the program with `input` on standard input.
pub fn piped(input: impl AsRef<[u8]>, args: &[&str]) -> Run {
    finish(command(args), input)
}

/// Runs a shell script in a folder, with the program as `gordian`.
#[cfg(unix)]
pub fn shell(folder: impl AsRef<Path>, script: &str) -> Run {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("PATH=\"${{0%/*}}:$PATH\"; {script}"), env!("CARGO_BIN_EXE_gordian")]);
    command.current_dir(folder).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    finish(command, "")
}

fn finish(mut command: Command, input: impl AsRef<[u8]>) -> Run {
    let mut child = command.spawn().unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref().to_vec());
    // The program may rightly stop before it has read everything.
    std::thread::spawn(move || stdin.write_all(&input));
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

/// Writes a file in `folder` and gives its path.
pub fn file(folder: impl AsRef<Path>, name: &str, content: impl AsRef<[u8]>) -> String {
    let path = folder.as_ref().join(name);
    std::fs::write(&path, content).unwrap();
    path.to_str().unwrap().into()
}

impl Run {
    /// Asserts the exit code.
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}{}", self.stdout, self.stderr);
        self
    }

    /// Asserts exit 2 and a message that has these words.
    #[track_caller]
    pub fn refuses(self, words: &str) {
        assert!(self.code == 2 && self.stderr.contains(words), "exit {}: {}{}", self.code, self.stdout, self.stderr);
    }

    /// Every line of `--json` output.
    pub fn lines(&self) -> Vec<Json> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The last line of `--json` output.
    #[track_caller]
    pub fn summary(&self) -> Json {
        self.lines().pop().unwrap_or_else(|| panic!("no output: {}", self.stderr))
    }

    /// Each `"solution"` of `--json` output.
    pub fn solutions(&self) -> Vec<Json> {
        self.lines().into_iter().filter_map(|line| line.get("solution").cloned()).collect()
    }
}
