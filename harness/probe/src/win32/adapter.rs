//! A display adapter: what it can do, and making devices on it.

use std::ptr::null_mut;

use anyhow::{Context, Result, ensure};
use fogcheck_oracle::scene::{BACK_BUFFER_SIZE, MAX_TARGET_SIZE};
use fogcheck_oracle::{Capabilities, Feature, TargetFormat};
use fogcheck_planner::Storage;
use fogcheck_protocol::DeviceKind;
use windows::Win32::Foundation::HWND;
use windows::Win32::Graphics::Direct3D9::*;
use windows::Win32::UI::WindowsAndMessaging::{
    CreateWindowExW, DispatchMessageW, MSG, PM_REMOVE, PeekMessageW, WINDOW_EX_STYLE, WS_OVERLAPPED,
};
use windows::core::w;

use super::configuration::configuration;
use super::device::Device;
use super::error::Checked;
use super::library::Library;
use super::wine;

/// Documented, but missing from the headers.
const D3DPMISCCAPS_FOGINFVF: i32 = 0x2000;

pub struct Adapter {
    library: Library,
    index: u32,
    display_format: D3DFORMAT,
    software_vertex_processing: bool,
    window: HWND,
}

fn has(flags: u32, flag: i32) -> bool {
    flags & flag as u32 != 0
}

impl Adapter {
    pub fn new(library: Library, index: u32, software_vertex_processing: bool) -> Result<Self> {
        let direct3d = &library.direct3d;
        let (mut mode, mut caps) = (D3DDISPLAYMODE::default(), D3DCAPS9::default());
        // SAFETY: each pointer is to a local of the right type.
        let window = unsafe {
            let count = direct3d.GetAdapterCount();
            ensure!(index < count, "there is no adapter {index}: Direct3D has {count}, numbered from 0");
            direct3d.GetAdapterDisplayMode(index, &mut mode).check("GetAdapterDisplayMode")?;
            direct3d.GetDeviceCaps(index, D3DDEVTYPE_HAL, &mut caps).check("GetDeviceCaps")?;
            let (plain, class, size) = (WINDOW_EX_STYLE(0), w!("static"), BACK_BUFFER_SIZE as i32);
            CreateWindowExW(plain, class, w!("fogcheck"), WS_OVERLAPPED, 0, 0, size, size, None, None, None, None)
        };
        Ok(Self {
            library,
            index,
            display_format: mode.Format,
            software_vertex_processing: software_vertex_processing
                || !has(caps.DevCaps, D3DDEVCAPS_HWTRANSFORMANDLIGHT),
            window: window.context("can't create a window: is there a display?")?,
        })
    }

    pub fn create_device(&self, kind: DeviceKind) -> Result<Device> {
        let mut parameters = D3DPRESENT_PARAMETERS {
            BackBufferWidth: BACK_BUFFER_SIZE,
            BackBufferHeight: BACK_BUFFER_SIZE,
            BackBufferFormat: self.display_format,
            SwapEffect: D3DSWAPEFFECT_DISCARD,
            hDeviceWindow: self.window,
            Windowed: true.into(),
            // This also makes D3DRS_ZENABLE start out true, as in a scene.
            EnableAutoDepthStencil: true.into(),
            AutoDepthStencilFormat: D3DFMT_D24S8,
            PresentationInterval: D3DPRESENT_INTERVAL_IMMEDIATE as u32,
            ..Default::default()
        };
        let flags = kind.flags(self.software_vertex_processing).iter().map(|(_, flag)| flag).sum();
        let (index, window, hal) = (self.index, self.window, D3DDEVTYPE_HAL);
        let (mut plain, mut extended) = (None, None);
        // SAFETY: the window lives as long as the process.
        unsafe {
            match self.library.extended.as_ref().filter(|_| kind == DeviceKind::Ex) {
                Some(it) => it.CreateDeviceEx(index, hal, window, flags, &mut parameters, null_mut(), &mut extended),
                None => self.library.direct3d.CreateDevice(index, hal, window, flags, &mut parameters, &mut plain),
            }
        }
        .check("CreateDevice")?;
        Device::new(plain.or(extended.map(Into::into)).context("CreateDevice returned no object")?, kind, parameters)
    }

    /// Answers the window's messages, so that programs that broadcast one don't wait for us.
    pub fn pump_messages(&self) {
        let mut message = MSG::default();
        // SAFETY: the message is a local.
        unsafe {
            while PeekMessageW(&mut message, None, 0, 0, PM_REMOVE).as_bool() {
                DispatchMessageW(&message);
            }
        }
    }

