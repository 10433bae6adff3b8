//! Each command as the calls of Direct3D 9.

use fogcheck_oracle::scene::{Argb, BACKGROUND, Rect};

use crate::Argument::{LockedBits, LockedRect, New, Succeeded};
use crate::recorder::{Purpose, Recorder};
use crate::{Call, Command, Constant, Data, Fields, Fvf, Interface, Method, Object, Primitive, Storage, Target, Value};

#[rustfmt::skip]
const DEVICE: Object = Object(&Interface("IDirect3DDevice9", "device", &[
    ("TestCooperativeLevel", 3), ("CreateTexture", 23), ("CreateVertexBuffer", 26), ("CreateRenderTarget", 28),
    ("CreateDepthStencilSurface", 29), ("GetRenderTargetData", 32), ("CreateOffscreenPlainSurface", 36),
    ("SetRenderTarget", 37), ("SetDepthStencilSurface", 39), ("BeginScene", 41), ("EndScene", 42), ("Clear", 43),
    ("SetTransform", 44), ("SetViewport", 47), ("SetMaterial", 49), ("SetLight", 51), ("LightEnable", 53),
    ("SetRenderState", 57), ("CreateStateBlock", 59), ("BeginStateBlock", 60), ("EndStateBlock", 61), ("SetTexture", 65),
    ("SetTextureStageState", 67), ("SetScissorRect", 75), ("DrawPrimitive", 81), ("DrawPrimitiveUP", 83),
    ("ProcessVertices", 85), ("CreateVertexDeclaration", 86), ("SetVertexDeclaration", 87), ("SetFVF", 89),
    ("CreateVertexShader", 91), ("SetVertexShader", 92), ("SetStreamSource", 100), ("CreatePixelShader", 106),
    ("SetPixelShader", 107), ("SetPixelShaderConstantF", 109),
]), 0);
const BLOCK: Interface = Interface("IDirect3DStateBlock9", "block", &[("Apply", 5)]);
const SURFACE: Interface = Interface("IDirect3DSurface9", "surface", &[("LockRect", 13), ("UnlockRect", 14)]);
const TEXTURE: Interface = Interface("IDirect3DTexture9", "texture", &[("LockRect", 19), ("UnlockRect", 20)]);
const BUFFER: Interface = Interface("IDirect3DVertexBuffer9", "buffer", &[("Lock", 11), ("Unlock", 12)]);
const DECLARATION: Interface = Interface("IDirect3DVertexDeclaration9", "declaration", &[]);
const VERTEX_SHADER: Interface = Interface("IDirect3DVertexShader9", "vertex_shader", &[]);
const PIXEL_SHADER: Interface = Interface("IDirect3DPixelShader9", "pixel_shader", &[]);

const NULL: Option<Object> = None;
const SYSTEM_MEMORY: Constant = Constant("D3DPOOL_SYSTEMMEM", 2);
const ONE_SAMPLE: Constant = Constant("D3DMULTISAMPLE_NONE", 0);
/// Bounds memory under a fuzzer, which can ask for any number of colours.
const MOST_OBJECTS: usize = 2048;

/// A method with its arguments, written as in C.
macro_rules! call {
    ($name:ident($($argument:expr),*)) => { Method(stringify!($name), vec![$($argument.into()),*]) };
}

