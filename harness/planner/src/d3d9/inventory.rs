//! Every method of a Direct3D 9 device and of its state blocks, every render state and every texture stage state.
//!
//! The suite exercises each with fog and with lights on, but for those in [`OMISSIONS`]. A test holds it to that, and
//! makes `docs/coverage.md` from this file.

use crate::Constant;

/// In the order of the vtable.
#[rustfmt::skip]
pub const DEVICE_METHODS: [&str; 119] = [
    "QueryInterface", "AddRef", "Release", "TestCooperativeLevel", "GetAvailableTextureMem", "EvictManagedResources",
    "GetDirect3D", "GetDeviceCaps", "GetDisplayMode", "GetCreationParameters", "SetCursorProperties",
    "SetCursorPosition", "ShowCursor", "CreateAdditionalSwapChain", "GetSwapChain", "GetNumberOfSwapChains", "Reset",
    "Present", "GetBackBuffer", "GetRasterStatus", "SetDialogBoxMode", "SetGammaRamp", "GetGammaRamp", "CreateTexture",
    "CreateVolumeTexture", "CreateCubeTexture", "CreateVertexBuffer", "CreateIndexBuffer", "CreateRenderTarget",
    "CreateDepthStencilSurface", "UpdateSurface", "UpdateTexture", "GetRenderTargetData", "GetFrontBufferData",
    "StretchRect", "ColorFill", "CreateOffscreenPlainSurface", "SetRenderTarget", "GetRenderTarget",
    "SetDepthStencilSurface", "GetDepthStencilSurface", "BeginScene", "EndScene", "Clear", "SetTransform",
    "GetTransform", "MultiplyTransform", "SetViewport", "GetViewport", "SetMaterial", "GetMaterial", "SetLight",
    "GetLight", "LightEnable", "GetLightEnable", "SetClipPlane", "GetClipPlane", "SetRenderState", "GetRenderState",
    "CreateStateBlock", "BeginStateBlock", "EndStateBlock", "SetClipStatus", "GetClipStatus", "GetTexture",
    "SetTexture", "GetTextureStageState", "SetTextureStageState", "GetSamplerState", "SetSamplerState",
    "ValidateDevice", "SetPaletteEntries", "GetPaletteEntries", "SetCurrentTexturePalette", "GetCurrentTexturePalette",
    "SetScissorRect", "GetScissorRect", "SetSoftwareVertexProcessing", "GetSoftwareVertexProcessing", "SetNPatchMode",
    "GetNPatchMode", "DrawPrimitive", "DrawIndexedPrimitive", "DrawPrimitiveUP", "DrawIndexedPrimitiveUP",
    "ProcessVertices", "CreateVertexDeclaration", "SetVertexDeclaration", "GetVertexDeclaration", "SetFVF", "GetFVF",
    "CreateVertexShader", "SetVertexShader", "GetVertexShader", "SetVertexShaderConstantF", "GetVertexShaderConstantF",
    "SetVertexShaderConstantI", "GetVertexShaderConstantI", "SetVertexShaderConstantB", "GetVertexShaderConstantB",
    "SetStreamSource", "GetStreamSource", "SetStreamSourceFreq", "GetStreamSourceFreq", "SetIndices", "GetIndices",
    "CreatePixelShader", "SetPixelShader", "GetPixelShader", "SetPixelShaderConstantF", "GetPixelShaderConstantF",
    "SetPixelShaderConstantI", "GetPixelShaderConstantI", "SetPixelShaderConstantB", "GetPixelShaderConstantB",
    "DrawRectPatch", "DrawTriPatch", "DeletePatch", "CreateQuery",
];

pub const BLOCK_METHODS: [&str; 6] = ["QueryInterface", "AddRef", "Release", "GetDevice", "Capture", "Apply"];

