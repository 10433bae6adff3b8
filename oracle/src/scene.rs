//! One draw as plain data. An omitted field takes Direct3D's default.

mod float_text;
mod light;
mod rect;
mod validate;
mod vertex;

use serde::{Deserialize, Serialize};

pub use light::{ColorSource, Light, LightType, Lighting, Material};
pub use rect::Rect;
pub use validate::SceneError;
pub(crate) use validate::require;
pub use vertex::{Vertex, VertexType};

use crate::{Fog, FogMode, FogStage, TargetFormat};

/// A matrix for row vectors, as in Direct3D: `m[2][3]` is `_34`.
pub type Matrix = [[f32; 4]; 4];

/// The identity matrix.
pub const IDENTITY: Matrix = [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0], [0.0, 0.0, 0.0, 1.0]];

/// What the target holds before a scene is drawn. Every format stores it exactly.
pub const BACKGROUND: Argb = Argb(0x00ff_00ff);

/// The largest width and height of a target.
pub const MAX_TARGET_SIZE: u32 = 1024;

/// One primitive, the state that it is drawn with, and the pixels to check.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Scene {
    /// The render target's format.
    pub target: TargetFormat,
    /// The scene's place on the target. Its depth range is 0 to 1.
    pub viewport: Rect,
    /// The pixels to check, in the target's coordinates. By default, the one at the viewport's centre.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub samples: Option<Rect>,
    /// What a vertex's position means.
    pub vertex_type: VertexType,
    /// A point, a line or a triangle, never culled. All vertices carry the same elements.
    pub vertices: Vec<Vertex>,
    /// `D3DTS_WORLD`.
    #[serde(with = "float_text", skip_serializing_if = "is_identity")]
    pub world: Matrix,
    /// `D3DTS_WORLDMATRIX(1)`. With it, `D3DRS_VERTEXBLEND` is `D3DVBF_1WEIGHTS`.
    #[serde(with = "float_text", skip_serializing_if = "Option::is_none")]
    pub second_world: Option<Matrix>,
    /// `D3DTS_VIEW`.
    #[serde(with = "float_text", skip_serializing_if = "is_identity")]
    pub view: Matrix,
    /// `D3DTS_PROJECTION`.
    #[serde(with = "float_text", skip_serializing_if = "is_identity")]
    pub projection: Matrix,
    /// Draw on a new device, whose projection was never set.
    #[serde(skip_serializing_if = "is_default")]
    pub projection_never_set: bool,
    /// The fog states.
    pub fog: FogState,
    /// The lighting states.
    #[serde(skip_serializing_if = "is_default")]
    pub lighting: Lighting,
    /// `D3DRS_SPECULARENABLE`.
    #[serde(skip_serializing_if = "is_default")]
    pub specular_enable: bool,
    /// `D3DRS_SHADEMODE` is `D3DSHADE_FLAT`.
    #[serde(skip_serializing_if = "is_default")]
    pub flat_shading: bool,
    /// `D3DRS_ZENABLE`. The depth test always passes.
    pub z_enable: bool,
    /// `D3DRS_DEPTHBIAS`.
    #[serde(with = "float_text", skip_serializing_if = "is_default")]
    pub depth_bias: f32,
    /// `D3DRS_CLIPPING`.
    pub clipping: bool,
    /// A shader that copies the position and the diffuse colour, and `o_fog` and `o_d1` if the vertices have them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vertex_shader: Option<VertexShader>,
    /// A shader that outputs the diffuse colour, times the texture if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pixel_shader: Option<PixelShader>,
    /// The pixel shader outputs `v1.w` in every channel instead.
    #[serde(skip_serializing_if = "is_default")]
    pub show_specular_alpha: bool,
    /// The pixel shader also writes this constant to `oDepth`.
    #[serde(with = "float_text", skip_serializing_if = "Option::is_none")]
    pub o_depth: Option<f32>,
    /// A one-texel texture that modulates the diffuse colour and alpha.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub texture: Option<Argb>,
    /// Frame-buffer blending with [`BACKGROUND`]. Alpha uses the same factors as colour.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alpha_blend: Option<AlphaBlend>,
    /// `D3DRS_SRGBWRITEENABLE`.
    #[serde(skip_serializing_if = "is_default")]
    pub srgb_write: bool,
    /// `D3DRS_POINTSPRITEENABLE`.
    #[serde(skip_serializing_if = "is_default")]
    pub point_sprite: bool,
    /// A second render target is bound, and the pixel shader writes its colour there too.
    #[serde(skip_serializing_if = "is_default")]
    pub second_target: bool,
    /// The vertices go through `ProcessVertices` into an XYZRHW, diffuse and specular buffer, which is then drawn.
    #[serde(skip_serializing_if = "is_default")]
    pub process_vertices: bool,
    /// How the states that differ from the previous scene's reach the device.
    #[serde(skip_serializing_if = "is_default")]
    pub set_by: StateRoute,
}

