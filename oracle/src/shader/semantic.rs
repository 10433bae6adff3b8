//! What a shader's inputs and outputs stand for.

use std::fmt;

crate::named! {
    /// `D3DDECLUSAGE`, in its order.
    #[expect(missing_docs, reason = "the names say it all")]
    pub enum Usage {
        Position = "position",
        BlendWeight = "blendweight",
        BlendIndices = "blendindices",
        Normal = "normal",
        PSize = "psize",
        TexCoord = "texcoord",
        Tangent = "tangent",
        Binormal = "binormal",
        TessFactor = "tessfactor",
        PositionT = "positiont",
        Color = "color",
        Fog = "fog",
        Depth = "depth",
        Sample = "sample",
    }
}

/// A usage and its index. It is written as after `dcl_`: `texcoord1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Semantic {
    /// What it stands for.
    pub usage: Usage,
    /// 0 to 15.
    pub index: u8,
}

#[expect(missing_docs, reason = "the names say it all")]
impl Semantic {
    pub const POSITION: Self = Self { usage: Usage::Position, index: 0 };
    pub const DIFFUSE: Self = Self { usage: Usage::Color, index: 0 };
    pub const SPECULAR: Self = Self { usage: Usage::Color, index: 1 };
    pub const FOG: Self = Self { usage: Usage::Fog, index: 0 };
    pub const POINT_SIZE: Self = Self { usage: Usage::PSize, index: 0 };
    pub const DEPTH: Self = Self { usage: Usage::Depth, index: 0 };

    /// Reads a name such as `normal` or `texcoord1`.
    pub fn parse(text: &str) -> Option<Self> {
        let name = text.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let usage = Usage::ALL.into_iter().find(|usage| usage.name() == name)?;
        let index = if name == text { 0 } else { text[name.len()..].parse().ok()? };
        (index < 16).then_some(Self { usage, index })
    }
}

impl fmt::Display for Semantic {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}{}", self.usage.name(), self.index)
    }
}
