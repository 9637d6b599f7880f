//! Choosing the vector instructions at run time.

use super::kernel::{Stack, Step};
#[cfg(target_arch = "aarch64")]
use super::lanes::neon::Neon;
#[cfg(target_arch = "x86_64")]
use super::lanes::x86::{Avx2, Avx512};
use crate::search::Failure;

/// The environment variable that names a unit to use in place of the widest.
const CHOICE: &str = "GORDIAN_VECTORS";

/// The kernel, compiled for instructions that this processor has.
#[derive(Clone, Copy)]
pub(super) struct Unit<const WORDS: usize> {
    pub name: &'static str,
    /// What the statistics call a search with this unit.
    pub method: &'static str,
    step: unsafe fn(&Step, &mut Stack<WORDS>, &mut Stack<WORDS>) -> usize,
}

impl<const WORDS: usize> Unit<WORDS> {
    /// The one that the user names, or else the widest.
    pub fn chosen(toroidal: bool) -> Result<Self, Failure> {
        let all = Self::available(toroidal);
        let Some(wanted) = std::env::var_os(CHOICE).filter(|name| !name.is_empty()) else { return Ok(all[0]) };
        all.iter().copied().find(|unit| wanted.eq_ignore_ascii_case(unit.name)).ok_or_else(|| {
            let names: Vec<_> = all.iter().map(|unit| unit.name).collect();
            Failure::Refused(format!("{CHOICE} is `{}`, and this processor has {}", wanted.display(), names.join(", ")))
        })
    }

    /// From the widest to the scalar one.
    pub fn available(toroidal: bool) -> Vec<Self> {
        if toroidal { Self::detect::<true>() } else { Self::detect::<false>() }
    }

    fn detect<const TORUS: bool>() -> Vec<Self> {
        let units = [
            #[cfg(target_arch = "x86_64")]
            (is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("popcnt")).then_some(Self {
                name: "avx512",
                method: "row sweep, avx512",
                step: with_avx512::<WORDS, TORUS>,
            }),
            #[cfg(target_arch = "x86_64")]
            (is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt")).then_some(Self {
                name: "avx2",
                method: "row sweep, avx2",
                step: with_avx2::<WORDS, TORUS>,
            }),
            #[cfg(target_arch = "aarch64")]
            (std::arch::is_aarch64_feature_detected!("neon") && cfg!(target_endian = "little")).then_some(Self {
                name: "neon",
                method: "row sweep, neon",
                step: with_neon::<WORDS, TORUS>,
            }),
            Some(Self { name: "scalar", method: "row sweep, scalar", step: with_scalars::<WORDS, TORUS> }),
        ];
        units.into_iter().flatten().collect()
    }

    /// See [`Step::run`].
    pub fn run(self, step: &Step, from: &mut Stack<WORDS>, to: &mut Stack<WORDS>) -> usize {
        // SAFETY: a unit is only made once its instructions are detected.
        unsafe { (self.step)(step, from, to) }
    }
}

/// Defines a copy of the kernel in which the compiler may use these features.
macro_rules! compile {
    ($(#[$attribute:meta])* $name:ident, $lanes:ty) => {
        $(#[$attribute])*
        fn $name<const WORDS: usize, const TORUS: bool>(
            step: &Step,
            from: &mut Stack<WORDS>,
            to: &mut Stack<WORDS>,
        ) -> usize {
            // SAFETY: this function has the features that its lanes need.
            unsafe { step.run::<$lanes, WORDS, TORUS>(from, to) }
        }
    };
}

compile!(
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx512f,popcnt")]
    with_avx512,
    Avx512
);
compile!(
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,popcnt")]
    with_avx2,
    Avx2
);
compile!(
    #[cfg(target_arch = "aarch64")]
    #[target_feature(enable = "neon")]
    with_neon,
    Neon
);
compile!(with_scalars, u32);
