//! The probe: draws fogcheck's scenes on a real Direct3D 9 device.

#[cfg(windows)]
#[expect(unsafe_code, reason = "Win32 and COM calls")]
mod win32;

use std::process::ExitCode;

#[cfg(windows)]
fn main() -> ExitCode {
    win32::main()
}

#[cfg(not(windows))]
fn main() -> ExitCode {
    eprintln!("fogcheck-probe is a Windows program: build it with `cargo xtask probe`");
    ExitCode::from(2)
}
