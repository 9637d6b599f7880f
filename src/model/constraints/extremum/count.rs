//! For the counter, the state is the extreme item so far, and the result once that is read.

use super::Extremum;
use crate::model::counting::{Countable, Mdd, Reader, Reading};

impl Countable for Extremum {
    fn reader(&self, reading: &Reading) -> Option<Box<dyn Reader>> {
        // The least is the greatest of the negated values.
        let sign = if self.is_max { 1 } else { -1 };
        let fixed = |&var: &_| reading.fixed(var).map(|value| sign * value);
        let start = (self.items.iter().filter_map(fixed).max(), fixed(&self.result));
        Mdd::explore(reading, start, |place, &(greatest, result), value| {
            let (var, value) = (reading.vars()[place], sign * value);
            let greatest = greatest.max(self.items.contains(&var).then_some(value));
            let result = result.or((var == self.result).then_some(value));
            match result {
                None => Some((greatest, None)),
                _ if greatest == result => Some((greatest, result)),
                _ => (greatest < result && place + 1 < reading.len()).then_some((None, result)),
            }
        })
    }
}
