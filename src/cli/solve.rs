//! `gordian solve`

use std::num::NonZero;
use std::path::PathBuf;

use super::competition;
use super::options::{InstanceArgs, QuestionOptions, ShardOption, SolverOptions, SymmetryOption};
use super::session::{Refusal, Session};
use super::terminal::Style;
use crate::report::{self, Solve};

const EXAMPLES: &str = "\
Examples:
  gordian solve puzzle.json
  gordian solve queens size=6 -a
  gordian solve squares size=14 --svg grid.svg
  gordian solve hanging rule='3 of 5' -t 30s --json";

/// Find one solution, or the best one where there is an objective
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_group("question", |group| group.requires("proof")))]
pub(super) struct Args {
    #[command(flatten)]
    instance: InstanceArgs,
    /// List all solutions. With an objective: each improvement as it is found
    #[arg(short = 'a', long)]
    all: bool,
    /// Like -a, but stop after K
    #[arg(short = 'n', long, value_name = "K", conflicts_with = "shard")]
    first: Option<NonZero<u64>>,
    /// List all optimal solutions
    #[arg(long)]
    all_optimal: bool,
    /// Draw a solution by the seed (-r): uniformly, where the solutions can be counted
    #[arg(long, conflicts_with_all = ["all", "first", "all_optimal", "shard", "proof", "competition"])]
    random: bool,
    #[command(flatten)]
    symmetry: SymmetryOption,
    #[command(flatten)]
    solver: SolverOptions,
    #[command(flatten)]
    shard: ShardOption,
    /// Draw the answer (of a list, the first) in this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// For cnf: print as the SAT competition asks, and exit with 10 or 20
    #[arg(long, conflicts_with_all = ["all", "first", "all_optimal", "shard", "svg", "up_to_symmetry"])]
    competition: bool,
    #[command(flatten)]
    question: QuestionOptions,
    /// If there is no solution, write a DRAT refutation of the CNF that `export` writes with the same options
    #[arg(long, value_name = "FILE", conflicts_with_all = ["all", "first", "all_optimal", "shard", "solver", "method", "up_to_symmetry"])]
    proof: Option<PathBuf>,
}

impl Args {
    pub fn run(&self, mut session: Session) -> Refusal {
        let (engine, which) = (self.solver.engine()?, self.symmetry.solutions());
        let solve = Solve {
            each: self.all || self.first.is_some(),
            most: self.first,
            optima: self.all_optimal,
            random: self.random,
            which,
        };
        session.streams = solve.each || solve.optima;
        if self.competition {
            session.options.refuse("solve --competition", &["--json"])?;
            session.style = Style::Competition;
        }
        session.each(
            || self.shard.load(&self.instance),
            |run, mut named| {
                if self.competition {
                    competition::prepare(&mut named)?;
                }
                if let Some(path) = &self.proof {
                    // A proof is worth nothing until it is finished, so only the user may cut it short.
                    let (sat, job) = (self.solver.prover()?, run.start(named)?.without_default_limit());
                    return job.drawing(self.svg.as_deref(), || report::refute(&job, sat, self.question.get(), path));
                }
                let stamp = self.shard.stamp(&named, &engine, which);
                let job = run.start(named)?.within(self.shard.shard);
                job.drawing(self.svg.as_deref(), || solve.run(&job, &engine, stamp))
            },
        )
    }
}
