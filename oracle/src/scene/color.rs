//! Colours as Direct3D packs them.

use serde::{Deserialize, Serialize};

use crate::file_form::hex_word;

/// What the target holds before a scene is drawn. Every format stores it exactly.
pub const BACKGROUND: Argb = Argb(0x00ff_00ff);

/// A `D3DCOLOR`, written `"0xAARRGGBB"` in files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Argb(pub u32);

impl Argb {
    /// The bytes for red, green, blue and alpha.
    pub fn rgba(self) -> [u8; 4] {
        self.0.rotate_left(8).to_be_bytes()
    }
}

impl From<Argb> for String {
    fn from(color: Argb) -> Self {
        format!("{:#010x}", color.0)
    }
}

impl TryFrom<String> for Argb {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        hex_word(&text).map(Self).ok_or_else(|| format!("{text:?} is not a colour: write \"0xAARRGGBB\""))
    }
}
