//! Writing a puzzle as a file for another solver.

use std::io::{self, Write};
use std::path::Path;

use super::question::{allow, comments};
use super::{Audience, Error, Named, Run, Summary, Verdict};
use crate::encode::{Export, Format, Halt};
use crate::engine::Question;

/// Writes the file at a path, or else gives it to the audience.
pub(crate) fn export(
    run: &Run,
    named: Named,
    format: Format,
    question: Question,
    path: Option<&Path>,
) -> Result<Summary, Error> {
    let (destination, instance) = (path.map(|path| run.destination(path)).transpose()?, named.to_json());
    let job = run.start(named)?.without_default_limit();
    let question = allow(question, &job)?;
    let model = question.model(&*job.puzzle)?;
    if matches!(format, Format::Dimacs(_)) && model.objective().is_some() && question.bound.is_none() {
        job.note("DIMACS leaves out the objective; see --bound and --format wcnf");
    }
    let export = Export { model: &model, format, comments: &comments(&instance, question) };
    // The draft, or the audience, knows of its own failure.
    let write = |out: &mut dyn Write| match export.write(out, &job.control) {
        Ok(()) | Err(Halt::Io(_)) => Ok(()),
        Err(Halt::Failed(failure)) => Err(Error::from(failure)),
        Err(Halt::Stopped) => Err(Error::Stopped),
    };
    let Some(destination) = destination else {
        return write(&mut Reader(&*run.audience)).map(|()| Summary::new(Verdict::Written));
    };
    let mut draft = run.draft(&destination)?;
    write(&mut draft)?;
    draft.keep()?;
    Ok(Summary::new(Verdict::Written).with("file", destination.to_string()))
}

/// An audience, as something to write to.
struct Reader<'a>(&'a dyn Audience);

impl Write for Reader<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.document(bytes).continue_value().map(|()| bytes.len()).ok_or(io::ErrorKind::BrokenPipe.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
