//! What a script asks of a device, as plain data.

use fogcheck_oracle::scene::{Argb, Rect};

use crate::{Constant, Fields, Float, Fvf, Layout, PixelProgram, Primitive, Target, Value, VertexProgram};

/// One call on a device, or a few that always go together, with the objects that they need.
#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    RenderState(Constant, Value),
    /// `D3DTSS_ALPHAOP` of stage 0.
    AlphaOp(Constant),
    Transform(Constant, [[Float; 4]; 4]),
    Material(Fields),
    /// `SetLight`, which may fail. With `true`, `LightEnable` follows, and is given whether it succeeded.
    Light(u32, Fields, bool),
    DisableLight(u32),
    /// The viewport and the scissor rectangle, which keeps an unclipped primitive out of its neighbours' places.
    Viewport(Rect),
    Declaration(Layout),
    VertexShader(Option<VertexProgram>),
    PixelShader(Option<PixelProgram>),
    /// The pixel shader's constant `c1`.
    DepthConstant(Float),
    /// A one-texel texture in stage 0.
    Texture(Option<Argb>),
    BeginStateBlock,
    EndStateBlock,
    /// `CreateStateBlock(D3DSBT_ALL)`.
    CaptureStateBlock,
    /// Applies and releases the block that was just made.
    ApplyStateBlock,
    /// Binds a target with a D24S8 depth buffer.
    Target(Target),
    /// Begins a scene of Direct3D's.
    Begin,
    /// Fills the viewport with the background colour.
    Clear,
    Draw(Primitive),
    /// `ProcessVertices` into a buffer of this FVF, which is then drawn. It unbinds the declaration.
    ProcessAndDraw(Primitive, Fvf),
    End,
    /// Copies the target to memory, for [`Call::Read`](crate::Call::Read).
    Read(Target),
}
