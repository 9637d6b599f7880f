//! `gordian generate`

use itertools::Itertools;

use super::exit::{Error, Exit};
use super::naming::{InstanceArgs, Named};
use super::session::Session;
use crate::puzzle::InputError;
use crate::puzzles::FAMILIES;

/// Print a new instance that has exactly one solution, as JSON. -r chooses which
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gordian generate mobile size=12 -r 7 > mobile.json\n  gordian generate queens size=10"
)]
pub(super) struct Args {
    #[command(flatten)]
    instance: InstanceArgs,
}

impl Args {
    pub fn run(&self, session: &Session) -> Result<Exit, Error> {
        session.each(self.instance.load()?, |Named { family, instance }| {
            let Some(generate) = family.generator else {
                let able =
                    FAMILIES.iter().filter(|family| family.generator.is_some()).map(|family| family.name).join(", ");
                return Err(InputError::new(format!("{} has no generator", family.name))
                    .help(format!("these have: {able}"))
                    .into());
            };
            let Some(instance) = generate(instance, &session.control(None))? else {
                session.out().remark("stopped before an instance was found");
                return Ok(Exit::OutOfTime);
            };
            session.out().line(Named { family, instance }.to_json());
            Ok(Exit::Yes)
        })
    }
}
