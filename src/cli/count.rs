//! `gordian count`

use super::exit::{Error, Exit};
use super::naming::InstanceArgs;
use super::options::{SolverOptions, SymmetryOption};
use super::session::Session;
use super::shard::{ShardOption, Task};
use super::summary::Summary;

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
    pub fn run(&self, session: &Session) -> Result<Exit, Error> {
        let (engine, which) = (self.solver.engine()?, self.symmetry.solutions());
        session.each(self.shard.load(&self.instance)?, |named| {
            let stamp = self.shard.stamp(&named, &engine, which);
            let job = self.shard.narrow(session.start(named)?);
            let counted = engine.count(&*job.puzzle, which, &job.control)?;
            if let Some(score) = counted.objective {
                job.control.monitor().note(format!("counting the optima: {}", job.puzzle.describe_score(score, None)));
            }
            Ok(job.finish(match stamp {
                Some(stamp) => stamp.summary(Task::Count, &counted),
                None => Summary::of_count(&counted, &*job.puzzle),
            }))
        })
    }
}
