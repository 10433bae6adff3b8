//! What the probe does differently under Wine.

use std::ffi::{CStr, CString, c_char};
use std::{env, mem};

use windows::Win32::System::LibraryLoader::{GetModuleHandleW, GetProcAddress, LoadLibraryW};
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

/// Makes wined3d draw on the calling thread, unless the user chose otherwise. Its own thread is awaited by spinning,
/// which makes each readback ten times slower on a busy machine.
pub fn prefer_one_thread() -> Option<()> {
    let config = version().map(|_| env::var("WINE_D3D_CONFIG").unwrap_or_default())?;
    if !config.contains("csmt=") {
        let assignment = CString::new(format!("WINE_D3D_CONFIG=csmt=0,{config}")).ok()?;
        // SAFETY: this is the signature of _putenv. wined3d reads that runtime's copy of the environment.
        unsafe {
            let address = GetProcAddress(LoadLibraryW(w!("ucrtbase.dll")).ok()?, s!("_putenv"))?;
            let put: unsafe extern "C" fn(*const c_char) -> i32 = mem::transmute(address);
            put(assignment.as_ptr());
        }
    }
    Some(())
}
