//! Why a model is refused.

use super::{MAX_MAGNITUDE, Value};
use crate::search::Failure;

/// A mistake in writing a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Invalid {
    #[error("the arithmetic could pass 2^61, the limit for exact results")]
    Overflow,
    #[error("a variable belongs to another model")]
    Foreign,
    #[error("the objective has a hidden variable, so an answer has no single score")]
    HiddenObjective,
    #[error("{0}")]
    Malformed(&'static str),
}

impl Invalid {
    /// This mistake, if `is_right` is false.
    pub fn unless(self, is_right: bool) -> Result<(), Self> {
        if is_right { Ok(()) } else { Err(self) }
    }

    /// An overflow, if the number is past [`MAX_MAGNITUDE`].
    pub fn unless_small(number: Value) -> Result<(), Self> {
        Self::Overflow.unless((-MAX_MAGNITUDE..=MAX_MAGNITUDE).contains(&number))
    }
}

impl From<Invalid> for Failure {
    fn from(invalid: Invalid) -> Self {
        Self::Refused(invalid.to_string())
    }
}
