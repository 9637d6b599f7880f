//! Why encoding ended early.

use std::io;

use crate::search::{Ending, Failure};

/// Why an encoding was not finished.
#[derive(Debug, thiserror::Error)]
pub enum Halt {
    /// The control stopped.
    #[error("stopped before the encoding was finished")]
    Stopped,
    /// The encoding is past a limit, or the solver that was reading it failed.
    #[error(transparent)]
    Failed(#[from] Failure),
    /// The output could not be written.
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Halt {
    pub(crate) fn too_large(limit: u64, what: &str) -> Self {
        let millions = limit / 1_000_000;
        Failure::Refused(format!("the encoding would pass the limit of {millions} million {what}")).into()
    }

    /// The same news, as a back end gives it.
    pub(crate) fn ending(self) -> Result<Ending, Failure> {
        match self {
            Self::Stopped => Ok(Ending::Stopped),
            Self::Failed(failure) => Err(failure),
            Self::Io(error) => Err(Failure::Broken(error.to_string())),
        }
    }
}
