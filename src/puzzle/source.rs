//! Text from a user, with the name that errors know it by.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::InputError;

/// The most bytes read from one input, after unpacking.
const MAX_BYTES: u64 = 500_000_000;

/// A file, standard input or an argument. Lines end in `\n` alone. Clones share the text.
#[derive(Clone, Debug)]
pub struct Source(Arc<(String, String)>);

impl Source {
    /// Text that is already in memory.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        let text: String = text.into();
        let text = if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text };
        Self(Arc::new((name.into(), text)))
    }

    /// Reads a file, unpacking it if its name ends in `.gz`, `.xz` or `.bz2`. The path `-` is standard input.
    pub fn open(path: &Path) -> Result<Self, InputError> {
        if path == Path::new("-") {
            return Self::read("standard input", io::stdin().lock());
        }
        let name = path.display().to_string();
        let file = File::open(path).map_err(|error| InputError::new(format!("cannot read {name}: {error}")))?;
        match path.extension().map(|extension| extension.to_ascii_lowercase()) {
            Some(extension) if extension == "gz" => Self::read(&name, flate2::read::MultiGzDecoder::new(file)),
            Some(extension) if extension == "xz" => {
                Self::read(&name, lzma_rust2::XzReader::new(BufReader::new(file), true))
            }
            Some(extension) if extension == "bz2" => Self::read(&name, bzip2::read::MultiBzDecoder::new(file)),
            _ => Self::read(&name, file),
        }
    }

    /// Reads UTF-8, or UTF-16 that starts with a byte-order mark.
    pub fn read(name: &str, input: impl Read) -> Result<Self, InputError> {
        let mut bytes = Vec::new();
        let length = input.take(MAX_BYTES + 1).read_to_end(&mut bytes);
        if length.map_err(|error| InputError::new(format!("cannot read {name}: {error}")))? as u64 > MAX_BYTES {
            return Err(InputError::new(format!("{name} is larger than the limit of {} MB", MAX_BYTES / 1_000_000)));
        }
        let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
        let source = Self::new(name, text);
        match source.text().find(|c| c == '\0' || (malformed && c == char::REPLACEMENT_CHARACTER)) {
            Some(at) => Err(source.error(at..at + 1, "this is not UTF-8 text").help("save the file as UTF-8")),
            None => Ok(source),
        }
    }

    /// The file's path, or what else the text came from.
    pub fn name(&self) -> &str {
        &self.0.0
    }

    /// The whole text.
    pub fn text(&self) -> &str {
        &self.0.1
    }

    /// Where `part`, which must be a slice of [`Source::text`], lies in it.
    pub fn span_of(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr().addr().saturating_sub(self.text().as_ptr().addr());
        start..start + part.len()
    }

    /// An error that underlines these bytes.
    pub fn error(&self, span: Range<usize>, message: impl Into<String>) -> InputError {
        InputError::new(message).at(self, span)
    }

    /// An error that underlines `part`, a slice of [`Source::text`].
    pub fn error_on(&self, part: &str, message: impl Into<String>) -> InputError {
        self.error(self.span_of(part), message)
    }
}
