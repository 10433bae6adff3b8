//! One Direct3D device: it makes a script's calls and reads the pixels back.

use std::{ptr, slice};

use anyhow::{Context, Result};
use fogcheck_oracle::Pixel;
use fogcheck_oracle::scene::{BACKGROUND, Rect};
use fogcheck_planner::{Call, D3D9, Fvf, Primitive, Script, Storage, Target};
use fogcheck_protocol::Page;
use windows::Win32::Foundation::RECT;
use windows::Win32::Graphics::Direct3D9::*;

use super::resources::{Checked, Resources};

pub struct Device {
    script: Script,
    resources: Resources,
    state_block: Option<IDirect3DStateBlock9>,
    pub raw: IDirect3DDevice9,
}

impl Device {
    pub fn new(raw: IDirect3DDevice9) -> Result<Self> {
        let (script, resources) = (Script::for_new_device(&D3D9), Resources::new(raw.clone()));
        let mut device = Self { script, resources, state_block: None, raw };
        D3D9.setup.iter().try_for_each(|call| device.call(call))?;
        Ok(device)
    }

    /// Draws a page, after resetting every state if asked to, and adds its scenes' samples to `pixels`.
    pub fn draw(&mut self, page: &Page, reset: bool, pixels: &mut Vec<Pixel>) -> Result<()> {
        let resetting = if reset { self.script.reset(page) } else { Vec::new() };
        let drawing = self.script.page(page);
        // SAFETY: the call takes no arguments.
        unsafe { self.raw.BeginScene() }.check("BeginScene")?;
        resetting.iter().chain(&drawing).try_for_each(|call| self.call(call))?;
        // SAFETY: the call takes no arguments.
        unsafe { self.raw.EndScene() }.check("EndScene")?;
        self.read_back(page, pixels)
    }

    fn call(&mut self, call: &Call) -> Result<()> {
        let (device, resources) = (&self.raw, &mut self.resources);
        // SAFETY: each pointer is to data with the layout of the struct that Direct3D expects, and outlives the call.
        unsafe {
            match call {
                Call::RenderState(state, value) => {
                    device.SetRenderState(D3DRENDERSTATETYPE(state.1 as i32), value.bits()).check("SetRenderState")
                }
                Call::AlphaOp(op) => device.SetTextureStageState(0, D3DTSS_ALPHAOP, op.1).check("SetTextureStageState"),
                Call::Transform(which, rows) => device
                    .SetTransform(D3DTRANSFORMSTATETYPE(which.1 as i32), rows.as_ptr().cast())
                    .check("SetTransform"),
                Call::Material(fields) => {
                    device.SetMaterial(fields.words().collect::<Vec<_>>().as_ptr().cast()).check("SetMaterial")
                }
                Call::Light { index, kind, fields, then_enable } => {
                    let light: Vec<u32> = [kind.1].into_iter().chain(fields.words()).collect();
                    let is_accepted = device.SetLight(*index, light.as_ptr().cast()).is_ok();
                    if *then_enable { device.LightEnable(*index, is_accepted).check("LightEnable") } else { Ok(()) }
                }
                Call::DisableLight(index) => device.LightEnable(*index, false).check("LightEnable"),
                Call::Viewport(rect) => self.set_viewport(*rect),
                Call::Declaration(layout) => {
                    device.SetVertexDeclaration(&resources.declaration(layout)?).check("SetVertexDeclaration")
                }
                Call::VertexShader(program) => {
                    let shader = program.map(|program| resources.vertex_shader(program)).transpose()?;
                    device.SetVertexShader(shader.as_ref()).check("SetVertexShader")
                }
                Call::PixelShader(program) => {
                    let shader = program.map(|program| resources.pixel_shader(program)).transpose()?;
                    device.SetPixelShader(shader.as_ref()).check("SetPixelShader")
                }
                Call::DepthConstant(depth) => {
                    device.SetPixelShaderConstantF(1, [depth.0; 4].as_ptr(), 1).check("SetPixelShaderConstantF")
                }
                Call::Texture(texel) => {
                    let texture = texel.map(|texel| resources.texture(texel)).transpose()?;
                    device.SetTexture(0, texture.as_deref()).check("SetTexture")
                }
                Call::BeginStateBlock => device.BeginStateBlock().check("BeginStateBlock"),
                Call::EndStateBlock => {
                    device.EndStateBlock().map(|block| self.state_block = Some(block)).check("EndStateBlock")
                }
                Call::CaptureStateBlock => device
                    .CreateStateBlock(D3DSBT_ALL)
                    .map(|block| self.state_block = Some(block))
                    .check("CreateStateBlock"),
                Call::ApplyStateBlock => self.state_block.take().context("no state block")?.Apply().check("Apply"),
                Call::Target(target) => {
                    let surfaces = resources.surfaces(*target)?;
                    device.SetRenderTarget(0, &surfaces.first).check("SetRenderTarget")?;
                    let second = device.SetRenderTarget(1, surfaces.second.as_ref());
                    // A device with room for only one target refuses to unbind the second.
                    if target.has_second {
                        second.check("SetRenderTarget")?;
                    }
                    device.SetDepthStencilSurface(&surfaces.depth).check("SetDepthStencilSurface")
                }
                Call::Clear => {
                    device.Clear(0, ptr::null(), D3DCLEAR_TARGET as u32, BACKGROUND.0, 1.0, 0).check("Clear")
                }
                Call::Draw(primitive) => device
                    .DrawPrimitiveUP(kind(primitive), 1, primitive.words().as_ptr().cast(), primitive.stride())
                    .check("DrawPrimitiveUP"),
                Call::ProcessAndDraw(primitive, fvf) => self.process_and_draw(primitive, fvf),
            }
        }
    }

