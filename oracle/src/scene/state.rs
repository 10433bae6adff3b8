//! The device's state during a draw. Each default is Direct3D's.

use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::{Argb, FogState, Lighting, Rect};
use crate::TargetFormat;

/// A matrix for row vectors, as in Direct3D: `m[2][3]` is `_34`.
pub type Matrix = [[f32; 4]; 4];

/// The identity matrix.
pub const IDENTITY: Matrix = [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0], [0.0, 0.0, 0.0, 1.0]];

/// All that is set on the device, but for its shaders.
#[derive(Clone, Debug, PartialEq, SmartDefault)]
#[expect(missing_docs, reason = "the names say it")]
pub struct State {
    #[default(TargetFormat::A8R8G8B8)]
    pub target: TargetFormat,
    /// A second render target is bound, and the pixel shader writes its colour there too.
    pub second_target: bool,
    /// The scene's place on the target.
    #[default(Rect { x: 0, y: 0, width: 64, height: 64 })]
    pub viewport: Rect,
    pub transforms: Transforms,
    pub fog: FogState,
    pub lighting: Lighting,
    pub raster: RasterState,
    pub blend: BlendState,
}

/// The matrices of fixed function.
#[derive(Clone, Debug, PartialEq, SmartDefault)]
pub struct Transforms {
    /// `D3DTS_WORLD`.
    #[default(IDENTITY)]
    pub world: Matrix,
    /// `D3DTS_WORLDMATRIX(1)`. `D3DRS_VERTEXBLEND` follows from the vertices' weights.
    pub second_world: Option<Matrix>,
    /// `D3DTS_WORLDMATRIX(2)` and `(3)`.
    pub more_worlds: Vec<Matrix>,
    /// `D3DRS_TWEENFACTOR`. With it, `D3DRS_VERTEXBLEND` is `D3DVBF_TWEENING`.
    pub tween_factor: Option<f32>,
    /// `D3DTS_VIEW`.
    #[default(IDENTITY)]
    pub view: Matrix,
    /// `D3DTS_PROJECTION`.
    #[default(IDENTITY)]
    pub projection: Matrix,
    /// Draw on a new device, whose projection was never set.
    pub projection_never_set: bool,
}

impl Transforms {
    /// The world matrices, in order.
    pub fn worlds(&self) -> impl Iterator<Item = Matrix> {
        std::iter::once(self.world).chain(self.second_world).chain(self.more_worlds.iter().copied())
    }

    /// Whether the projection's fourth column is (0, 0, 0, 1).
    pub(crate) fn has_affine_projection(&self) -> bool {
        self.projection.map(|row| row[3]) == IDENTITY[3]
    }
}

/// The states of primitive assembly, clipping and the rasteriser.
#[derive(Clone, Copy, Debug, PartialEq, SmartDefault)]
pub struct RasterState {
    /// `D3DRS_SHADEMODE` is `D3DSHADE_FLAT`.
    pub flat_shading: bool,
    /// `D3DRS_ZENABLE`. The depth test always passes.
    #[default(true)]
    pub z_enable: bool,
    /// `D3DRS_DEPTHBIAS`.
    pub depth_bias: f32,
    /// `D3DRS_CLIPPING`.
    #[default(true)]
    pub clipping: bool,
    /// `D3DRS_POINTSPRITEENABLE`.
    pub point_sprite: bool,
    /// `D3DRS_FILLMODE`.
    pub fill_mode: FillMode,
    /// The viewport's `MinZ` and `MaxZ`.
    #[default(FULL_DEPTH)]
    pub depth_range: [f32; 2],
}

/// The depth range of a new device.
pub const FULL_DEPTH: [f32; 2] = [0.0, 1.0];

crate::named! {
    /// What is drawn of a triangle.
    #[derive(Default)]
    pub enum FillMode {
        /// All of it.
        #[default]
        Solid = "solid",
        /// Its edges.
        Wireframe = "wireframe",
        /// Its vertices.
        Point = "point",
    }
}

/// The steps of the pixel stage besides fog, in their order.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BlendState {
    /// A one-texel texture that modulates the diffuse colour and alpha.
    pub texture: Option<Argb>,
    /// `D3DRS_SPECULARENABLE`.
    pub specular_enable: bool,
    /// Frame-buffer blending with [`BACKGROUND`](super::BACKGROUND). Alpha uses the same factors as colour.
    pub alpha_blend: Option<AlphaBlend>,
    /// `D3DRS_SRGBWRITEENABLE`.
    pub srgb_write: bool,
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
