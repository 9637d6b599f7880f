//! The CSV file: a row for each run, written anew as the runs end, so that it is always whole.

use serde_json::{Map, Value as Json};

use crate::report::{Destination, Error, Run};

/// Up to this size the file is saved after every run. From then on, each time that it has grown by `1 / GROWTH`.
const SMALL_BYTES: usize = 1 << 20;
const GROWTH: usize = 64;

pub(super) struct Sheet<'a> {
    run: &'a Run,
    destination: Destination,
    rows: csv::Writer<Vec<u8>>,
    saved_bytes: usize,
}

impl<'a> Sheet<'a> {
    pub fn new(run: &'a Run, destination: Destination) -> Self {
        Self { run, destination, rows: csv::Writer::from_writer(Vec::new()), saved_bytes: 0 }
    }

    /// The first row's names make the header.
    pub fn add(&mut self, row: &Map<String, Json>) -> Result<(), Error> {
        const SURE: &str = "the rows are alike, and memory takes any write";
        if self.rows.get_ref().is_empty() {
            self.rows.write_record(row.keys()).expect(SURE);
        }
        self.rows.write_record(row.values().map(cell)).expect(SURE);
        self.rows.flush().expect(SURE);
        let bytes = self.rows.get_ref().len();
        let is_due = bytes <= SMALL_BYTES || bytes - self.saved_bytes >= bytes / GROWTH;
        if is_due && !self.destination.is_stream() { self.save() } else { Ok(()) }
    }

    /// Writes the file, if a row is new.
    pub fn save(&mut self) -> Result<(), Error> {
        let rows = self.rows.get_ref();
        if std::mem::replace(&mut self.saved_bytes, rows.len()) == rows.len() {
            return Ok(());
        }
        self.run.write_file(&self.destination, rows)
    }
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
