//! Waiting a limited time for something that gives no signal.

use std::thread;
use std::time::{Duration, Instant};

/// The first thing that `look` finds within `time`.
pub fn poll<T>(time: Duration, mut look: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    loop {
        match look() {
            None if start.elapsed() < time => thread::sleep(Duration::from_millis(1)),
            found => return found,
        }
    }
}
