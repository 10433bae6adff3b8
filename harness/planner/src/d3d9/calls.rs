//! Each command as the calls of Direct3D 9.

use fogcheck_oracle::scene::{Argb, BACKGROUND, Rect};
use fogcheck_protocol::DeviceKind;

use super::interfaces::*;
use crate::Argument::{LockedBox, LockedRect, New, Presentation, Succeeded};
use crate::recorder::{Purpose, Recorder};
use crate::{Argument, Bank, BlockType, Call, Command, Constant, Data, Fields, Float, Method, Object, Texture, Value};

/// Bounds memory under a fuzzer, which can ask for any number of colours.
const MOST_OBJECTS: usize = 2048;

pub fn record(it: &mut Recorder, command: Command) {
    match command {
        Command::RenderState(state, value) => it.device(call!(SetRenderState(state, value))),
        Command::StageState(stage, state, value) => it.device(call!(SetTextureStageState(stage, state, value))),
        Command::SamplerState(stage, state, value) => it.device(call!(SetSamplerState(stage, state, value))),
        Command::Texture(stage, texture) => {
            let texture = texture.map(|texture| it.keep(Purpose::Texture(texture), |it| it.texture(texture)));
            it.device(call!(SetTexture(stage, texture)));
        }
        Command::Transform(which, rows) => it.device(call!(SetTransform(which, matrix(rows)))),
        Command::MultiplyTransform(which, rows) => it.device(call!(MultiplyTransform(which, matrix(rows)))),
        Command::Material(fields) => it.device(call!(SetMaterial(Data::Struct("D3DMATERIAL9", fields)))),
        Command::Light(index, fields, then_enable) => {
            it.calls.push(Call::Try(DEVICE, call!(SetLight(index, Data::Struct("D3DLIGHT9", fields)))));
            it.calls.extend(then_enable.then(|| Call::Must(DEVICE, call!(LightEnable(index, Succeeded)))));
        }
        Command::EnableLight(index, value) => it.device(call!(LightEnable(index, value))),
        Command::Viewport(rect, range) => it.set_viewport(rect, range),
        Command::ClipPlane(plane) => it.device(call!(SetClipPlane(0, Data::Array(plane.map(Value::Float).into())))),
        Command::Declaration(layout) => {
            let create = |new| call!(CreateVertexDeclaration(Data::Elements(layout.clone()), New(new)));
            let declaration = it.keep(Purpose::Declaration(layout.clone()), |it| it.make(&DECLARATION, create));
            it.device(call!(SetVertexDeclaration(declaration)));
        }
        Command::Fvf(fvf) => it.device(call!(SetFVF(fvf.0))),
        Command::VertexShader(None) => it.device(call!(SetVertexShader(NULL))),
        Command::VertexShader(Some(program)) => {
            let create = |new| call!(CreateVertexShader(Data::Code(program.assemble()), New(new)));
            let shader = it.keep(Purpose::VertexShader(program.clone()), |it| it.make(&VERTEX_SHADER, create));
            it.device(call!(SetVertexShader(shader)));
        }
        Command::PixelShader(None) => it.device(call!(SetPixelShader(NULL))),
        Command::PixelShader(Some(program)) => {
            let create = |new| call!(CreatePixelShader(Data::Code(program.assemble()), New(new)));
            let shader = it.keep(Purpose::PixelShader(program.clone()), |it| it.make(&PIXEL_SHADER, create));
            it.device(call!(SetPixelShader(shader)));
        }
        Command::Constant(bank, number, values) => it.set_constant(bank, number, values),
        Command::SoftwareProcessing(is_on) => it.device(call!(SetSoftwareVertexProcessing(is_on))),
        Command::BeginStateBlock => it.device(call!(BeginStateBlock())),
        Command::EndStateBlock => it.state_block = Some(it.make(&BLOCK, |new| call!(EndStateBlock(New(new))))),
        Command::CreateStateBlock(kind) => {
            let kind = match kind {
                BlockType::All => Constant("D3DSBT_ALL", 1),
                BlockType::Pixel => Constant("D3DSBT_PIXELSTATE", 2),
                BlockType::Vertex => Constant("D3DSBT_VERTEXSTATE", 3),
            };
            it.state_block = Some(it.make(&BLOCK, |new| call!(CreateStateBlock(kind, New(new)))));
        }
        Command::Capture => it.calls.extend(it.state_block.map(|block| Call::Must(block, call!(Capture())))),
        Command::Apply => it.calls.extend(it.state_block.map(|block| Call::Must(block, call!(Apply())))),
        Command::ReleaseStateBlock => it.calls.extend(it.state_block.take().map(Call::Release)),
        Command::Reset => {
            use Purpose::{Declaration, PixelShader, VertexShader};
            it.release(|purpose| !matches!(purpose, Declaration(_) | VertexShader(_) | PixelShader(_)));
            it.device(call!(Reset(Presentation)));
        }
        Command::Target(target) => it.bind(target),
        Command::Begin => it.device(call!(BeginScene())),
        Command::Clear => it.device(call!(Clear(0, NULL, CLEAR_TARGET, Value::Color(BACKGROUND), 1.0, 0))),
        Command::ClearDepth(Float(depth)) => it.device(call!(Clear(0, NULL, CLEAR_DEPTH, 0, depth, 0))),
        Command::Interlude(path) => it.interlude(path),
        Command::ReadAndSet(lights) => it.read_and_set(&lights),
        Command::BeginQuery => it.issue(Constant("D3DISSUE_BEGIN", 2)),
        Command::EndQuery => it.issue(ISSUE_END),
        Command::Draw(draw) => it.draw(draw),
        Command::ProcessAndDraw(draw, fvf) => it.process_and_draw(draw, fvf),
        Command::End => it.device(call!(EndScene())),
        Command::Read(target) => it.read(target),
    }
}

