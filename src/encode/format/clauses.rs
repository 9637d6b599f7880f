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
        self.text.clear();
        for &bit in bits {
            if self.at_line_start && !self.prefix.is_empty() {
                self.text.extend_from_slice(self.prefix.as_bytes());
            }
            self.at_line_start = bit == Bit::END;
            push_number(bit.dimacs(), &mut self.text);
            self.text.push(if self.at_line_start { b'\n' } else { b' ' });
        }
        self.out.write_all(&self.text)
    }
}

/// Appends a number in decimal. Copying a fixed eight bytes and cutting back is much faster than copying its digits.
#[inline]
fn push_number(number: i32, text: &mut Vec<u8>) {
    if number.unsigned_abs() >= 100_000_000 {
        return text.extend_from_slice(number.to_string().as_bytes());
    }
    text.push(b'-');
    text.truncate(text.len() - usize::from(number >= 0));
    let digits = eight_digits(number.unsigned_abs().into());
    let leading_zeros = (digits.trailing_zeros() / 8).min(7);
    text.extend_from_slice(&((digits | u64::from_le_bytes([b'0'; 8])) >> (8 * leading_zeros)).to_le_bytes());
    text.truncate(text.len() - leading_zeros as usize);
}

/// A digit in each byte, the first in the lowest. Each step halves all the groups of digits at once.
fn eight_digits(number: u64) -> u64 {
    let fours = (number / 10_000) | ((number % 10_000) << 32);
    let hundreds = ((fours * 10_486) >> 20) & 0x0000_007F_0000_007F;
    let twos = hundreds | ((fours - 100 * hundreds) << 16);
    let tens = ((twos * 103) >> 10) & 0x000F_000F_000F_000F;
    tens | ((twos - 10 * tens) << 8)
}

#[test]
fn numbers_are_written_as_the_standard_library_writes_them() {
    let each_half = (0..10_000).flat_map(|half| [half, half * 10_000, half * 10_000 + 9_999 - half]);
    for number in each_half.chain([99_999_999, 100_000_000, i32::MAX]).flat_map(|number| [number, -number]) {
        let mut text = Vec::new();
        push_number(number, &mut text);
        assert_eq!(text, number.to_string().as_bytes());
    }
}
