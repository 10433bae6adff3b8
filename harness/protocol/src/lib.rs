//! The messages between fogcheck and a program that draws its scenes: one JSON value a line.

mod capture;
mod formula;
mod message;
mod page;
mod scenes_file;
mod wire;

pub use capture::*;
pub use formula::*;
pub use message::*;
pub use page::{Page, pages};
pub use scenes_file::*;
pub use wire::*;
