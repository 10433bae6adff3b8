//! Checks on what another program answers, live or in a capture.

use anyhow::{bail, ensure};
use fogcheck_oracle::{Encoding, FormulaKind, Pixel, Scene};
use fogcheck_protocol::{Device, pixels_by_scene};

use crate::printable;

/// The device with texts that are safe to show, if it offers something to test.
pub fn checked_device(device: Device) -> anyhow::Result<Device> {
    if let Some(name) = device.formulas.iter().chain(&device.under_test).find(|name| FormulaKind::named(name).is_none())
    {
        let names = FormulaKind::ALL.map(FormulaKind::name).join(", ");
        bail!("it lists the formula {:?}, and there are only {names}", printable(name));
    }
    let offers_nothing = device.formulas.is_empty() && device.capabilities.targets.is_empty();
    ensure!(!offers_nothing, "it lists neither a target format nor a formula, so there is nothing to test");
    Ok(Device {
        name: printable(&device.name),
        driver: printable(&device.driver),
        dll_sha256: device.dll_sha256.as_deref().map(printable),
        dll: device.dll.as_deref().map(printable),
        configuration: device.configuration.iter().map(|(name, value)| (printable(name), printable(value))).collect(),
        departs_from: device.departs_from.iter().map(|rule| printable(rule)).collect(),
        ..device
    })
}

/// Checks that there is one pixel for each sample, and that its target could hold it.
pub fn check_pixels(scenes: &[Scene], pixels: &[Pixel]) -> anyhow::Result<()> {
    let samples: usize = scenes.iter().map(|scene| scene.sample_area().area()).sum();
    ensure!(pixels.len() == samples, "it gave {} pixels for {samples} samples", pixels.len());
    for (scene, pixels) in pixels_by_scene(scenes, pixels) {
        // A channel that the format lacks is never read, so it may hold anything.
        let largest: Vec<_> = scene.state.target.channels().iter().map(|&encoding| largest_code(encoding)).collect();
        if let Some(pixel) = pixels.iter().find(|pixel| pixel.iter().zip(&largest).any(|(code, max)| code > max)) {
            bail!("it gave the pixel {pixel:?} for {:?}, whose channels go up to {largest:?}", scene.state.target);
        }
    }
    Ok(())
}

fn largest_code(encoding: Encoding) -> u32 {
    match encoding {
        Encoding::Unorm(max) => max,
        Encoding::Half => u16::MAX.into(),
        Encoding::Single => u32::MAX,
    }
}
