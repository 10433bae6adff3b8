//! The sources that the rules rest on.

/// A public source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Citation {
    /// A page of Microsoft's documentation by its title in quotes; else the project, and the test or the file.
    pub title: &'static str,
    /// Where to read it.
    pub url: &'static str,
}

/// Declares a constant for each source that lies under one address.
macro_rules! sources {
    ($base:literal, $($name:ident: $title:literal $path:literal,)+) => {
        $(pub const $name: Citation = Citation { title: $title, url: concat!($base, $path) };)+
    };
}

sources! { "https://learn.microsoft.com/en-us/windows/win32/direct3d9/",
    AMBIENT_LIGHTING: "\"Ambient Lighting\"" "ambient-lighting",
    ATTENUATION: "\"Attenuation and Spotlight Factor\"" "attenuation-and-spotlight-factor",
    CAMERA_SPACE: "\"Camera Space Transformations\"" "camera-space-transformations",
    DECLARATION_USAGE: "\"D3DDECLUSAGE\"" "d3ddeclusage",
    DEPTH_BIAS: "\"Depth Bias\"" "depth-bias",
    DEVICE_TYPES: "\"Device Types and Vertex Processing Requirements\"" "device-types-and-vertex-processing-requirements",
    DIFFUSE_LIGHTING: "\"Diffuse Lighting\"" "diffuse-lighting",
    EARLIER_DRIVERS: "\"Working with Earlier Drivers\"" "working-with-earlier-drivers",
    FIXED_FUNCTION: "\"Fixed Function Vertex Processing\"" "fixed-function-vertex-processing",
    FOG_COLOR: "\"Fog Color\"" "fog-color",
    FOG_FORMULAS: "\"Fog Formulas\"" "fog-formulas",
    FOG_PARAMETERS: "\"Fog Parameters\"" "fog-parameters",
    FOG_STATE: "\"Fog State\"" "fog-state",
    FVF_MAPPING: "\"Mapping FVF Codes to a Direct3D 9 Declaration\"" "mapping-fvf-codes-to-a-directx-9-declaration",
    GAMMA: "\"Gamma\"" "gamma",
    GEOMETRY_BLENDING: "\"Geometry Blending\"" "geometry-blending",
    LIGHT: "\"D3DLIGHT9\"" "d3dlight9",
    LIGHT_PROPERTIES: "\"Light Properties\"" "light-properties",
    LIGHT_TYPES: "\"Light Types\"" "light-types",
    LIGHTING_MATHEMATICS: "\"Mathematics of Lighting\"" "mathematics-of-lighting",
    MISC_CAPS: "\"D3DPMISCCAPS\"" "d3dpmisccaps",
    MULTIPLE_TARGETS: "\"Multiple Render Targets\"" "multiple-render-targets",
    PIXEL_FOG: "\"Pixel Fog\"" "pixel-fog",
    PROJECTION: "\"Projection Transform\"" "projection-transform",
    RASTERIZATION: "\"Rasterization Rules\"" "rasterization-rules",
    RENDER_STATES: "\"D3DRENDERSTATETYPE\"" "d3drenderstatetype",
    SHADE_MODE: "\"D3DSHADEMODE\"" "d3dshademode",
    SPECULAR_LIGHTING: "\"Specular Lighting\"" "specular-lighting",
    STATE_BLOCKS: "\"State Blocks Save and Restore State\"" "state-blocks-save-and-restore-state",
    TRIANGLE_INTERPOLATION: "\"Triangle Interpolation\"" "triangle-interpolation",
    FILL_MODE: "\"D3DFILLMODE\"" "d3dfillmode",
    INDEXED_BLENDING: "\"Using Indexed Vertex Blending\"" "using-indexed-vertex-blending",
    PIXEL_BLOCK: "\"Saving Pixel State With a StateBlock\"" "saving-pixel-states-with-a-stateblock",
    TWEENING: "\"Vertex Tweening\"" "vertex-tweening",
    VERTEX_BLOCK: "\"Saving Vertex States With a StateBlock\"" "saving-vertex-states-with-a-stateblock",
    VIEWPORTS: "\"Viewports and Clipping\"" "viewports-and-clipping",
    VERTEX_FOG: "\"Vertex Fog\"" "vertex-fog",
}

