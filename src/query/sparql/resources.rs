//! The system's limits on the memory and the open files of a query's process.
//!
//! A system may refuse to change a limit, as macOS does for memory. The query then runs under the
//! old one, and its timeout still ends it.

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

/// The most open files that macOS allows a process, whatever its hard limit says.
const MAX_OPEN_FILES: u64 = 10_240;

/// The open files that are left for pipes and libraries, and for opening one more store.
const SPARE_FILES: u64 = 64;

fn set_soft_limit(resource: Resource, choose: impl FnOnce(u64, u64) -> u64) {
    let Rlimit { current, maximum } = getrlimit(resource);
    let current = Some(choose(current.unwrap_or(u64::MAX), maximum.unwrap_or(u64::MAX)));
    setrlimit(resource, Rlimit { current, maximum }).ok();
}

/// Raises this process's limit on open files as far as it may. Its children inherit that.
pub fn allow_more_open_files() {
    set_soft_limit(Resource::Nofile, |soft, hard| soft.max(hard.min(MAX_OPEN_FILES)));
}

/// How many files the stores may keep open together.
pub(super) fn files_for_stores() -> u64 {
    getrlimit(Resource::Nofile).current.unwrap_or(MAX_OPEN_FILES).saturating_sub(SPARE_FILES)
}

/// Limits this process to `megabytes` more memory, with no core dump if the limit kills it. Memory
/// in use is not counted, because each open store reserves memory that it mostly never uses.
pub(super) fn limit_memory(megabytes: u64) {
    let limit = megabytes.saturating_mul(1 << 20).saturating_add(allocated().unwrap_or(0));
    set_soft_limit(Resource::Data, |soft, _| soft.min(limit));
    set_soft_limit(Resource::Core, |_, _| 0);
}

/// The bytes that Linux counts against the limit so far.
fn allocated() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let size = status.lines().find_map(|line| line.strip_prefix("VmData:"))?;
    let kilobytes: u64 = size.split_whitespace().next()?.parse().ok()?;
    Some(kilobytes << 10)
}
