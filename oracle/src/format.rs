//! Render target formats, and the values that their pixels stand for.

use half::f16;
use serde::{Deserialize, Serialize};

use crate::scene::BACKGROUND;

/// A stored pixel: for red, green, blue and alpha, an integer code or a float's bits. A missing channel is 0.
pub type Pixel = [u32; 4];

/// A `D3DFORMAT` that scenes can be drawn in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names are Direct3D's")]
pub enum TargetFormat {
    A8R8G8B8,
    X8R8G8B8,
    R5G6B5,
    A2R10G10B10,
    A16B16G16R16F,
    A32B32G32R32F,
}

/// How one channel is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// Codes from 0 to this one stand for 0 to 1.
    Unorm(u32),
    /// IEEE binary16.
    Half,
    /// IEEE binary32.
    Single,
}

impl TargetFormat {
    /// Every format.
    pub const ALL: [Self; 6] =
        [Self::A8R8G8B8, Self::X8R8G8B8, Self::R5G6B5, Self::A2R10G10B10, Self::A16B16G16R16F, Self::A32B32G32R32F];

    /// Whether its channels can hold values outside 0..1.
    pub fn is_float(self) -> bool {
        !matches!(self.channels()[0], Encoding::Unorm(_))
    }

    /// The encodings of red, green, blue and, if the format has it, alpha.
    pub fn channels(self) -> &'static [Encoding] {
        use Encoding::{Half, Single, Unorm};
        match self {
            Self::A8R8G8B8 => &[Unorm(255); 4],
            Self::X8R8G8B8 => &[Unorm(255); 3],
            Self::R5G6B5 => &[Unorm(31), Unorm(63), Unorm(31)],
            Self::A2R10G10B10 => &[Unorm(1023), Unorm(1023), Unorm(1023), Unorm(3)],
            Self::A16B16G16R16F => &[Half; 4],
            Self::A32B32G32R32F => &[Single; 4],
        }
    }

    /// The pixel nearest to a colour.
    ///
    /// ```
    /// # use fogcheck_oracle::TargetFormat;
    /// assert_eq!(TargetFormat::R5G6B5.encode([1.0, 0.25, 0.0, 1.0]), [31, 16, 0, 0]);
    /// ```
    pub fn encode(self, color: [f32; 4]) -> Pixel {
        std::array::from_fn(|i| self.channels().get(i).map_or(0, |encoding| encoding.encode(color[i])))
    }

    /// The pixel where nothing was drawn.
    pub fn background(self) -> Pixel {
        self.encode(BACKGROUND.rgba().map(|byte| f32::from(byte) / 255.0))
    }

    /// The colour that a pixel stands for. A missing alpha is 1.
    pub fn decode(self, pixel: Pixel) -> [f32; 4] {
        std::array::from_fn(|i| self.channels().get(i).map_or(1.0, |encoding| encoding.decode(pixel[i])))
    }
}

impl Encoding {
    /// The nearest code, ties to even. In an integer format NaN becomes 0.
    pub fn encode(self, value: f32) -> u32 {
        match self {
            Self::Unorm(max) => (f64::from(value.clamp(0.0, 1.0)) * f64::from(max)).round_ties_even() as u32,
            Self::Half => f16::from_f32(value).to_bits().into(),
            Self::Single => value.to_bits(),
        }
    }

    /// The value that a code stands for.
    pub fn decode(self, code: u32) -> f32 {
        match self {
            Self::Unorm(max) => code as f32 / max as f32,
            Self::Half => f16::from_bits(code as u16).to_f32(),
            Self::Single => f32::from_bits(code),
        }
    }
}
