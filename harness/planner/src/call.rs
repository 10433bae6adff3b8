//! Calls of COM methods, as plain data. Whoever makes or prints them needs to know nothing of Direct3D.

use derive_more::From;
use fogcheck_oracle::shader::Line;

use crate::{Constant, Fields, Layout, Stream, Value};

#[derive(Debug, PartialEq)]
pub struct Interface {
    pub name: &'static str,
    /// The name of a C variable for it.
    pub variable: &'static str,
    /// A stretch of its vtable, and the place of the first of these.
    pub methods: &'static [&'static str],
    pub first: usize,
}

/// The device is number 0, and the others count on in the order of their making.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Object(pub &'static Interface, pub u32);

/// A method's name and arguments.
#[derive(Clone, Debug, PartialEq)]
pub struct Method(pub &'static str, pub Vec<Argument>);

#[derive(Clone, Debug, PartialEq)]
pub enum Call {
    /// A method that has to succeed.
    Must(Object, Method),
    /// A method that may fail.
    Try(Object, Method),
    /// A method whose result is of no matter, if it has one.
    Any(Object, Method),
    /// Copies data to the memory that was locked last.
    Write(Data),
    /// The memory that was locked last holds the target's pixels.
    Read,
    Release(Object),
}

#[derive(Clone, Debug, From, PartialEq)]
pub enum Argument {
    /// A `DWORD`.
    #[from(Value, Constant, u32, bool)]
    Value(Value),
    /// Those of a `DWORD` that are set.
    #[from]
    Flags(Vec<Constant>),
    #[from]
    Float(f32),
    /// Whether the last [`Call::Try`] succeeded.
    Succeeded,
    #[from]
    Data(Data),
    /// `None` is any null pointer.
    #[from(Option<Object>, Object)]
    Object(Option<Object>),
    /// Where the method puts an object that it makes.
    New(Object),
    /// Where a lock puts its `D3DLOCKED_RECT`, its `D3DLOCKED_BOX`, or only its pointer.
    LockedRect,
    LockedBox,
    LockedBits,
    /// Room for an answer, of [`SCRATCH_WORDS`]. It keeps the last one.
    Scratch,
    /// The first word of that.
    Answer,
    /// The `D3DPRESENT_PARAMETERS` that the device was made with.
    Presentation,
}

/// A gamma ramp, the largest answer, takes 384.
pub const SCRATCH_WORDS: usize = 512;

/// What a pointer leads to.
#[derive(Clone, Debug, PartialEq)]
pub enum Data {
    /// With the name of its C type.
    Struct(&'static str, Fields),
    Array(Vec<Value>),
    Elements(Layout),
    Code(Vec<Line>),
    Vertices(Stream),
    /// An even number of them.
    ShortIndices(Vec<u32>),
    LongIndices(Vec<u32>),
}

impl Data {
    /// As it lies in memory.
    pub fn words(&self) -> Vec<u32> {
        match self {
            Self::Struct(_, fields) => fields.0.iter().flat_map(|(_, values)| values).map(|it| it.bits()).collect(),
            Self::Array(values) => values.iter().map(|value| value.bits()).collect(),
            Self::Elements(layout) => layout.words(),
            Self::Code(lines) => lines.iter().flat_map(|it| &it.tokens).copied().collect(),
            Self::Vertices(stream) => stream.vertices().flatten().map(|value| value.bits()).collect(),
            Self::ShortIndices(indices) => indices.chunks(2).map(|pair| pair[0] | pair[1] << 16).collect(),
            Self::LongIndices(indices) => indices.clone(),
        }
    }
}
