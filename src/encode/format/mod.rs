//! The files that other solvers read and write.

mod clauses;
mod dimacs;
mod key;
pub(crate) mod lp;
mod point;
mod reply;

use std::io::Write;

pub(crate) use clauses::ClauseWriter;
pub(crate) use key::Key;
pub(crate) use point::Point;
pub(crate) use reply::Reply;

use super::{Encoding, Halt};
use crate::model::{IntVar, Model};
use crate::search::Control;

/// A kind of file that states a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// DIMACS CNF, which leaves out the objective.
    Dimacs(Encoding),
    /// The WCNF of the MaxSAT Evaluations since 2022.
    Wcnf(Encoding),
    /// CPLEX LP.
    Lp,
}

/// A model as a file for other solvers. The same export always has the same bytes.
///
/// ```
/// use gordian::encode::{Encoding, Export, Format};
/// use gordian::model::Model;
/// use gordian::search::Control;
///
/// let mut model = Model::new();
/// let [a, b] = ["a", "b"].map(|name| model.int(name, 0..=1));
/// model.clause([a.is(1), b.is(0)]);
///
/// let export = Export { model: &model, format: Format::Dimacs(Encoding::default()), comments: &[] };
/// let mut file = Vec::new();
/// export.write(&mut file, &Control::default())?;
/// assert!(file.ends_with(b"p cnf 2 1\nc p show 1 2 0\n1 -2 0\n"));
/// # Ok::<(), gordian::encode::Halt>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Export<'a> {
    /// The model, which must pass [`Model::validate`].
    pub model: &'a Model,
    /// The kind of file.
    pub format: Format,
    /// Lines for the top of the file, without line breaks.
    pub comments: &'a [String],
}

impl Export<'_> {
    /// Encodes the model twice: to measure it, and then to write it as it is made.
    ///
    /// The file is therefore never held in memory, and one that is too large is refused before its first byte.
    pub fn write(&self, out: &mut dyn Write, control: &Control) -> Result<(), Halt> {
        match self.format {
            Format::Dimacs(encoding) | Format::Wcnf(encoding) => dimacs::write(self, encoding, out, control),
            Format::Lp => lp::write(self, out, control),
        }
    }

    /// The answer variables with their names, in which nothing can break a line.
    fn answer_names(&self) -> impl Iterator<Item = (IntVar, String)> {
        let breaks_lines = |c: char| c.is_control() || (c.is_whitespace() && c != ' ');
        self.model.answer_vars().iter().zip(1_u64..).map(move |(&var, number)| {
            (var, self.model.name(var).map_or_else(|| format!("x{number}"), |name| name.replace(breaks_lines, " ")))
        })
    }
}
