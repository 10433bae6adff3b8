//! The levels of error that a user can allow.

use crate::bounds::{Bounds, FP16, FP32, LEGACY};

crate::named! {
    /// How much error an implementation may have.
    #[derive(Default)]
    pub enum Profile {
        /// The reference bits and nothing else. For single formulas, not for rasterised scenes.
        Exact = "exact",
        /// Today's GPUs and software rasterisers.
        #[default]
        Fp32 = "fp32",
        /// Partial precision and mobile `mediump`.
        Fp16 = "fp16",
        /// Hardware of the period: 24-bit floats, 8-bit colours and an 8-bit fog factor.
        Legacy = "legacy",
    }
}

impl Profile {
    pub(crate) fn bounds(self) -> Option<&'static Bounds> {
        match self {
            Self::Exact => None,
            Self::Fp32 => Some(&FP32),
            Self::Fp16 => Some(&FP16),
            Self::Legacy => Some(&LEGACY),
        }
    }
}

impl std::str::FromStr for Profile {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let known = Self::ALL.into_iter().find(|profile| profile.name().eq_ignore_ascii_case(name));
        known.ok_or_else(|| format!("{name:?} is not a profile: choose exact, fp32, fp16 or legacy"))
    }
}
