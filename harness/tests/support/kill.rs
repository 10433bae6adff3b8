//! Killing a run whose driver hangs, and looking for what it leaves behind.

use std::fs;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::thread::sleep;
use std::time::{Duration, Instant};

use super::cli::FOGCHECK;

/// Runs `fogcheck run ARGS` until its driver has logged `cue`, then sends its process group each signal in turn.
/// Each time, all its processes must end.
pub fn assert_signals_end_everything(folder: &Path, args: &[&str], cue: &str) {
    let (mark, log) = (format!("FOGCHECK_TEST={}", folder.display()), folder.join("log"));
    for signal in ["INT", "TERM", "KILL"] {
        fs::write(&log, "").unwrap();
        // A shell's background job ignores SIGINT, and so would everything that it starts.
        let mut command = Command::new("env");
        command.args(["--default-signal", &mark, FOGCHECK, "run", "--timeout", "600", "--driver-log", "log"]);
        let mut run = command.args(args).current_dir(folder).process_group(0).spawn().unwrap();
        wait_until("the driver hangs", || fs::read_to_string(&log).unwrap().contains(cue));
        assert!(processes_with(&mark) >= 3);

        Command::new("sh").args(["-c", &format!("kill -s {signal} -- -{}", run.id())]).status().unwrap();
        assert!(!run.wait().unwrap().success());
        wait_until("no process is left", || processes_with(&mark) == 0);
    }
}

fn processes_with(variable: &str) -> usize {
    let environments =
        fs::read_dir("/proc").unwrap().flatten().flat_map(|entry| fs::read(entry.path().join("environ")));
    environments.filter(|all| all.split(|&byte| byte == 0).any(|one| one == variable.as_bytes())).count()
}

#[track_caller]
pub fn wait_until(what: &str, holds: impl Fn() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(120), "gave up waiting until {what}");
        sleep(Duration::from_millis(20));
    }
}
