//! What a run assumes of its driver, by name, and back again.

use std::collections::BTreeMap;

use fogcheck_backends::Device;
use fogcheck_oracle::{Feature, Limitation, Member, Quirk, Setting};
use fogcheck_reports::Setup;

/// The variant of a device that has table fog but not `D3DPRASTERCAPS_WFOG`.
const NO_W_FOG: &str = "no-w-fog";

/// What a stored run assumed of its driver, as far as that bears on which pixels are accepted.
pub fn stored_setting(setup: &Setup) -> anyhow::Result<Setting> {
    let is_followed = |name: &str| setup.variants.get(name).is_some_and(|answer| answer == "yes");
    Ok(Setting {
        profile: setup.profile.parse().map_err(anyhow::Error::msg)?,
        quirks: Quirk::ALL.iter().copied().filter(|quirk| is_followed(quirk.name)).collect(),
        has_w_fog: !is_followed(NO_W_FOG),
        limitations: Limitation::ALL.iter().copied().filter(|limitation| is_followed(limitation.name)).collect(),
    })
}

pub fn variants(device: &Device, setting: Setting) -> BTreeMap<String, String> {
    let mut variants = BTreeMap::new();
    for quirk in Quirk::ALL.iter().filter(|quirk| quirk.is_variant() && quirk.is_allowed(&device.capabilities)) {
        variants.insert(quirk.name.into(), if setting.quirks.has(*quirk) { "yes" } else { "no" }.into());
    }
    if !setting.has_w_fog && device.capabilities.has(Feature::FogTable) {
        variants.insert(NO_W_FOG.into(), "yes".into());
    }
    variants.extend(setting.limitations.iter().map(|limitation| (limitation.name.into(), "yes".into())));
    variants
}
