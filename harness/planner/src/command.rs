//! What a script asks of a device, as plain data.

use fogcheck_oracle::scene::{Argb, Path, Rect};

use crate::{Constant, Draw, Fields, Float, Fvf, Layout, PixelProgram, Target, Value, VertexProgram};

/// One call on a device, or a few that always go together, with the objects that they need.
#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    RenderState(Constant, Value),
    /// With the number of the stage, as the next two.
    StageState(u32, Constant, Value),
    SamplerState(u32, Constant, Value),
    Texture(u32, Option<Texture>),
    Transform(Constant, Rows),
    Material(Fields),
    /// The viewport with its depth range, and the scissor rectangle, which keeps an unclipped primitive out of its
    /// neighbours' places.
    Viewport(Rect, [Float; 2]),
    /// The first user clip plane.
    ClipPlane([Float; 4]),
    Declaration(Layout),
    Fvf(Fvf),
    VertexShader(Option<VertexProgram>),
    PixelShader(Option<PixelProgram>),
    /// One register of shader constants, with its number.
    Constant(Bank, u32, [Value; 4]),
    /// `SetLight`, which may fail. With `true`, `LightEnable` follows, and is given whether it succeeded.
    Light(u32, Fields, bool),
    EnableLight(u32, Value),

    MultiplyTransform(Constant, Rows),
    SoftwareProcessing(bool),
    BeginStateBlock,
    EndStateBlock,
    CreateStateBlock(BlockType),
    /// These three are of the block that was made last.
    Capture,
    Apply,
    ReleaseStateBlock,
    /// Releases what a reset needs released, and resets the device.
    Reset,
    /// Binds a target with its depth buffer.
    Target(Target),
    /// Begins a scene of Direct3D's.
    Begin,
    /// Fills the viewport with the background colour.
    Clear,
    ClearDepth(Float),
    /// The calls of a path that sets no state.
    Interlude(Path),
    /// Sets the states of fog and lighting, and the lights of these indices, to what the device says that they are.
    ReadAndSet(Vec<u32>),
    BeginQuery,
    EndQuery,
    Draw(Draw),
    /// `ProcessVertices` into a buffer of this FVF, which is then drawn. It unbinds the declaration.
    ProcessAndDraw(Draw, Fvf),
    End,
    /// Copies the target to memory, for [`Call::Read`](crate::Call::Read).
    Read(Target),
}

pub type Rows = [[Float; 4]; 4];

/// A texture of one colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Texture {
    Plane(Argb),
    WhiteCube,
    WhiteVolume,
    WhiteCompressed,
    /// A bump map without slopes.
    Flat,
}

/// A set of constant registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bank {
    VertexFloats,
    VertexInts,
    VertexBools,
    PixelFloats,
    PixelInts,
    PixelBools,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BlockType {
    All,
    Vertex,
    Pixel,
}

/// Which state a command sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Slot {
    RenderState(u32),
    StageState(u32, u32),
    SamplerState(u32, u32),
    Texture(u32),
    Transform(u32),
    Material,
    Viewport,
    ClipPlane,
    Declaration,
    VertexShader,
    PixelShader,
    Constant(Bank, u32),
}

impl Command {
    /// For a command that sets a state other than a light.
    pub(crate) fn slot(&self) -> Slot {
        match *self {
            Self::RenderState(state, _) => Slot::RenderState(state.1),
            Self::StageState(stage, state, _) => Slot::StageState(stage, state.1),
            Self::SamplerState(stage, state, _) => Slot::SamplerState(stage, state.1),
            Self::Texture(stage, _) => Slot::Texture(stage),
            Self::Transform(which, _) => Slot::Transform(which.1),
            Self::Material(_) => Slot::Material,
            Self::Viewport(..) => Slot::Viewport,
            Self::ClipPlane(_) => Slot::ClipPlane,
            Self::Declaration(_) | Self::Fvf(_) => Slot::Declaration,
            Self::VertexShader(_) => Slot::VertexShader,
            Self::PixelShader(_) => Slot::PixelShader,
            Self::Constant(bank, number, _) => Slot::Constant(bank, number),
            _ => unreachable!("{self:?} sets no state"),
        }
    }
}
