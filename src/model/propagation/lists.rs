//! Many short lists in one allocation.

use std::ops::Index;

/// A list for each key from 0 up.
#[derive(Clone, Default)]
pub struct Lists<T> {
    starts: Vec<usize>,
    items: Vec<T>,
}

impl<T: Copy> Lists<T> {
    /// Groups items by key, keeping their order.
    pub fn new(keys: usize, pairs: impl Iterator<Item = (usize, T)> + Clone) -> Self {
        let mut starts = vec![0; keys + 2];
        pairs.clone().for_each(|(key, _)| starts[key + 2] += 1);
        for key in 2..starts.len() {
            starts[key] += starts[key - 1];
        }
        let mut items = pairs.clone().next().map_or_else(Vec::new, |(_, item)| vec![item; starts[keys + 1]]);
        pairs.for_each(|(key, item)| {
            items[starts[key + 1]] = item;
            starts[key + 1] += 1;
        });
        Self { starts, items }
    }
}

impl<T> Index<usize> for Lists<T> {
    type Output = [T];

    #[inline]
    fn index(&self, key: usize) -> &[T] {
        &self.items[self.starts[key]..self.starts[key + 1]]
    }
}
