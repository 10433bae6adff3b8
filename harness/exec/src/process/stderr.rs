//! The end of a child's standard error, which usually says why it died.

use std::fs::File;
use std::io::{Read, Write};
use std::process::ChildStderr;
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crate::{poll, printable};

const KEPT_BYTES: usize = 16 << 10;
const QUOTED_LINES: usize = 4;

pub struct Stderr {
    tail: Arc<Mutex<Vec<u8>>>,
    reader: JoinHandle<()>,
}

impl Stderr {
    /// Drains `pipe` in the background, so that a talkative child never blocks.
    pub fn follow(mut pipe: ChildStderr, mut log: Option<File>) -> Self {
        let tail = Arc::new(Mutex::new(Vec::new()));
        let shared = Arc::clone(&tail);
        let reader = thread::spawn(move || {
            let mut chunk = [0; KEPT_BYTES];
            while let Ok(length @ 1..) = pipe.read(&mut chunk) {
                log.take_if(|log| log.write_all(&chunk[..length]).is_err());
                let mut tail = shared.lock().expect("no holder panics");
                tail.extend(&chunk[..length]);
                let excess = tail.len().saturating_sub(KEPT_BYTES);
                tail.drain(..excess);
            }
        });
        Self { tail, reader }
    }

    pub fn closes_within(&self, time: Duration) -> bool {
        poll(time, || self.reader.is_finished().then_some(())).is_some()
    }

    pub fn forget(&self) {
        self.tail.lock().expect("no holder panics").clear();
    }

    /// The last few lines, as one line.
    pub fn last_lines(&self) -> String {
        let text = String::from_utf8_lossy(&self.tail.lock().expect("no holder panics")).into_owned();
        let mut lines: Vec<_> = text.lines().map(printable).filter(|line| !line.is_empty()).collect();
        lines.dedup();
        lines[lines.len().saturating_sub(QUOTED_LINES)..].join(" | ")
    }
}
