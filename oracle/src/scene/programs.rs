//! What runs on a scene's vertices and pixels in place of a plain fixed-function draw.

use serde::{Deserialize, Serialize};

/// The shaders of a scene. By default there are none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Programs {
    /// A shader that copies the position and the diffuse colour, and `o_fog` and `o_d1` if the vertices have them.
    pub vertex_shader: Option<VertexShader>,
    /// The vertices go through `ProcessVertices` into an XYZRHW, diffuse and specular buffer, which is then drawn.
    /// This is no route, as it turns colours and factors into bytes.
    pub process_vertices: bool,
    /// A shader that outputs the diffuse colour, times the texture if there is one.
    pub pixel_shader: Option<PixelShader>,
    /// The pixel shader outputs `v1.w` in every channel instead.
    pub show_specular_alpha: bool,
    /// The pixel shader also writes this constant to `oDepth`.
    pub o_depth: Option<f32>,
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
