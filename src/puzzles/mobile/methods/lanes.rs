//! One bit for each of the search nodes that are worked on together.

const WORDS: usize = 8;
/// The nodes in a full batch.
pub const LANES: usize = 64 * WORDS;

/// A set of lanes.
pub type Lanes = crate::search::Lanes<u64, WORDS>;

impl Lanes {
    #[inline(always)]
    pub fn insert(&mut self, lane: usize) {
        self.0[lane / 64] |= 1 << (lane % 64);
    }

    /// Visits the lanes in order.
    #[inline(always)]
    pub fn for_each(self, mut visit: impl FnMut(usize)) {
        for (index, mut word) in self.0.into_iter().enumerate() {
            while word != 0 {
                visit(64 * index + word.trailing_zeros() as usize);
                word &= word - 1;
            }
        }
    }
}

/// The lanes that are in at least one of some sets, and those that are in at least two.
#[derive(Clone, Copy)]
pub struct Seen {
    pub once: Lanes,
    pub twice: Lanes,
}

impl Seen {
    pub const NEVER: Self = Self { once: Lanes::ZERO, twice: Lanes::ZERO };

    #[inline(always)]
    pub fn add(&mut self, lanes: Lanes) {
        self.twice |= self.once & lanes;
        self.once |= lanes;
    }

    #[inline(always)]
    pub fn just_once(self) -> Lanes {
        self.once & !self.twice
    }
}

/// A small number for each lane, as the lanes that have each of its bits. It stops at the greatest that fits.
#[derive(Clone, Copy)]
pub struct Numbers([Lanes; 7]);

impl Numbers {
    pub const ZERO: Self = Self([Lanes::ZERO; 7]);

    #[inline(always)]
    pub fn add_one(&mut self, mut lanes: Lanes) {
        for bit in &mut self.0 {
            (*bit, lanes) = (*bit ^ lanes, *bit & lanes);
        }
        self.saturate(lanes);
    }

    #[inline(always)]
    pub fn double(&mut self) {
        let mut carried = Lanes::ZERO;
        for bit in &mut self.0 {
            std::mem::swap(bit, &mut carried);
        }
        self.saturate(carried);
    }

    #[inline(always)]
    fn saturate(&mut self, lanes: Lanes) {
        for bit in &mut self.0 {
            *bit |= lanes;
        }
    }

    #[inline(always)]
    pub fn above_one(&self) -> Lanes {
        self.0[1..].iter().fold(Lanes::ZERO, |above, &bit| above | bit)
    }

    #[inline(always)]
    pub fn at_most(&self, other: &Self) -> Lanes {
        let from_the_lowest = self.0.iter().zip(&other.0);
        from_the_lowest.fold(!Lanes::ZERO, |so_far, (&own, &others)| !own & others | !(own ^ others) & so_far)
    }

    /// Takes the other's numbers in these lanes.
    #[inline(always)]
    pub fn copy(&mut self, other: &Self, lanes: Lanes) {
        for (own, &others) in self.0.iter_mut().zip(&other.0) {
            *own = *own & !lanes | others & lanes;
        }
    }
}
