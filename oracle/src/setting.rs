//! What the oracle assumes about the implementation that it judges.

use crate::{Capabilities, Feature, Limitation, Member, Profile, Quirks, Set};

/// What the oracle assumes about the implementation that it judges. By default, a device that can do everything.
#[derive(Clone, Copy, Debug)]
pub struct Setting {
    /// The error that it may have.
    pub profile: Profile,
    /// The variants that it follows, and the candidates to take the reference from.
    pub quirks: Quirks,
    /// Whether it has `D3DPRASTERCAPS_WFOG`.
    pub has_w_fog: bool,
    /// What keeps some rules from reaching it.
    pub limitations: Set<Limitation>,
}

impl Setting {
    pub(crate) const PLAIN: Self =
        Self { profile: Profile::Fp32, quirks: Set::EMPTY, has_w_fog: true, limitations: Set::EMPTY };

    /// A device with these capabilities and no quirks.
    pub fn new(profile: Profile, capabilities: &Capabilities) -> Self {
        let limitations = Limitation::ALL.iter().copied().filter(|it| (it.applies_to)(capabilities)).collect();
        Self { profile, quirks: Set::EMPTY, has_w_fog: capabilities.has(Feature::WFog), limitations }
    }
}

impl Default for Setting {
    fn default() -> Self {
        Self::PLAIN
    }
}
