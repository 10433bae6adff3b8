//! Each kind of render target: making it, binding it and reading it back.

use fogcheck_oracle::scene::Path;

use super::interfaces::*;
use crate::Argument::{LockedRect, New, Presentation};
use crate::recorder::{Purpose, Recorder};
use crate::{Call, Constant, Object, Storage, Target};

pub const ONE_SAMPLE: Constant = Constant("D3DMULTISAMPLE_NONE", 0);
pub const MONO: Constant = Constant("D3DBACKBUFFER_TYPE_MONO", 0);
pub const NO_FILTER: Constant = Constant("D3DTEXF_NONE", 0);

fn samples(target: Target) -> Constant {
    if target.path == Some(Path::Multisampled) { Constant("D3DMULTISAMPLE_4_SAMPLES", 4) } else { ONE_SAMPLE }
}

impl Recorder {
    pub(super) fn bind(&mut self, target @ Target { size: [width, height], has_second, path, .. }: Target) {
        // A large target takes a hundred megabytes or more, and is seldom needed again.
        if let Some(large) = self.target.replace(target).filter(|last| *last != target && last.size[0] != last.size[1])
        {
            use Purpose::{Color, Depth, Readback};
            self.release(|purpose| matches!(*purpose, Color(of, _) | Depth(of) | Readback(of) if of == large));
        }
        for index in 0..=u32::from(has_second) {
            let surface = self.color_surface(target, index);
            self.device(call!(SetRenderTarget(index, surface)));
        }
        // A device with room for only one target refuses this.
        self.calls.extend((!has_second).then(|| Call::Any(DEVICE, call!(SetRenderTarget(1, NULL)))));
        let format =
            if path == Some(Path::Depth16) { Constant("D3DFMT_D16", 80) } else { Constant("D3DFMT_D24S8", 75) };
        let create =
            |new| call!(CreateDepthStencilSurface(width, height, format, samples(target), 0, false, New(new), NULL));
        let has_depth = path != Some(Path::NoDepthBuffer);
        let depth = has_depth.then(|| self.keep(Purpose::Depth(target), |it| it.make(&SURFACE, create)));
        self.device(call!(SetDepthStencilSurface(depth)));
    }

    fn color_surface(&mut self, target: Target, index: u32) -> Object {
        self.keep(Purpose::Color(target, index), |it| it.make_color_surface(target))
    }

    fn make_color_surface(&mut self, target @ Target { size: [width, height], path, .. }: Target) -> Object {
        let (format, usage) = (Storage::of(target.format).format, Constant("D3DUSAGE_RENDERTARGET", 1));
        let owner = Purpose::Owner(target);
        match path {
            Some(Path::BackBuffer) => self.make(&SURFACE, |new| call!(GetBackBuffer(0, 0, MONO, New(new)))),
            Some(Path::SwapChain) => {
                let create = |new| call!(CreateAdditionalSwapChain(Presentation, New(new)));
                let chain = self.keep(owner, |it| it.make(&SWAP_CHAIN, create));
                self.take_from(chain, &SURFACE, |new| call!(GetBackBuffer(0, MONO, New(new))))
            }
            Some(Path::TextureTarget | Path::MipTarget) => {
                let level = u32::from(path == Some(Path::MipTarget));
                let (width, height) = (width << level, height << level);
                let create =
                    |new| call!(CreateTexture(width, height, level + 1, usage, format, DEFAULT_POOL, New(new), NULL));
                let texture = self.keep(owner, |it| it.make(&TEXTURE, create));
                self.take_from(texture, &SURFACE, |new| call!(GetSurfaceLevel(level, New(new))))
            }
            Some(Path::CubeTarget) => {
                let create = |new| call!(CreateCubeTexture(width, 1, usage, format, DEFAULT_POOL, New(new), NULL));
                let (cube, face) =
                    (self.keep(owner, |it| it.make(&CUBE, create)), Constant("D3DCUBEMAP_FACE_NEGATIVE_Y", 3));
                self.take_from(cube, &SURFACE, |new| call!(GetCubeMapSurface(face, 0, New(new))))
            }
            _ => {
                let (samples, is_lockable) = (samples(target), path == Some(Path::CopiedTarget));
                self.make(&SURFACE, |new| {
                    call!(CreateRenderTarget(width, height, format, samples, 0, is_lockable, New(new), NULL))
                })
            }
        }
    }

    /// Gives the surface in system memory that then holds the target's pixels.
    pub(super) fn copy_to_memory(&mut self, target @ Target { size: [width, height], .. }: Target) -> Object {
        let mut drawn = self.color_surface(target, 0);
        if matches!(target.path, Some(Path::Multisampled | Path::CopiedTarget)) {
            let resolved =
                self.keep(Purpose::Resolved(target), |it| it.make_color_surface(Target { path: None, ..target }));
            self.device(call!(StretchRect(drawn, NULL, resolved, NULL, NO_FILTER)));
            drawn = resolved;
        }
        let format = Storage::of(target.format).format;
        let create = |new| call!(CreateOffscreenPlainSurface(width, height, format, SYSTEM_MEMORY, New(new), NULL));
        let copy = self.keep(Purpose::Readback(target), |it| it.make(&SURFACE, create));
        self.device(call!(GetRenderTargetData(drawn, copy)));
        copy
    }

    pub(super) fn read(&mut self, target: Target) {
        let (copy, lock) =
            (self.copy_to_memory(target), call!(LockRect(LockedRect, NULL, Constant("D3DLOCK_READONLY", 0x10))));
        self.calls.extend([Call::Must(copy, lock), Call::Read, Call::Must(copy, call!(UnlockRect()))]);
        // A lost device accepts calls and draws nothing.
        self.device(call!(TestCooperativeLevel()));
    }
}
