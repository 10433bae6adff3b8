//! Making a device's objects, and keeping them for the next scene that needs them.

use std::collections::BTreeMap;
use std::ptr::{self, null_mut};

use anyhow::{Context, Result, anyhow};
use fogcheck_oracle::scene::Argb;
use fogcheck_planner::{Instruction, Layout, PixelProgram, Storage, Target, VertexProgram};
use windows::Win32::Graphics::Direct3D9::*;

/// Bounds memory under a fuzzer, which can ask for any number of colours.
const MOST_TEXTURES: usize = 1024;

/// A call that failed because the driver broke down, as against one that it refused.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Breakdown(String);

/// Names the call that failed.
pub trait Checked<T> {
    fn check(self, call: &str) -> Result<T>;
}

impl<T> Checked<T> for windows::core::Result<T> {
    fn check(self, call: &str) -> Result<T> {
        self.map_err(|error| match error.code().0 as u32 {
            0x8876_017c => Breakdown(format!("{call} failed with D3DERR_OUTOFVIDEOMEMORY")).into(),
            0x8876_0827 => Breakdown(format!("{call} failed with D3DERR_DRIVERINTERNALERROR")).into(),
            0x8876_0868 | 0x8876_0869 => Breakdown(format!("{call} failed: the device is lost")).into(),
            0x8876_086a => anyhow!("{call} failed with D3DERR_NOTAVAILABLE"),
            0x8876_086c => anyhow!("{call} failed with D3DERR_INVALIDCALL"),
            code => anyhow!("{call} failed with {code:#010x}"),
        })
    }
}

/// The object that `create` returns through a pointer.
pub fn created<T>(call: &str, create: impl FnOnce(&mut Option<T>) -> windows::core::Result<()>) -> Result<T> {
    let mut object = None;
    create(&mut object).check(call)?;
    object.with_context(|| format!("{call} returned no object"))
}

#[derive(Clone)]
pub struct Surfaces {
    pub first: IDirect3DSurface9,
    pub second: Option<IDirect3DSurface9>,
    pub depth: IDirect3DSurface9,
    pub readback: IDirect3DSurface9,
}

pub struct Resources {
    device: IDirect3DDevice9,
    declarations: BTreeMap<Layout, IDirect3DVertexDeclaration9>,
    vertex_shaders: BTreeMap<VertexProgram, IDirect3DVertexShader9>,
    pixel_shaders: BTreeMap<PixelProgram, IDirect3DPixelShader9>,
    textures: BTreeMap<u32, IDirect3DTexture9>,
    surfaces: BTreeMap<Target, Surfaces>,
}

fn cached<K: Ord + Clone, V: Clone>(
    cache: &mut BTreeMap<K, V>,
    key: &K,
    make: impl FnOnce() -> Result<V>,
) -> Result<V> {
    if !cache.contains_key(key) {
        cache.insert(key.clone(), make()?);
    }
    Ok(cache[key].clone())
}

fn tokens(shader: Vec<Instruction>) -> Vec<u32> {
    shader.into_iter().flat_map(|instruction| instruction.tokens).collect()
}

impl Resources {
    pub fn new(device: IDirect3DDevice9) -> Self {
        Self {
            device,
            declarations: BTreeMap::new(),
            vertex_shaders: BTreeMap::new(),
            pixel_shaders: BTreeMap::new(),
            textures: BTreeMap::new(),
            surfaces: BTreeMap::new(),
        }
    }

    pub fn declaration(&mut self, layout: &Layout) -> Result<IDirect3DVertexDeclaration9> {
        cached(&mut self.declarations, layout, || {
            let elements = layout.0.iter().map(|element| D3DVERTEXELEMENT9 {
                Offset: element.offset,
                Type: element.kind.1 as u8,
                Usage: element.usage.1 as u8,
                UsageIndex: element.usage_index,
                ..Default::default()
            });
            let end = D3DVERTEXELEMENT9 { Stream: 0xff, Type: D3DDECLTYPE_UNUSED.0 as u8, ..Default::default() };
            let elements: Vec<_> = elements.chain([end]).collect();
            // SAFETY: the list has its end marker.
            unsafe { self.device.CreateVertexDeclaration(elements.as_ptr()) }.check("CreateVertexDeclaration")
        })
    }

    pub fn vertex_shader(&mut self, program: VertexProgram) -> Result<IDirect3DVertexShader9> {
        // SAFETY: the tokens have their end marker.
        cached(&mut self.vertex_shaders, &program, || unsafe {
            self.device.CreateVertexShader(tokens(program.assemble()).as_ptr()).check("CreateVertexShader")
        })
    }

    pub fn pixel_shader(&mut self, program: PixelProgram) -> Result<IDirect3DPixelShader9> {
        // SAFETY: the tokens have their end marker.
        cached(&mut self.pixel_shaders, &program, || unsafe {
            self.device.CreatePixelShader(tokens(program.assemble()).as_ptr()).check("CreatePixelShader")
        })
    }

    pub fn texture(&mut self, Argb(texel): Argb) -> Result<IDirect3DTexture9> {
        if self.textures.len() > MOST_TEXTURES {
            self.textures.clear();
        }
        // SAFETY: the locked level holds one 32-bit texel.
        cached(&mut self.textures, &texel, || unsafe {
            let texture = created("CreateTexture", |texture| {
                self.device.CreateTexture(1, 1, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED, texture, null_mut())
            })?;
            let mut locked = D3DLOCKED_RECT::default();
            texture.LockRect(0, &mut locked, ptr::null(), 0).check("LockRect")?;
            locked.pBits.cast::<u32>().write_unaligned(texel);
            texture.UnlockRect(0).check("UnlockRect")?;
            Ok(texture)
        })
    }

    pub fn surfaces(&mut self, target: Target) -> Result<Surfaces> {
        let (device, size, format) = (&self.device, target.size, D3DFORMAT(Storage::of(target.format).format.1));
        // SAFETY: these calls only write the new object's pointer.
        cached(&mut self.surfaces, &target, || unsafe {
            let color = || {
                created("CreateRenderTarget", |out| {
                    device.CreateRenderTarget(size, size, format, D3DMULTISAMPLE_NONE, 0, false, out, null_mut())
                })
            };
            let depth = created("CreateDepthStencilSurface", |out| {
                device.CreateDepthStencilSurface(
                    size,
                    size,
                    D3DFMT_D24S8,
                    D3DMULTISAMPLE_NONE,
                    0,
                    false,
                    out,
                    null_mut(),
                )
            })?;
            let readback = created("CreateOffscreenPlainSurface", |out| {
                device.CreateOffscreenPlainSurface(size, size, format, D3DPOOL_SYSTEMMEM, out, null_mut())
            })?;
            Ok(Surfaces { first: color()?, second: target.has_second.then(color).transpose()?, depth, readback })
        })
    }

    /// A new buffer in system memory, where `ProcessVertices` can read and write on any device.
    pub fn vertex_buffer(&self, words: &[u32], fvf: u32) -> Result<IDirect3DVertexBuffer9> {
        // SAFETY: the locked buffer is as long as `words`.
        unsafe {
            let buffer = created("CreateVertexBuffer", |out| {
                self.device.CreateVertexBuffer(size_of_val(words) as u32, 0, fvf, D3DPOOL_SYSTEMMEM, out, null_mut())
            })?;
            let mut data = null_mut();
            buffer.Lock(0, 0, &mut data, 0).check("Lock")?;
            ptr::copy_nonoverlapping(words.as_ptr().cast::<u8>(), data.cast(), size_of_val(words));
            buffer.Unlock().check("Unlock")?;
            Ok(buffer)
        }
    }
}
