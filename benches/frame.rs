//! What a frame of the real window costs, and how much memory it takes. `docs/performance.md` has the method.

mod heap;

use std::{sync::atomic::Ordering::Relaxed, time::Duration};

use skidpad::benchmark::{self, Gauges};

#[cfg(unix)]
fn processor_time() -> Duration {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: it only writes to `time`.
    unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &raw mut time) };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

/// The clock stands in, so time spent waiting counts too.
#[cfg(not(unix))]
fn processor_time() -> Duration {
    std::time::UNIX_EPOCH.elapsed().unwrap_or_default()
}

fn main() -> Result<(), String> {
    benchmark::run(Gauges { processor_time, heap: || heap::HELD.load(Relaxed) })
}
