//! Finds the quirks that a driver has, from a few fixed scenes.

use fogcheck_cases::{CALIBRATED, calibration_scenes};
use fogcheck_exec::tell;
use fogcheck_oracle::bounds::{BYTE_RESEMBLANCE, VARIANT_RESEMBLANCE};
use fogcheck_oracle::{Expectation, Pixel, Profile, Quirk, Rule, Scene, Setting, TargetFormat};
use fogcheck_reports::Status;

use crate::observer::Observer;
use crate::{NoAnswer, question};

/// How the name of each of the [`calibration_requests`] begins.
pub const CALIBRATION_PREFIX: &str = "calibration.";

/// The float target shows more, so it is tried first.
const TARGETS: [TargetFormat; 2] = [TargetFormat::A32B32G32R32F, TargetFormat::A8R8G8B8];

/// Every request that calibration may make, each with a name.
pub fn calibration_requests() -> impl Iterator<Item = (String, Vec<Scene>)> {
    let requests = |quirk: Quirk, target| {
        let named =
            move |(index, scene)| (format!("{CALIBRATION_PREFIX}{}.{target:?}.{index}", quirk.name), vec![scene]);
        calibration_scenes(quirk, target).into_iter().enumerate().map(named)
    };
    CALIBRATED.into_iter().flat_map(move |quirk| TARGETS.into_iter().flat_map(move |target| requests(quirk, target)))
}

/// `setting` with each quirk that more of its scenes speak for than against. Where a driver crashes or shows neither
/// behaviour, the usual one is assumed, and the cases will show what is wrong.
pub fn calibrate(observer: &Observer, mut setting: Setting) -> anyhow::Result<Setting> {
    let capabilities = &observer.backend.device().capabilities;
    for quirk in CALIBRATED.into_iter().filter(|quirk| quirk.is_allowed(capabilities)) {
        let drawable = |target| {
            let mut scenes = calibration_scenes(quirk, target);
            scenes.retain(|scene| scene.missing_capability(capabilities).is_none());
            scenes
        };
        let mut votes = 0;
        for scene in TARGETS.into_iter().map(drawable).find(|scenes| !scenes.is_empty()).unwrap_or_default() {
            let draw = || NoAnswer::survive(observer.draw(std::slice::from_ref(&scene)));
            // One chance crash must not change how every case is judged.
            let drawn = match draw()? {
                Err(NoAnswer { status: Status::Crash, .. }) => draw()?,
                Err(NoAnswer { status: Status::Timeout, reason }) => {
                    tell(format!("The driver hung in calibration, on a scene that tests for {}: {reason}", quirk.name));
                    continue;
                }
                drawn => drawn,
            };
            votes += drawn.map_or(0, |pixels| vote(quirk, &scene, pixels[0], setting));
        }
        if votes > 0 {
            setting.quirks = setting.quirks.with(quirk);
        }
    }
    Ok(setting)
}

/// 1 if the pixel shows the quirk, -1 if it shows the usual behaviour, and 0 if it shows neither.
fn vote(quirk: Quirk, scene: &Scene, pixel: Pixel, setting: Setting) -> i32 {
    let [without, with] = [setting.quirks, setting.quirks.with(quirk)].map(|quirks| {
        let area = scene.sample_area();
        let expectation = Expectation::new(scene, Setting { profile: Profile::Exact, quirks, ..setting });
        question::distance(scene, pixel, expectation.sample([area.x, area.y]).reference)
    });
    // A byte may be rounded either way.
    let steps = scene.state.target.decode(pixel)[0] * 255.0;
    let has_quirk =
        if quirk.rule == Rule::FactorBits { (steps - steps.round()).abs() < BYTE_RESEMBLANCE } else { with < without };
    match has_quirk {
        true => i32::from(with < VARIANT_RESEMBLANCE),
        false => -i32::from(without < VARIANT_RESEMBLANCE),
    }
}
