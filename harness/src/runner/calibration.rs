//! Finds the quirks that a driver has, from a few fixed scenes.

use fogcheck_cases::{CALIBRATED, calibration_scenes};
use fogcheck_oracle::{Expectation, Pixel, Profile, Quirk, Rule, Scene, Setting, TargetFormat};

use super::survive;
use crate::backend::Backend;

/// The float target shows more, so it is tried first.
const TARGETS: [TargetFormat; 2] = [TargetFormat::A32B32G32R32F, TargetFormat::A8R8G8B8];

/// A pixel further than this from a quirk's reference is not that quirk's doing.
const RESEMBLANCE: f32 = 0.02;

/// Every request that calibration may make, each with a name.
pub fn calibration_requests() -> impl Iterator<Item = (String, Vec<Scene>)> {
    let request =
        |quirk: Quirk, target| (format!("calibration.{}.{target:?}", quirk.name), calibration_scenes(quirk, target));
    CALIBRATED.into_iter().flat_map(move |quirk| TARGETS.map(|target| request(quirk, target)))
}

/// Adds the driver's quirks to `setting`. Where a driver crashes or shows neither behaviour, the usual one is assumed,
/// and the cases will show what is wrong.
pub fn calibrate(backend: &dyn Backend, mut setting: Setting) -> anyhow::Result<Setting> {
    let capabilities = &backend.device().capabilities;
    for quirk in CALIBRATED.into_iter().filter(|quirk| quirk.is_allowed(capabilities)) {
        let mut requests = TARGETS.into_iter().map(|target| calibration_scenes(quirk, target));
        let Some(scenes) = requests.find(|scenes| scenes[0].missing_capability(capabilities).is_none()) else {
            continue;
        };
        // One chance crash must not change how every case is judged.
        let drawn = match survive(backend.draw(&scenes))? {
            Err(_) => survive(backend.draw(&scenes))?,
            drawn => drawn,
        };
        if drawn.is_ok_and(|pixels| shows(quirk, &scenes[0], pixels[0], setting)) {
            setting.quirks = setting.quirks.with(quirk);
        }
    }
    Ok(setting)
}

fn shows(quirk: Quirk, scene: &Scene, pixel: Pixel, setting: Setting) -> bool {
    let [without, with] = [setting.quirks, setting.quirks.with(quirk)].map(|quirks| {
        let area = scene.sample_area();
        let expectation = Expectation::new(scene, Setting { profile: Profile::Exact, quirks, ..setting });
        super::question::distance(scene, pixel, expectation.sample([area.x, area.y]).reference)
    });
    if quirk.rule == Rule::FactorBits {
        // A byte may be rounded either way, but a slightly wrong float must not pass for one.
        let steps = scene.target.decode(pixel)[0] * 255.0;
        with < RESEMBLANCE && (steps - steps.round()).abs() < 0.01
    } else {
        with < without.min(RESEMBLANCE)
    }
}
