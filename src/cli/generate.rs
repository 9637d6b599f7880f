//! `gordian generate`

use std::path::PathBuf;

use super::options::InstanceArgs;
use super::session::{Refusal, Session};
use super::terminal::Style;
use crate::report::{self, Picture};

/// Print a new instance that has exactly one solution, as JSON. -r chooses which
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gordian generate mobile size=12 -r 7 > mobile.json\n  gordian generate sudoku symmetry=rotational --svg sudoku.svg"
)]
pub(super) struct Args {
    #[command(flatten)]
    instance: InstanceArgs,
    /// Draw the puzzle in this file, ready to print
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Draw it with its solution
    #[arg(long, requires = "svg")]
    solution: bool,
}

impl Args {
    pub fn run(&self, mut session: Session) -> Refusal {
        session.style = Style::Document;
        let picture = self.svg.as_deref().map(|path| Picture { path, is_solved: self.solution });
        session.each(|| self.instance.load(), |run, named| report::generate(run, named, picture))
    }
}
