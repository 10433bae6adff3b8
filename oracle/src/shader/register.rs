//! The registers, and how many of each a version has.

use std::fmt;

use super::semantic::{Semantic, Usage};
use super::version::Version;

/// What is known of a [`RegisterKind`].
pub struct RegisterRow {
    /// As it is written, before any number.
    pub name: &'static str,
    /// `D3DSHADER_PARAM_REGISTER_TYPE`.
    pub code: u32,
    /// In vs_1_1, vs_2_0, vs_3_0, ps_1_1 to ps_1_3, ps_1_4, ps_2_0 and ps_3_0.
    counts: [u32; 7],
}

crate::table! {
    /// A file of registers.
    RegisterKind: RegisterRow { name, code, counts }
    Temp("r", 0, [12, 12, 32, 2, 6, 12, 32]),
    Input("v", 1, [16, 16, 16, 2, 2, 2, 10]),
    Float("c", 2, [256, 256, 256, 8, 8, 32, 224]),
    Address("a", 3, [1, 1, 1, 0, 0, 0, 0]),
    Texture("t", 3, [0, 0, 0, 4, 6, 8, 0]),
    OPos("oPos", 4, [1, 1, 0, 0, 0, 0, 0]),
    OFog("oFog", 4, [1, 1, 0, 0, 0, 0, 0]),
    OPts("oPts", 4, [1, 1, 0, 0, 0, 0, 0]),
    OD("oD", 5, [2, 2, 0, 0, 0, 0, 0]),
    OT("oT", 6, [8, 8, 0, 0, 0, 0, 0]),
    Output("o", 6, [0, 0, 12, 0, 0, 0, 0]),
    Int("i", 7, [0, 16, 16, 0, 0, 0, 16]),
    OC("oC", 8, [0, 0, 0, 0, 0, 4, 4]),
    ODepth("oDepth", 9, [0, 0, 0, 0, 0, 1, 1]),
    Sampler("s", 10, [0, 0, 0, 0, 0, 16, 16]),
    Bool("b", 14, [0, 16, 16, 0, 0, 0, 16]),
    Loop("aL", 15, [0, 1, 1, 0, 0, 0, 1]),
    Label("l", 18, [0, 16, 2048, 0, 0, 0, 2048]),
    Predicate("p", 19, [0, 0, 1, 0, 0, 0, 1]),
}

impl RegisterKind {
    /// How many of them `version` has.
    pub fn count(self, version: Version) -> u32 {
        self.counts[match version {
            Version::Vs11 => 0,
            Version::Vs20 => 1,
            Version::Vs30 => 2,
            Version::Ps11 | Version::Ps12 | Version::Ps13 => 3,
            Version::Ps14 => 4,
            Version::Ps20 => 5,
            Version::Ps30 => 6,
        }]
    }

    /// Whether a shader writes it for the next stage.
    pub fn is_output(self) -> bool {
        matches!(self, Self::OPos | Self::OD | Self::OT | Self::Output | Self::OC) || self.is_scalar()
    }

    /// Whether it holds x alone.
    pub fn is_scalar(self) -> bool {
        matches!(self, Self::OFog | Self::OPts | Self::ODepth)
    }

    pub(super) fn has_number(self) -> bool {
        !matches!(self, Self::OPos | Self::Loop) && !self.is_scalar()
    }
}

/// One register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Register {
    /// Its file.
    pub kind: RegisterKind,
    /// Its number, or 0 if it has none.
    pub index: u32,
}

impl Register {
    /// What it stands for where no declaration says so.
    pub(super) fn semantic(self) -> Option<Semantic> {
        let usage = match self.kind {
            RegisterKind::OPos => Usage::Position,
            RegisterKind::OFog => Usage::Fog,
            RegisterKind::OPts => Usage::PSize,
            RegisterKind::ODepth => Usage::Depth,
            RegisterKind::Input | RegisterKind::OD | RegisterKind::OC => Usage::Color,
            RegisterKind::Texture | RegisterKind::OT => Usage::TexCoord,
            _ => return None,
        };
        Some(Semantic { usage, index: self.index as u8 })
    }

    /// The register that comes `count` after this one.
    pub(super) fn plus(self, count: u32) -> Self {
        Self { index: self.index + count, ..self }
    }

    pub(super) fn check(self, version: Version) -> Result<(), String> {
        if self.index < self.kind.count(version) { Ok(()) } else { Err(format!("{version} has no register {self}")) }
    }
}

impl fmt::Display for Register {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.kind.name)?;
        if self.kind.has_number() { write!(formatter, "{}", self.index) } else { Ok(()) }
    }
}
