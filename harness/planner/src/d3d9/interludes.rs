//! The calls that a path makes between a scene's states and its draw, and that change no state.

use fogcheck_oracle::TargetFormat;
use fogcheck_oracle::scene::{Argb, BACKGROUND, FogState, IDENTITY, Lighting, Path};

use super::interfaces::*;
use super::inventory::{COLOROP, RENDER_STATES};
use super::states::{PROJECTION, VIEW, WORLDS, fog_states, lighting_states};
use super::targets::{MONO, NO_FILTER};
use crate::Argument::{Answer, LockedBits, New, Presentation, Scratch};
use crate::recorder::{Purpose, Recorder};
use crate::{Call, Constant, Data, Fields, Float, Interface, Method, Object, Target, Value};

/// The side of the surfaces that only an interlude uses.
const SIDE: u32 = 16;
const SPARE_TARGET: Target = Target { format: TargetFormat::A8R8G8B8, size: [SIDE; 2], has_second: false, path: None };
const ODD_COLOR: Value = Value::Color(Argb(0x8012_c0f0));

fn is_shown(target: &Target) -> bool {
    matches!(target.path, Some(Path::BackBuffer | Path::SwapChain))
}

impl Recorder {
    pub(super) fn interlude(&mut self, path: Path) {
        let target = self.target.expect("a page has a target");
        match path {
            Path::AfterOtherBlock => {
                self.device(call!(BeginStateBlock()));
                self.device(call!(SetTransform(
                    Constant("D3DTS_TEXTURE6", 22),
                    matrix(IDENTITY.map(|row| row.map(Float)))
                )));
                let block = self.make(&BLOCK, |new| call!(EndStateBlock(New(new))));
                self.calls.extend([Call::Must(block, call!(Apply())), Call::Release(block)]);
            }
            Path::AfterPresent | Path::AfterEndScene => {
                self.device(call!(EndScene()));
                // The window is hidden, which a driver may report.
                self.calls.extend(
                    (path == Path::AfterPresent).then(|| Call::Any(DEVICE, call!(Present(NULL, NULL, NULL, NULL)))),
                );
                self.device(call!(BeginScene()));
            }
            Path::AfterClear => {
                // The viewport bounds the rectangle. A target may lack a depth buffer.
                let [right, bottom] = target.size.map(Value::from);
                let rect =
                    Data::Struct("D3DRECT", Fields::of(["x1", "y1", "x2", "y2"], [0.into(), 0.into(), right, bottom]));
                self.device(call!(Clear(1, rect, CLEAR_TARGET, Value::Color(BACKGROUND), 1.0, 0)));
                self.ask([call!(Clear(0, NULL, CLEAR_DEPTH, 0, 1.0, 0))]);
            }
            Path::AfterOtherTarget => {
                self.bind_anew(SPARE_TARGET);
                self.device(call!(Clear(0, NULL, CLEAR_TARGET, ODD_COLOR, 1.0, 0)));
                self.bind_anew(target);
            }
            Path::AfterProcessing => {
                // The script has set a declaration of positions alone.
                let [source, processed] = [Constant("D3DFVF_XYZ", 2), Constant("D3DFVF_XYZRHW", 4)].map(|fvf| {
                    self.make(&VERTICES, |new| call!(CreateVertexBuffer(16, 0, fvf, SYSTEM_MEMORY, New(new), NULL)))
                });
                self.fill(
                    source,
                    call!(Lock(0, 0, LockedBits, 0)),
                    Data::Array(vec![Value::float(0.5); 4]),
                    call!(Unlock()),
                );
                self.device(call!(SetStreamSource(0, source, 0, 12)));
                self.device(call!(ProcessVertices(0, 0, 1, processed, NULL, 0)));
                self.calls.extend([source, processed].map(Call::Release));
            }
            Path::AfterResetEx => {
                self.device(call!(EndScene()));
                self.release(|purpose| matches!(purpose, Purpose::Color(of, _) | Purpose::Owner(of) if is_shown(of)));
                self.calls.push(Call::Must(EX_DEVICE, call!(ResetEx(Presentation, NULL))));
                self.device(call!(BeginScene()));
                self.bind_anew(target);
            }
            Path::AfterCopies => self.copies(),
            Path::AfterReadback => _ = self.copy_to_memory(target),
            Path::AfterGetters => self.getters(),
            Path::AfterUpkeep => self.upkeep(),
            _ => unreachable!("{} has no interlude", path.name),
        }
    }

    /// Binds a target without giving up the one before it.
    fn bind_anew(&mut self, target: Target) {
        self.target = None;
        self.bind(target);
    }

    fn spare_texture(&mut self, name: &'static str, usage: Value, pool: Constant) -> [Object; 2] {
        let create = |new| call!(CreateTexture(SIDE, SIDE, 1, usage, ARGB, pool, New(new), NULL));
        let texture = self.keep(Purpose::Spare(name), |it| it.make(&TEXTURE, create));
        [texture, self.take_from(texture, &SURFACE, |new| call!(GetSurfaceLevel(0, New(new))))]
    }

