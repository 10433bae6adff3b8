//! Finding the adapter that the user asked for.

use anyhow::{bail, ensure};
use fogcheck_exec::printable;
use wgpu::{Adapter, Backends, DeviceType, Instance, InstanceDescriptor, InstanceFlags};

/// The adapter with this number, or else the first with this in its name. By default, the first of all.
pub fn choose(wanted: Option<&str>) -> anyhow::Result<Adapter> {
    let adapters = best_first();
    ensure!(
        !adapters.is_empty(),
        "found no GPU adapter: install a Vulkan driver (Mesa's lavapipe needs no GPU: package mesa-vulkan-drivers)"
    );
    let wanted = wanted.unwrap_or("0");
    let names: Vec<_> = adapters.iter().map(|adapter| printable(&adapter.get_info().name)).collect();
    // A lone digit is in nearly every name, so it is only ever a number. "4090" is a name.
    let index = match wanted.parse::<u8>() {
        Ok(number) if usize::from(number) < names.len().max(10) => Some(number.into()),
        _ => names.iter().position(|name| name.to_lowercase().contains(&wanted.to_lowercase())),
    };
    let Some(adapter) = index.and_then(|index| adapters.get(index)) else {
        let choices: Vec<_> = names.iter().enumerate().map(|(index, name)| format!("{index}: {name}")).collect();
        bail!("--adapter {wanted} matches none of the adapters: {}", choices.join("; "));
    };
    Ok(adapter.clone())
}

fn best_first() -> Vec<Adapter> {
    let without_debug_layers =
        InstanceDescriptor { flags: InstanceFlags::empty(), ..InstanceDescriptor::new_without_display_handle() };
    let mut adapters = pollster::block_on(Instance::new(without_debug_layers).enumerate_adapters(Backends::all()));
    adapters.sort_by_key(|adapter| match adapter.get_info().device_type {
        DeviceType::DiscreteGpu => 0,
        DeviceType::IntegratedGpu => 1,
        DeviceType::VirtualGpu | DeviceType::Other => 2,
        DeviceType::Cpu => 3,
    });
    adapters
}
