//! Drawing whole requests, each page on the right device.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use fogcheck_oracle::scene::Path;
use fogcheck_oracle::{Pixel, Scene};
use fogcheck_protocol::{DeviceKind, check_request, pages};

use super::adapter::Adapter;
use super::device::Device;

pub struct Renderer {
    /// Kept between requests, for the shaders that the driver has compiled.
    devices: BTreeMap<DeviceKind, Device>,
    adapter: Adapter,
}

impl Renderer {
    pub fn new(adapter: Adapter) -> Result<Self> {
        Ok(Self { devices: [(DeviceKind::Plain, adapter.create_device(DeviceKind::Plain)?)].into(), adapter })
    }

    pub fn describe(&self) -> Result<fogcheck_protocol::Device> {
        self.adapter.describe(&self.devices.get(&DeviceKind::Plain).context("the device is lost")?.raw)
    }

    /// Resets every state and draws `scenes` in order. Returns their samples. After an error the probe exits.
    pub fn draw(&mut self, scenes: &[Scene]) -> Result<Vec<Pixel>> {
        check_request(scenes).map_err(anyhow::Error::msg)?;
        self.adapter.pump_messages();
        let (mut pixels, mut in_use, mut own) = (Vec::new(), BTreeSet::new(), BTreeMap::new());
        let is_apart = scenes.iter().any(needs_own_device);
        for page in pages(scenes) {
            let kind = DeviceKind::of(&page.scenes[0]);
            let needs_new = page.scenes[0].state.transforms.projection_never_set;
            if needs_new {
                // DXVK on lavapipe corrupts its heap if a device is released while a new one is setting itself up.
                own.remove(&kind);
                in_use.insert(kind);
            }
            let devices = if is_apart || needs_new || own.contains_key(&kind) { &mut own } else { &mut self.devices };
            let device = match devices.entry(kind) {
                Entry::Occupied(made) => made.into_mut(),
                Entry::Vacant(place) => place.insert(self.adapter.create_device(kind)?),
            };
            device.draw(&page, in_use.insert(kind), &mut pixels)?;
        }
        Ok(pixels)
    }
}

/// A faulty path can leave a device in a state that no call undoes, and one case must not fail another.
fn needs_own_device(scene: &Scene) -> bool {
    scene.route.iter().any(|path| !matches!(path, Path::RecordedBlock | Path::CapturedBlock))
}