    /// Asks `device`, whose capabilities differ from the adapter's under software vertex processing.
    pub fn describe(&self, device: &IDirect3DDevice9) -> Result<fogcheck_protocol::Device> {
        let (mut identifier, mut caps) = (D3DADAPTER_IDENTIFIER9::default(), D3DCAPS9::default());
        // SAFETY: each pointer is to a local of the right type.
        unsafe {
            self.library.direct3d.GetAdapterIdentifier(self.index, 0, &mut identifier).check("GetAdapterIdentifier")?;
            device.GetDeviceCaps(&mut caps).check("GetDeviceCaps")?;
        }
        let version = [48, 32, 16, 0].map(|shift| (identifier.DriverVersion >> shift & 0xffff).to_string()).join(".");
        let driver = [
            wine::version().map(|version| format!("Wine {version}")),
            Some(format!("{} {version}", text(&identifier.Driver))),
            Some(format!("{}-bit", usize::BITS)),
            self.software_vertex_processing.then(|| "software vertex processing".into()),
        ];
        Ok(fogcheck_protocol::Device {
            name: text(&identifier.Description),
            driver: driver.into_iter().flatten().collect::<Vec<_>>().join(", "),
            dll_sha256: Some(self.library.sha256.clone()),
            dll: Some(self.library.path.display().to_string()),
            configuration: configuration(),
            capabilities: self.capabilities(&caps),
            ..Default::default()
        })
    }

    fn capabilities(&self, caps: &D3DCAPS9) -> Capabilities {
        let formats_with =
            |usage| TargetFormat::ALL.into_iter().filter(|&format| self.draws_in(format, usage)).collect();
        Capabilities {
            features: Feature::ALL.into_iter().filter(|&feature| self.has_feature(caps, feature)).collect(),
            // Software vertex processing has no limit, which it reports as the largest number.
            max_lights: caps.MaxActiveLights.min(Capabilities::full().max_lights),
            targets: formats_with(0),
            blendable_targets: formats_with(D3DUSAGE_QUERY_POSTPIXELSHADER_BLENDING),
            software_vertex_processing: self.software_vertex_processing,
            has_older_driver: !has(caps.DevCaps2, D3DDEVCAPS2_STREAMOFFSET),
            max_vertex_w: (caps.MaxVertexW >= 1.0).then_some(caps.MaxVertexW as u64),
        }
    }

