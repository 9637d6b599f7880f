//! `gordian count`

use super::options::{InstanceArgs, ShardOption, SolverOptions, SymmetryOption};
use super::session::{Refusal, Session};
use crate::report;

const EXAMPLES: &str = "\
Examples:
  gordian count queens size=12
  gordian count queens size=8 --up-to-symmetry
  gordian count squares size=6 --shard 3/64 --json > 3.json";

/// Count the solutions exactly. With an objective: the optimal ones
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    instance: InstanceArgs,
    #[command(flatten)]
    symmetry: SymmetryOption,
    #[command(flatten)]
    solver: SolverOptions,
    #[command(flatten)]
    shard: ShardOption,
}

impl Args {
    pub fn run(&self, session: Session) -> Refusal {
        let (engine, which) = (self.solver.engine()?, self.symmetry.solutions());
        session.each(
            || self.shard.load(&self.instance),
            |run, named| {
                let stamp = self.shard.stamp(&named, &engine, which);
                report::count(&run.start(named)?.within(self.shard.shard), &engine, which, stamp)
            },
        )
    }
}
