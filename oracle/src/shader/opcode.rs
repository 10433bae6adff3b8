//! The instruction set.

use std::ops::RangeInclusive;

use super::version::Version::{self, Ps11, Ps12, Ps13, Ps14, Ps20, Ps30, Vs11, Vs20, Vs30};
use OpcodeKind::{Arithmetic, Flow, Other, Setup, Texture};

/// The groups of instructions. The first three have a destination.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OpcodeKind {
    /// Declarations and definitions.
    Setup,
    /// Computes a result from its sources.
    Arithmetic,
    /// Fetches a texel or a coordinate.
    Texture,
    /// Branches, loops and subroutines.
    Flow,
    /// `nop` and `phase`.
    Other,
}

/// What is known of an [`Opcode`].
pub struct OpcodeRow {
    /// As it is written. `_comp` stands for a comparison, such as `_lt`.
    pub name: &'static str,
    /// `D3DSHADER_INSTRUCTION_OPCODE_TYPE`, and the bits that select a form of `texld`.
    pub code: u32,
    /// Its group.
    pub kind: OpcodeKind,
    sources: usize,
    slots: u32,
    versions: &'static [RangeInclusive<Version>],
}

type Versions = &'static [RangeInclusive<Version>];
const ALL: Versions = &[Vs11..=Ps30];
const VERTEX: Versions = &[Vs11..=Vs30];
const VERTEX_2: Versions = &[Vs20..=Vs30];
const PIXEL_2: Versions = &[Ps20..=Ps30];
const FLOATING: Versions = &[Vs11..=Vs30, Ps20..=Ps30];
const MODEL_2: Versions = &[Vs20..=Vs30, Ps20..=Ps30];
const STATIC_FLOW: Versions = &[Vs20..=Vs30, Ps30..=Ps30];
const MODEL_3: Versions = &[Vs30..=Vs30, Ps30..=Ps30];

crate::table! {
    /// An instruction that is supported.
    Opcode: OpcodeRow { name, code, kind, sources, slots, versions }
    Dcl("dcl", 31, Setup, 0, 0, FLOATING),
    Def("def", 81, Setup, 0, 0, ALL),
    Defb("defb", 47, Setup, 0, 0, STATIC_FLOW),
    Defi("defi", 48, Setup, 0, 0, STATIC_FLOW),

    Abs("abs", 35, Arithmetic, 1, 1, MODEL_2),
    Add("add", 2, Arithmetic, 2, 1, ALL),
    Cmp("cmp", 88, Arithmetic, 3, 1, &[Ps12..=Ps30]),
    Cnd("cnd", 80, Arithmetic, 3, 1, &[Ps11..=Ps14]),
    Crs("crs", 33, Arithmetic, 2, 2, MODEL_2),
    Dp2add("dp2add", 90, Arithmetic, 3, 2, PIXEL_2),
    Dp3("dp3", 8, Arithmetic, 2, 1, ALL),
    Dp4("dp4", 9, Arithmetic, 2, 1, &[Vs11..=Vs30, Ps12..=Ps30]),
    Dst("dst", 17, Arithmetic, 2, 1, VERTEX),
    Exp("exp", 14, Arithmetic, 1, 1, FLOATING),
    Expp("expp", 78, Arithmetic, 1, 1, VERTEX),
    Frc("frc", 19, Arithmetic, 1, 1, FLOATING),
    Lit("lit", 16, Arithmetic, 1, 3, VERTEX),
    Log("log", 15, Arithmetic, 1, 1, FLOATING),
    Logp("logp", 79, Arithmetic, 1, 1, VERTEX),
    Lrp("lrp", 18, Arithmetic, 3, 1, &[Vs20..=Ps30]),
    M3x2("m3x2", 24, Arithmetic, 2, 2, FLOATING),
    M3x3("m3x3", 23, Arithmetic, 2, 3, FLOATING),
    M3x4("m3x4", 22, Arithmetic, 2, 4, FLOATING),
    M4x3("m4x3", 21, Arithmetic, 2, 3, FLOATING),
    M4x4("m4x4", 20, Arithmetic, 2, 4, FLOATING),
    Mad("mad", 4, Arithmetic, 3, 1, ALL),
    Max("max", 11, Arithmetic, 2, 1, FLOATING),
    Min("min", 10, Arithmetic, 2, 1, FLOATING),
    Mov("mov", 1, Arithmetic, 1, 1, ALL),
    Mova("mova", 46, Arithmetic, 1, 1, VERTEX_2),
    Mul("mul", 5, Arithmetic, 2, 1, ALL),
    Nrm("nrm", 36, Arithmetic, 1, 3, MODEL_2),
    Pow("pow", 32, Arithmetic, 2, 3, MODEL_2),
    Rcp("rcp", 6, Arithmetic, 1, 1, FLOATING),
    Rsq("rsq", 7, Arithmetic, 1, 1, FLOATING),
    Setp("setp_comp", 94, Arithmetic, 2, 1, MODEL_3),
    Sge("sge", 13, Arithmetic, 2, 1, VERTEX),
    Sgn("sgn", 34, Arithmetic, 3, 3, VERTEX_2),
    Sincos("sincos", 37, Arithmetic, 1, 8, MODEL_2),
    Slt("slt", 12, Arithmetic, 2, 1, VERTEX),
    Sub("sub", 3, Arithmetic, 2, 1, ALL),

    Tex("tex", 66, Texture, 0, 1, &[Ps11..=Ps13]),
    Texcoord("texcoord", 64, Texture, 0, 1, &[Ps11..=Ps13]),
    Texcrd("texcrd", 64, Texture, 1, 1, &[Ps14..=Ps14]),
    Texld("texld", 66, Texture, 2, 1, &[Ps14..=Ps30]),
    Texldb("texldb", 0x2_0042, Texture, 2, 1, PIXEL_2),
    Texldd("texldd", 93, Texture, 4, 3, &[Ps30..=Ps30]),
    Texldl("texldl", 95, Texture, 2, 2, &[Ps30..=Ps30]),
    Texldp("texldp", 0x1_0042, Texture, 2, 1, PIXEL_2),

    Break("break", 44, Flow, 0, 1, MODEL_3),
    Breakc("break_comp", 45, Flow, 2, 3, MODEL_3),
    Breakp("breakp", 96, Flow, 1, 3, MODEL_3),
    Call("call", 25, Flow, 1, 2, STATIC_FLOW),
    Callnz("callnz", 26, Flow, 2, 3, STATIC_FLOW),
    Else("else", 42, Flow, 0, 1, STATIC_FLOW),
    Endif("endif", 43, Flow, 0, 1, STATIC_FLOW),
    Endloop("endloop", 29, Flow, 0, 2, STATIC_FLOW),
    Endrep("endrep", 39, Flow, 0, 2, STATIC_FLOW),
    If("if", 40, Flow, 1, 3, STATIC_FLOW),
    Ifc("if_comp", 41, Flow, 2, 3, MODEL_3),
    Label("label", 30, Flow, 1, 0, STATIC_FLOW),
    Loop("loop", 27, Flow, 2, 3, STATIC_FLOW),
    Rep("rep", 38, Flow, 1, 3, STATIC_FLOW),
    Ret("ret", 28, Flow, 0, 1, STATIC_FLOW),

    Nop("nop", 0, Other, 0, 0, ALL),
    Phase("phase", 0xfffd, Other, 0, 0, &[Ps14..=Ps14]),
}

