//! The command line: arguments, printing and exit codes. A file for each command, and a few that they share.

mod allocator;
mod bench;
mod check;
mod competition;
mod count;
mod crosscheck;
mod decode;
mod export;
mod forced;
#[cfg(any(fuzzing, test))]
pub mod fuzzing;
mod generate;
mod hint;
mod list;
mod merge;
mod minizinc;
mod options;
mod printer;
mod progress;
mod scheduler;
mod serve;
mod session;
mod signals;
mod solve;
mod terminal;
mod unique;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

pub use self::allocator::Allocator;
use self::options::Common;
use self::session::{Refusal, Session};
use crate::report::schema;
use crate::serve::worker;

const EXAMPLES: &str = "\
An INSTANCE is [FAMILY] [FILE | -] [key=value ...]. `gordian list` shows the families and their fields.

Examples:
  gordian serve --open
  gordian solve queens size=8
  gordian solve hanging rule='(A and B) or (C and D)' --svg wall.svg
  gordian count squares size=4 --up-to-symmetry
  gordian check queens --answer '4 2 7 3 6 5 8 1'
  gordian export queens size=8 --encoding amo=sequential -o queens.cnf

Exit codes: 0 yes, 1 a proved no, 2 bad input, 3 out of time, 4 a solver was wrong, 130 Ctrl-C, 143 SIGTERM.";

/// Solves puzzles by SAT, integer programming and backtracking, and checks every answer.
#[derive(Parser)]
#[command(name = "gordian", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    common: Common,
}

#[derive(Subcommand)]
enum Command {
    Solve(solve::Args),
    Count(count::Args),
    Unique(unique::Args),
    Forced(forced::Args),
    Hint(hint::Args),
    Check(check::Args),
    Crosscheck(crosscheck::Args),
    Export(export::Args),
    Decode(decode::Args),
    Bench(bench::Args),
    #[command(name = bench::worker::COMMAND, hide = true)]
    BenchWorker(bench::worker::Args),
    Generate(generate::Args),
    Merge(merge::Args),
    #[command(subcommand)]
    Minizinc(minizinc::Command),
    Serve(serve::Args),
    #[command(name = worker::COMMAND, hide = true)]
    ServeWorker,
    /// Show the families with their fields and methods, the back ends and the encodings
    List {
        /// Print this genre's query instead
        genre: Option<String>,
    },
    /// Print the JSON Schema of instance files
    Schema,
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  gordian completions bash > ~/.local/share/bash-completion/completions/gordian")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

impl Command {
    fn run(self, session: Session) -> Refusal {
        const SEARCH_OPTIONS: &[&str] = &["--time-limit", "--threads", "--seed", "--stats"];
        crate::search::Vectors::chosen()?;
        match self {
            Self::Solve(args) => args.run(session),
            Self::Count(args) => args.run(session),
            Self::Unique(args) => args.run(session),
            Self::Forced(args) => args.run(session),
            Self::Hint(args) => args.run(session),
            Self::Check(args) => args.run(session),
            Self::Crosscheck(args) => args.run(session),
            Self::Export(args) => args.run(session),
            Self::Decode(args) => args.run(session),
            Self::Bench(args) => args.run(session),
            Self::BenchWorker(args) => args.run(session),
            Self::Generate(args) => args.run(session),
            Self::Merge(args) => args.run(session),
            Self::Minizinc(command) => command.run(session),
            Self::Serve(args) => args.run(session),
            Self::ServeWorker => worker::work(&session.root),
            Self::List { genre } => {
                session.options.refuse("list", SEARCH_OPTIONS)?;
                session.print(&match (genre, session.options.json) {
                    (Some(genre), false) => list::query(&genre)?.into(),
                    (Some(genre), true) => {
                        serde_json::json!({"puzzle": "query", "text": list::query(&genre)?}).to_string()
                    }
                    (None, false) => list::text(),
                    (None, true) => list::json().to_string(),
                })
            }
            Self::Schema => {
                session.options.refuse("schema", SEARCH_OPTIONS)?;
                let schema = schema::of_instances();
                session.print(&if session.options.json { schema.to_string() } else { format!("{schema:#}") })
            }
            Self::Completions { shell } => {
                session.options.refuse("completions", &[SEARCH_OPTIONS, &["--json"]].concat())?;
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "gordian", &mut script);
                session.print(&String::from_utf8_lossy(&script))
            }
        }
    }
}

/// Runs the program on the process's arguments.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    allocator::cover_cadical();
    let Err(error) = cli.command.run(Session::new(cli.common));
    _ = writeln!(io::stderr(), "{}", terminal::render(&error));
    ExitCode::from(error.exit() as u8)
}

#[test]
fn the_arguments_are_well_formed() {
    Cli::command().debug_assert();
}
