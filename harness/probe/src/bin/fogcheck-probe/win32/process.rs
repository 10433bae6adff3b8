//! How the process behaves around a driver that may crash or print.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::os::windows::io::{AsHandle, AsRawHandle};

use windows::Win32::Foundation::HANDLE;
use windows::Win32::System::Console::{GetConsoleProcessList, STD_OUTPUT_HANDLE, SetStdHandle};
use windows::Win32::System::Diagnostics::Debug::{
    EXCEPTION_POINTERS, SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SEM_NOOPENFILEERRORBOX, SetErrorMode,
    SetUnhandledExceptionFilter,
};
use windows::Win32::System::Threading::{GetCurrentProcess, TerminateProcess};

unsafe extern "C" {
    fn _dup2(from: i32, to: i32) -> i32;
    safe fn _isatty(file: i32) -> i32;
}

/// Makes a crash end the process with a line on standard error, where it would wait in a dialog or a debugger.
pub fn exit_on_crash() {
    unsafe extern "system" fn report(pointers: *const EXCEPTION_POINTERS) -> i32 {
        // SAFETY: Windows passes a valid record.
        let record = unsafe { &*(*pointers).ExceptionRecord };
        terminate(&format!("exception {:#010x} at {:p}", record.ExceptionCode.0, record.ExceptionAddress));
        1
    }
    std::panic::set_hook(Box::new(|panic| terminate(&panic.to_string())));
    // SAFETY: the filter lives as long as the process.
    unsafe {
        SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
        SetUnhandledExceptionFilter(Some(report));
    }
}

/// Ends the process without running the broken driver's clean-up, which could hang.
fn terminate(reason: &str) {
    eprintln!("fogcheck-probe crashed: {reason}");
    // SAFETY: the handle is the process's own.
    _ = unsafe { TerminateProcess(GetCurrentProcess(), 3) };
}

/// Takes standard output for the replies. What a driver prints there goes to standard error from now on.
pub fn take_stdout() -> io::Result<File> {
    let replies = io::stdout().as_handle().try_clone_to_owned()?;
    // SAFETY: nothing else in this program holds on to standard output.
    unsafe {
        _dup2(2, 1);
        SetStdHandle(STD_OUTPUT_HANDLE, HANDLE(io::stderr().as_raw_handle()))?;
    }
    Ok(replies.into())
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