impl Opcode {
    pub(super) fn is_in(self, version: Version) -> bool {
        self.versions.iter().any(|range| range.contains(&version))
    }

    pub(super) fn has_destination(self) -> bool {
        matches!(self.kind, Setup | Arithmetic | Texture)
    }

    pub(super) fn source_count(self, version: Version) -> usize {
        match (self, version) {
            (Self::Texld, Ps14) => 1,
            (Self::Sincos, Vs20 | Ps20) => 3,
            _ => self.sources,
        }
    }

    pub(super) fn slot_count(self, version: Version) -> u32 {
        match (self, version) {
            (Self::Exp | Self::Log, Vs11) => 10,
            (Self::Frc, Vs11) => 3,
            (Self::Lit, Vs11) => 1,
            (Self::Lrp, Vs20 | Vs30 | Ps20 | Ps30) | (Self::Cmp | Self::Dp4, Ps12 | Ps13) => 2,
            _ => self.slots,
        }
    }

    /// Whether each of its values is one component, which a replicate swizzle selects.
    pub(super) fn takes_scalars(self) -> bool {
        use Opcode::{Breakc, Exp, Expp, Ifc, Log, Logp, Pow, Rcp, Rsq};
        matches!(self, Rcp | Rsq | Exp | Expp | Log | Logp | Pow | Ifc | Breakc)
    }

    pub(super) fn is_dot_product(self) -> bool {
        matches!(self, Self::Dp2add | Self::Dp3 | Self::Dp4)
    }

    /// How many registers the source at `place` stands for.
    pub(super) fn row_count(self, place: usize) -> u32 {
        self.matrix().filter(|_| place == 1).map_or(1, |(_, rows)| rows as u32)
    }

    /// The length of a matrix macro's vector, and its number of rows.
    pub fn matrix(self) -> Option<(usize, usize)> {
        match self {
            Self::M3x2 => Some((3, 2)),
            Self::M3x3 => Some((3, 3)),
            Self::M3x4 => Some((3, 4)),
            Self::M4x3 => Some((4, 3)),
            Self::M4x4 => Some((4, 4)),
            _ => None,
        }
    }
}
