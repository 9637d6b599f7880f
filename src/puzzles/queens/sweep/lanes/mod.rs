//! The few vector operations that the kernel needs, on each kind of processor.

#[cfg(target_arch = "aarch64")]
pub(super) mod neon;
#[cfg(target_arch = "x86_64")]
pub(super) mod x86;

/// A vector of 32-bit words.
///
/// Making one is unsafe, since the processor may lack the instructions. Having one proves that it
/// has them, so the other operations are safe.
pub(super) trait Lanes: Copy {
    const WIDTH: usize;

    /// # Safety
    /// The processor must have this type's instructions.
    unsafe fn splat(word: u32) -> Self;

    /// # Safety
    /// As for `splat`, and `from` must have `WIDTH` words.
    unsafe fn load(from: *const u32) -> Self;

    /// Writes the lanes whose bits are in `keep` next to each other, and anything after them.
    ///
    /// # Safety
    /// `to` must have room for `WIDTH` words, and `keep` must come from [`Lanes::nonzero`].
    unsafe fn pack(self, keep: u32, to: *mut u32);

    fn or(self, other: Self) -> Self;
    fn and(self, other: Self) -> Self;
    fn without(self, other: Self) -> Self;
    fn min(self, other: Self) -> Self;
    fn lowest_bit(self) -> Self;
    /// Shifts by less than 32.
    fn left(self, by: Self) -> Self;
    /// Shifts by less than 32.
    fn right(self, by: Self) -> Self;
    /// A bit for each lane that is not 0.
    fn nonzero(self) -> u32;
}

/// One lane, for any processor.
impl Lanes for u32 {
    const WIDTH: usize = 1;

    #[inline(always)]
    unsafe fn splat(word: u32) -> Self {
        word
    }

    #[inline(always)]
    unsafe fn load(from: *const u32) -> Self {
        unsafe { from.read() }
    }

    #[inline(always)]
    unsafe fn pack(self, _keep: u32, to: *mut u32) {
        unsafe { to.write(self) }
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        self | other
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        self & other
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        self & !other
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Ord::min(self, other)
    }

    #[inline(always)]
    fn lowest_bit(self) -> Self {
        self & self.wrapping_neg()
    }

    #[inline(always)]
    fn left(self, by: Self) -> Self {
        self << by
    }

    #[inline(always)]
    fn right(self, by: Self) -> Self {
        self >> by
    }

    #[inline(always)]
    fn nonzero(self) -> u32 {
        u32::from(self != 0)
    }
}

/// For each set of `WIDTH` lanes, the numbers of its lanes in order: the shuffle that packs them.
#[cfg(any(target_arch = "aarch64", target_arch = "x86_64"))]
const fn packings<const WIDTH: usize, const SETS: usize>() -> [[u32; WIDTH]; SETS] {
    let mut table = [[0; WIDTH]; SETS];
    let mut set = 0;
    while set < SETS {
        let (mut rest, mut place) = (set, 0);
        while rest != 0 {
            table[set][place] = rest.trailing_zeros();
            (rest, place) = (rest & (rest - 1), place + 1);
        }
        set += 1;
    }
    table
}
