//! Writing a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::exit::Error;

/// A file that is written beside its place and then renamed, so that a failure leaves what was there before.
pub(super) struct Draft<'a> {
    named: &'a Path,
    /// The draft and its place. A device or a pipe cannot be replaced, so it is written as it is.
    renaming: Option<(TempPath, PathBuf)>,
}

impl<'a> Draft<'a> {
    pub fn of(path: &'a Path) -> Result<Self, Error> {
        Ok(Self { named: path, renaming: beside(path).map_err(|error| cannot_write(path, error))? })
    }

    /// Where to write.
    pub fn path(&self) -> &Path {
        self.renaming.as_ref().map_or(self.named, |(draft, _)| draft)
    }

    pub fn keep(self) -> Result<(), Error> {
        let Some((draft, place)) = self.renaming else { return Ok(()) };
        draft.persist(place).map_err(|error| cannot_write(self.named, error.error))
    }
}

fn beside(path: &Path) -> io::Result<Option<(TempPath, PathBuf)>> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        return Ok(None);
    }
    let place = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = place.parent().unwrap_or(&place);
    let draft = tempfile::Builder::new().prefix(".gordian").make_in(folder, |draft| File::create_new(draft))?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    Ok(Some((draft.into_temp_path(), place)))
}

fn cannot_write(path: &Path, error: io::Error) -> Error {
    Error::usage(format!("cannot write {}: {error}", path.display()))
}

/// Fills a [`Draft`] and keeps it. `write` returns its own errors outside, and the file's inside.
pub(super) fn write_file(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<io::Result<()>, Error>,
) -> Result<(), Error> {
    let (draft, failed) = (Draft::of(path)?, |error| cannot_write(path, error));
    let mut out = BufWriter::with_capacity(1 << 16, File::create(draft.path()).map_err(failed)?);
    write(&mut out)?.and_then(|()| out.flush()).map_err(failed)?;
    drop(out);
    draft.keep()
}
