//! For the counter, the state is the set of values that are taken and that an unread item could still want.

use itertools::Itertools;
use smallvec::SmallVec;

use super::{AllDifferent, Shifted};
use crate::model::Value;
use crate::model::counting::{Coding, Countable, Reader, Reading, State};

impl Countable for AllDifferent {
    fn reader(&self, reading: &Reading) -> Option<Box<dyn Reader>> {
        let (open, fixed): (Vec<Shifted>, Vec<_>) = self.0.iter().partition(|item| reading.place(item.var).is_some());
        let values = |item: Shifted| reading.domain(item.var).values().map(move |value| value + item.offset);
        open.iter().all(|item| reading.domain(item.var).size() <= State::BITS.into()).then_some(())?;
        let mut known = open.iter().copied().flat_map(values).sorted_unstable().dedup().collect_vec();
        let (base, top) = (known[0], known[known.len() - 1]);
        let is_dense = top - base < State::BITS.into();
        if is_dense {
            known = (base..=top).collect();
        }
        (known.len() <= State::BITS as usize).then_some(())?;
        let places = vec![Place::default(); reading.len()];
        let mut reader = Taken { known, is_dense, places, start: None };
        for item in &open {
            reader.places[reading.place(item.var)?].offsets.push(item.offset);
        }
        let (mut wanted, mut later) = (0, 0);
        for (place, &var) in reading.vars().iter().enumerate().rev() {
            (reader.places[place].wanted, reader.places[place].later) = (wanted, later);
            let items = reader.places[place].offsets.iter().map(|&offset| var.shifted(offset));
            later += items.len() as u32;
            wanted = items.flat_map(values).fold(wanted, |set, value| set | reader.bit(value));
        }
        let given = fixed.into_iter().flat_map(values).collect_vec();
        let taken =
            given.iter().filter(|value| reader.known.binary_search(value).is_ok()).map(|&value| reader.bit(value));
        reader.start = given.iter().all_unique().then(|| taken.sum());
        Some(Box::new(reader))
    }
}

struct Taken {
    /// The value of each bit, rising.
    known: Vec<Value>,
    is_dense: bool,
    places: Vec<Place>,
    start: Option<State>,
}

#[derive(Clone, Default)]
struct Place {
    offsets: SmallVec<[Value; 1]>,
    /// The values that later items can take, and the number of those items.
    wanted: State,
    later: u32,
}

impl Taken {
    fn bit(&self, value: Value) -> State {
        1 << if self.is_dense { (value - self.known[0]) as usize } else { self.known.partition_point(|&v| v < value) }
    }
}

impl Reader for Taken {
    fn start(&self) -> Option<State> {
        self.start
    }

    fn bits(&self) -> u32 {
        self.known.len() as u32
    }

    fn read(&self, place: usize, state: State, value: Value) -> Option<State> {
        let Place { offsets, wanted, later } = &self.places[place];
        let mut bits = offsets.iter().map(|offset| self.bit(value + offset));
        let taken = bits.try_fold(state, |taken, bit| (taken & bit == 0).then_some(taken | bit))?;
        ((wanted & !taken).count_ones() >= *later).then_some(taken & wanted)
    }

    fn breadth(&self, place: usize) -> f64 {
        let values = self.places[place].wanted.count_ones() as usize;
        let must_stay_free = self.places[place].later as usize;
        let taken = (place + 1).min(values.saturating_sub(must_stay_free));
        (0..taken).map(|index| ((values - index) as f64 / (index + 1) as f64).log2()).sum()
    }

    fn part(&self, place: usize) -> Option<(Coding, Value)> {
        let &[offset] = &self.places[place].offsets[..] else { return None };
        self.is_dense.then_some((Coding::Taken(self.known[0]), offset))
    }
}
