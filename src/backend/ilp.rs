//! Solving a model as an integer program.

use super::Backend;
use crate::model::Model;
use crate::search::{Control, Ending, Failure, Incumbent, Sink};

/// The back end that hands an integer program to microlp.
#[derive(Clone, Copy, Debug)]
pub struct Ilp;

impl Backend for Ilp {
    fn name(&self) -> &'static str {
        "ilp"
    }

    fn enumerate(&self, _: &Model, _: &Control, _: Sink) -> Result<Ending, Failure> {
        Err(Failure::Refused(format!("{} is not connected yet", self.name())))
    }

    fn optimize(&self, _: &Model, _: &Control, _: &Incumbent) -> Result<Ending, Failure> {
        Err(Failure::Refused(format!("{} is not connected yet", self.name())))
    }
}