    fn copies(&mut self) {
        let drawable = Constant("D3DUSAGE_RENDERTARGET", 1).into();
        let [_, filled] = self.spare_texture("filled", drawable, DEFAULT_POOL);
        let [_, stretched] = self.spare_texture("stretched", drawable, DEFAULT_POOL);
        let [source, from] = self.spare_texture("source", 0.into(), SYSTEM_MEMORY);
        let [updated, to] = self.spare_texture("updated", 0.into(), DEFAULT_POOL);
        self.device(call!(ColorFill(filled, NULL, ODD_COLOR)));
        self.device(call!(StretchRect(filled, NULL, stretched, NULL, NO_FILTER)));
        self.device(call!(UpdateSurface(from, NULL, to, NULL)));
        self.device(call!(UpdateTexture(source, updated)));
        self.calls.extend([filled, stretched, from, to].map(Call::Release));
    }

    /// Whether a driver answers is of no matter here.
    fn ask(&mut self, methods: impl IntoIterator<Item = Method>) {
        self.calls.extend(methods.into_iter().map(|method| Call::Any(DEVICE, method)));
    }

    fn ask_for(&mut self, interface: &'static Interface, get: impl FnOnce(Object) -> Method) {
        let object = self.fresh(interface);
        self.calls.extend([Call::Any(DEVICE, get(object)), Call::Release(object)]);
    }

    fn getters(&mut self) {
        self.ask(RENDER_STATES.iter().map(|&(state, _)| call!(GetRenderState(state, Scratch))));
        self.ask([WORLDS[0], VIEW, PROJECTION].map(|which| call!(GetTransform(which, Scratch))));
        let plain = ["GetViewport", "GetMaterial", "GetClipStatus", "GetScissorRect", "GetFVF", "GetDeviceCaps"];
        let plain = plain.into_iter().chain(["GetCreationParameters", "GetCurrentTexturePalette"]);
        self.ask(plain.map(|name| Method(name, vec![Scratch])));
        let numbered = ["GetLight", "GetLightEnable", "GetClipPlane", "GetStreamSourceFreq", "GetDisplayMode"];
        let numbered = numbered.into_iter().chain(["GetGammaRamp", "GetPaletteEntries"]);
        self.ask(numbered.map(|name| Method(name, vec![0.into(), Scratch])));
        let of_vertices = ["GetVertexShaderConstantF", "GetVertexShaderConstantI", "GetVertexShaderConstantB"];
        let of_pixels = ["GetPixelShaderConstantF", "GetPixelShaderConstantI", "GetPixelShaderConstantB"];
        self.ask(
            [of_vertices, of_pixels].concat().into_iter().map(|name| Method(name, vec![0.into(), Scratch, 1.into()])),
        );
        self.ask([call!(GetTextureStageState(0, COLOROP, Scratch)), call!(GetSoftwareVertexProcessing())]);
        self.ask([call!(GetSamplerState(0, Constant("D3DSAMP_ADDRESSU", 1), Scratch)), call!(GetNumberOfSwapChains())]);
        self.ask_for(&DIRECT3D, |new| call!(GetDirect3D(New(new))));
        self.ask_for(&SWAP_CHAIN, |new| call!(GetSwapChain(0, New(new))));
        self.ask_for(&SURFACE, |new| call!(GetBackBuffer(0, 0, MONO, New(new))));
        self.ask_for(&SURFACE, |new| call!(GetRenderTarget(0, New(new))));
        self.ask_for(&SURFACE, |new| call!(GetDepthStencilSurface(New(new))));
        self.ask_for(&BASE_TEXTURE, |new| call!(GetTexture(0, New(new))));
        self.ask_for(&DECLARATION, |new| call!(GetVertexDeclaration(New(new))));
        self.ask_for(&VERTEX_SHADER, |new| call!(GetVertexShader(New(new))));
        self.ask_for(&PIXEL_SHADER, |new| call!(GetPixelShader(New(new))));
        self.ask_for(&VERTICES, |new| call!(GetStreamSource(0, New(new), Scratch, Scratch)));
        self.ask_for(&INDICES, |new| call!(GetIndices(New(new))));
    }

    /// As a game saves states and restores them.
    pub(super) fn read_and_set(&mut self, lights: &[u32]) {
        let mut pairs = vec![[call!(GetMaterial(Scratch)), call!(SetMaterial(Scratch))]];
        for (state, _) in [&fog_states(&FogState::default())[..], &lighting_states(&Lighting::default())].concat() {
            pairs.push([call!(GetRenderState(state, Scratch)), call!(SetRenderState(state, Answer))]);
        }
        for which in [WORLDS[0], VIEW, PROJECTION] {
            pairs.push([call!(GetTransform(which, Scratch)), call!(SetTransform(which, Scratch))]);
        }
        for &index in lights {
            pairs.push([call!(GetLight(index, Scratch)), call!(SetLight(index, Scratch))]);
        }
        pairs.into_iter().flatten().for_each(|method| self.device(method));
    }

    fn upkeep(&mut self) {
        let status = Fields::of(["ClipUnion", "ClipIntersection"], [0.into(), u32::MAX.into()]);
        self.ask([call!(EvictManagedResources()), call!(GetAvailableTextureMem()), call!(ValidateDevice(Scratch))]);
        self.ask([call!(SetClipStatus(Data::Struct("D3DCLIPSTATUS9", status))), call!(SetNPatchMode(0.0))]);
        self.ask([call!(SetPaletteEntries(0, Scratch)), call!(SetCurrentTexturePalette(0))]);
        self.ask([call!(SetDialogBoxMode(false)), call!(ShowCursor(false))]);
        let event = self.make(&QUERY, |new| call!(CreateQuery(Constant("D3DQUERYTYPE_EVENT", 8), New(new))));
        self.calls.extend([Call::Must(event, call!(Issue(ISSUE_END))), Call::Release(event)]);
    }
}
