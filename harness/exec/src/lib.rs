//! Gets answers from a program that speaks the protocol, and survives its crashes and hangs.
//!
//! fogcheck runs its backends this way, and the probe runs itself this way while it makes a capture.

mod answer;
mod connection;
mod error;
mod exec;
mod hangs;
pub mod process;
mod record;
mod text;
mod wait;

pub use answer::{check_pixels, checked_device};
pub use error::DriverError;
pub use exec::{DEFAULT_TIMEOUT, Exec, LEAST_START_TIME, Launcher};
pub use hangs::Hangs;
pub use record::{Recorded, record_capture};
pub use text::{printable, tell};
pub use wait::{Deadline, poll};
