//! The versions that a shader's first line may name.

use std::fmt;

crate::named! {
    /// A vertex shader model.
    #[expect(missing_docs, reason = "the names say it all")]
    pub enum VertexShader {
        Vs11 = "vs_1_1",
        Vs20 = "vs_2_0",
        Vs30 = "vs_3_0",
    }
}

crate::named! {
    /// A pixel shader model.
    #[expect(missing_docs, reason = "the names say it all")]
    pub enum PixelShader {
        Ps11 = "ps_1_1",
        Ps14 = "ps_1_4",
        Ps20 = "ps_2_0",
        Ps30 = "ps_3_0",
    }
}

/// What a device must be capable of to run a shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Model {
    Vertex(VertexShader),
    Pixel(PixelShader),
}

crate::named! {
    /// The version of a shader's language.
    #[expect(missing_docs, reason = "the names say it all")]
    pub enum Version {
        Vs11 = "vs_1_1",
        Vs20 = "vs_2_0",
        Vs30 = "vs_3_0",
        Ps11 = "ps_1_1",
        Ps12 = "ps_1_2",
        Ps13 = "ps_1_3",
        Ps14 = "ps_1_4",
        Ps20 = "ps_2_0",
        Ps30 = "ps_3_0",
    }
}

impl Version {
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let name = text.to_ascii_lowercase().replace('.', "_");
        let known = Self::ALL.into_iter().find(|version| version.name() == name);
        known.ok_or_else(|| {
            format!("{text} is not a supported version: start with one of {}", Self::ALL.map(Self::name).join(", "))
        })
    }

    /// A device that has ps_1_4 has ps_1_2 and ps_1_3 too.
    pub fn model(self) -> Model {
        match self {
            Self::Vs11 => Model::Vertex(VertexShader::Vs11),
            Self::Vs20 => Model::Vertex(VertexShader::Vs20),
            Self::Vs30 => Model::Vertex(VertexShader::Vs30),
            Self::Ps11 => Model::Pixel(PixelShader::Ps11),
            Self::Ps12 | Self::Ps13 | Self::Ps14 => Model::Pixel(PixelShader::Ps14),
            Self::Ps20 => Model::Pixel(PixelShader::Ps20),
            Self::Ps30 => Model::Pixel(PixelShader::Ps30),
        }
    }

    /// The shader's first token.
    pub fn token(self) -> u32 {
        match self {
            Self::Vs11 => 0xfffe_0101,
            Self::Vs20 => 0xfffe_0200,
            Self::Vs30 => 0xfffe_0300,
            Self::Ps11 => 0xffff_0101,
            Self::Ps12 => 0xffff_0102,
            Self::Ps13 => 0xffff_0103,
            Self::Ps14 => 0xffff_0104,
            Self::Ps20 => 0xffff_0200,
            Self::Ps30 => 0xffff_0300,
        }
    }

    /// 1, 2 or 3.
    pub fn major(self) -> u8 {
        self.token().to_le_bytes()[1]
    }

    /// Whether it is a pixel shader's.
    pub fn is_pixel(self) -> bool {
        self >= Self::Ps11
    }

    /// Whether it is ps_1_1 to ps_1_4, which may compute in fixed point.
    pub fn is_ps_1_x(self) -> bool {
        self.is_pixel() && self.major() == 1
    }

    /// Whether it is ps_1_1 to ps_1_3, whose `t#` are temporaries.
    pub(super) fn is_before_ps_1_4(self) -> bool {
        self.is_pixel() && self < Self::Ps14
    }
}

impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name())
    }
}
