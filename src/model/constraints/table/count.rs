//! For the counter, the state is the set of ways in which the rows that fit so far go on.

use super::Table;
use crate::model::Value;
use crate::model::counting::{Countable, Mdd, Reader, Reading};

impl Countable for Table {
    fn reader(&self, reading: &Reading) -> Option<Box<dyn Reader>> {
        let places: Vec<_> = self.vars.iter().map(|&var| reading.place(var)).collect();
        let reordered = |row: &[Value]| {
            let cells = places.iter().zip(row).filter_map(|(&place, &value)| Some((place?, value)));
            let mut read = vec![0; reading.len()];
            cells.clone().for_each(|(place, value)| read[place] = value);
            // A variable may have several columns.
            cells.clone().all(|(place, value)| read[place] == value).then_some(read)
        };
        Some(Mdd::of_rows(
            reading,
            self.live_rows(|var| reading.domain(var)).into_iter().filter_map(reordered).collect(),
        ))
    }
}
