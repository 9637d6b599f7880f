//! The CSV file: a row for each run, on disk as soon as the run ends.

use std::fs::File;
use std::path::Path;

use serde_json::{Map, Value as Json};

use crate::cli::exit::Error;

pub(super) struct Sheet<'a> {
    path: &'a Path,
    writer: csv::Writer<File>,
    has_header: bool,
}

impl<'a> Sheet<'a> {
    pub fn create(path: &'a Path) -> Result<Self, Error> {
        let writer = csv::Writer::from_path(path).map_err(|error| cannot_write(path, &error))?;
        Ok(Self { path, writer, has_header: false })
    }

    /// The first row's names make the header.
    pub fn add(&mut self, row: &Map<String, Json>) -> Result<(), Error> {
        let mut write = || {
            if !std::mem::replace(&mut self.has_header, true) {
                self.writer.write_record(row.keys())?;
            }
            self.writer.write_record(row.values().map(cell))?;
            Ok(self.writer.flush()?)
        };
        write().map_err(|error| cannot_write(self.path, &error))
    }
}

fn cannot_write(path: &Path, error: &csv::Error) -> Error {
    Error::usage(format!("cannot write {}: {error}", path.display()))
}

/// A spreadsheet would run text that starts like a formula, unless an apostrophe comes first.
fn cell(value: &Json) -> String {
    match value {
        Json::Null => String::new(),
        Json::String(text) if text.trim_start().starts_with(['=', '+', '-', '@']) => format!("'{text}"),
        Json::String(text) => text.clone(),
        number => number.to_string(),
    }
}