impl Recorder {
    fn set_viewport(&mut self, rect @ Rect { x, y, width, height }: Rect, [near, far]: [Float; 2]) {
        let values = [x.into(), y.into(), width.into(), height.into(), near.into(), far.into()];
        let viewport = Fields::of(["X", "Y", "Width", "Height", "MinZ", "MaxZ"], values);
        self.device(call!(SetViewport(Data::Struct("D3DVIEWPORT9", viewport))));
        let edges = [x, y, rect.right(), rect.bottom()].map(Value::from);
        self.device(call!(SetScissorRect(Data::Struct("RECT", Fields::of(["left", "top", "right", "bottom"], edges)))));
    }

    /// Neighbouring registers share a call, as in a game.
    fn set_constant(&mut self, bank: Bank, number: u32, values: [Value; 4]) {
        let (name, values) = match bank {
            Bank::VertexFloats => ("SetVertexShaderConstantF", &values[..]),
            Bank::VertexInts => ("SetVertexShaderConstantI", &values[..]),
            Bank::VertexBools => ("SetVertexShaderConstantB", &values[..1]),
            Bank::PixelFloats => ("SetPixelShaderConstantF", &values[..]),
            Bank::PixelInts => ("SetPixelShaderConstantI", &values[..]),
            Bank::PixelBools => ("SetPixelShaderConstantB", &values[..1]),
        };
        if let Some(Call::Must(_, Method(last, arguments))) = self.calls.last_mut()
            && let [Argument::Value(first), Argument::Data(Data::Array(data)), Argument::Value(count)] =
                &mut arguments[..]
            && (*last, first.bits() + count.bits()) == (name, number)
        {
            data.extend(values);
            *count = Value::Number(count.bits() + 1);
        } else {
            self.device(Method(name, vec![number.into(), Data::Array(values.into()).into(), 1.into()]));
        }
    }

    fn texture(&mut self, texture: Texture) -> Object {
        if self.kept.len() > MOST_OBJECTS {
            self.release(|purpose| matches!(purpose, Purpose::Texture(_)));
        }
        // An Ex device has no managed pool.
        let (usage, pool) =
            if self.kind == DeviceKind::Ex { (DYNAMIC.into(), DEFAULT_POOL) } else { (Value::Number(0), MANAGED) };
        let data = |texel: Argb| Data::Array(vec![texel.into()]);
        let mut plane = |[width, height]: [u32; 2], format: Constant, data| {
            let create = |new| call!(CreateTexture(width, height, 1, usage, format, pool, New(new), NULL));
            let made = self.make(&TEXTURE, create);
            self.fill(made, call!(LockRect(0, LockedRect, NULL, 0)), data, call!(UnlockRect(0)));
            made
        };
        match texture {
            Texture::Plane(texel) => plane([1, 1], ARGB, data(texel)),
            // One block, whose two colours are white.
            Texture::WhiteCompressed => {
                plane([4, 4], Constant("D3DFMT_DXT1", 0x3154_5844), Data::Array(vec![u32::MAX.into(), 0.into()]))
            }
            Texture::Flat => plane([2, 1], Constant("D3DFMT_V8U8", 60), Data::Array(vec![0.into()])),
            Texture::WhiteCube => {
                let made = self.make(&CUBE, |new| call!(CreateCubeTexture(1, 1, usage, ARGB, pool, New(new), NULL)));
                for face in 0..6 {
                    self.fill(
                        made,
                        call!(LockRect(face, 0, LockedRect, NULL, 0)),
                        data(Argb(!0)),
                        call!(UnlockRect(face, 0)),
                    );
                }
                made
            }
            Texture::WhiteVolume => {
                let create = |new| call!(CreateVolumeTexture(1, 1, 1, 1, usage, ARGB, pool, New(new), NULL));
                let made = self.make(&VOLUME, create);
                self.fill(made, call!(LockBox(0, LockedBox, NULL, 0)), data(Argb(!0)), call!(UnlockBox(0)));
                made
            }
        }
    }

    fn issue(&mut self, flag: Constant) {
        let create = |new| call!(CreateQuery(Constant("D3DQUERYTYPE_OCCLUSION", 9), New(new)));
        let query = self.keep(Purpose::Spare("query"), |it| it.make(&QUERY, create));
        self.calls.push(Call::Must(query, call!(Issue(flag))));
    }
}
