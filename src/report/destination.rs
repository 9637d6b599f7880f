//! The [`Destination`] of an output file, checked before the work that fills it.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::{fmt, io};

use tempfile::NamedTempFile;

use super::Error;
use crate::puzzle::InputError;

/// Linux gives up on a chain of links at this length.
const MOST_LINKS: usize = 40;

/// How a file is packed, which its last ending says.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Packing {
    Gzip,
    Xz,
    Bzip2,
}

impl Packing {
    fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "gz" => Some(Self::Gzip),
            "xz" => Some(Self::Xz),
            "bz2" => Some(Self::Bzip2),
            _ => None,
        }
    }
}

/// The path of a file once it is unpacked.
pub(crate) fn without_packing(path: &Path) -> PathBuf {
    if Packing::of(path).is_some() { path.with_extension("") } else { path.into() }
}

/// A path that can be written, and is none of the inputs.
#[derive(Clone)]
pub(crate) struct Destination {
    named: PathBuf,
    /// The file to replace, past any links. A device, a pipe or our own standard output is written as it is.
    place: Option<PathBuf>,
}

impl Destination {
    pub fn new(path: &Path, number: Option<usize>, inputs: &[PathBuf]) -> Result<Self, Error> {
        let named = match number {
            Some(number) if !is_stream(path) => numbered(path, number),
            _ => path.into(),
        };
        let mut inputs = inputs.iter().map(PathBuf::as_path).chain([Path::new("/dev/stdin")]);
        if named.is_file() && inputs.any(|input| is_same_file(input, &named)) {
            let error = InputError::new(format!("cannot write {}: it is an input of this command", named.display()));
            return Err(error.help("name another file").into());
        }
        let destination = Self { place: (!is_stream(&named)).then(|| past_links(&named)), named };
        destination.rehearse().map_err(|error| destination.cannot_write(&error))?;
        Ok(destination)
    }

    /// Does what writing will, short of changing anything.
    fn rehearse(&self) -> io::Result<()> {
        let Some(place) = &self.place else { return Ok(()) };
        if self.named.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        match File::options().append(true).open(place) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
            _ => beside(place).map(drop),
        }
    }

    /// Whether it is a device or a pipe, which can be written only once.
    pub fn is_stream(&self) -> bool {
        self.place.is_none()
    }

    /// Whether writing one would undo writing the other.
    pub fn clashes_with(&self, other: &Self) -> bool {
        self.place.is_some() && self.place == other.place
    }

    pub(super) fn named(&self) -> &Path {
        &self.named
    }

    pub(super) fn place(&self) -> Option<&Path> {
        self.place.as_deref()
    }

    pub(super) fn packing(&self) -> Option<Packing> {
        Packing::of(&self.named)
    }

    pub(super) fn cannot_write(&self, error: &io::Error) -> Error {
        Error::usage(format!("cannot write {self}: {error}"))
    }
}

impl fmt::Display for Destination {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.named.display().fmt(f)
    }
}

/// A hidden file that can later be renamed to `place`, with the permissions of what is there now.
pub(super) fn beside(place: &Path) -> io::Result<NamedTempFile> {
    let folder = place.parent().unwrap_or(place);
    let draft = tempfile::Builder::new().prefix(".gordian").make_in(folder, |draft| File::create_new(draft))?;
    if let Ok(existing) = fs::metadata(place) {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    Ok(draft)
}

/// `board.svg.gz` becomes `board-2.svg.gz`.
fn numbered(path: &Path, number: usize) -> PathBuf {
    let plain = without_packing(path);
    let mut name = plain.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{number}"));
    let endings = [plain.extension(), path.extension().filter(|_| plain != path)];
    endings.into_iter().flatten().fold(path.with_file_name(name), |path, ending| path.with_added_extension(ending))
}

fn is_stream(path: &Path) -> bool {
    let is_special = fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir());
    is_special || ["/dev/stdout", "/dev/stderr"].iter().any(|own| is_same_file(Path::new(own), path))
}

/// Unlike [`fs::canonicalize`], this also follows a link to a file that does not exist yet.
fn past_links(path: &Path) -> PathBuf {
    let mut path = Path::new(".").join(path);
    for _ in 0..MOST_LINKS {
        let Ok(target) = fs::read_link(&path) else { break };
        path.pop();
        path.push(target);
    }
    match (path.parent().map(fs::canonicalize), path.file_name()) {
        (Some(Ok(folder)), Some(name)) => folder.join(name),
        _ => path,
    }
}

fn is_same_file(first: &Path, second: &Path) -> bool {
    #[cfg(unix)]
    let identity = |path| {
        use std::os::unix::fs::MetadataExt;
        fs::metadata(path).ok().map(|file| (file.dev(), file.ino()))
    };
    #[cfg(not(unix))]
    let identity = |path| fs::canonicalize(path).ok();
    identity(first).is_some_and(|first| identity(second) == Some(first))
}

#[test]
fn a_number_goes_before_the_endings() {
    for (path, second) in [("a/b.svg", "a/b-2.svg"), ("b.cnf.GZ", "b-2.cnf.GZ"), ("b.xz", "b-2.xz"), ("b", "b-2")] {
        assert_eq!(numbered(Path::new(path), 2), Path::new(second));
    }
}