pub fn record(it: &mut Recorder, command: Command) {
    match command {
        Command::RenderState(state, value) => it.device(call!(SetRenderState(state, value))),
        Command::AlphaOp(op) => it.device(call!(SetTextureStageState(0, Constant("D3DTSS_ALPHAOP", 4), op))),
        Command::Transform(which, rows) => {
            let rows = ["m[0]", "m[1]", "m[2]", "m[3]"].into_iter().zip(rows.map(|row| row.map(Value::Float).into()));
            it.device(call!(SetTransform(which, Data::Struct("D3DMATRIX", Fields(rows.collect())))));
        }
        Command::Material(fields) => it.device(call!(SetMaterial(Data::Struct("D3DMATERIAL9", fields)))),
        Command::Light(index, fields, then_enable) => {
            it.calls.push(Call::Try(DEVICE, call!(SetLight(index, Data::Struct("D3DLIGHT9", fields)))));
            it.calls.extend(then_enable.then(|| Call::Must(DEVICE, call!(LightEnable(index, Succeeded)))));
        }
        Command::DisableLight(index) => it.device(call!(LightEnable(index, false))),
        Command::Viewport(rect) => it.set_viewport(rect),
        Command::Declaration(layout) => {
            let create = |new| call!(CreateVertexDeclaration(Data::Elements(layout.clone()), New(new)));
            let declaration = it.keep(Purpose::Declaration(layout.clone()), |it| it.make(&DECLARATION, create));
            it.device(call!(SetVertexDeclaration(declaration)));
        }
        Command::VertexShader(None) => it.device(call!(SetVertexShader(NULL))),
        Command::VertexShader(Some(program)) => {
            let create = |new| call!(CreateVertexShader(Data::Code(program.assemble()), New(new)));
            let shader = it.keep(Purpose::VertexShader(program), |it| it.make(&VERTEX_SHADER, create));
            it.device(call!(SetVertexShader(shader)));
        }
        Command::PixelShader(None) => it.device(call!(SetPixelShader(NULL))),
        Command::PixelShader(Some(program)) => {
            let create = |new| call!(CreatePixelShader(Data::Code(program.assemble()), New(new)));
            let shader = it.keep(Purpose::PixelShader(program), |it| it.make(&PIXEL_SHADER, create));
            it.device(call!(SetPixelShader(shader)));
        }
        Command::DepthConstant(z) => it.device(call!(SetPixelShaderConstantF(1, Data::Array(vec![z.into(); 4]), 1))),
        Command::Texture(texel) => {
            let texture = texel.map(|texel| it.keep(Purpose::Texel(texel.0), |it| it.texture(texel)));
            it.device(call!(SetTexture(0, texture)));
        }
        Command::BeginStateBlock => it.device(call!(BeginStateBlock())),
        Command::EndStateBlock => it.state_block = Some(it.make(&BLOCK, |new| call!(EndStateBlock(New(new))))),
        Command::CaptureStateBlock => {
            it.state_block = Some(it.make(&BLOCK, |new| call!(CreateStateBlock(Constant("D3DSBT_ALL", 1), New(new)))));
        }
        Command::ApplyStateBlock => {
            let block = it.state_block.take().expect("a script makes a block first");
            it.calls.extend([Call::Must(block, call!(Apply())), Call::Release(block)]);
        }
        Command::Target(target) => it.bind(target),
        Command::Begin => it.device(call!(BeginScene())),
        Command::Clear => {
            it.device(call!(Clear(0, NULL, Constant("D3DCLEAR_TARGET", 1), Value::Color(BACKGROUND), 1.0, 0)))
        }
        Command::Draw(primitive) => {
            let (kind, stride) = (primitive.kind, primitive.stride());
            it.device(call!(DrawPrimitiveUP(kind, 1, Data::Vertices(primitive), stride)));
        }
        Command::ProcessAndDraw(primitive, fvf) => it.process_and_draw(primitive, fvf),
        Command::End => it.device(call!(EndScene())),
        Command::Read(target) => it.read(target),
    }
}

impl Recorder {
    fn device(&mut self, method: Method) {
        self.calls.push(Call::Must(DEVICE, method));
    }

    fn make(&mut self, interface: &'static Interface, create: impl FnOnce(Object) -> Method) -> Object {
        self.made += 1;
        self.device(create(Object(interface, self.made)));
        Object(interface, self.made)
    }

    fn set_viewport(&mut self, rect @ Rect { x, y, width, height }: Rect) {
        let values = [x.into(), y.into(), width.into(), height.into(), Value::float(0.0), Value::float(1.0)];
        let viewport = Fields::of(["X", "Y", "Width", "Height", "MinZ", "MaxZ"], values);
        self.device(call!(SetViewport(Data::Struct("D3DVIEWPORT9", viewport))));
        let edges = [x, y, rect.right(), rect.bottom()].map(Value::from);
        self.device(call!(SetScissorRect(Data::Struct("RECT", Fields::of(["left", "top", "right", "bottom"], edges)))));
    }

