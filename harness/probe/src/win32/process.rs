//! How the process behaves around a driver that may crash, print or open a console.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::os::windows::io::{AsHandle, AsRawHandle, IntoRawHandle};
use std::sync::OnceLock;

use fogcheck_exec::tell;
use windows::Win32::Foundation::HANDLE;
use windows::Win32::System::Console::{GetConsoleProcessList, STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, SetStdHandle};
use windows::Win32::System::Diagnostics::Debug::{
    EXCEPTION_POINTERS, SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SEM_NOOPENFILEERRORBOX, SetErrorMode,
    SetUnhandledExceptionFilter,
};
use windows::Win32::System::Threading::{GetCurrentProcess, TerminateProcess};

unsafe extern "C" {
    fn _dup2(from: i32, to: i32) -> i32;
    fn _open_osfhandle(handle: isize, flags: i32) -> i32;
    safe fn _isatty(file: i32) -> i32;
}

/// Standard error as it was before a driver could reopen it.
static FIRST_STDERR: OnceLock<File> = OnceLock::new();

/// Writes a line to whoever started the probe.
pub fn report(line: &str) {
    match FIRST_STDERR.get() {
        Some(mut stderr) => _ = writeln!(stderr, "{line}"),
        None => tell(line),
    }
}

/// Makes a crash end the process with a line on standard error, where it would wait in a dialog or a debugger.
pub fn exit_on_crash() {
    unsafe extern "system" fn filter(pointers: *const EXCEPTION_POINTERS) -> i32 {
        // SAFETY: Windows passes a valid record.
        let record = unsafe { &*(*pointers).ExceptionRecord };
        terminate(&format!("exception {:#010x} at {:p}", record.ExceptionCode.0, record.ExceptionAddress));
        1
    }
    std::panic::set_hook(Box::new(|panic| terminate(&panic.to_string())));
    // SAFETY: the filter lives as long as the process.
    unsafe {
        SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
        SetUnhandledExceptionFilter(Some(filter));
    }
}

/// Ends the process without running the broken driver's clean-up, which could hang.
fn terminate(reason: &str) {
    report(&format!("fogcheck-probe crashed: {reason}"));
    // SAFETY: the handle is the process's own.
    _ = unsafe { TerminateProcess(GetCurrentProcess(), 3) };
}

/// The probe's own handles to standard input and output.
pub struct Pipes {
    pub requests: File,
    pub replies: File,
}

/// Takes the pipes out of a driver's reach. From now on it reads nothing, and what it prints goes to standard error.
pub fn take_pipes() -> io::Result<Pipes> {
    let requests = io::stdin().as_handle().try_clone_to_owned()?.into();
    let replies = io::stdout().as_handle().try_clone_to_owned()?.into();
    _ = io::stderr().as_handle().try_clone_to_owned().map(|stderr| FIRST_STDERR.set(stderr.into()));
    let nothing = File::open("NUL")?.into_raw_handle();
    // SAFETY: nothing else in this program holds on to standard input or output, and `nothing` is never closed.
    unsafe {
        _dup2(_open_osfhandle(nothing as isize, 0), 0);
        SetStdHandle(STD_INPUT_HANDLE, HANDLE(nothing))?;
        _dup2(2, 1);
        SetStdHandle(STD_OUTPUT_HANDLE, HANDLE(io::stderr().as_raw_handle()))?;
    }
    Ok(Pipes { requests, replies })
}

/// Whether standard input is a console or the null device, from which no requests can come.
pub fn has_no_input() -> bool {
    _isatty(0) != 0
}

/// Whether the program was double-clicked, so that its console closes with it.
pub fn has_own_console() -> bool {
    // SAFETY: the list's length is passed with it.
    io::stdin().is_terminal() && unsafe { GetConsoleProcessList(&mut [0; 2]) } == 1
}
