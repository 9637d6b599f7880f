//! `gordian export`

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::options::{InstanceArgs, QuestionOptions};
use super::session::{Refusal, Session};
use super::terminal::Style;
use crate::encode::{Encoding, Format};
use crate::report::{self, Error, without_packing};

const EXAMPLES: &str = "\
Examples:
  gordian export queens size=8 --encoding amo=sequential -o queens.cnf
  gordian export squares size=6 minimize=true --format wcnf -o squares.wcnf
  gordian export queens size=8 --format lp | glpsol --lp /dev/stdin";

/// Write the puzzle as a file for another solver
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    instance: InstanceArgs,
    /// The kind of file [default: dimacs, unless -o names a .wcnf or .lp file]
    #[arg(long, value_enum)]
    format: Option<FormatName>,
    /// Any of int=…, amo=… and sum=…, with commas between (see `gordian list`)
    #[arg(long)]
    encoding: Option<Encoding>,
    #[command(flatten)]
    question: QuestionOptions,
    /// Write this file, whole or not at all [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum FormatName {
    /// Clauses, for a SAT solver
    #[value(alias = "cnf")]
    Dimacs,
    /// Hard and weighted clauses, for a MaxSAT solver
    Wcnf,
    /// CPLEX LP, for an integer-programming solver
    Lp,
}

impl Args {
    pub fn run(&self, mut session: Session) -> Refusal {
        let (format, output) = (self.format()?, self.output.as_deref().filter(|&path| path != Path::new("-")));
        session.options.refuse("export", &["--seed"])?;
        if output.is_none() {
            session.options.refuse("export without -o", &["--json"])?;
        }
        if !session.options.json {
            session.style = Style::Document;
        }
        session.streams = true;
        let load = || match self.instance.load()? {
            batch if batch.instances.len() > 1 && output.is_none() => Err(Error::usage(format!(
                "there are {} instances, so name a file with -o, and each gets a numbered one",
                batch.instances.len()
            ))),
            batch => Ok(batch),
        };
        session.each(load, |run, named| report::export(run, named, format, self.question.get(), output))
    }

    fn format(&self) -> Result<Format, Error> {
        let plain = self.output.as_deref().map(without_packing).unwrap_or_default();
        let by_ending = plain.extension().and_then(|ending| FormatName::from_str(ending.to_str()?, true).ok());
        match (self.format.or(by_ending).unwrap_or(FormatName::Dimacs), self.encoding) {
            (FormatName::Dimacs, encoding) => Ok(Format::Dimacs(encoding.unwrap_or_default())),
            (FormatName::Wcnf, encoding) => Ok(Format::Wcnf(encoding.unwrap_or_default())),
            (FormatName::Lp, None) => Ok(Format::Lp),
            (FormatName::Lp, Some(_)) => Err(Error::usage("--encoding chooses clauses, and an LP file has none")),
        }
    }
}
