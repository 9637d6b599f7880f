//! Exit codes, and the errors that lead to them.

use crate::puzzle::InputError;
use crate::search::Failure;

/// How a run ended. Of several instances' exits, the greatest is the process's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Exit {
    Yes = 0,
    No = 1,
    BadInput = 2,
    OutOfTime = 3,
    SolverWrong = 4,
    CompetitionSatisfiable = 10,
    CompetitionUnsatisfiable = 20,
}

/// Why a task gave no result.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error(transparent)]
    Input(#[from] InputError),
    #[error(transparent)]
    Solver(#[from] Failure),
    #[error("stopped before the output was complete")]
    Stopped,
}

impl Error {
    /// Bad usage, with no place to point at.
    pub fn usage(message: impl Into<String>) -> Self {
        InputError::new(message).into()
    }

    pub fn exit(&self) -> Exit {
        match self {
            Self::Solver(Failure::Broken(_) | Failure::Wrong(_)) => Exit::SolverWrong,
            Self::Input(_) | Self::Solver(_) => Exit::BadInput,
            Self::Stopped => Exit::OutOfTime,
        }
    }

    /// The error with its place and its help, where it has them.
    pub fn located(&self) -> InputError {
        match self {
            Self::Input(error) => error.clone(),
            Self::Solver(_) | Self::Stopped => InputError::new(self.to_string()),
        }
    }
}
