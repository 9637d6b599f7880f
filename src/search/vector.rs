//! Choosing vector instructions at run time.

/// Runs `work`, which must be inlined throughout, on the widest vectors that this processor has.
pub fn vectorized<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    {
        macro_rules! if_detected {
            ($($feature:tt),*) => {
                if $(is_x86_feature_detected!($feature))&&* {
                    $(#[target_feature(enable = $feature)])*
                    fn run<T>(work: impl FnOnce() -> T) -> T {
                        work()
                    }
                    // SAFETY: the processor has every feature that `run` enables.
                    return unsafe { run(work) };
                }
            };
        }
        if_detected!("avx512f", "avx512bw", "avx512vl", "avx512vpopcntdq", "bmi1", "bmi2", "popcnt");
        if_detected!("avx2", "bmi1", "bmi2", "popcnt");
    }
    work()
}
