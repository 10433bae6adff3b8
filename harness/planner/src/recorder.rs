//! Turns commands into calls, and keeps the objects that they make for the next command that needs them.

use std::collections::BTreeMap;

use fogcheck_protocol::DeviceKind;

use crate::{Call, Layout, Object, PixelProgram, Target, Texture, VertexProgram};

/// What an object that is kept was made for.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Purpose {
    Declaration(Layout),
    VertexShader(VertexProgram),
    PixelShader(PixelProgram),
    Texture(Texture),
    /// With the target's index.
    Color(Target, u32),
    /// The texture or the swap chain that a target is part of.
    Owner(Target),
    Depth(Target),
    /// Where a target is copied to before it is read.
    Resolved(Target),
    Readback(Target),
    /// With its stream and its usage.
    Buffer(u32, u32),
    /// For an interlude, by a name.
    Spare(&'static str),
}

/// Follows one device's objects. The device must make every call that is recorded.
pub struct Recorder {
    pub(crate) kind: DeviceKind,
    pub(crate) calls: Vec<Call>,
    pub(crate) kept: BTreeMap<Purpose, Object>,
    pub(crate) state_block: Option<Object>,
    pub(crate) target: Option<Target>,
    /// How far the dynamic buffers are filled, in bytes.
    pub(crate) filled: u32,
    pub(crate) made: u32,
}

impl Recorder {
    pub fn for_new_device(kind: DeviceKind) -> Self {
        Self { kind, calls: Vec::new(), kept: BTreeMap::new(), state_block: None, target: None, filled: 0, made: 0 }
    }

    pub(crate) fn keep(&mut self, purpose: Purpose, make: impl FnOnce(&mut Self) -> Object) -> Object {
        let object = self.kept.get(&purpose).copied().unwrap_or_else(|| make(self));
        *self.kept.entry(purpose).or_insert(object)
    }

    pub(crate) fn release(&mut self, is_unwanted: impl Fn(&Purpose) -> bool) {
        let unwanted = self.kept.extract_if(.., |purpose, _| is_unwanted(purpose));
        self.calls.extend(unwanted.map(|(_, object)| Call::Release(object)));
    }
}
