//! Whether the probe runs under Wine.

use std::ffi::{CStr, c_char};
use std::mem;

use windows::Win32::System::LibraryLoader::{GetModuleHandleW, GetProcAddress};
use windows::core::{s, w};

/// Wine's version, if this is Wine.
pub fn version() -> Option<String> {
    // SAFETY: this is the signature of wine_get_version, which returns a static string.
    unsafe {
        let address = GetProcAddress(GetModuleHandleW(w!("ntdll.dll")).ok()?, s!("wine_get_version"))?;
        let version: unsafe extern "C" fn() -> *const c_char = mem::transmute(address);
        Some(CStr::from_ptr(version()).to_string_lossy().into_owned())
    }
}
