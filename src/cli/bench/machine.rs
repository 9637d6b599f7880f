//! What the operating system says about the machine, and about this process's memory.

use std::env::consts::{ARCH, OS};
use std::fs;

use itertools::Itertools;

use crate::search::Control;

/// The processor, cores, memory and system, as far as they are known.
pub(super) fn description() -> String {
    let kilobytes =
        entry("/proc/meminfo", "MemTotal").and_then(|size| size.trim_end_matches(" kB").parse::<f64>().ok());
    let parts = [
        entry("/proc/cpuinfo", "model name"),
        Some(format!("cores: {}", Control::default().threads())),
        kilobytes.map(|kilobytes| format!("memory: {:.1} GB", kilobytes * 1024.0 / 1e9)),
        Some(format!("{OS} {ARCH}")),
    ];
    parts.into_iter().flatten().join(", ")
}

fn entry(path: &str, name: &str) -> Option<String> {
    let text = fs::read_to_string(path).ok()?;
    text.lines()
        .filter_map(|line| line.split_once(':'))
        .find(|(key, _)| key.trim() == name)
        .map(|(_, value)| value.trim().into())
}

/// The most resident memory that this process, or any that it has waited for, has held.
#[cfg(unix)]
pub(super) fn peak_bytes() -> Option<u64> {
    const UNIT: u64 = if cfg!(target_vendor = "apple") { 1 } else { 1024 };
    let peak = |who| {
        // SAFETY: zeros are a valid `rusage`, and the call only writes to it.
        let usage = unsafe {
            let mut usage = std::mem::zeroed::<libc::rusage>();
            (libc::getrusage(who, &mut usage) == 0).then_some(usage)
        };
        usage.map(|usage| usage.ru_maxrss as u64 * UNIT)
    };
    peak(libc::RUSAGE_SELF).max(peak(libc::RUSAGE_CHILDREN))
}

#[cfg(not(unix))]
pub(super) fn peak_bytes() -> Option<u64> {
    None
}
