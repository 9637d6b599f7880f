//! The [`Draft`] of a file: the one way in which anything is written, packed as its name says and whole or not at all.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::sync::{Arc, Mutex};

use bzip2::write::BzEncoder;
use flate2::write::GzEncoder;
use lzma_rust2::{XzOptions, XzWriter};
use tempfile::TempPath;

use super::destination::{Packing, beside};
use super::{Destination, Error};
use crate::search::lock;

const BUFFER_BYTES: usize = 1 << 16;
/// Clauses are so regular that a quick level of xz packs them well.
const XZ_LEVEL: u32 = 1;

/// A file that is written beside its place and then renamed, so that a failure leaves what was there before.
///
/// Clones write to the same file. A failed write is remembered, whether or not the writer looked.
#[derive(Clone)]
pub(super) struct Draft(Arc<Shared>);

struct Shared {
    destination: Destination,
    /// It has a lock of its own, so that it can be removed while a write is stuck.
    hidden: Mutex<Option<TempPath>>,
    writer: Mutex<Result<BufWriter<Box<dyn Packer>>, Error>>,
}

/// A writer that may have a last block to add.
trait Packer: Write + Send {
    fn close(self: Box<Self>) -> io::Result<File>;
}

impl Packer for File {
    fn close(self: Box<Self>) -> io::Result<File> {
        Ok(*self)
    }
}

macro_rules! packers {
    ($($packer:ident),*) => {$(
        impl Packer for $packer<File> {
            fn close(self: Box<Self>) -> io::Result<File> {
                self.finish()
            }
        }
    )*};
}

packers!(GzEncoder, XzWriter, BzEncoder);

impl Draft {
    pub fn new(destination: &Destination) -> Result<Self, Error> {
        Self::open(destination).map_err(|error| destination.cannot_write(&error))
    }

    fn open(destination: &Destination) -> io::Result<Self> {
        let (file, hidden) = match destination.place() {
            Some(place) => beside(place).map(|draft| draft.into_parts()).map(|(file, path)| (file, Some(path)))?,
            None => (File::options().append(true).open(destination.named())?, None),
        };
        let packer: Box<dyn Packer> = match destination.packing() {
            None => Box::new(file),
            Some(Packing::Gzip) => Box::new(GzEncoder::new(file, flate2::Compression::fast())),
            Some(Packing::Xz) => Box::new(XzWriter::new(file, XzOptions::with_preset(XZ_LEVEL))?),
            Some(Packing::Bzip2) => Box::new(BzEncoder::new(file, bzip2::Compression::default())),
        };
        let writer = Ok(BufWriter::with_capacity(BUFFER_BYTES, packer)).into();
        Ok(Self(Arc::new(Shared { destination: destination.clone(), hidden: hidden.into(), writer })))
    }

    /// Whether there is a hidden file to remove.
    pub fn is_open(&self) -> bool {
        lock(&self.0.hidden).is_some()
    }

    /// The error of the first write that failed, if one did.
    pub fn check(&self) -> Result<(), Error> {
        lock(&self.0.writer).as_ref().map(drop).map_err(Error::clone)
    }

    /// Finishes the file and puts it in its place, unless a write failed or it was discarded.
    pub fn keep(self) -> Result<(), Error> {
        let Shared { destination, hidden, writer } = &*self.0;
        let writer = std::mem::replace(&mut *lock(writer), Err(Error::Stopped))?;
        let closed = writer.into_inner().map_err(io::IntoInnerError::into_error).and_then(Packer::close);
        closed.map_err(|error| destination.cannot_write(&error))?;
        let Some(place) = destination.place() else { return Ok(()) };
        let mut hidden = lock(hidden);
        hidden.take().ok_or(Error::Stopped)?.persist(place).map_err(|error| destination.cannot_write(&error.error))
    }

    pub fn discard(&self) {
        lock(&self.0.hidden).take();
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut writer = lock(&self.0.writer);
        let written = writer.as_mut().map_err(|error| io::Error::other(error.clone()))?.write_all(bytes);
        written.map(|()| bytes.len()).inspect_err(|error| *writer = Err(self.0.destination.cannot_write(error)))
    }

    /// Nobody reads a draft before it is kept.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
