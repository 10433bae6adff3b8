//! The settings that reach a driver from outside, and can change what it draws.

use std::collections::BTreeMap;
use std::{env, fs};

const VARIABLES: [&str; 7] = [
    "DXVK_CONFIG",
    "DXVK_FILTER_DEVICE_NAME",
    "GALLIUM_DRIVER",
    "LIBGL_ALWAYS_SOFTWARE",
    "MESA_LOADER_DRIVER_OVERRIDE",
    "MESA_VK_DEVICE_SELECT",
    "WINE_D3D_CONFIG",
];

const DXVK_FILE: &str = "dxvk.conf";

/// The variables that are set, and the settings in DXVK's config file.
pub fn configuration() -> BTreeMap<String, String> {
    let value = |name| env::var_os(name).unwrap_or_default().to_string_lossy().into_owned();
    let mut settings: BTreeMap<_, _> = VARIABLES.map(|name| (name.to_owned(), value(name))).into();
    let file = fs::read(env::var_os("DXVK_CONFIG_FILE").unwrap_or(DXVK_FILE.into())).unwrap_or_default();
    let file = String::from_utf8_lossy(&file);
    let lines: Vec<_> = file.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')).collect();
    settings.insert(DXVK_FILE.into(), lines.join("; "));
    settings.retain(|_, value| !value.is_empty());
    settings
}
