//! Exit codes, and the errors that lead to them.

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use crate::puzzle::InputError;
use crate::search::Failure;

/// How a run ended. Of several instances' exits, the greatest is the process's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Exit {
    Yes = 0,
    No = 1,
    BadInput = 2,
    OutOfTime = 3,
    SolverWrong = 4,
    CompetitionSatisfiable = 10,
    CompetitionUnsatisfiable = 20,
    Interrupted = 130,
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

/// Why a command gave no result.
#[derive(Debug, thiserror::Error)]
pub(super) enum Error {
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
            Self::Input(_) | Self::Solver(Failure::Refused(_) | Failure::Declined) => Exit::BadInput,
            Self::Solver(Failure::Broken(_) | Failure::Wrong(_)) => Exit::SolverWrong,
            Self::Stopped => Exit::OutOfTime,
        }
    }

    /// The report for standard error.
    pub fn render(&self) -> String {
        let colored = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        match self {
            Self::Input(error) => error.render(colored),
            Self::Solver(_) | Self::Stopped => InputError::new(self.to_string()).render(colored),
        }
    }
}
