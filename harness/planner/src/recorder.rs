//! Turns commands into calls, and keeps the objects that they make for the next command that needs them.

use std::collections::BTreeMap;

use crate::{Call, Layout, Object, PixelProgram, Target, VertexProgram};

/// What an object that is kept was made for.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Purpose {
    Declaration(Layout),
    VertexShader(VertexProgram),
    PixelShader(PixelProgram),
    Texel(u32),
    /// With the target's index.
    Color(Target, u32),
    Depth(Target),
    Readback(Target),
}

/// Follows one device's objects. The device must make every call that is recorded.
#[derive(Default)]
pub struct Recorder {
    pub(crate) calls: Vec<Call>,
    pub(crate) kept: BTreeMap<Purpose, Object>,
    pub(crate) state_block: Option<Object>,
    pub(crate) made: u32,
}

impl Recorder {
    pub(crate) fn keep(&mut self, purpose: Purpose, make: impl FnOnce(&mut Self) -> Object) -> Object {
        let object = self.kept.get(&purpose).copied().unwrap_or_else(|| make(self));
        *self.kept.entry(purpose).or_insert(object)
    }
}
