//! Writing a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use tempfile::TempPath;

use super::exit::Error;

const BUFFER_BYTES: usize = 1 << 16;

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

/// Fills a [`Draft`], packed if its name ends in `.gz`, and keeps it.
///
/// `write` returns its own errors outside, and the file's inside.
pub(super) fn write_file(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<io::Result<()>, Error>,
) -> Result<(), Error> {
    let ends_in = |ending: &str| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(ending));
    if ends_in("xz") {
        return Err(Error::usage(format!("cannot write {}: name a .gz file, or pipe through xz", path.display())));
    }
    let (draft, failed) = (Draft::of(path)?, |error| cannot_write(path, error));
    let file = File::create(draft.path()).map_err(failed)?;
    let written = if ends_in("gz") {
        let mut out = BufWriter::with_capacity(BUFFER_BYTES, GzEncoder::new(file, Compression::fast()));
        write(&mut out)?.and_then(|()| out.into_inner()?.finish().map(drop))
    } else {
        let mut out = BufWriter::with_capacity(BUFFER_BYTES, file);
        write(&mut out)?.and_then(|()| out.flush())
    };
    written.map_err(failed)?;
    draft.keep()
}