    fn texture(&mut self, texel: Argb) -> Object {
        let is_full = self.kept.len() > MOST_OBJECTS;
        let dropped = self.kept.extract_if(.., |purpose, _| is_full && matches!(purpose, Purpose::Texel(_)));
        self.calls.extend(dropped.map(|(_, texture)| Call::Release(texture)));
        let (format, pool) = (Constant("D3DFMT_A8R8G8B8", 21), Constant("D3DPOOL_MANAGED", 1));
        let texture = self.make(&TEXTURE, |new| call!(CreateTexture(1, 1, 1, 0, format, pool, New(new), NULL)));
        let [lock, unlock] =
            [call!(LockRect(0, LockedRect, NULL, 0)), call!(UnlockRect(0))].map(|it| Call::Must(texture, it));
        self.calls.extend([lock, Call::Write(Data::Array(vec![texel.into()])), unlock]);
        texture
    }

    fn bind(&mut self, target @ Target { size, has_second, .. }: Target) {
        for index in 0..=u32::from(has_second) {
            let surface = self.color_surface(target, index);
            self.device(call!(SetRenderTarget(index, surface)));
        }
        // A device with room for only one target refuses this.
        self.calls.extend((!has_second).then(|| Call::Try(DEVICE, call!(SetRenderTarget(1, NULL)))));
        let format = Constant("D3DFMT_D24S8", 75);
        let create = |new| call!(CreateDepthStencilSurface(size, size, format, ONE_SAMPLE, 0, false, New(new), NULL));
        let depth = self.keep(Purpose::Depth(target), |it| it.make(&SURFACE, create));
        self.device(call!(SetDepthStencilSurface(depth)));
    }

    fn color_surface(&mut self, target: Target, index: u32) -> Object {
        let (size, format) = (target.size, Storage::of(target.format).format);
        let create = |new| call!(CreateRenderTarget(size, size, format, ONE_SAMPLE, 0, false, New(new), NULL));
        self.keep(Purpose::Color(target, index), |it| it.make(&SURFACE, create))
    }

    fn read(&mut self, target: Target) {
        let (size, format, drawn) = (target.size, Storage::of(target.format).format, self.color_surface(target, 0));
        let create = |new| call!(CreateOffscreenPlainSurface(size, size, format, SYSTEM_MEMORY, New(new), NULL));
        let copy = self.keep(Purpose::Readback(target), |it| it.make(&SURFACE, create));
        self.device(call!(GetRenderTargetData(drawn, copy)));
        let lock = call!(LockRect(LockedRect, NULL, Constant("D3DLOCK_READONLY", 0x10)));
        self.calls.extend([Call::Must(copy, lock), Call::Read, Call::Must(copy, call!(UnlockRect()))]);
        // A lost device accepts calls and draws nothing.
        self.device(call!(TestCooperativeLevel()));
    }

    /// In system memory, `ProcessVertices` can read and write on any device.
    fn process_and_draw(&mut self, primitive: Primitive, Fvf(fvf, processed_stride): Fvf) {
        let (kind, count, stride) = (primitive.kind, primitive.vertices().len() as u32, primitive.stride());
        let [source, processed] = [(stride, Value::Number(0)), (processed_stride, fvf.into())].map(|(stride, fvf)| {
            self.make(&BUFFER, |new| call!(CreateVertexBuffer(count * stride, 0, fvf, SYSTEM_MEMORY, New(new), NULL)))
        });
        let [lock, unlock] = [call!(Lock(0, 0, LockedBits, 0)), call!(Unlock())].map(|it| Call::Must(source, it));
        self.calls.extend([lock, Call::Write(Data::Vertices(primitive)), unlock]);
        self.device(call!(SetStreamSource(0, source, 0, stride)));
        self.device(call!(ProcessVertices(0, 0, count, processed, NULL, 0)));
        self.device(call!(SetFVF(fvf)));
        self.device(call!(SetStreamSource(0, processed, 0, processed_stride)));
        self.device(call!(DrawPrimitive(kind, 0, 1)));
        self.device(call!(SetStreamSource(0, NULL, 0, 0)));
        self.calls.extend([source, processed].map(Call::Release));
    }
}
