//! Running the fogcheck program in a test.
#![allow(dead_code, reason = "each test file uses a part")]

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

pub const FOGCHECK: &str = env!("CARGO_BIN_EXE_fogcheck");

/// The program, to be run in `folder` with these space-separated words.
pub fn fogcheck(folder: impl AsRef<Path>, words: &str) -> Command {
    let mut command = Command::new(FOGCHECK);
    command.args(words.split(' ')).current_dir(folder);
    command
}

/// Checks that `command` exits with `status` and prints `text`. Returns all that it printed.
#[track_caller]
pub fn expect(command: &mut Command, status: i32, text: &str) -> String {
    let Output { status: exit, stdout, stderr } = command.output().unwrap();
    let printed = String::from_utf8([stdout, stderr].concat()).unwrap();
    assert!(exit.code() == Some(status) && printed.contains(text), "{command:?}\n{exit}: {printed}");
    printed
}

/// Checks that two output folders hold the same rows, byte for byte.
#[track_caller]
pub fn assert_same_rows(folder: impl AsRef<Path>, first: &str, second: &str) {
    for name in ["results.csv", "failures.csv"] {
        let [first, second] =
            [first, second].map(|out| fs::read_to_string(folder.as_ref().join(out).join(name)).unwrap());
        assert_eq!(first.lines().zip(second.lines()).find(|(a, b)| a != b), None);
        assert_eq!(first.len(), second.len());
    }
}
