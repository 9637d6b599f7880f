//! Writing a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use super::exit::Error;

/// Writes beside `path` and then renames, so that a failure leaves what was there before.
///
/// `write` returns its own errors outside, and the file's inside.
pub(super) fn write_file(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<io::Result<()>, Error>,
) -> Result<(), Error> {
    let failed = |error: io::Error| Error::usage(format!("cannot write {}: {error}", path.display()));
    let fill = |file: &File| {
        let mut out = BufWriter::with_capacity(1 << 16, file);
        write(&mut out)?.and_then(|()| out.flush()).map_err(failed)
    };
    let existing = fs::metadata(path).ok();
    // A device or a pipe cannot be replaced.
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        return fill(&File::create(path).map_err(failed)?);
    }
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path)).map_err(failed)?;
    let folder = target.parent().unwrap_or(&target);
    let draft =
        tempfile::Builder::new().prefix(".gordian").make_in(folder, |draft| File::create_new(draft)).map_err(failed)?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions()).map_err(failed)?;
    }
    fill(draft.as_file())?;
    draft.persist(target).map(drop).map_err(|error| failed(error.error))
}
