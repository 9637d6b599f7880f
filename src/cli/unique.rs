//! `gordian unique`

use std::path::PathBuf;

use itertools::Itertools;

use super::answers::SEPARATOR;
use super::exit::{Error, Exit};
use super::naming::InstanceArgs;
use super::options::SolverOptions;
use super::session::Session;
use super::summary::Summary;
use crate::engine::Uniqueness;
use crate::puzzle::{Detail, Puzzle};
use crate::search::Value;

const MOST_PLACES_NAMED: usize = 12;

/// Say whether there is exactly one solution. If there are more, show two and where they differ
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gordian unique queens size=8 placed='[[1,4],[2,7],[3,1]]'")]
pub(super) struct Args {
    #[command(flatten)]
    instance: InstanceArgs,
    #[command(flatten)]
    solver: SolverOptions,
    /// Draw the first solution in this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

impl Args {
    pub fn run(&self, session: &Session) -> Result<Exit, Error> {
        let engine = self.solver.engine()?;
        session.each(self.instance.load()?, |named| {
            let job = session.start(named)?;
            let (summary, found) = match engine.unique(&*job.puzzle, &job.control)? {
                Uniqueness::Impossible => (Summary::new("impossible", Exit::No), vec![]),
                Uniqueness::Unique(only) => (Summary::new("unique", Exit::Yes), vec![only]),
                Uniqueness::Multiple(first, second) => (multiple(&*job.puzzle, &first, &second), vec![first, second]),
                Uniqueness::Unknown(found) => {
                    (Summary::unknown().saying("stopped before it was settled"), Vec::from_iter(found))
                }
            };
            for (index, answer) in found.iter().enumerate() {
                if index > 0 && !job.out().is_json() {
                    job.out().line(SEPARATOR);
                }
                _ = job.out().solution(&*job.puzzle, answer, Detail::Full);
            }
            let exit = job.finish(summary);
            job.draw(self.svg.as_deref(), found.first().map(Vec::as_slice))?;
            Ok(exit)
        })
    }
}

fn multiple(puzzle: &dyn Puzzle, first: &[Value], second: &[Value]) -> Summary {
    let differing = (0..first.len().max(second.len())).filter(|&position| first.get(position) != second.get(position));
    let places = differing.map(|position| puzzle.position_name(position)).collect_vec();
    let mut words = format!("these two differ in {}", places.iter().take(MOST_PLACES_NAMED).format(", "));
    if places.len() > MOST_PLACES_NAMED {
        words += &format!(" and {} more", places.len() - MOST_PLACES_NAMED);
    }
    Summary::new("multiple", Exit::No).saying(words).with("differ", places)
}
