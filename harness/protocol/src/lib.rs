//! The messages between fogcheck and a program that draws its scenes: one JSON value a line.

mod capture;
mod formula;
mod message;
mod page;
mod scenes_file;
mod wire;

pub use capture::{Answer, CAPTURE_FILE_NAME, CaptureReader, CaptureWriter, Drawn};
pub use formula::parse_formula;
pub use message::{Device, Reply, Request, TEMP_VARIABLE, VERSION, check_request, pixels_by_scene};
pub use page::{DeviceKind, Page, pages};
pub use scenes_file::{
    FileError, MOST_SCENES_AND_LIGHTS, NamedScenes, Origin, RequestDigest, SCENES_FILE_NAME, digest, read_scenes,
    scenes_and_lights, sha256, write_scenes,
};
pub use wire::{WireError, encode, read_message, write_message};