sources! { "https://learn.microsoft.com/en-us/",
    CAPS: "\"D3DCAPS9\"" "windows/win32/api/d3d9caps/ns-d3d9caps-d3dcaps9",
    CLAMPING: "\"Clamping Fog Intensity Per Pixel\"" "windows-hardware/drivers/display/clamping-fog-intensity-per-pixel",
    CAPTURE: "\"IDirect3DStateBlock9::Capture\"" "windows/win32/api/d3d9/nf-d3d9-idirect3dstateblock9-capture",
    DRAW_INDEXED: "\"DrawIndexedPrimitive\"" "windows/win32/api/d3d9/nf-d3d9-idirect3ddevice9-drawindexedprimitive",
    LIGHT_ENABLE: "\"LightEnable\"" "windows/win32/api/d3d9/nf-d3d9-idirect3ddevice9-lightenable",
    MULTIPLY: "\"MultiplyTransform\"" "windows/win32/api/d3d9/nf-d3d9-idirect3ddevice9-multiplytransform",
    PIPELINE: "\"The Direct3D Transformation Pipeline\"" "windows/win32/dxtecharts/the-direct3d-transformation-pipeline",
    RESET: "\"Reset\"" "windows/win32/api/d3d9/nf-d3d9-idirect3ddevice9-reset",
    RESET_EX: "\"ResetEx\"" "windows/win32/api/d3d9/nf-d3d9-idirect3ddevice9ex-resetex",
    STREAM_SOURCE: "\"SetStreamSource\"" "windows/win32/api/d3d9/nf-d3d9-idirect3ddevice9-setstreamsource",
    LIT: "\"lit - vs\"" "windows/win32/direct3dhlsl/lit---vs",
    OUTPUT_REGISTERS: "\"Output Registers\"" "windows/win32/direct3dhlsl/dx9-graphics-reference-asm-vs-registers-output",
    ASSEMBLY: "\"Asm Shader Reference\"" "windows/win32/direct3dhlsl/dx9-graphics-reference-asm",
    SHADER_MODEL_3: "\"Shader Model 3\"" "windows/win32/direct3dhlsl/shader-model-3",
    VS_2_REGISTERS: "\"Registers - vs_2_0\"" "windows/win32/direct3dhlsl/dx9-graphics-reference-asm-vs-registers-vs-2-0",
    WRITING_SHADERS: "\"Writing HLSL Shaders in Direct3D 9\"" "windows/win32/direct3dhlsl/dx-graphics-hlsl-writing-shaders-9",
}

sources! { "https://github.com/microsoft/D3D9On12/blob/15cbf516c5a9a666c9cf6ceedac85dfee21aa9da/",
    ON_12_PIXELS: "D3D9On12's pixel stage" "ShaderConverter/ShaderConv/psconv.cpp",
    ON_12_RASTERIZER: "D3D9On12's rasteriser state" "include/9on12PipelineStateStructures.h",
    ON_12_SWITCH: "D3D9On12's fog switch" "ShaderConverter/ShaderConv/shaderconv.hpp",
}

sources! { "https://github.com/wine-mirror/wine/blob/wine-10.0/dlls/",
    FOG_SPECIAL_TEST: "Wine's fog_special_test" "d3d9/tests/visual.c#L18997",
    FOG_TEST: "Wine's fog_test" "d3d9/tests/visual.c#L2118",
    FOG_WITH_SHADER_TEST: "Wine's fog_with_shader_test" "d3d9/tests/visual.c#L2972",
    LIGHTING_TEST: "Wine's lighting_test" "d3d9/tests/visual.c#L490",
    TEST_COLOR_VERTEX: "Wine's test_color_vertex" "d3d9/tests/visual.c#L25949",
    TEST_FFP_W: "Wine's test_ffp_w" "d3d9/tests/visual.c#L28832",
    TEST_FOG: "Wine's test_fog" "d3d9/tests/visual.c#L28935",
    TEST_INTERPOLATION: "Wine's test_fog_interpolation" "d3d9/tests/visual.c#L20554",
    TEST_NEGATIVE: "Wine's test_negative_fixedfunction_fog" "d3d9/tests/visual.c#L20694",
    TEST_SHADEMODE: "Wine's test_shademode" "d3d9/tests/visual.c#L9459",
    TEST_SPECULAR: "Wine's test_specular_lighting" "d3d9/tests/visual.c#L774",
    TEST_STATE: "Wine's test_state_management" "d3d9/tests/stateblock.c#L2033",
    TEST_TABLE_ZW: "Wine's test_table_fog_zw" "d3d9/tests/visual.c#L21061",
    TEST_VARYINGS: "Wine's test_uninitialized_varyings" "d3d9/tests/visual.c#L22913",
    TEST_7_LIGHTING: "Wine's test_lighting for Direct3D 7" "ddraw/tests/ddraw7.c#L4660",
    TEST_7_PROCESS: "Wine's test_fog_process_vertices for Direct3D 7" "ddraw/tests/ddraw7.c#L11155",
    TEST_7_SPECULAR: "Wine's test_specular_lighting for Direct3D 7" "ddraw/tests/ddraw7.c#L4996",
}

sources! { "https://",
    DXVK_5470: "DXVK issue 5470" "github.com/doitsujin/dxvk/issues/5470",
    DXVK_5717: "DXVK pull request 5717" "github.com/doitsujin/dxvk/pull/5717",
    DXVK_5723: "DXVK pull request 5723" "github.com/doitsujin/dxvk/pull/5723",
    DXVK_5765: "DXVK pull request 5765" "github.com/doitsujin/dxvk/pull/5765",
    ON_12_87: "D3D9On12 pull request 87" "github.com/microsoft/D3D9On12/pull/87",
    NINE: "Mesa Nine's fixed function" "gitlab.freedesktop.org/mesa/mesa/-/blob/mesa-25.0.7/src/gallium/frontends/nine/nine_ff.c",
    TEST_MATRICES: "Wine's test_lighting_matrices" "github.com/athei/wine/blob/aa438f7bc2d83293b1ce1f6ef93979a37d176a7a/dlls/d3d9/tests/visual.c",
}
