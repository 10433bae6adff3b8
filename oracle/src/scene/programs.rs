//! What runs on a scene's vertices and pixels in place of a plain fixed-function draw.

/// The shaders of a scene. By default there are none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Programs {
    /// A shader that copies the position and the diffuse colour, and `o_fog` and `o_d1` if the vertices have them.
    pub vertex_shader: Option<VertexShader>,
    /// The vertices go through `ProcessVertices` into an XYZRHW, diffuse and specular buffer, which is then drawn.
    /// This is no route, as it turns colours and factors into bytes.
    pub process_vertices: bool,
    /// The device is a mixed one, with `SetSoftwareVertexProcessing` on. For the same reason this is no route.
    pub software_processing: bool,
    /// A shader that outputs the diffuse colour, times the texture if there is one.
    pub pixel_shader: Option<PixelShader>,
    /// The pixel shader outputs `v1.w` in every channel instead.
    pub show_specular_alpha: bool,
    /// The pixel shader also writes this constant to `oDepth`.
    pub o_depth: Option<f32>,
}

crate::named! {
    /// A vertex shader model.
    #[expect(missing_docs, reason = "the names say it all")]
    pub enum VertexShader {
        Vs11 = "vs_1_1",
        Vs20 = "vs_2_0",
        Vs30 = "vs_3_0",
    }
}

crate::named! {
    /// A pixel shader model.
    #[expect(missing_docs, reason = "the names say it all")]
    pub enum PixelShader {
        Ps11 = "ps_1_1",
        Ps14 = "ps_1_4",
        Ps20 = "ps_2_0",
        Ps30 = "ps_3_0",
    }
}
