//! What a call's `HRESULT` says.

use anyhow::{Result, anyhow};

/// A call that failed because the driver broke down, as against one that it refused.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Breakdown(String);

/// Names the call that failed.
pub trait Checked<T> {
    fn check(self, call: &str) -> Result<T>;
}

impl<T> Checked<T> for windows::core::Result<T> {
    fn check(self, call: &str) -> Result<T> {
        self.map_err(|error| match error.code().0 as u32 {
            0x8876_017c => Breakdown(format!("{call} failed with D3DERR_OUTOFVIDEOMEMORY")).into(),
            0x8876_0827 => Breakdown(format!("{call} failed with D3DERR_DRIVERINTERNALERROR")).into(),
            0x8876_0868 | 0x8876_0869 => Breakdown(format!("{call} failed: the device is lost")).into(),
            0x8876_086a => anyhow!("{call} failed with D3DERR_NOTAVAILABLE"),
            0x8876_086c => anyhow!("{call} failed with D3DERR_INVALIDCALL"),
            code => anyhow!("{call} failed with {code:#010x}"),
        })
    }
}
