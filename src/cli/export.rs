//! `gordian export`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::exit::{Error, Exit};
use super::files::write_file;
use super::naming::InstanceArgs;
use super::question::{QuestionOptions, comments};
use super::session::Session;
use super::summary::Summary;
use crate::encode::{Encoding, Export, Format, Halt};
use crate::search::Control;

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
    pub fn run(&self, session: &Session) -> Result<Exit, Error> {
        let (format, instances) = (self.format()?, self.instance.load()?);
        let output = self.output.as_deref().filter(|&path| path != Path::new("-"));
        if instances.len() > 1 && output.is_none() {
            return Err(Error::usage(format!(
                "there are {} instances, so name a file with -o, and each gets a numbered one",
                instances.len()
            )));
        }
        session.each(instances, |named| {
            let instance = named.to_json();
            let job = session.start(named)?.without_default_limit();
            let question = self.question.about(&job)?;
            let model = question.model(&*job.puzzle)?;
            if matches!(format, Format::Dimacs(_)) && model.objective().is_some() && question.bound.is_none() {
                job.control.monitor().note("DIMACS leaves out the objective; see --bound and --format wcnf");
            }
            let export = Export { model: &model, format, comments: &comments(&instance, question) };
            match output {
                Some(path) => write_file(&job.own_path(path), |file| write(&export, file, &job.control))?,
                // The session reports a failure of standard output.
                None => _ = write(&export, &mut job.out(), &job.control)?,
            }
            Ok(job.finish(Summary::unspoken()))
        })
    }

    fn format(&self) -> Result<Format, Error> {
        let name = self.output.as_deref().unwrap_or(Path::new("")).to_string_lossy();
        let ending = name.trim_end_matches(".gz").rsplit_once('.').map(|(_, ending)| ending);
        let by_ending = ending.and_then(|ending| FormatName::from_str(ending, true).ok());
        match (self.format.or(by_ending).unwrap_or(FormatName::Dimacs), self.encoding) {
            (FormatName::Dimacs, encoding) => Ok(Format::Dimacs(encoding.unwrap_or_default())),
            (FormatName::Wcnf, encoding) => Ok(Format::Wcnf(encoding.unwrap_or_default())),
            (FormatName::Lp, None) => Ok(Format::Lp),
            (FormatName::Lp, Some(_)) => Err(Error::usage("--encoding chooses clauses, and an LP file has none")),
        }
    }
}

fn write(export: &Export, out: &mut dyn Write, control: &Control) -> Result<io::Result<()>, Error> {
    match export.write(out, control) {
        Ok(()) => Ok(Ok(())),
        Err(Halt::Io(error)) => Ok(Err(error)),
        Err(Halt::Failed(failure)) => Err(failure.into()),
        Err(Halt::Stopped) => Err(Error::Stopped),
    }
}
