//! Choosing vector instructions at run time.

use std::sync::LazyLock;

use fearless_simd::{Level, dispatch};
use itertools::Itertools;

use super::Failure;

/// The environment variable that names an instruction set to use in place of the widest.
const CHOICE: &str = "GORDIAN_VECTORS";

/// An instruction set that this processor has. Every kernel is written once, and compiled for each of them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Vectors {
    pub name: &'static str,
    /// What a kernel on explicit vectors gives to [`dispatch`].
    pub level: Level,
}

impl Vectors {
    /// From the widest to the portable one.
    pub fn available() -> Vec<Self> {
        let sets = [
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            ("avx512", Level::new().as_avx512().map(Level::Avx512)),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            ("avx2", Level::new().as_avx2().map(Level::Avx2)),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            ("sse4.2", Level::new().as_sse4_2().map(Level::Sse4_2)),
            #[cfg(target_arch = "aarch64")]
            ("neon", Level::new().as_neon().map(Level::Neon)),
            ("scalar", Some(Level::fallback())),
        ];
        sets.into_iter().filter_map(|(name, level)| Some(Self { name, level: level? })).collect()
    }

    /// The one that the environment names, or else the widest.
    pub fn chosen() -> Result<Self, Failure> {
        static CHOSEN: LazyLock<Result<Vectors, Failure>> = LazyLock::new(|| {
            let all = Vectors::available();
            let Some(wanted) = std::env::var_os(CHOICE).filter(|name| !name.is_empty()) else { return Ok(all[0]) };
            all.iter().copied().find(|set| wanted.eq_ignore_ascii_case(set.name)).ok_or_else(|| {
                let names = all.iter().map(|set| set.name).join(", ");
                Failure::Refused(format!("{CHOICE} is `{}`, and this processor has {names}", wanted.display()))
            })
        });
        CHOSEN.clone()
    }

    /// Runs `work`, which must be inlined throughout, so that its [`Lanes`](super::Lanes) use these instructions.
    #[inline(always)]
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        dispatch!(self.level, _ => work())
    }
}
