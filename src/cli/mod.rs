//! The command line: arguments, printing and exit codes. A file for each command, and a few that they share.

mod answers;
mod bench;
mod check;
mod competition;
mod count;
mod crosscheck;
mod decode;
mod exit;
mod export;
mod files;
#[cfg(any(fuzzing, test))]
pub mod fuzzing;
mod generate;
mod list;
mod merge;
mod naming;
mod options;
mod printer;
mod progress;
mod proof;
mod question;
mod schema;
mod session;
mod shard;
mod solve;
mod summary;
mod unique;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use self::exit::{Error, Exit};
use self::options::Common;
use self::session::Session;

const EXAMPLES: &str = "\
An INSTANCE is [FAMILY] [FILE | -] [key=value ...]. `gordian list` shows the families and their fields.

Examples:
  gordian solve queens size=8
  gordian solve hanging rule='(A and B) or (C and D)' --svg wall.svg
  gordian count squares size=4 --up-to-symmetry
  gordian check queens --answer '4 2 7 3 6 5 8 1'
  gordian export queens size=8 --encoding amo=sequential -o queens.cnf

Exit codes: 0 yes, 1 a proved no, 2 bad input, 3 out of time, 4 a solver was wrong, 130 Ctrl-C.";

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
    Check(check::Args),
    Crosscheck(crosscheck::Args),
    Export(export::Args),
    Decode(decode::Args),
    Bench(bench::Args),
    #[command(name = bench::worker::COMMAND, hide = true)]
    BenchWorker(bench::worker::Args),
    Generate(generate::Args),
    Merge(merge::Args),
    /// Show the families with their fields, the back ends and the encodings
    List,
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
    fn run(self, session: &Session) -> Result<Exit, Error> {
        crate::search::Vectors::chosen()?;
        match self {
            Self::Solve(args) => args.run(session),
            Self::Count(args) => args.run(session),
            Self::Unique(args) => args.run(session),
            Self::Check(args) => args.run(session),
            Self::Crosscheck(args) => args.run(session),
            Self::Export(args) => args.run(session),
            Self::Decode(args) => args.run(session),
            Self::Bench(args) => args.run(session),
            Self::BenchWorker(args) => args.run(session),
            Self::Generate(args) => args.run(session),
            Self::Merge(args) => args.run(session),
            Self::List => Ok(list::run(session)),
            Self::Schema => {
                session.out().line(format_args!("{:#}", schema::of_instances()));
                Ok(Exit::Yes)
            }
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "gordian", &mut script);
                session.out().bytes(&script);
                Ok(Exit::Yes)
            }
        }
    }
}

/// Runs the program on the process's arguments.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let session = Session::new(cli.common);
    let result = cli.command.run(&session);
    session.close(result).into()
}

#[test]
fn the_arguments_are_well_formed() {
    Cli::command().debug_assert();
}