/// Why a method or a state is not exercised.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Omission {
    /// It can't bear on fog or lighting.
    Harmless(&'static str),
    /// It could, and the suite would not notice.
    Gap(&'static str),
}

use Omission::{Gap, Harmless};

pub const OMISSIONS: [(&[&str], Omission); 9] = [
    (
        &["QueryInterface", "AddRef", "Release", "GetDevice"],
        Harmless("They hand out or count references, and set no state."),
    ),
    (&["GetNPatchMode"], Harmless("It returns a number, and sets no state.")),
    (&["GetRasterStatus"], Harmless("It asks the monitor for its scan line, and sets no state.")),
    (&["SetCursorProperties", "SetCursorPosition"], Harmless("The cursor is drawn over the screen, not on a target.")),
    (&["SetGammaRamp"], Harmless("The ramp acts between the front buffer and the screen.")),
    (&["GetFrontBufferData"], Harmless("It copies the screen, and sets no state.")),
    (
        &["DrawRectPatch", "DrawTriPatch", "DeletePatch"],
        Gap("Patches are fogged and lit after tessellation, and the oracle does not tessellate."),
    ),
    (&["D3DRS_ENABLEADAPTIVETESSELLATION"], Gap("The same holds for N-patches: SetNPatchMode only ever gets 0.")),
    (
        &["D3DRS_SRGBWRITEENABLE"],
        Gap("Only open.srgb-order sets it, which fails nobody: the conversion's place and precision are unsettled."),
    ),
];

const ONE: u32 = 1f32.to_bits();
/// The default is the device's `MaxPointSize`. No scene has a larger point than this.
const SIXTY_FOUR: u32 = 64f32.to_bits();

/// Declares a constant for each state, and a table of them all with their defaults.
macro_rules! states {
    ($table:ident $prefix:literal $($name:ident($id:literal, $default:expr),)+) => {
        $(pub const $name: Constant = Constant(concat!($prefix, stringify!($name)), $id);)+
        pub const $table: &[(Constant, u32)] = &[$(($name, $default)),+];
    };
}

states! { RENDER_STATES "D3DRS_"
    ZENABLE(7, 1), FILLMODE(8, 3), SHADEMODE(9, 2), ZWRITEENABLE(14, 1), ALPHATESTENABLE(15, 0), LASTPIXEL(16, 1),
    SRCBLEND(19, 2), DESTBLEND(20, 1), CULLMODE(22, 3), ZFUNC(23, 4), ALPHAREF(24, 0), ALPHAFUNC(25, 8),
    DITHERENABLE(26, 0), ALPHABLENDENABLE(27, 0), FOGENABLE(28, 0), SPECULARENABLE(29, 0), FOGCOLOR(34, 0),
    FOGTABLEMODE(35, 0), FOGSTART(36, 0), FOGEND(37, ONE), FOGDENSITY(38, ONE), RANGEFOGENABLE(48, 0),
    STENCILENABLE(52, 0), STENCILFAIL(53, 1), STENCILZFAIL(54, 1), STENCILPASS(55, 1), STENCILFUNC(56, 8),
    STENCILREF(57, 0), STENCILMASK(58, !0), STENCILWRITEMASK(59, !0), TEXTUREFACTOR(60, !0), WRAP0(128, 0),
    WRAP1(129, 0), WRAP2(130, 0), WRAP3(131, 0), WRAP4(132, 0), WRAP5(133, 0), WRAP6(134, 0), WRAP7(135, 0),
    CLIPPING(136, 1), LIGHTING(137, 1), AMBIENT(139, 0), FOGVERTEXMODE(140, 0), COLORVERTEX(141, 1),
    LOCALVIEWER(142, 1), NORMALIZENORMALS(143, 0), DIFFUSEMATERIALSOURCE(145, 1), SPECULARMATERIALSOURCE(146, 2),
    AMBIENTMATERIALSOURCE(147, 0), EMISSIVEMATERIALSOURCE(148, 0), VERTEXBLEND(151, 0), CLIPPLANEENABLE(152, 0),
    POINTSIZE(154, ONE), POINTSIZE_MIN(155, ONE), POINTSPRITEENABLE(156, 0), POINTSCALEENABLE(157, 0),
    POINTSCALE_A(158, ONE), POINTSCALE_B(159, 0), POINTSCALE_C(160, 0), MULTISAMPLEANTIALIAS(161, 1),
    MULTISAMPLEMASK(162, !0), PATCHEDGESTYLE(163, 0), DEBUGMONITORTOKEN(165, 0), POINTSIZE_MAX(166, SIXTY_FOUR),
    INDEXEDVERTEXBLENDENABLE(167, 0), COLORWRITEENABLE(168, 15), TWEENFACTOR(170, 0), BLENDOP(171, 1),
    POSITIONDEGREE(172, 3), NORMALDEGREE(173, 1), SCISSORTESTENABLE(174, 0), SLOPESCALEDEPTHBIAS(175, 0),
    ANTIALIASEDLINEENABLE(176, 0), MINTESSELLATIONLEVEL(178, ONE), MAXTESSELLATIONLEVEL(179, ONE),
    ADAPTIVETESS_X(180, 0), ADAPTIVETESS_Y(181, 0), ADAPTIVETESS_Z(182, ONE), ADAPTIVETESS_W(183, 0),
    ENABLEADAPTIVETESSELLATION(184, 0), TWOSIDEDSTENCILMODE(185, 0), CCW_STENCILFAIL(186, 1), CCW_STENCILZFAIL(187, 1),
    CCW_STENCILPASS(188, 1), CCW_STENCILFUNC(189, 8), COLORWRITEENABLE1(190, 15), COLORWRITEENABLE2(191, 15),
    COLORWRITEENABLE3(192, 15), BLENDFACTOR(193, !0), SRGBWRITEENABLE(194, 0), DEPTHBIAS(195, 0), WRAP8(198, 0),
    WRAP9(199, 0), WRAP10(200, 0), WRAP11(201, 0), WRAP12(202, 0), WRAP13(203, 0), WRAP14(204, 0), WRAP15(205, 0),
    SEPARATEALPHABLENDENABLE(206, 0), SRCBLENDALPHA(207, 2), DESTBLENDALPHA(208, 1), BLENDOPALPHA(209, 1),
}

// The defaults are those of the first stage.
states! { STAGE_STATES "D3DTSS_"
    COLOROP(1, 4), COLORARG1(2, 2), COLORARG2(3, 1), ALPHAOP(4, 2), ALPHAARG1(5, 2), ALPHAARG2(6, 1),
    BUMPENVMAT00(7, 0), BUMPENVMAT01(8, 0), BUMPENVMAT10(9, 0), BUMPENVMAT11(10, 0), TEXCOORDINDEX(11, 0),
    BUMPENVLSCALE(22, 0), BUMPENVLOFFSET(23, 0), TEXTURETRANSFORMFLAGS(24, 0), COLORARG0(26, 1), ALPHAARG0(27, 1),
    RESULTARG(28, 1), CONSTANT(32, 0),
}
