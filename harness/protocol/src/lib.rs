//! The messages between fogcheck and a program that draws its scenes: one JSON value a line.

mod message;
mod page;

pub use message::*;
pub use page::{Page, pages};
