//! Drawing whole requests, each page on the right device.

use anyhow::{Context, Result};
use fogcheck_oracle::scene::{Group, Path};
use fogcheck_oracle::{Pixel, Scene};
use fogcheck_planner::decoy::witnesses;
use fogcheck_protocol::{DeviceKind, check_request, pages};

use super::adapter::Adapter;
use super::device::Device;

pub struct Renderer {
    /// Kept between requests, for the shaders that the driver has compiled. There is never more than one: DXVK on
    /// lavapipe corrupts its heap if a device is made while another is still compiling.
    device: Option<(DeviceKind, Device)>,
    /// What a sound device draws for the witness scenes.
    witnessed: Option<Vec<Pixel>>,
    adapter: Adapter,
}

impl Renderer {
    pub fn new(adapter: Adapter) -> Result<Self> {
        Ok(Self {
            device: Some((DeviceKind::Plain, adapter.create_device(DeviceKind::Plain)?)),
            witnessed: None,
            adapter,
        })
    }

    pub fn describe(&self) -> Result<fogcheck_protocol::Device> {
        self.adapter.describe(&self.device.as_ref().context("the device is gone")?.1.raw)
    }

    /// Draws `scenes` in order, from the default states. Returns their samples. After an error the probe exits.
    pub fn draw(&mut self, scenes: &[Scene]) -> Result<Vec<Pixel>> {
        check_request(scenes).map_err(anyhow::Error::msg)?;
        self.adapter.pump_messages();
        let paths = || scenes.iter().flat_map(|scene| scene.route.iter());
        if paths().all(Path::is_known_to_all) {
            return self.draw_pages(scenes, false);
        }
        // A faulty path can leave a device in a state that no call undoes, and one case must not fail another. Nothing
        // undoes the use of a light's index even on a sound one.
        if paths().any(|path| path == Path::Reset || path.group == Group::Lights) {
            let pixels = self.draw_pages(scenes, true);
            self.device = None;
            return pixels;
        }
        if self.witnessed.is_none() {
            self.witnessed = Some(self.draw_pages(&witnesses(), false)?);
        }
        let pixels = self.draw_pages(scenes, false)?;
        if Some(self.draw_pages(&witnesses(), false)?) != self.witnessed {
            self.device = None;
        }
        Ok(pixels)
    }

    fn draw_pages(&mut self, scenes: &[Scene], has_own_device: bool) -> Result<Vec<Pixel>> {
        let mut pixels = Vec::new();
        for (number, page) in pages(scenes).enumerate() {
            let kind = DeviceKind::of(&page.scenes[0]);
            let needs_new = page.scenes[0].state.transforms.projection_never_set || (has_own_device && number == 0);
            let device = match self.device.take().filter(|(kept, _)| *kept == kind && !needs_new) {
                Some((_, device)) => device,
                None => self.adapter.create_device(kind)?,
            };
            self.device.insert((kind, device)).1.draw(&page, number == 0 && !needs_new, &mut pixels)?;
        }
        Ok(pixels)
    }
}
