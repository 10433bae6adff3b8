//! How a scene reaches the device: the paths through Direct3D that it takes, besides the plainest.

use crate::{Feature, Rule, Set};

/// No route changes the right pixel. The empty one is `DrawPrimitiveUP` from a declaration, on a plain device.
pub type Route = Set<Path, 2>;

/// The question that a path answers. A route has at most one path of each group but [`Group::Free`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the paths of each group describe it")]
pub enum Group {
    Draw,
    Offset,
    Pool,
    Layout,
    Target,
    Device,
    Setting,
    Multiply,
    Truth,
    Lights,
    Before,
    Passes,
    AlphaTest,
    Blend,
    Texture,
    Free,
}

/// What is known of a [`Path`].
#[derive(Debug)]
pub struct PathRow {
    /// The stable name.
    pub name: &'static str,
    /// The paths that it excludes.
    pub group: Group,
    /// The rule by which it leaves the pixel alone.
    pub rule: Rule,
    /// What it needs besides [`Feature::Routes`]. Shader model 3 stands for the caps that all such devices have.
    pub needs: Option<Feature>,
    /// What is done, in Direct3D's words.
    pub description: &'static str,
}

const SM3: Option<Feature> = Some(Feature::Ps30);

crate::table! {
    /// One way to reach the device, or a bystander: a state that must leave the pixel alone. It dereferences to its
    /// [`PathRow`].
    Path: PathRow { name, group, rule, needs, description }

    IndexedUp("indexed-up", Group::Draw, Rule::Route, None, "DrawIndexedPrimitiveUP draws, with 16-bit indices."),
    IndexedUp32("indexed-up-32", Group::Draw, Rule::Route, SM3, "DrawIndexedPrimitiveUP draws, with 32-bit indices."),
    VertexBuffer("vertex-buffer", Group::Draw, Rule::Route, None, "DrawPrimitive draws from a static vertex buffer."),
    Indexed("indexed", Group::Draw, Rule::Route, None, "DrawIndexedPrimitive draws, with 16-bit indices."),
    Indexed32("indexed-32", Group::Draw, Rule::Route, SM3, "DrawIndexedPrimitive draws, with 32-bit indices."),
    StartVertex("start-vertex", Group::Offset, Rule::Route, None,
        "Other vertices come first, and StartVertex or MinVertexIndex passes them over."),
    BaseVertex("base-vertex", Group::Offset, Rule::Route, None,
        "An indexed draw has a BaseVertexIndex, a MinIndex and a StartIndex."),
    NegativeBase("negative-base", Group::Offset, Rule::Route, SM3, "An indexed draw has a negative BaseVertexIndex."),
    StreamOffset("stream-offset", Group::Offset, Rule::Route, SM3, "SetStreamSource has an offset."),

    Managed("managed-buffer", Group::Pool, Rule::Route, None, "The buffers are in D3DPOOL_MANAGED."),
    SystemMemory("system-memory-buffer", Group::Pool, Rule::Route, None, "The buffers are in D3DPOOL_SYSTEMMEM."),
    Discarded("discarded-buffer", Group::Pool, Rule::Route, None, "A dynamic buffer is filled with D3DLOCK_DISCARD."),
    Appended("appended-buffer", Group::Pool, Rule::Route, None,
        "A dynamic buffer is added to with D3DLOCK_NOOVERWRITE."),
    Rewritten("rewritten-buffer", Group::Pool, Rule::Route, None,
        "A static buffer is locked and filled again for each draw."),
    LargeBuffer("large-buffer", Group::Pool, Rule::Route, None,
        "One call draws 1,500 triangles without area from a buffer, and then the real ones."),
    Fvf("fvf", Group::Layout, Rule::Route, None, "SetFVF describes the vertices."),
    WideFvf("wide-fvf", Group::Layout, Rule::Route, None,
        "The FVF also has a point size and two sets of texture coordinates that nothing reads."),
    FloatColors("float-colors", Group::Layout, Rule::Route, SM3, "The vertices' colours are D3DDECLTYPE_FLOAT4."),
    Streams("streams", Group::Layout, Rule::Route, SM3, "Each element has a stream of its own."),
    SparseStreams("sparse-streams", Group::Layout, Rule::Route, SM3,
        "The position is in stream 3, the rest in stream 7, and none in stream 0."),
    Shuffled("shuffled-elements", Group::Layout, Rule::Route, SM3, "The elements lie in reverse order, with gaps."),
    SpareElements("spare-elements", Group::Layout, Rule::Route, SM3,
        "The vertices also have a tangent and texture coordinates that nothing reads."),
    IdleWeights("idle-weights", Group::Layout, Rule::Route, SM3,
        "The vertices have blend weights and indices, and D3DRS_VERTEXBLEND is off."),
    LongNormals("long-normals", Group::Layout, Rule::Route, SM3, "The normals are D3DDECLTYPE_FLOAT4."),
    Instanced("instanced", Group::Layout, Rule::Route, Some(Feature::Vs30), "SetStreamSourceFreq draws one instance."),

    BackBuffer("back-buffer", Group::Target, Rule::Route, Some(Feature::BackBuffer), "The target is the back buffer."),
    SwapChain("swap-chain", Group::Target, Rule::Route, Some(Feature::BackBuffer),
        "The target is the back buffer of an additional swap chain."),
    TextureTarget("texture-target", Group::Target, Rule::Route, None, "The target is a texture."),
    MipTarget("mip-target", Group::Target, Rule::Route, SM3, "The target is the second level of a texture."),
    CubeTarget("cube-target", Group::Target, Rule::Route, SM3, "The target is a face of a cube texture."),
    Multisampled("multisampled", Group::Target, Rule::Route, Some(Feature::Multisampling),
        "The target has four samples a pixel, and StretchRect resolves it."),
    CopiedTarget("copied-target", Group::Target, Rule::Route, None,
        "The target is lockable, and StretchRect copies it before it is read."),
    NoDepthBuffer("no-depth-buffer", Group::Target, Rule::Route, None, "No depth buffer is bound."),
    Depth16("depth-16", Group::Target, Rule::Route, SM3, "The depth buffer is D3DFMT_D16."),
    ExDevice("ex-device", Group::Device, Rule::Route, Some(Feature::ExDevice), "The device is an IDirect3DDevice9Ex."),
    AfterResetEx("after-reset-ex", Group::Device, Rule::Reset, Some(Feature::ExDevice),
        "ResetEx, which keeps the states, comes between them and the draw."),
    PureDevice("pure-device", Group::Device, Rule::Route, Some(Feature::PureDevice),
        "The device has D3DCREATE_PUREDEVICE."),
    MixedDevice("mixed-device", Group::Device, Rule::Route, Some(Feature::MixedDevice),
        "The device has D3DCREATE_MIXED_VERTEXPROCESSING."),
    AfterSoftware("after-software", Group::Device, Rule::Route, Some(Feature::MixedDevice),
        "A mixed device has just drawn with software vertex processing."),
    SoftwareDevice("software-device", Group::Device, Rule::Route, Some(Feature::MixedDevice),
        "A scene with software_processing gets a device with D3DCREATE_SOFTWARE_VERTEXPROCESSING, not a mixed one."),
    Multithreaded("multithreaded", Group::Device, Rule::Route, None,
        "The device has D3DCREATE_MULTITHREADED, and not D3DCREATE_FPU_PRESERVE."),

    RecordedBlock("recorded-block", Group::Setting, Rule::CurrentState, None,
        "The states are recorded after BeginStateBlock, and applied."),
    CapturedBlock("captured-block", Group::Setting, Rule::CurrentState, None,
        "A D3DSBT_ALL block brings the states back."),
    VertexBlock("vertex-block", Group::Setting, Rule::BlockContents, None,
        "A D3DSBT_VERTEXSTATE block brings back its states, and no others."),
    PixelBlock("pixel-block", Group::Setting, Rule::BlockContents, None,
        "A D3DSBT_PIXELSTATE block brings back its states, and no others."),
    RecapturedBlock("recaptured-block", Group::Setting, Rule::BlockContents, None,
        "A block is recorded with other values, and Capture gives it the states."),
    RecapturedAll("recaptured-all", Group::Setting, Rule::BlockContents, None,
        "A D3DSBT_ALL block is made with other values, and Capture gives it the states."),
    ReusedBlock("reused-block", Group::Setting, Rule::BlockContents, None,
        "A recorded block is applied, overruled, and applied again."),
    WholeBlock("whole-block", Group::Setting, Rule::BlockContents, None,
        "Every state is recorded with the value that it already has, and applied after a draw with others."),
    BlockEach("block-each", Group::Setting, Rule::BlockContents, None, "Each state has a recorded block of its own."),
    SetTwice("set-twice", Group::Setting, Rule::CurrentState, None,
        "The states get other values first, with no draw between."),
    SetAgain("set-again", Group::Setting, Rule::CurrentState, None,
        "Every state is set, changed or not, and in reverse order."),
    OutsideScene("outside-scene", Group::Setting, Rule::CurrentState, None,
        "The states are set between EndScene and BeginScene, after a draw with other values."),
    Reset("reset", Group::Setting, Rule::Reset, None,
        "Reset follows a draw with other values, and only what is not the default is set."),
    MultipliedWorld("multiplied-world", Group::Multiply, Rule::MultiplyTransform, None,
        "MultiplyTransform makes the world matrix, after a draw."),
    MultipliedView("multiplied-view", Group::Multiply, Rule::MultiplyTransform, None,
        "MultiplyTransform makes the view matrix, after a draw."),
    MultipliedProjection("multiplied-projection", Group::Multiply, Rule::MultiplyTransform, None,
        "MultiplyTransform makes the projection, after a draw."),
    FogEnable2("fog-enable-2", Group::Truth, Rule::FogEnableValue, None, "D3DRS_FOGENABLE is 2 for true."),
    FogEnable255("fog-enable-255", Group::Truth, Rule::FogEnableValue, None, "D3DRS_FOGENABLE is 0xFF for true."),
    FogEnableHigh("fog-enable-high", Group::Truth, Rule::FogEnableValue, None,
        "D3DRS_FOGENABLE is 0xFFFFFF00 for true."),
    OtherTruths("other-truths", Group::Truth, Rule::OtherTruths, None,
        "The switches of range fog and lighting, and LightEnable, are 0x80 for true."),
    SparseLights("sparse-lights", Group::Lights, Rule::LightIndex, None,
        "The lights have the indices 5, 8, 11 and so on."),
    HighLights("high-lights", Group::Lights, Rule::LightIndex, None,
        "The lights have indices from 300, in falling order."),
    EnabledFirst("enabled-first", Group::Lights, Rule::LightIndex, None,
        "LightEnable comes before SetLight, on indices that were never used."),
    Relit("relit", Group::Lights, Rule::LightIndex, None,
        "The lights are off for a draw, and LightEnable alone brings them back."),
    IdleLights("idle-lights", Group::Lights, Rule::LightIndex, None,
        "The lights have odd indices, and disabled ones stand between them."),

    Alone("alone", Group::Before, Rule::CurrentState, None,
        "The earlier states draw in the same viewport first, so that only the changed ones are set."),
    Redrawn("redrawn", Group::Before, Rule::CurrentState, None, "The same draw is made twice."),
    AfterUnfogged("after-unfogged", Group::Before, Rule::CurrentState, None,
        "A draw with D3DRS_FOGENABLE the other way comes first."),
    AfterUnlit("after-unlit", Group::Before, Rule::CurrentState, None,
        "A draw with D3DRS_LIGHTING the other way comes first."),
    AfterPretransformed("after-pretransformed", Group::Before, Rule::CurrentState, None,
        "A draw of XYZRHW vertices comes first."),
    AfterLines("after-lines", Group::Before, Rule::CurrentState, None, "Draws of a point and of a line come first."),
    AfterShaders("after-shaders", Group::Before, Rule::CurrentState, Some(Feature::Ps20),
        "A draw with a vertex and a pixel shader comes first."),
    AfterModel3("after-model-3", Group::Before, Rule::CurrentState, SM3, "A draw with vs_3_0 and ps_3_0 comes first."),
    AfterBuffers("after-buffers", Group::Before, Rule::CurrentState, None, "An indexed draw from buffers comes first."),
    AfterInstancing("after-instancing", Group::Before, Rule::CurrentState, Some(Feature::Vs30),
        "An instanced draw with a vertex shader comes first."),
    AfterProcessing("after-processing", Group::Before, Rule::CurrentState, Some(Feature::ProcessVertices),
        "ProcessVertices comes first, once with a draw of its output and once without."),
    AfterRecording("after-recording", Group::Before, Rule::BlockContents, None,
        "Other values are recorded in a block that is never applied."),
    AfterOtherBlock("after-other-block", Group::Before, Rule::BlockContents, None,
        "A block that holds only a texture's transform is applied."),
    AfterPresent("after-present", Group::Before, Rule::Bystander, None,
        "Present comes between the states and the draw."),
    AfterEndScene("after-end-scene", Group::Before, Rule::Bystander, None,
        "EndScene and BeginScene come between the states and the draw."),
    AfterClear("after-clear", Group::Before, Rule::Bystander, None,
        "Clear of a rectangle, and of the depth alone, comes between the states and the draw."),
    AfterOtherTarget("after-other-target", Group::Before, Rule::Bystander, None,
        "Another target is bound, cleared and unbound before the draw."),
    AfterCopies("after-copies", Group::Before, Rule::Bystander, None,
        "ColorFill, StretchRect, UpdateSurface and UpdateTexture come before the draw."),
    AfterReadback("after-readback", Group::Before, Rule::Bystander, None,
        "GetRenderTargetData comes between the states and the draw."),
    AfterGetters("after-getters", Group::Before, Rule::Bystander, None, "Every state is read back before the draw."),
    ReadAndSet("read-and-set", Group::Before, Rule::CurrentState, None,
        "The render states, matrices, material and lights are read back, and set to the answers."),
    AfterUpkeep("after-upkeep", Group::Before, Rule::Bystander, SM3,
        "ValidateDevice, EvictManagedResources, an event query and the like come before the draw."),
    InQuery("in-query", Group::Before, Rule::Bystander, SM3, "The draw is inside an occlusion query."),

    MaskedPasses("masked-passes", Group::Passes, Rule::Bystander, SM3, "Two draws each write half of the channels."),
    AlphaPass("alpha-pass", Group::Passes, Rule::Bystander, SM3, "One draw writes the colour, and one the alpha."),
    AlphaGreater("alpha-greater", Group::Passes, Rule::Bystander, None,
        "An alpha test with D3DCMP_GREATER draws, and the opposite test draws what it leaves."),
    AlphaLess("alpha-less", Group::Passes, Rule::Bystander, None,
        "An alpha test with D3DCMP_LESS draws, and the opposite test draws what it leaves."),
    AlphaUnequal("alpha-unequal", Group::Passes, Rule::Bystander, None,
        "An alpha test with D3DCMP_NOTEQUAL draws, and the opposite test draws what it leaves."),
    DepthLess("depth-less", Group::Passes, Rule::Bystander, None,
        "A depth test with D3DCMP_LESS draws, and the opposite test draws what it would leave."),
    DepthGreater("depth-greater", Group::Passes, Rule::Bystander, None,
        "A depth test with D3DCMP_GREATER draws, and the opposite test draws what it would leave."),
    DepthEqual("depth-equal", Group::Passes, Rule::Bystander, SM3,
        "One draw writes the depth alone, and a second passes D3DCMP_EQUAL."),
    AlphaAtLeast("alpha-at-least", Group::AlphaTest, Rule::Bystander, None,
        "An alpha test with D3DCMP_GREATEREQUAL passes."),
    AlphaAtMost("alpha-at-most", Group::AlphaTest, Rule::Bystander, None,
        "An alpha test with D3DCMP_LESSEQUAL passes."),
    OpaqueBlend("opaque-blend", Group::Blend, Rule::Bystander, None,
        "Frame-buffer blending is on, with D3DBLEND_ONE and D3DBLEND_ZERO."),
    SeparateBlend("separate-blend", Group::Blend, Rule::Bystander, SM3,
        "Blending takes a white D3DRS_BLENDFACTOR, subtracts nothing, and has alpha apart."),
    WhiteTexture("white-texture", Group::Texture, Rule::Bystander, None,
        "A white texture modulates, with sampler states."),
    WhiteCube("white-cube", Group::Texture, Rule::Bystander, SM3, "A white cube texture modulates."),
    WhiteVolume("white-volume", Group::Texture, Rule::Bystander, SM3, "A white volume texture modulates."),
    WhiteCompressed("white-compressed", Group::Texture, Rule::Bystander, Some(Feature::CompressedTextures),
        "A white D3DFMT_DXT1 texture modulates."),
    WhiteSrgb("white-srgb", Group::Texture, Rule::Bystander, SM3,
        "A white texture modulates, with D3DSAMP_SRGBTEXTURE."),
    BlackTexture("black-texture", Group::Texture, Rule::Bystander, None, "D3DTOP_ADD adds a black texture."),
    BumpMap("bump-map", Group::Texture, Rule::Bystander, Some(Feature::BumpMaps),
        "D3DTOP_BUMPENVMAP shifts a white texture."),
    EightStages("eight-stages", Group::Texture, Rule::Bystander, SM3,
        "Eight stages pass the colour on, and the last modulates with white."),
    FourStages("four-stages", Group::Texture, Rule::Bystander, SM3, "Four stages each modulate with white."),
    PositionCoordinates("position-coordinates", Group::Texture, Rule::Bystander, SM3,
        "A white texture takes projected coordinates from the eye position."),
    NormalCoordinates("normal-coordinates", Group::Texture, Rule::Bystander, SM3,
        "Two white textures take coordinates from the normal and its reflection."),
    SphereCoordinates("sphere-coordinates", Group::Texture, Rule::Bystander, SM3,
        "A white texture takes sphere-map coordinates through a texture matrix."),
    StageArithmetic("stage-arithmetic", Group::Texture, Rule::Bystander, SM3,
        "Stages pass the colour through D3DTA_TEMP, and add a black D3DRS_TEXTUREFACTOR."),
    NoStages("no-stages", Group::Texture, Rule::Bystander, None, "The first stage is D3DTOP_DISABLE."),
    IdleStages("idle-stages", Group::Free, Rule::Bystander, None,
        "A stage that is not reached has bump, wrap and constant states."),
    DepthTest("depth-test", Group::Free, Rule::Bystander, None, "A depth test with D3DCMP_LESSEQUAL passes."),
    NoDepthWrite("no-depth-write", Group::Free, Rule::Bystander, None, "D3DRS_ZWRITEENABLE is off."),
    Stencil("stencil", Group::Free, Rule::Bystander, None, "A two-sided stencil test passes, and writes."),
    Culling("culling", Group::Free, Rule::Bystander, None, "The triangles that face the other way are culled."),
    ClipPlane("clip-plane", Group::Free, Rule::Bystander, SM3, "A user clip plane keeps the whole primitive."),
    NoScissor("no-scissor", Group::Free, Rule::Bystander, None, "D3DRS_SCISSORTESTENABLE is off."),
    Dither("dither", Group::Free, Rule::Bystander, None,
        "D3DRS_DITHERENABLE is on, on a target with nothing to dither."),
    SlopeBias("slope-bias", Group::Free, Rule::Bystander, None,
        "D3DRS_SLOPESCALEDEPTHBIAS is set, and adds nothing to the depth that fog takes."),
    LargePoints("large-points", Group::Free, Rule::Bystander, None,
        "Points are larger than a pixel, and scaled by their distance."),
    IdleSprites("idle-sprites", Group::Free, Rule::Bystander, None,
        "D3DRS_POINTSPRITEENABLE is on, and no point is drawn."),
    IdleRaster("idle-raster", Group::Free, Rule::Bystander, None,
        "The states of line ends and multisampling are set, and don't apply."),
    IdlePatches("idle-patches", Group::Free, Rule::Bystander, None,
        "The states of tessellation are set, and nothing is tessellated."),
    IdleMatrices("idle-matrices", Group::Free, Rule::Bystander, None,
        "Unused world and texture matrices, and D3DRS_TWEENFACTOR, are set."),
    IdleConstants("idle-constants", Group::Free, Rule::Bystander, SM3,
        "Shader constants of each type that nothing reads are set."),
}

/// The width and height of a back buffer.
pub const BACK_BUFFER_SIZE: u32 = 256;
/// The largest target of any other kind than the plainest.
pub const LARGEST_SQUARE_TARGET: u32 = 1024;

impl Path {
    /// Whether `SetFVF` describes its vertices.
    pub fn uses_fvf(self) -> bool {
        matches!(self, Self::Fvf | Self::WideFvf)
    }

    /// Whether fixed function works out its texture coordinates.
    pub fn generates_coordinates(self) -> bool {
        matches!(self, Self::PositionCoordinates | Self::NormalCoordinates | Self::SphereCoordinates)
    }

    /// Whether a backend gets it without declaring [`Feature::Routes`].
    pub fn is_known_to_all(self) -> bool {
        matches!(self, Self::RecordedBlock | Self::CapturedBlock)
    }
}

impl Route {
    /// The route's path of a group, if it has one.
    pub fn of_group(self, group: Group) -> Option<Path> {
        self.iter().find(|path| path.group == group)
    }
}
