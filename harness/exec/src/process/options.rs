//! What to do for a child besides starting it.

use std::fs::File;

#[derive(Clone, Copy, Default)]
pub struct SpawnOptions<'a> {
    /// Also end the descendants that detach themselves, as Wine's do. Only for a child that shares none of them.
    pub ends_daemons: bool,
    /// A locked file, which stays locked until the last process has ended.
    pub lock: Option<&'a File>,
    /// A file that gets all of the child's standard error.
    pub log: Option<&'a File>,
}
