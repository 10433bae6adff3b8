//! Each thing that keeps a run from starting gets one message that says what to do, and exit status 2.
#![cfg(unix)]

#[path = "support/cli.rs"]
mod cli;

use std::fs;

use cli::{expect, fogcheck};

/// Just the headers of a Windows program or DLL.
fn headers(machine: u16, flags: u16) -> Vec<u8> {
    [&b"MZ"[..], &[0; 58], &64_u32.to_le_bytes(), b"PE\0\0", &machine.to_le_bytes(), &[0; 16], &flags.to_le_bytes()]
        .concat()
}

#[test]
fn each_obstacle_gets_one_line_that_says_what_to_do() {
    let folder = tempfile::tempdir().unwrap();
    for (name, contents) in [
        ("probe.exe", headers(0x8664, 0)),
        ("x86.dll", headers(0x014c, 0x2000)),
        ("arm.dll", headers(0xaa64, 0x2000)),
        ("cut.dll", headers(0x8664, 0x2000)[..70].into()),
        ("text.dll", "<html>Not found</html>".into()),
    ] {
        fs::write(folder.path().join(name), contents).unwrap();
    }
    for (words, advice) in [
        ("--backend d3d9 --probe probe.exe", "Wine is not on the PATH: install it"),
        ("--backend d3d9 --probe probe.exe --wine no/wine", "give --wine the path of a `wine` program"),
        ("--backend d3d9 --probe probe.exe --wine /bin/echo", "names no version of Wine"),
        ("--backend d3d9 --probe .", "no probe at ./fogcheck-probe64.exe: build it with `cargo xtask probe`"),
        ("--backend d3d9 --probe . --dll x86.dll", "no probe at ./fogcheck-probe32.exe"),
        ("--backend d3d9 --probe probe.exe --dll x86.dll", "x86.dll is 32-bit and"),
        ("--backend d3d9 --probe text.dll", "text.dll is not the probe"),
        ("--backend d3d9 --dll text.dll", "text.dll: it is not a Windows DLL"),
        ("--backend d3d9 --dll cut.dll", "cut.dll: it is not a Windows DLL"),
        ("--backend d3d9 --dll probe.exe", "it is a program, not a DLL"),
        ("--backend d3d9 --dll arm.dll", "probes only for x86 and x86-64"),
        ("--backend d3d9 --dll .", "it is not a file"),
        ("--backend d3d9 --dll absent.dll", "absent.dll: No such file"),
        ("--backend d3d9 --adapter radeon", "give a number"),
        ("--backend exec", "name the program to test"),
        ("--backend exec -- ./absent", "can't run the program ./absent"),
        ("--dll x86.dll", "would ignore `--dll x86.dll`: use --backend d3d9"),
        ("--shader fog.wgsl", "use --backend gpu"),
        ("-- ./program", "use --backend exec"),
        ("--backend d3d9 --fault fog-ignored", "use --backend software"),
        ("--filter no.such.case", "`fogcheck list` shows"),
        ("--out text.dll/results", "--out"),
    ] {
        let mut command = fogcheck(&folder, &format!("run {words}"));
        let printed = expect(command.env_clear().env("PATH", folder.path()), 2, advice);
        assert_eq!(printed.lines().count(), 1, "{printed}");
    }
}
