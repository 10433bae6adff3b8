//! Direct3D 9's interfaces, and how a call of one is written.

use super::inventory::{BLOCK_METHODS, DEVICE_METHODS};
use crate::{Call, Constant, Data, Fields, Interface, Method, Object, Recorder, Rows, Value};

const fn interface(name: &'static str, variable: &'static str, first: usize, methods: &'static [&str]) -> Interface {
    Interface { name, variable, methods, first }
}

pub const DEVICE: Object = Object(&interface("IDirect3DDevice9", "device", 0, &DEVICE_METHODS), 0);
pub const EX_DEVICE: Object =
    Object(&interface("IDirect3DDevice9Ex", "(IDirect3DDevice9Ex *)device", 132, &["ResetEx"]), 0);
pub const BLOCK: Interface = interface("IDirect3DStateBlock9", "block", 0, &BLOCK_METHODS);
pub const DIRECT3D: Interface = interface("IDirect3D9", "direct3d", 0, &[]);
pub const SWAP_CHAIN: Interface = interface("IDirect3DSwapChain9", "chain", 5, &["GetBackBuffer"]);
pub const SURFACE: Interface = interface("IDirect3DSurface9", "surface", 13, &["LockRect", "UnlockRect"]);
pub const BASE_TEXTURE: Interface = interface("IDirect3DBaseTexture9", "texture", 0, &[]);
pub const TEXTURE: Interface =
    interface("IDirect3DTexture9", "texture", 18, &["GetSurfaceLevel", "LockRect", "UnlockRect"]);
pub const CUBE: Interface =
    interface("IDirect3DCubeTexture9", "texture", 18, &["GetCubeMapSurface", "LockRect", "UnlockRect"]);
pub const VOLUME: Interface = interface("IDirect3DVolumeTexture9", "texture", 19, &["LockBox", "UnlockBox"]);
pub const VERTICES: Interface = interface("IDirect3DVertexBuffer9", "vertices", 11, &["Lock", "Unlock"]);
pub const INDICES: Interface = interface("IDirect3DIndexBuffer9", "indices", 11, &["Lock", "Unlock"]);
pub const DECLARATION: Interface = interface("IDirect3DVertexDeclaration9", "declaration", 0, &[]);
pub const VERTEX_SHADER: Interface = interface("IDirect3DVertexShader9", "vertex_shader", 0, &[]);
pub const PIXEL_SHADER: Interface = interface("IDirect3DPixelShader9", "pixel_shader", 0, &[]);
pub const QUERY: Interface = interface("IDirect3DQuery9", "query", 6, &["Issue"]);

pub const NULL: Option<Object> = None;
pub const DEFAULT_POOL: Constant = Constant("D3DPOOL_DEFAULT", 0);
pub const MANAGED: Constant = Constant("D3DPOOL_MANAGED", 1);
pub const SYSTEM_MEMORY: Constant = Constant("D3DPOOL_SYSTEMMEM", 2);
pub const DYNAMIC: Constant = Constant("D3DUSAGE_DYNAMIC", 0x200);
pub const CLEAR_TARGET: Constant = Constant("D3DCLEAR_TARGET", 1);
pub const CLEAR_DEPTH: Constant = Constant("D3DCLEAR_ZBUFFER", 2);
pub const ISSUE_END: Constant = Constant("D3DISSUE_END", 1);
pub const ARGB: Constant = Constant("D3DFMT_A8R8G8B8", 21);

/// A method with its arguments, written as in C.
macro_rules! call {
    ($name:ident($($argument:expr),*)) => { crate::Method(stringify!($name), vec![$($argument.into()),*]) };
}
pub(super) use call;

impl Recorder {
    pub(super) fn device(&mut self, method: Method) {
        self.calls.push(Call::Must(DEVICE, method));
    }

    /// Names the object that a call is about to make.
    pub(super) fn fresh(&mut self, interface: &'static Interface) -> Object {
        self.made += 1;
        Object(interface, self.made)
    }

    pub(super) fn make(&mut self, interface: &'static Interface, create: impl FnOnce(Object) -> Method) -> Object {
        self.take_from(DEVICE, interface, create)
    }

    pub(super) fn take_from(
        &mut self,
        owner: Object,
        interface: &'static Interface,
        get: impl FnOnce(Object) -> Method,
    ) -> Object {
        let object = self.fresh(interface);
        self.calls.push(Call::Must(owner, get(object)));
        object
    }

    pub(super) fn fill(&mut self, object: Object, lock: Method, data: Data, unlock: Method) {
        self.calls.extend([Call::Must(object, lock), Call::Write(data), Call::Must(object, unlock)]);
    }
}

pub fn matrix(rows: Rows) -> Data {
    let rows = ["m[0]", "m[1]", "m[2]", "m[3]"].into_iter().zip(rows.map(|row| row.map(Value::Float).into()));
    Data::Struct("D3DMATRIX", Fields(rows.collect()))
}
