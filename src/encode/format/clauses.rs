//! Clauses as lines of DIMACS.

use std::io::{self, Write};

use crate::encode::Bit;

/// Writes a line for each clause, after a prefix.
pub(crate) struct ClauseWriter<'a> {
    out: &'a mut dyn Write,
    prefix: &'a str,
    text: Vec<u8>,
    at_line_start: bool,
}

impl<'a> ClauseWriter<'a> {
    pub fn new(out: &'a mut dyn Write, prefix: &'a str) -> Self {
        Self { out, prefix, text: Vec::new(), at_line_start: true }
    }

    /// Writes the next part of a run of clauses.
    pub fn write(&mut self, bits: &[Bit]) -> io::Result<()> {
        let mut digits = itoa::Buffer::new();
        self.text.clear();
        for &bit in bits {
            if self.at_line_start && !self.prefix.is_empty() {
                self.text.extend_from_slice(self.prefix.as_bytes());
            }
            self.at_line_start = bit == Bit::END;
            self.text.extend_from_slice(digits.format(bit.dimacs()).as_bytes());
            self.text.push(if self.at_line_start { b'\n' } else { b' ' });
        }
        self.out.write_all(&self.text)
    }
}