impl Default for Scene {
    fn default() -> Self {
        Self {
            target: TargetFormat::A8R8G8B8,
            viewport: Rect { x: 0, y: 0, width: 64, height: 64 },
            samples: None,
            vertex_type: VertexType::Xyz,
            vertices: Vec::new(),
            world: IDENTITY,
            second_world: None,
            view: IDENTITY,
            projection: IDENTITY,
            projection_never_set: false,
            fog: FogState::default(),
            lighting: Lighting::default(),
            specular_enable: false,
            flat_shading: false,
            z_enable: true,
            depth_bias: 0.0,
            clipping: true,
            vertex_shader: None,
            pixel_shader: None,
            show_specular_alpha: false,
            o_depth: None,
            texture: None,
            alpha_blend: None,
            srgb_write: false,
            point_sprite: false,
            second_target: false,
            process_vertices: false,
            set_by: StateRoute::Calls,
        }
    }
}

impl Scene {
    /// The pixels to check.
    pub fn sample_area(&self) -> Rect {
        let [x, y] = self.viewport.centre();
        self.samples.unwrap_or(Rect { x, y, width: 1, height: 1 })
    }

    /// Moves the scene right and down on its target, with its samples and any pre-transformed vertices.
    pub fn shift(&mut self, right: u32, down: u32) {
        let shifted = |rect: Rect| Rect { x: rect.x + right, y: rect.y + down, ..rect };
        self.samples = Some(shifted(self.sample_area()));
        self.viewport = shifted(self.viewport);
        if self.vertex_type == VertexType::XyzRhw {
            for vertex in &mut self.vertices {
                vertex.position[0] += right as f32;
                vertex.position[1] += down as f32;
            }
        }
    }
}

/// A `D3DCOLOR`, written `"0xAARRGGBB"` in files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Argb(pub u32);

impl Argb {
    /// The bytes for red, green, blue and alpha.
    pub fn rgba(self) -> [u8; 4] {
        self.0.rotate_left(8).to_be_bytes()
    }
}

impl From<Argb> for String {
    fn from(color: Argb) -> Self {
        format!("{:#010x}", color.0)
    }
}

impl TryFrom<String> for Argb {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        float_text::hex_word(&text).map(Self).ok_or_else(|| format!("{text:?} is not a colour: write \"0xAARRGGBB\""))
    }
}

/// The fog render states.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FogState {
    /// `D3DRS_FOGENABLE`.
    pub enable: bool,
    /// `D3DRS_FOGCOLOR`.
    pub color: Argb,
    /// `D3DRS_FOGTABLEMODE`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub table_mode: Option<FogMode>,
    /// `D3DRS_FOGVERTEXMODE`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vertex_mode: Option<FogMode>,
    /// `D3DRS_FOGSTART`.
    #[serde(with = "float_text")]
    pub start: f32,
    /// `D3DRS_FOGEND`.
    #[serde(with = "float_text")]
    pub end: f32,
    /// `D3DRS_FOGDENSITY`.
    #[serde(with = "float_text")]
    pub density: f32,
    /// `D3DRS_RANGEFOGENABLE`.
    #[serde(skip_serializing_if = "is_default")]
    pub range: bool,
}

impl Default for FogState {
    fn default() -> Self {
        Self {
            enable: false,
            color: Argb(0),
            table_mode: None,
            vertex_mode: None,
            start: 0.0,
            end: 1.0,
            density: 1.0,
            range: false,
        }
    }
}

impl FogState {
    /// The formula of `mode` at `stage`, with these states as its parameters.
    pub fn formula(&self, stage: FogStage, mode: FogMode) -> Fog {
        Fog { mode, stage, start: self.start, end: self.end, density: self.density }
    }
}

/// A vertex shader model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum VertexShader {
    #[serde(rename = "vs_1_1")]
    Vs11,
    #[serde(rename = "vs_2_0")]
    Vs20,
    #[serde(rename = "vs_3_0")]
    Vs30,
}

/// A pixel shader model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum PixelShader {
    #[serde(rename = "ps_1_1")]
    Ps11,
    #[serde(rename = "ps_1_4")]
    Ps14,
    #[serde(rename = "ps_2_0")]
    Ps20,
    #[serde(rename = "ps_3_0")]
    Ps30,
}

/// A pair of frame-buffer blend factors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum AlphaBlend {
    /// `SRCALPHA` and `INVSRCALPHA`.
    Over,
    /// `DESTCOLOR` and `ZERO`.
    Multiply,
    /// `ONE` and `ONE`.
    Add,
}

/// How a scene's changed states reach the device. The result is the same for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StateRoute {
    /// `SetRenderState` and its kin.
    #[default]
    Calls,
    /// The same calls between `BeginStateBlock` and `EndStateBlock`, then `Apply`.
    RecordedBlock,
    /// The calls, `CreateStateBlock(D3DSBT_ALL)`, calls that bring the previous states back, then `Apply`.
    CapturedBlock,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn is_identity(matrix: &Matrix) -> bool {
    *matrix == IDENTITY
}
