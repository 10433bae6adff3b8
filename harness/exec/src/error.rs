//! Why a driver gave no answer.

/// All but [`DriverError::Fatal`] cost one request, and the next one restarts the driver.
#[derive(Debug, thiserror::Error)]
pub enum DriverError {
    /// The driver said that it won't do this, as when a call returns `D3DERR_INVALIDCALL`.
    #[error("{0}")]
    Refused(String),
    /// The driver died or lost its device.
    #[error("{0}")]
    Crash(String),
    /// The driver hung.
    #[error("{0}")]
    Timeout(String),
    /// The driver never got the request: it had hung on the like, or its capture ends too soon.
    #[error("{0}")]
    NotDrawn(String),
    /// The run can't go on.
    #[error(transparent)]
    Fatal(#[from] anyhow::Error),
}