    fn has_feature(&self, caps: &D3DCAPS9, feature: Feature) -> bool {
        let (vertex_model, pixel_model) = (caps.VertexShaderVersion & 0xffff, caps.PixelShaderVersion & 0xffff);
        match feature {
            Feature::FogVertex => has(caps.RasterCaps, D3DPRASTERCAPS_FOGVERTEX),
            Feature::FogTable => has(caps.RasterCaps, D3DPRASTERCAPS_FOGTABLE),
            Feature::FogRange => has(caps.RasterCaps, D3DPRASTERCAPS_FOGRANGE),
            Feature::ZFog => has(caps.RasterCaps, D3DPRASTERCAPS_ZFOG),
            Feature::WFog => has(caps.RasterCaps, D3DPRASTERCAPS_WFOG),
            Feature::ColorPerspective => has(caps.RasterCaps, D3DPRASTERCAPS_COLORPERSPECTIVE),
            Feature::DepthBias => has(caps.RasterCaps, D3DPRASTERCAPS_DEPTHBIAS),
            Feature::FogGouraud => has(caps.ShadeCaps, D3DPSHADECAPS_FOGGOURAUD),
            Feature::LineFog => has(caps.LineCaps, D3DLINECAPS_FOG),
            Feature::FogInFvf => has(caps.PrimitiveMiscCaps, D3DPMISCCAPS_FOGINFVF),
            Feature::FogAndSpecularAlpha => has(caps.PrimitiveMiscCaps, D3DPMISCCAPS_FOGANDSPECULARALPHA),
            Feature::FogVertexClamped => has(caps.PrimitiveMiscCaps, D3DPMISCCAPS_FOGVERTEXCLAMPED),
            Feature::PositionalLights => has(caps.VertexProcessingCaps, D3DVTXPCAPS_POSITIONALLIGHTS),
            Feature::DirectionalLights => has(caps.VertexProcessingCaps, D3DVTXPCAPS_DIRECTIONALLIGHTS),
            Feature::LocalViewer => has(caps.VertexProcessingCaps, D3DVTXPCAPS_LOCALVIEWER),
            Feature::VertexBlending => caps.MaxVertexBlendMatrices >= 2,
            Feature::SecondTarget => {
                caps.NumSimultaneousRTs >= 2 && has(caps.PrimitiveMiscCaps, D3DPMISCCAPS_MRTPOSTPIXELSHADERBLENDING)
            }
            Feature::SrgbWrite => self.draws_in(TargetFormat::A8R8G8B8, D3DUSAGE_QUERY_SRGBWRITE),
            Feature::PointsAndLines | Feature::ProcessVertices => true,
            Feature::Routes | Feature::Programs | Feature::Meshes | Feature::BehindEye | Feature::DepthRange => true,
            Feature::LargeTargets => caps.MaxTextureWidth.min(caps.MaxTextureHeight) >= MAX_TARGET_SIZE,
            Feature::FourMatrices => caps.MaxVertexBlendMatrices >= 4,
            // Normals take half of the palette.
            Feature::IndexedBlending => caps.MaxVertexBlendMatrixIndex >= 7,
            Feature::Tweening => has(caps.VertexProcessingCaps, D3DVTXPCAPS_TWEENING),
            Feature::BackBuffer => self.display_format == D3DFMT_X8R8G8B8,
            Feature::Multisampling => [D3DFMT_A8R8G8B8, D3DFMT_D24S8].into_iter().all(|it| self.multisamples(it)),
            Feature::CompressedTextures => self.samples(D3DFMT_DXT1),
            Feature::BumpMaps => has(caps.TextureOpCaps, D3DTEXOPCAPS_BUMPENVMAP) && self.samples(D3DFMT_V8U8),
            Feature::ExDevice => self.library.extended.is_some(),
            Feature::PureDevice => !self.software_vertex_processing && has(caps.DevCaps, D3DDEVCAPS_PUREDEVICE),
            Feature::MixedDevice => !self.software_vertex_processing,
            Feature::Vs11 => vertex_model >= 0x101,
            Feature::Vs20 => vertex_model >= 0x200,
            Feature::Vs30 => vertex_model >= 0x300,
            Feature::Ps11 => pixel_model >= 0x101,
            Feature::Ps14 => pixel_model >= 0x104,
            Feature::Ps20 => pixel_model >= 0x200,
            Feature::Ps30 => pixel_model >= 0x300,
        }
    }

    fn samples(&self, format: D3DFORMAT) -> bool {
        let (direct3d, display) = (&self.library.direct3d, self.display_format);
        // SAFETY: the call takes no pointers.
        unsafe { direct3d.CheckDeviceFormat(self.index, D3DDEVTYPE_HAL, display, 0, D3DRTYPE_TEXTURE, format) }.is_ok()
    }

    fn multisamples(&self, format: D3DFORMAT) -> bool {
        let (direct3d, samples) = (&self.library.direct3d, D3DMULTISAMPLE_4_SAMPLES);
        // SAFETY: the number of quality levels may be left out.
        unsafe { direct3d.CheckDeviceMultiSampleType(self.index, D3DDEVTYPE_HAL, format, true, samples, null_mut()) }
            .is_ok()
    }

    /// Whether `format` can be a target beside a D24S8 buffer, and has the `D3DUSAGE_QUERY` flag `query`.
    fn draws_in(&self, format: TargetFormat, query: i32) -> bool {
        let (direct3d, display) = (&self.library.direct3d, self.display_format);
        let format = D3DFORMAT(Storage::of(format).format.1);
        // Queries are defined for textures only.
        let kind = if query == 0 { D3DRTYPE_SURFACE } else { D3DRTYPE_TEXTURE };
        let usage = (D3DUSAGE_RENDERTARGET | query) as u32;
        // SAFETY: these calls take no pointers.
        unsafe {
            direct3d.CheckDeviceFormat(self.index, D3DDEVTYPE_HAL, display, usage, kind, format).is_ok()
                && direct3d.CheckDepthStencilMatch(self.index, D3DDEVTYPE_HAL, display, format, D3DFMT_D24S8).is_ok()
        }
    }
}

fn text(characters: &[i8]) -> String {
    let bytes: Vec<u8> = characters.iter().map(|&character| character as u8).take_while(|&byte| byte != 0).collect();
    String::from_utf8_lossy(&bytes).trim().to_owned()
}
