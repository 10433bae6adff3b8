//! Waiting a limited time, of which none passes while this process is suspended.

use std::thread;
use std::time::{Duration, Instant};

/// A longer gap between two looks at a deadline means that this process did not run, as after Ctrl-Z or a laptop's sleep.
const LONGEST_GAP: Duration = Duration::from_millis(200);

/// A time limit that has to be looked at every [`Deadline::STEP`] or sooner.
pub struct Deadline {
    left: Duration,
    last_look: Instant,
}

impl Deadline {
    pub const STEP: Duration = Duration::from_millis(50);

    pub fn after(time: Duration) -> Self {
        Self { left: time, last_look: Instant::now() }
    }

    pub fn has_passed(&mut self) -> bool {
        let now = Instant::now();
        self.left = self.left.saturating_sub((now - self.last_look).min(LONGEST_GAP));
        self.last_look = now;
        self.left.is_zero()
    }
}

/// The first thing that `look` finds within `time`.
pub fn poll<T>(time: Duration, mut look: impl FnMut() -> Option<T>) -> Option<T> {
    let mut deadline = Deadline::after(time);
    loop {
        match look() {
            None if !deadline.has_passed() => thread::sleep(Duration::from_millis(1)),
            found => return found,
        }
    }
}
