//! What a strict runtime may refuse: undocumented values, even those that a draw doesn't use.

use crate::scene::Light;
use crate::{Expectation, Scene, Setting};

impl Light {
    /// Whether `SetLight` may refuse it.
    pub fn may_be_refused(&self) -> bool {
        self.has_far_range() || self.check().and(self.check_finite(true)).is_err()
    }
}

impl Scene {
    /// Whether a driver may refuse the scene: it has such a light or fog state, or it accepts any result.
    pub fn may_be_refused(&self) -> bool {
        let fog = &self.state.fog;
        let is_fog_documented = [fog.start, fog.end, fog.density].iter().all(|it| it.is_finite()) && fog.density >= 0.0;
        !is_fog_documented
            || self.state.lighting.lights.iter().any(Light::may_be_refused)
            || Expectation::new(self, Setting::default()).is_open()
    }
}
