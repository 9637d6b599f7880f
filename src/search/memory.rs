//! How much more memory the process may take, by the tightest of the system's limits.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{fs, io};

/// One part in this many of each limit is kept back, so that a search that is told to stop can wind down.
const MARGIN: u64 = 16;
/// A process this small goes on however full others have made the machine.
const ALWAYS_RESIDENT: u64 = 256 << 20;
/// What a thread takes: its stack, and the address space that glibc reserves for its allocations.
const STACK_BYTES: u64 = 2 << 20;
const ARENA_BYTES: u64 = 64 << 20;
/// Threads may take one part in this many of a limited address space.
const THREAD_SHARE: u64 = 4;

/// The `memory.stat` file and the limit of each control group that holds this process.
static CGROUPS: LazyLock<Vec<(PathBuf, u64)>> = LazyLock::new(cgroups);

/// The bytes that may still be taken, if the system tells.
pub(crate) fn left() -> Option<u64> {
    let (status, machine) = (read("/proc/self/status"), read("/proc/meminfo"));
    let own = |name| kilobytes(&status, name).unwrap_or(0);
    let room = |limit: u64, used: u64| (limit - limit / MARGIN).saturating_sub(used);
    let (total, free) = (kilobytes(&machine, "MemTotal:")?, kilobytes(&machine, "MemAvailable:")?);
    let physical = room(total, total.saturating_sub(free)).max(ALWAYS_RESIDENT.saturating_sub(own("VmRSS:")));
    // A group's cached files are given back on demand, so only its anonymous pages count.
    let groups = CGROUPS.iter().map(|(stat, limit)| {
        let stat = read(stat);
        room(*limit, figure(&stat, "anon").or(figure(&stat, "total_rss")).unwrap_or(own("VmRSS:")))
    });
    let [address_space, data] = process_limits();
    groups.chain([physical, room(address_space, own("VmSize:")), room(data, own("VmData:"))]).min()
}

/// The most threads that leave room to work in.
pub(super) fn most_threads() -> usize {
    let [address_space, data] = process_limits();
    let threads = (address_space / (STACK_BYTES + ARENA_BYTES)).min(data / STACK_BYTES) / THREAD_SHARE;
    usize::try_from(threads).unwrap_or(usize::MAX).max(1)
}

/// Makes allocation past this size fail, here and in any program started from here.
#[cfg(unix)]
pub(crate) fn limit(megabytes: u32) -> io::Result<()> {
    let bytes = libc::rlim_t::from(megabytes).saturating_mul(1_000_000);
    // SAFETY: the call only reads the limit.
    let result = unsafe { libc::setrlimit(libc::RLIMIT_DATA, &libc::rlimit { rlim_cur: bytes, rlim_max: bytes }) };
    if result == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

#[cfg(not(unix))]
pub(crate) fn limit(_: u32) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// What `ulimit -v` and `ulimit -d` set.
#[cfg(target_os = "linux")]
fn process_limits() -> [u64; 2] {
    [libc::RLIMIT_AS, libc::RLIMIT_DATA].map(|resource| {
        let mut limit = libc::rlimit64 { rlim_cur: u64::MAX, rlim_max: u64::MAX };
        // SAFETY: the call only writes to `limit`.
        unsafe { libc::getrlimit64(resource, &mut limit) };
        limit.rlim_cur
    })
}

#[cfg(not(target_os = "linux"))]
fn process_limits() -> [u64; 2] {
    [u64::MAX; 2]
}

fn cgroups() -> Vec<(PathBuf, u64)> {
    let mut groups = Vec::new();
    for line in read("/proc/self/cgroup").lines() {
        let (root, file, group) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", group] => ("/sys/fs/cgroup", "memory.max", group),
            [_, "memory", group] => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", group),
            _ => continue,
        };
        for folder in Path::new(group.trim_start_matches('/')).ancestors().map(|group| Path::new(root).join(group)) {
            groups.extend(read(folder.join(file)).trim().parse().ok().map(|limit| (folder.join("memory.stat"), limit)));
        }
    }
    groups
}

/// A file that this system does not have says nothing.
fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(path).unwrap_or_default()
}

/// The number that follows `name` at the start of a line.
fn figure(text: &str, name: &str) -> Option<u64> {
    let line = text.lines().find(|line| line.split_whitespace().next() == Some(name))?;
    line.split_whitespace().nth(1)?.parse().ok()
}

fn kilobytes(text: &str, name: &str) -> Option<u64> {
    figure(text, name).map(|kilobytes| kilobytes * 1024)
}

#[test]
fn a_figure_is_found_by_its_whole_name() {
    assert_eq!(figure("anon_thp 1\nanon 4096\n", "anon"), Some(4096));
    assert_eq!(kilobytes("VmSize:\t  12 kB\n", "VmSize:"), Some(12 * 1024));
    assert_eq!(figure("file 1\n", "anon"), None);
}