    fn set_viewport(&self, rect: Rect) -> Result<()> {
        let Rect { x, y, width, height } = rect;
        let viewport = D3DVIEWPORT9 { X: x, Y: y, Width: width, Height: height, MinZ: 0.0, MaxZ: 1.0 };
        let scissor = RECT { left: x as i32, top: y as i32, right: rect.right() as i32, bottom: rect.bottom() as i32 };
        // SAFETY: both pointers are to locals.
        unsafe {
            self.raw.SetViewport(&viewport).check("SetViewport")?;
            self.raw.SetScissorRect(&scissor).check("SetScissorRect")
        }
    }

    fn process_and_draw(&self, primitive: &Primitive, format: &Fvf) -> Result<()> {
        let (device, count) = (&self.raw, primitive.vertices().len());
        let (fvf, stride) = (format.bits(), format.stride);
        let source = self.resources.vertex_buffer(&primitive.words(), 0)?;
        let processed = self.resources.vertex_buffer(&vec![0; count * stride as usize / 4], fvf)?;
        // SAFETY: both buffers hold `count` vertices.
        unsafe {
            device.SetStreamSource(0, &source, 0, primitive.stride()).check("SetStreamSource")?;
            device.ProcessVertices(0, 0, count as u32, &processed, None, 0).check("ProcessVertices")?;
            device.SetFVF(fvf).check("SetFVF")?;
            device.SetStreamSource(0, &processed, 0, stride).check("SetStreamSource")?;
            device.DrawPrimitive(kind(primitive), 0, 1).check("DrawPrimitive")?;
            device.SetStreamSource(0, None, 0, 0).check("SetStreamSource")
        }
    }

    fn read_back(&mut self, page: &Page, pixels: &mut Vec<Pixel>) -> Result<()> {
        let (surfaces, storage) = (self.resources.surfaces(Target::of(page))?, Storage::of(page.format));
        let mut locked = D3DLOCKED_RECT::default();
        // SAFETY: the slice covers the locked surface's rows, and is dropped before the surface is unlocked.
        unsafe {
            self.raw.GetRenderTargetData(&surfaces.first, &surfaces.readback).check("GetRenderTargetData")?;
            surfaces.readback.LockRect(&mut locked, ptr::null(), D3DLOCK_READONLY as u32).check("LockRect")?;
            let (pitch, size) = (locked.Pitch as usize, page.size as usize);
            let surface = slice::from_raw_parts(locked.pBits.cast(), pitch * (size - 1) + size * storage.bytes);
            for scene in page.scenes {
                storage.read(surface, pitch, scene.sample_area(), pixels);
            }
            surfaces.readback.UnlockRect().check("UnlockRect")?;
            // A lost device accepts calls and draws nothing.
            self.raw.TestCooperativeLevel().check("TestCooperativeLevel")
        }
    }
}

fn kind(primitive: &Primitive) -> D3DPRIMITIVETYPE {
    D3DPRIMITIVETYPE(primitive.kind.1 as i32)
}
