//! Drawing whole requests, each on the right device.

use anyhow::{Context, Result};
use fogcheck_oracle::{Pixel, Scene};
use fogcheck_protocol::{check_request, pages};

use super::adapter::Adapter;
use super::device::Device;

pub struct Renderer {
    /// Kept between requests, for the shaders that the driver has compiled. A failed call costs it.
    device: Option<Device>,
    adapter: Adapter,
}

impl Renderer {
    pub fn new(adapter: Adapter) -> Result<Self> {
        Ok(Self { device: Some(Device::new(adapter.create_device()?)?), adapter })
    }

    pub fn describe(&self) -> Result<fogcheck_protocol::Device> {
        self.adapter.describe(&self.device.as_ref().context("the device is lost")?.raw)
    }

    /// Resets every state and draws `scenes` in order. Returns their samples.
    pub fn draw(&mut self, scenes: &[Scene]) -> Result<Vec<Pixel>> {
        check_request(scenes).map_err(anyhow::Error::msg)?;
        self.adapter.pump_messages();
        let mut kept = self.device.take().map_or_else(|| self.new_device(), Ok)?;
        let mut fresh = None;
        let mut pixels = Vec::new();
        for (index, page) in pages(scenes).enumerate() {
            if page.scenes[0].state.transforms.projection_never_set {
                // DXVK on lavapipe corrupts its heap if a device is released while a new one is setting itself up.
                drop(fresh.take());
                fresh = Some(self.new_device()?);
            }
            let reset = index == 0 && fresh.is_none();
            fresh.as_mut().unwrap_or(&mut kept).draw(&page, reset, &mut pixels)?;
        }
        self.device = Some(kept);
        Ok(pixels)
    }

    fn new_device(&self) -> Result<Device> {
        Device::new(self.adapter.create_device()?)
    }
}
